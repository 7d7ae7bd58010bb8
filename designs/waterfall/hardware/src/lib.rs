//! The waterfall's hardware, one module to a file.
//!
//! Its unit of time is the *beat*, the eight or ten cycles that a particle spends in each stage of the pipeline.
//! designs/waterfall/README.md has the block diagram and the cycles of a beat.

mod beat;
mod buses;
mod control;
mod display;
mod physics;
mod solids;
mod waterfall;

use sandgate_hdl::Target;
use sandgate_hdl::kit::Block;

use self::waterfall::Waterfall;

/// The waterfall's core, ready to be wired to the target's board.
pub fn core(target: &Target) -> Box<dyn Block> {
    Box::new(Waterfall::new(target))
}
