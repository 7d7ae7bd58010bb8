use super::decimal::{DIGITS, Decimal};
use super::seven_segment::{DARK, DASH, LETTER_P, SevenSegment};
use crate::kit::*;

/// Shows a count on the displays, with P for a pause. A self-test shows dashes and then its signature.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Readout {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The displays are up to date after two of these, 18 cycles apart.
    pub refresh: Signal<In, Bit>,
    pub count: Signal<In, Bits<17>>,
    pub paused: Signal<In, Bit>,
    pub test_has_begun: Signal<In, Bit>,
    pub test_is_over: Signal<In, Bit>,
    pub signature: Signal<In, Bits<32>>,
    /// From right to left.
    pub displays: [Signal<Out, Bits<7>>; 8],
    decimal: Decimal,
    digits: [SevenSegment; 8],
    glyphs: [Reg<Bits<5>>; 8],
}
module!(Readout as "Count_Readout", DIGITS, DARK, DASH, LETTER_P);

impl Readout {
    pub fn new() -> Self {
        Self { digits: std::array::from_fn(|_| SevenSegment::new()), ..Self::default() }
    }
}

impl Logic for Readout {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, decimal);
        self.decimal.start.next = self.refresh.val();
        self.decimal.number.next = self.count.val();
        for i in 0..8 {
            self.glyphs[i].clock.next = self.clock.val();
            self.glyphs[i].d.next = self.glyphs[i].q.val();
            self.digits[i].clock.next = self.clock.val();
            self.digits[i].refresh.next = self.refresh.val();
            self.digits[i].glyph.next = self.glyphs[i].q.val();
            self.displays[i].next = self.digits[i].segments_n.val();
        }

        if self.refresh.val() {
            for i in 0..8 {
                if self.test_is_over.val() {
                    self.glyphs[i].d.next = self.signature.val().get_bits::<4>(4 * i).get_bits::<5>(0);
                } else if self.test_has_begun.val() {
                    self.glyphs[i].d.next = DASH.into();
                } else if i < DIGITS {
                    self.glyphs[i].d.next = self.decimal.digits.val().get_bits::<4>(4 * i).get_bits::<5>(0);
                } else if i == 7 && self.paused.val() {
                    self.glyphs[i].d.next = LETTER_P.into();
                } else {
                    self.glyphs[i].d.next = DARK.into();
                }
            }
        }
    }
}
