//! Real-time physics as FPGA hardware, checked frame by frame against a golden model.
//!
//! Implement [`Design`], and call [`main`] with it: your program then has every command that `sandgate` has.
//! docs/designs.md builds one step by step.

pub use sandgate_cli::*;

/// The designs that the `sandgate` program has. The first is the default.
#[cfg(feature = "designs")]
pub fn built_in_designs() -> Vec<Box<dyn Design>> {
    vec![
        Box::new(sandgate_sand::Sand::default()),
        Box::new(sandgate_waterfall::Waterfall),
        Box::new(sandgate_bodies::Bodies),
    ]
}
