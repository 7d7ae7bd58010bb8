//! Transition-minimised differential signalling (TMDS), by the encoding algorithm in "Digital Visual Interface",
//! revision 1.0. The traps are that the count of ones over zeros runs on from symbol to symbol, and that the blanking
//! clears it.

use crate::kit::*;

/// The four symbols that stand for the two control bits, outside the picture.
const CONTROL_00: u64 = 0b11_0101_0100;
const CONTROL_01: u64 = 0b00_1010_1011;
const CONTROL_10: u64 = 0b01_0101_0100;
const CONTROL_11: u64 = 0b10_1010_1011;

/// Encodes one channel of DVI 1.0, in two stages. The first recodes a byte to have few transitions. The second inverts
/// the result or not, whichever brings the line's ones and zeros closer to even.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct TmdsEncoder {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// High once in each pixel, to take the inputs and move both stages on.
    pub step: Signal<In, Bit>,
    /// High inside the picture, where `data` is sent. Outside it, `control` is sent.
    pub shows: Signal<In, Bit>,
    /// The pixel's value in this channel.
    pub data: Signal<In, Bits<8>>,
    /// The two control bits.
    pub control: Signal<In, Bits<2>>,
    /// The ten bits to send, lowest first. They follow the inputs by two steps.
    pub symbol: Signal<Out, Bits<10>>,
    is_shown: Reg<Bit>,
    controls: Reg<Bits<2>>,
    recoded: Reg<Bits<8>>,
    uses_xor: Reg<Bit>,
    /// Half the difference between the ones and the zeros sent since the blanking, in two's complement.
    surplus: Reg<Bits<4>>,
    encoded: Reg<Bits<10>>,
    ones: Signal<Local, Bits<4>>,
    by_xor: Signal<Local, Bit>,
    chain: Signal<Local, Bits<8>>,
    /// The same as `surplus`, for `recoded` alone.
    excess: Signal<Local, Bits<4>>,
    inverts: Signal<Local, Bit>,
}
module!(TmdsEncoder as "TMDS_Encoder", CONTROL_00, CONTROL_01, CONTROL_10, CONTROL_11);

impl Logic for TmdsEncoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.symbol.next = self.encoded.q.val();

        if self.step.val() {
            comment!("Each bit is the XOR or the XNOR of its own and the one before.");
            self.ones.next = 0.into();
            for i in 1..8 {
                self.ones.next = self.ones.val() + self.data.val().get_bit(i);
            }
            self.by_xor.next = self.ones.val() < 4;
            self.chain.next = self.data.val();
            for i in 1..8 {
                self.chain.next = self.chain.val().replace_bit(
                    i,
                    (self.chain.val().get_bit(i - 1) != self.data.val().get_bit(i)) == self.by_xor.val(),
                );
            }
            self.recoded.d.next = self.chain.val();
            self.uses_xor.d.next = self.by_xor.val();
            self.is_shown.d.next = self.shows.val();
            self.controls.d.next = self.control.val();

            if self.is_shown.q.val() {
                self.excess.next = 0b1100.into();
                for i in 0..8 {
                    self.excess.next = self.excess.val() + self.recoded.q.val().get_bit(i);
                }
                self.inverts.next = self.surplus.q.val().get_bit(3) == self.excess.val().get_bit(3);
                if self.surplus.q.val() == 0 || self.excess.val() == 0 {
                    self.inverts.next = !self.uses_xor.q.val();
                }
                if self.inverts.val() {
                    self.encoded.d.next =
                        (!bit_cast::<10, 8>(self.recoded.q.val())).replace_bit(8, self.uses_xor.q.val());
                    self.surplus.d.next = self.surplus.q.val() - self.excess.val() + self.uses_xor.q.val();
                } else {
                    self.encoded.d.next =
                        bit_cast::<10, 8>(self.recoded.q.val()).replace_bit(8, self.uses_xor.q.val());
                    self.surplus.d.next =
                        self.surplus.q.val() + self.excess.val() - 1 + self.uses_xor.q.val();
                }
            } else {
                self.surplus.d.next = 0.into();
                match self.controls.q.val().index() {
                    0b00 => self.encoded.d.next = CONTROL_00.into(),
                    0b01 => self.encoded.d.next = CONTROL_01.into(),
                    0b10 => self.encoded.d.next = CONTROL_10.into(),
                    _ => self.encoded.d.next = CONTROL_11.into(),
                }
            }
        }
    }
}
