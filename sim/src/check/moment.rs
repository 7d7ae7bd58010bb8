//! Where in time a mismatch is, for its waveform.

use std::ops::Range;

use sandgate_base::geometry::Point;
use sandgate_verilated_sys::PICOSECONDS_PER_EDGE;

use crate::pins::CYCLES_PER_LINE;
use crate::pins::monitor::{BLANK_LINES, BLANK_PIXELS, CYCLES_PER_PIXEL};

/// How many lines of the screen a waveform shows before and after a mismatch, by default. That is enough to follow a
/// row from the memory and back.
pub const LINES_EITHER_SIDE: [u32; 2] = [4, 4];

/// Returns the cycle of a hardware frame in which this pixel is on the VGA pins.
pub fn cycles_to(pixel: Point) -> u32 {
    (BLANK_LINES + pixel.y) as u32 * CYCLES_PER_LINE + (BLANK_PIXELS + pixel.x) as u32 * CYCLES_PER_PIXEL
}

/// A cycle of a hardware frame.
#[derive(Clone, Copy)]
pub struct Moment {
    pub frame: u32,
    pub cycle: u32,
}

impl Moment {
    /// Returns the cycles from `lines[0]` lines before this moment to `lines[1]` lines after it. They always include
    /// the next cycle, which shows the outcome of this one.
    pub fn surroundings(self, lines: [u32; 2]) -> Range<u32> {
        let [before, after] = lines.map(|lines| lines * CYCLES_PER_LINE);
        self.cycle.saturating_sub(before)..self.cycle + after.max(2)
    }

    /// Returns the time of this cycle's rising edge, in a trace that begins with cycle `start`.
    pub fn picoseconds(self, start: u32) -> u64 {
        u64::from(2 * (self.cycle - start) + 1) * PICOSECONDS_PER_EDGE
    }
}
