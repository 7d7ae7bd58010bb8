//! The cellular automaton, which updates the world. It *walks* along one row in each VGA line, and *visits* a cell
//! every two cycles to let it react, move and be painted.

pub mod chances;
pub mod controller;
mod movement;
mod painter;
mod particle_update;
mod reaction;
mod rng;
pub mod row_reader;
mod row_store;
mod row_writer;
mod stage;
mod temp_region;
mod visit;
mod walker;

use sand_facts::RuleSet;
use sandgate_hdl::cores::vga::H_TOTAL;

use super::momentum::HEAD_START;

/// The cycle in which a row's first cell is visited. It counts from the start of the line that the row would have
/// without momentum, so it includes the lines by which momentum starts later.
pub fn first_visit(rules: &RuleSet) -> u32 {
    let delay = rules.momentum().map_or(0, |_| HEAD_START * 2 * H_TOTAL as usize);
    (delay + chances::cycles_to_seed(rules.draws()) + walker::cycles_to_reach(stage::VISIT)) as u32
}
