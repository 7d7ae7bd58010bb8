//! Binary to decimal, for showing a count on the displays.

use crate::kit::*;

/// How many decimal digits a [`Decimal`] gives.
pub const DIGITS: usize = 5;
const BITS: u64 = 17;

/// Turns a number under 100,000 into decimal digits by "double dabble": in each cycle it doubles the digits so far, and
/// adds the number's next bit.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Decimal {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// High for one cycle to begin converting `number`. A conversion that is under way is dropped.
    pub start: Signal<In, Bit>,
    /// The number to convert. It is read only in the cycle of `start`.
    pub number: Signal<In, Bits<17>>,
    /// Five digits of four bits each, with the units lowest. They are valid from 18 cycles after `start` until the next
    /// `start`.
    pub digits: Signal<Out, Bits<20>>,
    rest: Reg<Bits<17>>,
    bits_left: Reg<Bits<5>>,
    so_far: Reg<Bits<20>>,
    carried: Signal<Local, Bits<20>>,
    digit: Signal<Local, Bits<4>>,
}
module!(Decimal as "Decimal_Digits", DIGITS, BITS);

impl Logic for Decimal {
    #[hdl_gen]
    fn update(&mut self) {
        self.digits.next = self.so_far.q.val();
        if self.start.val() {
            self.rest.d.next = self.number.val();
            self.bits_left.d.next = BITS.into();
            self.so_far.d.next = 0.into();
        } else if self.bits_left.q.val() != 0 {
            comment!("A digit of five or more must carry when it is doubled.");
            self.carried.next = self.so_far.q.val();
            for i in 0..DIGITS {
                self.digit.next = self.so_far.q.val().get_bits::<4>(4 * i);
                if self.digit.val() >= 5 {
                    self.carried.next = bits_of(self.carried.val()).replace_bit(4 * i, self.digit.val() + 3);
                }
            }
            self.so_far.d.next = (self.carried.val() << 1).replace_bit(0, self.rest.q.val().get_bit(16));
            self.rest.d.next = self.rest.q.val() << 1;
            self.bits_left.d.next = self.bits_left.q.val() - 1;
        }
    }
}
