//! The hardware that every design shares, in rust-hdl.
//!
//! [`kit`] is what modules are made of, [`cores`] are modules that any design can use, and [`top`] wires a design to the
//! pins of a board.

// Each of these would rewrite hardware into Rust that rust-hdl rejects or, worse, silently mistranslates.
#![allow(clippy::collapsible_match, clippy::manual_range_contains, clippy::needless_range_loop)]

pub mod cores;
pub mod kit;
mod target;
pub mod top;

pub use target::Target;
