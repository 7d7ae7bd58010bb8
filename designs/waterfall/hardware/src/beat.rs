use sandgate_hdl::kit::*;

use super::buses::BeatOut;

const LAST_SCAN: u64 = 5;
const LAST_CYCLE: u64 = 9;

/// Counts out the beats. A beat is the time that one particle spends in each stage of the pipeline. A long beat has ten
/// cycles, and also moves a word of the picture to the screen. A short one skips cycles 7 and 8.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Beat {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Holds the beat in its last cycle, which empties the pipeline.
    pub reset: Signal<In, Bit>,
    /// High if this beat is a long one. It is read in cycle 6.
    pub is_long: Signal<In, Bit>,
    /// Where the beat has got to.
    pub beat: BeatOut,
    cycle: Reg<Bits<4>>,
    scan: Reg<Bit>,
    settle: Reg<Bit>,
    advance: Reg<Bit>,
}
module!(Beat as "Beat_Counter", LAST_SCAN, LAST_CYCLE);

impl Logic for Beat {
    #[hdl_gen]
    fn update(&mut self) {
        self.beat.cycle.next = self.cycle.q.val();
        self.beat.scan.next = self.scan.q.val();
        self.beat.settle.next = self.settle.q.val();
        self.beat.advance.next = self.advance.q.val();

        self.cycle.d.next = self.cycle.q.val() + 1;
        self.settle.d.next = false;
        if self.reset.val()
            || self.cycle.q.val() == LAST_CYCLE - 1
            || (self.settle.q.val() && !self.is_long.val())
        {
            self.cycle.d.next = LAST_CYCLE.into();
            self.scan.d.next = false;
            self.advance.d.next = true;
        } else if self.advance.q.val() {
            self.cycle.d.next = 0.into();
            self.scan.d.next = true;
            self.advance.d.next = false;
        } else if self.cycle.q.val() == LAST_SCAN {
            self.scan.d.next = false;
            self.settle.d.next = true;
        }
    }
}
