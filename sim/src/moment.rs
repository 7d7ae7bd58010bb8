//! Where in time a mismatch is, for its waveform.

use std::ops::Range;

use sandgate_rules::geometry::{HEIGHT, WIDTH};
use sandgate_rules::sand::RuleSet;
use sandgate_verilated_sys::PICOSECONDS_PER_EDGE;

use crate::mismatch::{Difference, Mismatch};
use crate::pins::CYCLES_PER_LINE;

/// The cycles of a hardware frame in which the first pixel leaves, and in which the bottom row's first cell would be
/// visited if no draws had to be seeded.
const FIRST_PIXEL: u32 = 45 * CYCLES_PER_LINE + 320;
const FIRST_VISIT: u32 = 2 * CYCLES_PER_LINE + 339;
const SEEDING_CYCLES_PER_PAIR: u32 = 16;
const CYCLES_PER_CELL: usize = 2;
/// A row is fetched two lines before its visits and stored two lines after.
const LINES_EITHER_SIDE: u32 = 4;

/// A cycle of a hardware frame.
pub(crate) struct Moment {
    pub frame: u32,
    cycle: u32,
}

impl Moment {
    pub fn of(mismatch: &Mismatch, rules: &RuleSet) -> Self {
        let after =
            |lines: usize, cells: usize| lines as u32 * CYCLES_PER_LINE + (cells * CYCLES_PER_CELL) as u32;
        let frame = mismatch.frame;
        match &mismatch.difference {
            Difference::Cells { first, .. } => {
                let along = if first.y % 2 == 0 { first.x } else { WIDTH - 1 - first.x };
                let seeding = SEEDING_CYCLES_PER_PAIR * rules.draws().div_ceil(2) as u32;
                Self { frame, cycle: FIRST_VISIT + seeding + after(HEIGHT - 1 - first.y, along) }
            }
            Difference::Pixels { first, .. } => Self {
                frame: frame + u32::from(!mismatch.while_clearing),
                cycle: FIRST_PIXEL + after(first.y, first.x),
            },
            Difference::Lights { .. } => Self { frame, cycle: 0 },
            Difference::Pins(violation) => Self { frame, cycle: violation.cycle.unwrap_or(0) },
        }
    }

    /// The cycles worth tracing.
    pub fn surroundings(&self) -> Range<u32> {
        let margin = LINES_EITHER_SIDE * CYCLES_PER_LINE;
        self.cycle.saturating_sub(margin)..self.cycle + margin
    }

    /// Its rising edge, in a trace of its surroundings.
    pub fn picoseconds(&self) -> u64 {
        u64::from(2 * (self.cycle - self.surroundings().start) + 1) * PICOSECONDS_PER_EDGE
    }
}
