//! The facts that the waterfall's model and hardware share: number formats, settings, keys and colours.
//! `designs/waterfall/README.md` explains them.

pub mod controls;
pub mod look;
mod settings;

pub use self::settings::{Rect, Settings};

/// The number of slots, each of which can hold one particle. A frame has time to update this many, and they fill a
/// whole number of the SDRAM's pages.
pub const SLOTS: usize = 84_992;
/// The most solid rectangles that a world holds, not counting the bar.
pub const MAX_SOLIDS: usize = 16;

/// The units of position in one pixel.
pub const PER_PIXEL: i32 = 64;
/// The units of velocity in one pixel a frame.
pub const PER_SPEED: i32 = 512;
/// The highest speed along an axis, in units of 1/[`PER_SPEED`]. It is just under 32 pixels a frame.
pub const TOP_SPEED: i32 = 16_383;
/// The value that stands for one in a *share*, which is a factor from 0 to 1 such as the speed that a bounce keeps.
pub const WHOLE: i32 = 4096;
/// The value of [`Settings::scatter`] that a scene's `scatter = 1` stands for.
pub const PER_SCATTER: i32 = 1024;

/// The state of the xorshift generator after a reset.
pub const SEED: u32 = 0x2545_F491;
/// The width and height in pixels of the patch where particles are born.
pub const SPOUT: [i32; 2] = [16, 32];
/// A bounce kicks a particle sideways by one of 128 equally likely amounts, of which this many are against its
/// direction of travel. They are fewer than half, so that water keeps running off a step. A particle that falls
/// straight down has no such direction, and is kicked to either side alike.
pub const STEPS_AGAINST: i32 = 44;
/// A particle that sits on a solid and moves along it slower than this has come to rest, and is removed. The unit is
/// 1/[`PER_SPEED`] of a pixel a frame.
pub const CRAWL: i32 = PER_SPEED / 8;

/// The number of frames that the self-test checks.
pub const SELF_TEST_FRAMES: u32 = 16;
