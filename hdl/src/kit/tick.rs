//! Runs one module alone, in rust-hdl's simulator, so that a plain `#[test]` can check it.

use rust_hdl::prelude::*;

/// More passes than any path through a module's logic needs.
const PASSES: usize = 1000;

/// Lets a module's logic follow its inputs, with no clock edge.
///
/// # Panics
/// If the logic oscillates.
pub fn settle(module: &mut impl Block) {
    assert!(simulate(module, PASSES), "the logic does not settle");
}

/// Runs a module for one cycle of the port that `clock` picks. Set its inputs before, and read its outputs after.
pub fn tick<M: Block>(module: &mut M, clock: impl Fn(&mut M) -> &mut Signal<In, Clock>) {
    for level in [false, true, false] {
        clock(module).next = level.into();
        settle(module);
    }
}
