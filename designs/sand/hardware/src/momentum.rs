//! What the update with momentum adds after the visits: a pipeline of forces and moves, and the pressure field.
//! designs/sand/docs/momentum.md has the block diagram.

mod carried_forces;
mod cell;
pub mod codes;
mod entry;
mod exit;
mod field;
mod fixed_forces;
mod force_window;
mod heat_forces;
mod intent;
mod loose_forces;
mod meeting;
pub mod pipeline;
mod row_delay;
mod side_pairs;
mod step;
mod streams;

use sand_facts::momentum::STEPS;

/// The lines that the rows wait for, so that the SDRAM has woken up and given its first page in time after a reset.
pub const HEAD_START: usize = 2;
/// How many rows the pipeline delays a cell: one in the forces, and one in each step.
pub const ROWS_BEHIND: usize = 1 + STEPS;
