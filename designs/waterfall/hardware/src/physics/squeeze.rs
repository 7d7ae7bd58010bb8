use sandgate_hdl::kit::*;

use crate::buses::{BeatIn, LANES, RectIn, ScanIn};

/// Finds a particle that is inside a solid, or that the bar has pushed into or through one.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Squeeze {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// The three rectangles that are passing in this cycle.
    pub group: ScanIn,
    /// The rectangle round the way that the bar pushed the particle. It is read in a beat's last cycle.
    pub path: RectIn,
    /// High if that path overlaps a solid. It is valid in the last cycle of the next beat.
    pub is_crushed: Signal<Out, Bit>,
    left: Reg<Bits<10>>,
    right: Reg<Bits<10>>,
    top: Reg<Bits<10>>,
    bottom: Reg<Bits<10>>,
    crushed: Reg<Bit>,
}
module!(Squeeze as "Particle_Squeeze", LANES);

impl Logic for Squeeze {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_crushed.next = self.crushed.q.val();
        if self.beat.advance.val() {
            self.left.d.next = self.path.left.val();
            self.right.d.next = self.path.right.val();
            self.top.d.next = self.path.top.val();
            self.bottom.d.next = self.path.bottom.val();
            self.crushed.d.next = false;
        } else if self.beat.scan.val() {
            for lane in 0..LANES {
                if self.group.fixed.val().get_bit(lane)
                    && self.group.lefts.val().get_bits::<10>(10 * lane) <= self.right.q.val()
                    && self.group.rights.val().get_bits::<10>(10 * lane) >= self.left.q.val()
                    && self.group.tops.val().get_bits::<10>(10 * lane) <= self.bottom.q.val()
                    && self.group.bottoms.val().get_bits::<10>(10 * lane) >= self.top.q.val()
                {
                    self.crushed.d.next = true;
                }
            }
        }
    }
}
