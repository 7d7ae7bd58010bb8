//! The sand game's rule files, and the facts that its model and its hardware share.
//!
//! Nothing here updates a cell. The two sides each do that in their own way, which is what makes
//! comparing them worthwhile.

mod builtin;
pub mod chance;
pub mod controls;
mod dead;
mod element;
pub mod momentum;
mod parse;
mod places;
pub mod rule;
mod rule_set;
pub mod troll;
mod wording;

pub use self::element::{Brush, CURSOR_COLOR, Element, ElementSet, ElementSpec, Motion};
pub use self::places::Places;
pub use self::rule_set::{CellWidth, RuleSet};

/// The number of cells in the world, which has one for every pixel of the screen.
pub const CELLS: usize = sandgate_base::geometry::PIXELS;
/// The leftmost column of each faucet.
pub const FAUCET_X: [usize; 4] = [120, 248, 376, 504];
