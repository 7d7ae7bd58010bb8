//! One 7-segment display, and the glyphs that it can show. Glyphs 0 to 15 are the hex digits.

use crate::kit::*;

/// The glyph of a capital P.
pub const LETTER_P: u64 = 16;
/// The glyph with only the middle segment lit.
pub const DASH: u64 = 17;
/// The glyph with no segment lit.
pub const DARK: u64 = 18;

const ALL_OFF: u64 = 0x7F;
/// Lit segments: bit 0 is the top, bits 1 to 5 run clockwise, bit 6 is the middle.
const SHAPES: [u8; 18] = [
    0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F, 0x77, 0x7C, 0x39, 0x5E, 0x79, 0x71, 0x73,
    0x40,
];

/// Drives one 7-segment display.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SevenSegment {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// High for one cycle to show `glyph`, from the next cycle until the next refresh.
    pub refresh: Signal<In, Bit>,
    /// What to show: 0 to 15 are the hex digits, 16 is P, 17 is a dash and the rest are dark.
    pub glyph: Signal<In, Bits<5>>,
    /// Bit 0 is the top segment, bits 1 to 5 run clockwise, and bit 6 is the middle. A segment lights on 0.
    pub segments_n: Signal<Out, Bits<7>>,
    shapes: [Const<Bits<7>>; 18],
    pins: Reg<Bits<7>>,
}
module!(SevenSegment as "Seven_Segment", ALL_OFF);

impl SevenSegment {
    /// A driver with its table of glyphs, which `default` leaves empty.
    pub fn new() -> Self {
        let shapes = std::array::from_fn(|glyph| {
            let name = match glyph as u64 {
                LETTER_P => "P".to_owned(),
                DASH => "DASH".to_owned(),
                digit => format!("{digit:X}"),
            };
            Const::noted(!bits(SHAPES[glyph].into()), Note::Label(format!("SHOW_{name}")))
        });
        Self { shapes, ..Self::default() }
    }
}

impl Logic for SevenSegment {
    #[hdl_gen]
    fn update(&mut self) {
        self.segments_n.next = self.pins.q.val();
        if self.refresh.val() {
            self.pins.d.next = ALL_OFF.into();
            for i in 0..self.shapes.len() {
                if self.glyph.val().index() == i {
                    self.pins.d.next = self.shapes[i].val();
                }
            }
        }
    }
}
