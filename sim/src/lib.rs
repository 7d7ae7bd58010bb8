//! Runs the generated Verilog at its pins, and compares it with the model.
//!
//! `diff` is the way in. It starts a child process (`rtl`), which drives a compiled model (`compile`) with an
//! SRAM, a monitor and a keyboard (`pins`) in a testbench (`bench`).

pub mod bench;
mod cache;
pub mod compile;
pub mod diff;
pub mod mismatch;
mod moment;
pub mod pins;
mod process;
pub mod rtl;
pub mod scene;
pub mod synthesis;
pub mod tools;
mod worker;

pub use scene::Scene;
pub use tools::ToolError;
