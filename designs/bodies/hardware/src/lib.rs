//! The rigid bodies' hardware, one module to a file.
//!
//! The *engine* is a small datapath that runs microcode. It hands work to three units of their own: the pair finder,
//! the contact solver and the renderer. Unless a comment says otherwise, a number has 16 bits of fraction, and is in
//! pixels, frames or degrees. designs/bodies/README.md has the block diagram and the frame's budget.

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

/// The rigid bodies' core, with its microcode, ready to be wired to the target's board.
pub fn core(target: &Target) -> Box<dyn Block> {
    Box::new(Bodies::new(target, &program::assemble().0))
}

/// The most cycles that each part of a frame can take.
pub fn budget() -> Budget {
    program::assemble().1
}
