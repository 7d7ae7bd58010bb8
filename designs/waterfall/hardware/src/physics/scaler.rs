use sandgate_hdl::kit::*;

/// The bit of a share that stands for the whole.
pub const WHOLE_BIT: usize = 12;
/// Added before the division, this makes a negative product round up, and so toward zero.
const TOWARD_ZERO: i64 = (1 << WHOLE_BIT) - 1;

/// Multiplies a speed by a share of at most the whole, and rounds toward zero. It shifts and adds two bits of the share
/// in each of six cycles, so it needs no multiplier.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Scaler {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to take in `speed` and `share`.
    pub advance: Signal<In, Bit>,
    /// High for the six cycles after `advance`.
    pub scan: Signal<In, Bit>,
    /// The speed to scale.
    pub speed: Signal<In, Signed<15>>,
    /// The share, in 4,096ths. If its top bit is set, it stands for the whole, whatever the other bits are.
    pub share: Signal<In, Bits<13>>,
    /// The product. It is valid from the end of `scan` up to and including the next `advance`.
    pub scaled: Signal<Out, Signed<15>>,
    held: Reg<Signed<15>>,
    is_whole: Reg<Bit>,
    digits: Reg<Bits<12>>,
    sum: Reg<Signed<15>>,
    once: Signal<Local, Signed<17>>,
    twice: Signal<Local, Signed<17>>,
}
module!(Scaler as "Speed_Scaler", WHOLE_BIT, TOWARD_ZERO);

impl Logic for Scaler {
    #[hdl_gen]
    fn update(&mut self) {
        self.scaled.next = self.sum.q.val();
        if self.is_whole.q.val() {
            self.scaled.next = self.held.q.val();
        }

        if self.advance.val() {
            self.held.d.next = self.speed.val();
            self.is_whole.d.next = self.share.val().get_bit(WHOLE_BIT);
            self.digits.d.next = self.share.val().get_bits::<12>(0);
            self.sum.d.next = 0.into();
            if self.speed.val().get_bit(14) {
                self.sum.d.next = TOWARD_ZERO.into();
            }
        } else if self.scan.val() {
            self.once.next = 0.into();
            self.twice.next = 0.into();
            if self.digits.q.val().get_bit(0) {
                self.once.next = bit_cast_exact(self.held.q.val()).get_bits::<17>(0);
            }
            if self.digits.q.val().get_bit(1) {
                self.twice.next = (bit_cast_exact(self.held.q.val()) << 1).get_bits::<17>(0);
            }
            self.sum.d.next =
                (bit_cast_exact(self.sum.q.val()).get_bits::<17>(0) + self.once.val() + self.twice.val())
                    .get_bits::<15>(2);
            self.digits.d.next = self.digits.q.val() >> 2;
        }
    }
}
