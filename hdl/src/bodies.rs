//! The rigid bodies, one module to a file. docs/bodies.md has the block diagram and the frame's budget.

mod answers;
mod display;
mod engine;
mod keys;
mod microcode;
mod pairs;
mod ports;
mod program;
mod solver;
mod square_root;
mod whole;

pub use self::program::Budget;
use self::whole::Bodies;
use crate::Target;
use crate::kit::Block;

pub fn core(target: &Target) -> Box<dyn Block> {
    Box::new(Bodies::new(target, &program::assemble().0))
}

/// The most cycles that each part of a frame can take.
pub fn budget() -> Budget {
    program::assemble().1
}
