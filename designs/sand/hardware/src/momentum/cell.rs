//! A cell on its way down the pipeline. One passes at each `slide`, in the direction in which the line's row is walked.

use sand_facts::RuleSet;
use sandgate_hdl::kit::*;

use crate::elements::named;

/// A byte of state, an element in the six bits above it, and then `SURPLUS`, `PRESSED`, `MARK` and `IN_ROW`.
pub type Cell = Bits<19>;
/// A cell without `IN_ROW`, as it waits in a RAM.
pub const KEPT: usize = 18;

/// A loose cell's state is two signed speeds of four bits, in half cells a frame. This one is to the right.
pub const RUN: usize = 0;
/// Its speed downward.
pub const FALL: usize = 4;
pub const ELEMENT: usize = 8;
/// Two bits that count a liquid's units beside its own, or else hold `SHOVED`.
pub const SURPLUS: usize = 14;
/// A pressed liquid may join its own kind. A pressed blank is a hole, which whatever lies above it fills at once.
pub const PRESSED: usize = 16;
/// Before the forces, this says that a visit has just made the cell. After them, it says that the cell has already
/// moved along this axis in this step.
pub const MARK: usize = 17;
/// Set for a cell of a row, and clear for the filler that passes between two rows.
pub const IN_ROW: usize = 18;
/// The blank cell that lies above and below the screen.
pub const SKY: u64 = 1 << IN_ROW;

/// In place of a surplus, this says that another liquid's surplus waits below the cell, which must therefore rise.
pub const SHOVED: u64 = 3;
/// The value of four bits that no speed has. In the SDRAM it stands for a surplus: of one unit in place of `FALL`, and
/// of two in place of `RUN`.
pub const SPARE: u64 = 8;

/// How fast anything sinks in a liquid, and a gas wanders.
pub const SLOW: u64 = 2;
/// A landing at this speed splashes.
pub const HARD: u64 = 4;

/// The filler between two rows. It is the edge element, so it also serves as the left and right borders.
pub fn border(rules: &RuleSet) -> Const<Cell> {
    named(u32::from(rules.edge.0) << ELEMENT, "BORDER".to_owned())
}
