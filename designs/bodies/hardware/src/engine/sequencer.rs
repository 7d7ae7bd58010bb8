use sandgate_hdl::kit::*;

use crate::microcode::format::{REST_AT, WORD_BITS};

/// Issues the microcode's words in order, and rests after each for as long as it says. A jump or a stop takes effect
/// within its own rest.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Sequencer {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    pub stop: Signal<In, Bit>,
    pub jump: Signal<In, Bit>,
    pub to: Signal<In, Bits<11>>,
    /// `operation` is new in this cycle.
    pub issues: Signal<Out, Bit>,
    pub operation: Signal<Out, Bits<REST_AT>>,
    microcode: Rom<WORD_BITS, 11>,
    next_word: Reg<Bits<11>>,
    issuing: Reg<Bit>,
    /// Zero while it is stopped, too.
    rest: Reg<Bits<5>>,
    fetches: Signal<Local, Bit>,
}
module!(Sequencer as "Engine_Sequencer", REST_AT);

impl Sequencer {
    pub fn new(microcode: &[u64]) -> Self {
        Self {
            microcode: Rom::new("MicrocodeROM", "The engine's microcode.", microcode.to_vec()),
            ..Self::default()
        }
    }
}

impl Logic for Sequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, next_word, issuing, rest);
        clock!(self, clock, microcode);
        self.issues.next = self.issuing.q.val();
        self.operation.next = self.microcode.data.val().get_bits::<REST_AT>(0);
        self.fetches.next = self.rest.q.val() == 1
            || (self.issuing.q.val() && self.microcode.data.val().get_bits::<5>(REST_AT) == 0);
        self.microcode.read.next = self.fetches.val();
        self.microcode.address.next = self.next_word.q.val();

        self.issuing.d.next = self.fetches.val() && !self.reset.val();
        if self.start.val() {
            self.next_word.d.next = 0.into();
        } else if self.jump.val() {
            self.next_word.d.next = self.to.val();
        } else if self.fetches.val() {
            self.next_word.d.next = self.next_word.q.val() + 1;
        }
        if self.reset.val() || self.stop.val() {
            self.rest.d.next = 0.into();
        } else if self.start.val() {
            self.rest.d.next = 1.into();
        } else if self.issuing.q.val() {
            self.rest.d.next = self.microcode.data.val().get_bits::<5>(REST_AT);
        } else if self.rest.q.val() != 0 {
            self.rest.d.next = self.rest.q.val() - 1;
        }
    }
}
