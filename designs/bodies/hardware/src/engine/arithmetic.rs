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

/// The operations whose result follows in the next cycle. A sum of products that would not fit becomes the nearest that does.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Arithmetic {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub start: Signal<In, Bit>,
    pub code: Signal<In, Bits<3>>,
    pub target: Signal<In, Bits<REGISTER_BITS>>,
    pub a: Signal<In, Signed<32>>,
    pub b: Signal<In, Signed<32>>,
    pub c: Signal<In, Signed<32>>,
    pub d: Signal<In, Signed<32>>,
    pub is_below: Signal<In, Bit>,
    pub constant: Signal<In, Signed<28>>,
    pub got: Signal<In, Signed<32>>,
    pub done: Signal<Out, Bit>,
    pub written: Signal<Out, Bits<REGISTER_BITS>>,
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
        dff_setup!(self, clock, is_done, register, multiplies, subtracts, first, second, plain);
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
