//! What every module is built from: primitives, constants, and the notes that give the Verilog its names.

mod bus;
mod constant;
mod memory;
mod note;
mod register;

pub(crate) use bus::bus;
pub use constant::Const;
pub use documented::{Documented, DocumentedFieldsOpt};
pub(crate) use memory::{Ram, Rom};
pub(crate) use note::HandWritten;
pub use note::{About, Described, Note};
pub use register::Reg;
pub use rust_hdl::prelude::*;

pub use crate::module;

/// Puts a comment in the Verilog. rust-hdl translates this macro but does not define it. `"{notes[i]}"` stands for
/// the label of that constant.
macro_rules! comment {
    ($text:literal) => {};
}
pub(crate) use comment;
