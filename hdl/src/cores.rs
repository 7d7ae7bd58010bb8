//! Hardware that any design can use: the board's clock, monitor, keyboard and displays.

mod keyboard;
pub(crate) mod pll;
mod ps2;
mod reset;
mod scan_code;
mod scan_code_reader;
pub(crate) mod seven_segment;
pub(crate) mod vga;

pub use self::keyboard::Keyboard;
pub use self::reset::ResetDelay;
pub(crate) use self::scan_code::ScanCodeToEvent;
pub(crate) use self::scan_code_reader::ScanCodeReader;
pub use self::vga::{LATENCY as VGA_LATENCY, VgaController};
