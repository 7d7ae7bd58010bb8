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
mod temp_region;
mod visit;
mod walker;
