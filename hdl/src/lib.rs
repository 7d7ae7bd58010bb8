//! The game as hardware, in rust-hdl: one module to a file. docs/architecture.md has the block diagram.
//!
//! `W` is always the width of a cell and `B` that of a block, the fewest SRAM words that hold a whole
//! number of cells.

// Each of these would rewrite hardware into Rust that rust-hdl rejects or, worse, silently mistranslates.
#![allow(clippy::collapsible_match, clippy::manual_range_contains, clippy::needless_range_loop)]

mod automaton;
mod control;
mod display;
mod elements;
mod game;
mod io;
pub mod kit;
mod top;

pub use top::{Design, design};
