//! A count on the board's eight 7-segment displays.

use super::decimal::{DIGITS, Decimal};
use super::seven_segment::{DARK, DASH, LETTER_P, SevenSegment};
use crate::kit::*;

/// Shows a count in decimal, with a P on the leftmost display during a pause. A self-test shows dashes while it runs,
/// and then its signature in hex.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Readout {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// High for one cycle to update the displays. A new count shows after three of these, which must be at least 18
    /// cycles apart: one to convert it, one to choose its glyphs, and one to drive the pins.
    pub refresh: Signal<In, Bit>,
    /// The number to show. It must be under 100,000.
    pub count: Signal<In, Bits<17>>,
    /// High to show the P.
    pub paused: Signal<In, Bit>,
    /// High to show dashes in place of the count.
    pub test_has_begun: Signal<In, Bit>,
    /// High to show `signature` in place of the count or the dashes.
    pub test_is_over: Signal<In, Bit>,
    /// The self-test's checksum.
    pub signature: Signal<In, Bits<32>>,
    /// Each display's segments, starting with the rightmost display. A segment lights on 0.
    pub displays: [Signal<Out, Bits<7>>; 8],
    decimal: Decimal,
    digits: [SevenSegment; 8],
    glyphs: [Reg<Bits<5>>; 8],
}
module!(Readout as "Count_Readout", DIGITS, DARK, DASH, LETTER_P);

impl Readout {
    /// A readout with its table of glyphs, which `default` leaves empty.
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
