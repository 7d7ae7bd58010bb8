//! The rigid bodies, one module to a file. docs/bodies.md has the block diagram and the frame's budget.

// Each of these would rewrite hardware into Rust that rust-hdl rejects or, worse, silently mistranslates.
#![allow(clippy::collapsible_match, clippy::manual_range_contains, clippy::needless_range_loop)]

mod answers;
mod display;
mod engine;
mod keys;
mod microcode;
mod pairs;
mod ports;
mod program;
mod rigid_bodies;
mod solver;
mod square_root;

use sandgate_hdl::Target;
use sandgate_hdl::kit::Block;

pub use self::program::Budget;
use self::rigid_bodies::Bodies;

pub fn core(target: &Target) -> Box<dyn Block> {
    Box::new(Bodies::new(target, &program::assemble().0))
}

/// The most cycles that each part of a frame can take.
pub fn budget() -> Budget {
    program::assemble().1
}
