//! How a block of the field and its links are packed.

use sand_facts::momentum::field;
use sandgate_hdl::kit::*;

/// A block's four words in the SDRAM, with the first in the lowest bits.
pub type Record = Bits<64>;

/// The pressure has the 15 bits below this one.
pub const WET: usize = 15;
/// The word of the link to the left, and of the one below. Each is a signed speed of 14 bits, and then `MOUTH`.
pub const LEFT: usize = 16;
pub const LOWER: usize = 32;
pub const MOUTH: usize = 14;
/// A bit for each open line of those two links.
pub const LEFT_LINES: usize = 48;
pub const LOWER_LINES: usize = 56;

/// A link between the survey and the solver: a signed speed of 14 bits, an ease of 7, and a bit for each open line.
pub type Link = Bits<29>;

pub const EASE: usize = 14;
pub const LINES: usize = 21;

pub const FASTEST: i64 = field::FASTEST as i64;
pub const LAST_COLUMN: u64 = field::COLUMNS as u64 - 1;
pub const LAST_ROW: u64 = field::ROWS as u64 - 1;
/// The distance from a block to the one above it.
pub const ROW_BLOCKS: u64 = field::COLUMNS as u64;
