use crate::kit::*;

/// CRC-32's, which is primitive.
const POLYNOMIAL: u64 = 0x04C1_1DB7;

/// Folds a stream of words into 32 bits.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Signature<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub absorb: Signal<In, Bit>,
    pub word: Signal<In, Bits<W>>,
    pub value: Signal<Out, Bits<32>>,
    remainder: Reg<Bits<32>>,
    shifted: Signal<Local, Bits<32>>,
}
module!(Signature<W> as "SelfTest_Signature", POLYNOMIAL);

impl<const W: usize> Signature<W> {
    pub fn of_self_test() -> Self {
        Self { remainder: Reg::holding("signature"), ..Self::default() }
    }

    pub fn of_link() -> Self {
        Self { about: About::named("Link_Signature"), ..Self::default() }
    }
}

impl<const W: usize> Logic for Signature<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, remainder);
        self.value.next = self.remainder.q.val();
        if self.clear.val() {
            self.remainder.d.next = 0.into();
        } else if self.absorb.val() {
            self.shifted.next = (self.value.val() << 1) ^ bit_cast::<32, W>(self.word.val());
            self.remainder.d.next = self.shifted.val();
            if self.value.val().get_bit(31) {
                self.remainder.d.next = self.shifted.val() ^ POLYNOMIAL;
            }
        }
    }
}
