//! The waterfall, one module to a file. docs/waterfall.md has the block diagram and the cycles of a beat.

mod beat;
mod buses;
mod control;
mod display;
mod physics;
mod solids;
mod whole;

use self::whole::Waterfall;
use crate::Target;
use crate::kit::Block;

pub fn core(target: &Target) -> Box<dyn Block> {
    Box::new(Waterfall::new(target))
}
