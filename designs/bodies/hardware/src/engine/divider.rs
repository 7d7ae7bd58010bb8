use sandgate_hdl::kit::*;

use crate::microcode::format::REGISTER_BITS;

/// Nine cycles for the whole part, the fraction and a bit that is dropped, and one to give the result.
const CYCLES: u64 = 10;
const ONE: i64 = 1 << 16;

/// Divides, two bits in each cycle. The quotient is rounded toward zero, and limited to the range from -1 to 1.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Divider {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle to begin a division. The three inputs below are read then.
    pub start: Signal<In, Bit>,
    /// The register that the result is for.
    pub target: Signal<In, Bits<REGISTER_BITS>>,
    /// The number to divide.
    pub part: Signal<In, Signed<32>>,
    /// The number to divide it by, which should be positive.
    pub whole: Signal<In, Signed<32>>,
    /// High for one cycle, 10 cycles after `start`.
    pub done: Signal<Out, Bit>,
    /// The register to write. It is valid with `done`.
    pub written: Signal<Out, Bits<REGISTER_BITS>>,
    /// The quotient, with 16 bits of fraction. It is valid with `done`.
    pub result: Signal<Out, Signed<32>>,
    cycles_left: Reg<Bits<4>>,
    register: Scratch<Bits<REGISTER_BITS>>,
    is_negative: Scratch<Bit>,
    rest: Scratch<Bits<32>>,
    divisor: Scratch<Signed<32>>,
    quotient: Scratch<Bits<18>>,
    /// What is left after the first of the two subtractions, and the result of each.
    halfway: Signal<Local, Bits<32>>,
    first: Signal<Local, Bits<33>>,
    second: Signal<Local, Bits<33>>,
    size: Signal<Local, Signed<18>>,
    answer: Signal<Local, Signed<18>>,
}
module!(Divider as "Engine_Divider", CYCLES, ONE);

impl Logic for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        self.done.next = self.cycles_left.q.val() == 1;
        self.written.next = self.register.q.val();
        self.size.next = signed_cast(bit_cast::<18, 17>(self.quotient.q.val().get_bits::<17>(1)));
        if self.quotient.q.val().get_bit(17) {
            self.size.next = ONE.into();
        }
        self.answer.next = self.size.val();
        if self.is_negative.q.val() {
            self.answer.next = -self.size.val();
        }
        self.result.next = bit_cast_exact(self.answer.val()).get_bits::<32>(0);

        if self.reset.val() {
            self.cycles_left.d.next = 0.into();
        } else if self.start.val() {
            self.cycles_left.d.next = CYCLES.into();
            self.register.d.next = self.target.val();
            self.is_negative.d.next = self.part.val().get_bit(31);
            self.divisor.d.next = self.whole.val();
            self.rest.d.next = unsigned_cast(self.part.val());
            if self.part.val().get_bit(31) {
                self.rest.d.next = unsigned_cast(-self.part.val());
            }
        } else if self.cycles_left.q.val() != 0 {
            self.cycles_left.d.next = self.cycles_left.q.val() - 1;
            self.first.next = bit_cast::<33, 32>(self.rest.q.val())
                - unsigned_cast(bit_cast_exact(self.divisor.q.val()).get_bits::<33>(0));
            self.halfway.next = self.rest.q.val() << 1;
            if !self.first.val().get_bit(32) {
                self.halfway.next = self.first.val().get_bits::<32>(0) << 1;
            }
            self.second.next = bit_cast::<33, 32>(self.halfway.val())
                - unsigned_cast(bit_cast_exact(self.divisor.q.val()).get_bits::<33>(0));
            self.rest.d.next = self.halfway.val() << 1;
            if !self.second.val().get_bit(32) {
                self.rest.d.next = self.second.val().get_bits::<32>(0) << 1;
            }
            self.quotient.d.next = (self.quotient.q.val() << 2)
                .replace_bit(1, !self.first.val().get_bit(32))
                .replace_bit(0, !self.second.val().get_bit(32));
        }
    }
}
