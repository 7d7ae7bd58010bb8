use sandgate_hdl::kit::*;

use crate::microcode::format::{REST_AT, WORD_BITS};

/// Issues the microcode's words in order. Each word says how many cycles to wait before the next. A jump or a stop is
/// decided during its own wait, so no word after it is issued by mistake.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Sequencer {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to run the microcode from its first word.
    pub start: Signal<In, Bit>,
    /// High for one cycle to stop until the next `start`.
    pub stop: Signal<In, Bit>,
    /// High for one cycle to go on from the word at `to`.
    pub jump: Signal<In, Bit>,
    /// The address to jump to.
    pub to: Signal<In, Bits<11>>,
    /// High for one cycle when `operation` is new.
    pub issues: Signal<Out, Bit>,
    /// The word of microcode, without its wait.
    pub operation: Signal<Out, Bits<REST_AT>>,
    microcode: Rom<WORD_BITS, 11>,
    next_word: Reg<Bits<11>>,
    issuing: Reg<Bit>,
    /// The cycles left to wait. It stays at zero while the sequencer is stopped.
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
