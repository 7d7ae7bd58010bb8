//! Hardware must do as Verilog what it does in rust-hdl's simulator, or be refused.

#![allow(clippy::collapsible_match, reason = "its fix writes match guards, which rust-hdl drops")]

/// Defines a module, named in Verilog as it is in Rust, with these fields and the `const`s after them.
macro_rules! block {
    ($name:ident { $($fields:tt)* } $(, $integer:ident)*) => {
        /// Under test.
        #[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
        struct $name {
            about: About<Self>,
            $($fields)*
        }
        impl Described for $name {
            const NAME: &str = stringify!($name);
            const INTEGERS: &[(&str, i128)] = &[$((stringify!($integer), $integer as i128)),*];
        }
    };
}

mod bench;
mod expressions;
mod manual;
mod memory;
mod pruning;
mod random;
mod refusals;
mod text;
