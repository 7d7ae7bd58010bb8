use sandgate_hdl::kit::*;

/// Divides by shifting and subtracting, one bit in each cycle. The quotient is 255 if it does not fit, and for a divisor
/// of 0.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Divider {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the cycle in which the dividend and the divisor are read.
    pub load: Signal<In, Bit>,
    /// High in each of the next eight cycles.
    pub step: Signal<In, Bit>,
    /// The number to divide.
    pub dividend: Signal<In, Bits<19>>,
    /// The number to divide it by.
    pub divisor: Signal<In, Bits<16>>,
    /// The result, rounded down. It is valid from the cycle after the last step until the next division's first.
    pub quotient: Signal<Out, Bits<8>>,
    remainder: Scratch<Bits<19>>,
    shifted: Scratch<Bits<23>>,
    digits: Scratch<Bits<8>>,
    difference: Signal<Local, Bits<24>>,
}
module!(Divider as "Link_Divider");

impl Logic for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        self.quotient.next = self.digits.q.val();
        if self.load.val() {
            self.remainder.d.next = self.dividend.val();
            self.shifted.d.next = bit_cast::<23, 16>(self.divisor.val()) << 7;
        } else if self.step.val() {
            self.difference.next =
                bit_cast::<24, 19>(self.remainder.q.val()) - bit_cast::<24, 23>(self.shifted.q.val());
            if !self.difference.val().get_bit(23) {
                self.remainder.d.next = self.difference.val().get_bits::<19>(0);
            }
            self.shifted.d.next = self.shifted.q.val() >> 1;
            self.digits.d.next =
                (self.digits.q.val() << 1).replace_bit(0, !self.difference.val().get_bit(23));
        }
    }
}
