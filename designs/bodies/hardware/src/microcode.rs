//! Turns formulas written in Rust into the words of the engine's ROM. The engine has no interlocks, so every operation
//! is given its cycle here. That also means that the longest time the microcode can take is known before it runs.

mod assembler;
pub mod format;
mod registers;
mod schedule;
mod value;

pub use self::assembler::Assembler;
pub use self::value::{Operand, Test, Value, cross, dot};
