//! The hardware that every design shares, in rust-hdl.
//!
//! [`kit`] is what modules are made of, [`cores`] are modules that any design can use, and [`top`] wires a design to the
//! pins of a board.

pub mod cores;
pub mod kit;
mod target;
pub mod top;

pub use target::Target;
