//! A cell on its way down the pipeline. One passes at each `slide`, and they come in the direction of the line's walk.

use sand_facts::RuleSet;
use sandgate_hdl::kit::*;

use crate::elements::named;

pub type Cell = Bits<16>;

/// The lowest byte is its state. In a loose cell that is two signed speeds.
pub const RUN: usize = 0;
pub const FALL: usize = 4;
pub const ELEMENT: usize = 8;
/// Before the forces: a visit has just made it. After them: it has moved along this axis in this step.
pub const MARK: usize = 14;
/// Clear between two rows.
pub const IN_ROW: usize = 15;
/// What lies above and below the screen.
pub const SKY: u64 = 1 << IN_ROW;

/// What lies between two rows.
pub fn border(rules: &RuleSet) -> Const<Cell> {
    named(u16::from(rules.edge.0) << ELEMENT, "BORDER".to_owned())
}
