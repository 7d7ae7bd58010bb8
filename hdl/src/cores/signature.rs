use crate::kit::*;

/// CRC-32's, which is primitive.
const POLYNOMIAL: u64 = 0x04C1_1DB7;

/// Folds every cell that the self-test shows into 32 bits. It takes the display's reads, because the automaton
/// would get the right cells even if both banks were one.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Signature<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub clear: Signal<In, Bit>,
    pub absorb: Signal<In, Bit>,
    pub pixel: Signal<In, Bit>,
    pub visible: Signal<In, Bit>,
    /// Two pixels behind `visible`.
    pub element: Signal<In, Bits<W>>,
    pub value: Signal<Out, Bits<32>>,
    remainder: Reg<Bits<32>>,
    was_visible: Reg<Bits<2>>,
    shifted: Signal<Local, Bits<32>>,
}
module!(Signature<W> as "SelfTest_Signature", POLYNOMIAL);

impl<const W: usize> Signature<W> {
    pub fn new() -> Self {
        Self { remainder: Reg::holding("signature"), ..Self::default() }
    }
}

impl<const W: usize> Logic for Signature<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, remainder, was_visible);
        self.value.next = self.remainder.q.val();
        if self.pixel.val() {
            self.was_visible.d.next = (self.was_visible.q.val() << 1).replace_bit(0, self.visible.val());
        }
        if self.clear.val() {
            self.remainder.d.next = 0.into();
        } else if self.absorb.val() && self.pixel.val() && self.was_visible.q.val().get_bit(1) {
            self.shifted.next = (self.value.val() << 1) ^ bit_cast::<32, W>(self.element.val());
            self.remainder.d.next = self.shifted.val();
            if self.value.val().get_bit(31) {
                self.remainder.d.next = self.shifted.val() ^ POLYNOMIAL;
            }
        }
    }
}
