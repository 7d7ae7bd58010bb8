//! The sand game's hardware, one module to a file. designs/sand/README.md has the block diagram and a glossary.
//!
//! `W` is always the width of a cell in bits. `B` is the width of a block, which is the fewest SRAM words that hold a
//! whole number of cells.

mod automaton;
mod control;
mod display;
mod elements;
mod game;
mod momentum;
mod rows;
mod sdram;
mod sram;

use sand_facts::{CellWidth, RuleSet};
use sandgate_hdl::Target;
use sandgate_hdl::kit::Block;

pub use self::automaton::first_visit;
use self::game::Game;

/// The game's core for these rules, ready to be wired to the target's board.
pub fn core(target: &Target, rules: &RuleSet) -> Box<dyn Block> {
    match rules.cell_width() {
        CellWidth::Four => Box::new(Game::<4, 16>::new(target, rules)),
        CellWidth::Six => Box::new(Game::<6, 48>::new(target, rules)),
    }
}
