//! The sand game, one module to a file. docs/sand.md has the block diagram.
//!
//! `W` is always the width of a cell and `B` that of a block, the fewest SRAM words that hold a whole
//! number of cells.

mod automaton;
mod control;
mod display;
mod elements;
pub(crate) mod game;
mod momentum;
mod rows;
mod sdram;
pub(crate) mod sram;

use sandgate_rules::sand::{CellWidth, RuleSet};

pub use self::automaton::first_visit;
use self::game::Game;
use crate::Target;
use crate::kit::Block;

/// The game for these rules.
pub fn core(target: &Target, rules: &RuleSet) -> Box<dyn Block> {
    match rules.cell_width() {
        CellWidth::Four => Box::new(Game::<4, 16>::new(target, rules)),
        CellWidth::Six => Box::new(Game::<6, 48>::new(target, rules)),
    }
}
