//! A cell on its way down the pipeline. One passes at each `slide`, in the direction in which the line's row is walked.

use sand_facts::RuleSet;
use sandgate_hdl::kit::*;

use crate::elements::named;

/// A byte of state, an element in the six bits above it, and the two flags `MARK` and `IN_ROW`.
pub type Cell = Bits<16>;

/// A loose cell's state is two signed speeds of four bits, in half cells a frame. This one is to the right.
pub const RUN: usize = 0;
/// Its speed downward.
pub const FALL: usize = 4;
pub const ELEMENT: usize = 8;
/// Before the forces, this says that a visit has just made the cell. After them, it says that the cell has already
/// moved along this axis in this step.
pub const MARK: usize = 14;
/// Set for a cell of a row, and clear for the filler that passes between two rows.
pub const IN_ROW: usize = 15;
/// The blank cell that lies above and below the screen.
pub const SKY: u64 = 1 << IN_ROW;

/// The filler between two rows. It is the edge element, so it also serves as the left and right borders.
pub fn border(rules: &RuleSet) -> Const<Cell> {
    named(u16::from(rules.edge.0) << ELEMENT, "BORDER".to_owned())
}
