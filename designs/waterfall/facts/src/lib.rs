//! The waterfall's facts: its number formats, settings, keys and colours. docs/waterfall.md explains them.

pub mod controls;
pub mod look;
mod settings;

pub use self::settings::{Rect, Settings};

/// How many particles a frame has time for. They fill a whole number of the SDRAM's pages.
pub const SLOTS: usize = 84_992;
pub const MAX_SOLIDS: usize = 16;

/// A position counts these to a pixel.
pub const PER_PIXEL: i32 = 64;
/// A velocity counts these to a pixel a frame.
pub const PER_SPEED: i32 = 512;
/// Just under 32 pixels a frame.
pub const TOP_SPEED: i32 = 16_383;
/// A share counts these to the whole.
pub const WHOLE: i32 = 4096;
/// The share that a `scatter` of 1 stands for.
pub const PER_SCATTER: i32 = 1024;

/// Where the random generator starts.
pub const SEED: u32 = 0x2545_F491;
/// The width and height in pixels of the patch where particles are born.
pub const SPOUT: [i32; 2] = [16, 32];
/// A sideways kick is one of 128 steps, of which this many are against the particle's way. So water runs off a step.
/// A particle that falls straight down has no way, and gets half of the steps to each side.
pub const STEPS_AGAINST: i32 = 44;
/// A particle that sits on a solid with less speed than this along it has come to rest.
pub const CRAWL: i32 = PER_SPEED / 8;

pub const SELF_TEST_FRAMES: u32 = 16;
