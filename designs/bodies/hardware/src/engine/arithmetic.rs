use sandgate_hdl::kit::*;

use crate::microcode::format::{Code, REGISTER_BITS};

const CROSS: u64 = Code::Cross as u64;
const IF_BELOW: u64 = Code::IfBelow as u64;
const IF_SAME: u64 = Code::IfSame as u64;
const ABS: u64 = Code::Abs as u64;
const AND: u64 = Code::And as u64;
const CONSTANT: u64 = Code::Constant as u64;
const HALF: i64 = 1 << 15;
const MOST: i64 = i32::MAX as i64;
const LEAST: i64 = i32::MIN as i64;

/// Carries out the operations whose result follows in the next cycle. Numbers have 16 bits of fraction. A sum of
/// products that would not fit becomes the nearest number that does.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Arithmetic {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to begin an operation. All the other inputs are read then.
    pub start: Signal<In, Bit>,
    /// The operation. 0 and 1 add and subtract the products of `a` and `b` and of `c` and `d`. 2 and 3 choose `c` if
    /// `a` is below `b` or equal to it, respectively, and otherwise `d`. 4 is the size of `a`, and 5 is the bits that
    /// `a` and `b` share. 6 gives `constant`, and 7 gives `got`.
    pub code: Signal<In, Bits<3>>,
    /// The register that the result is for.
    pub target: Signal<In, Bits<REGISTER_BITS>>,
    /// The first source.
    pub a: Signal<In, Signed<32>>,
    /// The second source.
    pub b: Signal<In, Signed<32>>,
    /// The third source.
    pub c: Signal<In, Signed<32>>,
    /// The fourth source.
    pub d: Signal<In, Signed<32>>,
    /// High if `a` is less than `b`. The engine compares them, since its jumps need that too.
    pub is_below: Signal<In, Bit>,
    /// The number in the microcode's word.
    pub constant: Signal<In, Signed<28>>,
    /// The number that was read from a port.
    pub got: Signal<In, Signed<32>>,
    /// High in the cycle after `start`.
    pub done: Signal<Out, Bit>,
    /// The register to write. It is valid with `done`.
    pub written: Signal<Out, Bits<REGISTER_BITS>>,
    /// The number to write there.
    pub result: Signal<Out, Signed<32>>,
    is_done: Reg<Bit>,
    register: Reg<Bits<REGISTER_BITS>>,
    multiplies: Reg<Bit>,
    subtracts: Reg<Bit>,
    first: Reg<Signed<64>>,
    second: Reg<Signed<64>>,
    plain: Reg<Signed<32>>,
    term: Signal<Local, Bits<64>>,
    sum: Signal<Local, Bits<64>>,
}
module!(Arithmetic as "Engine_Arithmetic", CROSS, IF_BELOW, IF_SAME, ABS, AND, CONSTANT, HALF, MOST, LEAST);

impl Logic for Arithmetic {
    #[hdl_gen]
    fn update(&mut self) {
        self.done.next = self.is_done.q.val();
        self.written.next = self.register.q.val();
        self.term.next = unsigned_cast(self.second.q.val());
        if self.subtracts.q.val() {
            self.term.next = !unsigned_cast(self.second.q.val());
        }
        self.sum.next = unsigned_cast(self.first.q.val()) + self.term.val() + self.subtracts.q.val();
        if !self.multiplies.q.val() {
            self.result.next = self.plain.q.val();
        } else if self.sum.val().get_bits::<17>(47).all() || !self.sum.val().get_bits::<17>(47).any() {
            self.result.next = signed_cast(self.sum.val().get_bits::<32>(16));
        } else if self.sum.val().get_bit(63) {
            self.result.next = LEAST.into();
        } else {
            self.result.next = MOST.into();
        }

        self.is_done.d.next = self.start.val();
        if self.start.val() {
            self.register.d.next = self.target.val();
            self.multiplies.d.next = self.code.val() <= CROSS;
            self.subtracts.d.next = self.code.val() == CROSS;
            self.first.d.next = (bit_cast_exact(self.a.val()) * self.b.val()).get_bits::<64>(0) + HALF.into();
            self.second.d.next = (bit_cast_exact(self.c.val()) * self.d.val()).get_bits::<64>(0);
            if (self.code.val() == IF_BELOW && self.is_below.val())
                || (self.code.val() == IF_SAME && self.a.val() == self.b.val())
            {
                self.plain.d.next = self.c.val();
            } else if self.code.val() <= IF_SAME {
                self.plain.d.next = self.d.val();
            } else if self.code.val() == ABS {
                self.plain.d.next = self.a.val();
                if self.a.val().get_bit(31) {
                    self.plain.d.next = -self.a.val();
                }
            } else if self.code.val() == AND {
                self.plain.d.next = signed_cast(unsigned_cast(self.a.val()) & unsigned_cast(self.b.val()));
            } else if self.code.val() == CONSTANT {
                self.plain.d.next = bit_cast_exact(self.constant.val()).get_bits::<32>(0);
            } else {
                self.plain.d.next = self.got.val();
            }
        }
    }
}
