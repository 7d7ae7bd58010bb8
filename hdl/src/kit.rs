//! What every module is built from: primitives, constants, and the notes that give the Verilog its names.

mod bus;
mod constant;
mod exact;
mod memory;
mod note;
mod optional;
mod register;
mod tick;
mod word;

pub use constant::Const;
pub use documented::{Documented, DocumentedFieldsOpt};
pub use exact::{Exact, bit_cast_exact};
pub use memory::{Ram, Rom};
pub(crate) use note::HandWritten;
pub use note::{About, Described, Note};
pub use optional::Optional;
pub use register::{Reg, Scratch};
#[doc(hidden)]
pub use rust_hdl::prelude::hdl_gen as unchecked_hdl_gen;
pub use rust_hdl::prelude::*;
pub use sandgate_hdl_macros::hdl_gen;
pub use sandgate_hdl_subset::{SubsetError, check_subset};
pub use tick::{settle, tick};
pub use word::{Word, bits_of};

pub use crate::{bus, comment, module, parameters};

/// Puts a comment in the Verilog. rust-hdl translates this macro but does not define it. `"{notes[i]}"` stands for
/// the label of that constant.
#[macro_export]
macro_rules! comment {
    ($text:literal) => {};
}
