//! The sizes and the units of the pressure field. `designs/sand/docs/water.md` defines it.

use sandgate_base::geometry::{HEIGHT, WIDTH};

use super::TOP_SPEED;

/// A block of the field is this many cells wide and high.
pub const BLOCK: usize = 8;
/// The number of blocks in a row.
pub const COLUMNS: usize = WIDTH / BLOCK;
/// The number of rows of blocks.
pub const ROWS: usize = HEIGHT / BLOCK;
/// A block takes this many words of the SDRAM.
pub const BLOCK_WORDS: usize = 4;

/// A link's speed at which its cells move half a cell in a frame.
pub const HALF_CELL: i32 = 1024;
/// The highest speed of a link.
pub const FASTEST: i32 = TOP_SPEED as i32 * HALF_CELL;
/// The speed that gravity adds in a frame. It is what a falling cell gains on average: 7/32 of half a cell.
pub const GRAVITY: i32 = 223;
/// A current that is slower than this moves no cell, so that a pool can come to rest.
pub const STILL: i32 = 64;
/// A link that is slower than this keeps its own speed. The rounded speeds of its cells would stir it for ever.
pub const CALM: i32 = HALF_CELL;
/// It takes its cells' speed all the same if the two differ by this much, as they do when something plunges in.
pub const DISTURBED: i32 = 2 * HALF_CELL;
/// A link that is slower than this loses [`DAMPING`]. Faster ones lose enough by being averaged.
pub const DAMPED: i32 = 2 * HALF_CELL;
/// The share of its speed that a slow link loses in a frame, in 256ths.
pub const DAMPING: i32 = 2;
/// The share that a sideways link loses for each step of its thickest cell's `drag`, in 256ths.
pub const THICKNESS: i32 = 8;
/// A sideways and an upright mouth also lose this times their speed over 512, in 256ths. A loss that grows with the speed
/// makes the flow through a hole go with the root of the depth.
pub const MOUTH_LOSSES: [i32; 2] = [6, 16];

/// A full link's ease times its mean weight. Water's ease is 16, at which a unit of pressure gives a unit of speed.
pub const EASE_BY_WEIGHT: i32 = 96;
/// The ease of a link that is almost empty.
pub const MOST_EASE: i32 = 127;
/// The highest pressure. The heaviest liquid reaches it only in an impact.
pub const MOST_PRESSURE: i32 = 32_767;
/// The pressure that each cell of a blast gives to a dry block.
pub const BLAST_PRESSURE: i32 = 448;

/// How many times the solver passes over the field in a frame.
pub const SWEEPS: usize = 8;
/// How many of those overshoot. To overshoot to the end would leave teeth on the surface.
pub const BOLD_SWEEPS: usize = 6;
/// The step that such a sweep takes, in sixteenths of the one that would balance the block.
pub const OVERSHOOT: i32 = 27;

/// How far the pattern that rounds the currents moves on in every second frame, in lines.
pub const DITHER_STRIDE: u32 = 27;
