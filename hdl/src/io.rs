//! The board's clock, memory, monitor and keyboard. Nothing here knows about sand.

pub mod pll;
pub mod ps2;
pub mod reset;
pub mod scan_code;
pub mod scan_code_reader;
pub mod seven_segment;
pub mod sram;
pub mod vga;
