use sandgate_hdl::kit::*;

use crate::microcode::format::REGISTER_BITS;
use crate::square_root::SquareRoot;

/// A cycle for each two bits of the root, and one to give the result.
const CYCLES: u64 = 13;

/// The square root of a number with 16 bits of fraction, rounded down.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Root {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to begin. The two inputs below are read then.
    pub start: Signal<In, Bit>,
    /// The register that the result is for.
    pub target: Signal<In, Bits<REGISTER_BITS>>,
    /// The number whose root is wanted. It is taken to have no sign.
    pub square: Signal<In, Bits<32>>,
    /// High for one cycle, 13 cycles after `start`.
    pub done: Signal<Out, Bit>,
    /// The register to write. It is valid with `done`.
    pub written: Signal<Out, Bits<REGISTER_BITS>>,
    /// The root, with 16 bits of fraction. It is valid with `done`.
    pub result: Signal<Out, Bits<24>>,
    digits: SquareRoot<32, 27, 2>,
    cycles_left: Reg<Bits<4>>,
    register: Scratch<Bits<REGISTER_BITS>>,
}
module!(Root as "Engine_Root", CYCLES);

impl Root {
    pub fn new() -> Self {
        Self { digits: SquareRoot::new(), ..Self::default() }
    }
}

impl Logic for Root {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, digits);
        self.digits.load.next = self.start.val();
        self.digits.square.next = self.square.val();
        self.digits.step.next = self.cycles_left.q.val() != 0;
        self.done.next = self.cycles_left.q.val() == 1;
        self.written.next = self.register.q.val();
        self.result.next = self.digits.root.val().get_bits::<24>(0);
        if self.reset.val() {
            self.cycles_left.d.next = 0.into();
        } else if self.start.val() {
            self.cycles_left.d.next = CYCLES.into();
            self.register.d.next = self.target.val();
        } else if self.cycles_left.q.val() != 0 {
            self.cycles_left.d.next = self.cycles_left.q.val() - 1;
        }
    }
}
