//! The cellular automaton: one visit every two cycles, one row every VGA line.

mod chances;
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

use sandgate_rules::sand::RuleSet;

/// The cycle of its VGA line in which a row's first cell is visited.
pub fn first_visit(rules: &RuleSet) -> u32 {
    (chances::cycles_to_seed(rules.draws()) + walker::cycles_to_reach(stage::VISIT)) as u32
}
