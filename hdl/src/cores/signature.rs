use crate::kit::*;

/// The polynomial of CRC-32. It is primitive, so the register does not fall into a short cycle.
const POLYNOMIAL: u64 = 0x04C1_1DB7;

/// Folds a stream of words into a checksum of 32 bits, a word in each cycle. This is a multiple-input signature
/// register: an LFSR that also takes in a whole word at each shift.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Signature<const W: usize> {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Sets the checksum to zero. It overrides `absorb`.
    pub clear: Signal<In, Bit>,
    /// Folds `word` into the checksum in this cycle.
    pub absorb: Signal<In, Bit>,
    /// The word to fold in.
    pub word: Signal<In, Bits<W>>,
    /// The checksum of the words before this cycle.
    pub value: Signal<Out, Bits<32>>,
    remainder: Reg<Bits<32>>,
    shifted: Signal<Local, Bits<32>>,
}
module!(Signature<W> as "SelfTest_Signature", POLYNOMIAL);

impl<const W: usize> Signature<W> {
    /// The self-test's signature, which is part of the design's state.
    pub fn of_self_test() -> Self {
        Self { remainder: Reg::holding("signature"), ..Self::default() }
    }

    /// The link's signature, which is not part of that state.
    pub fn of_link() -> Self {
        Self { about: About::named("Link_Signature"), ..Self::default() }
    }
}

impl<const W: usize> Logic for Signature<W> {
    #[hdl_gen]
    fn update(&mut self) {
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
