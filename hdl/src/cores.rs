//! Hardware that any design can use: the board's clock, memory, monitor, keyboard, mouse, serial line and displays.

pub(crate) mod decimal;
pub(crate) mod fifo;
mod keyboard;
#[doc(hidden)]
pub mod link;
mod mouse;
pub(crate) mod page_stream;
#[doc(hidden)]
pub mod pages;
mod ps2;
pub(crate) mod readout;
pub(crate) mod reset;
mod scan_code;
mod scan_code_reader;
pub(crate) mod sdram;
mod sdram_port;
pub(crate) mod self_test;
pub(crate) mod seven_segment;
pub(crate) mod signature;
pub(crate) mod split_ram;
pub(crate) mod sram;
mod uart;
pub(crate) mod vga;

pub use self::keyboard::Keyboard;
pub use self::link::{FramesOut, Link, Ps2Out};
pub use self::pages::PagesOut;
pub use self::reset::ResetDelay;
pub(crate) use self::scan_code::ScanCodeToEvent;
pub(crate) use self::scan_code_reader::ScanCodeReader;
pub use self::sdram_port::{SdramPins, SdramPort};
pub use self::sram::{SramOut, SramPins, SramPort, SramUse};
pub use self::vga::{FRAME_CYCLES, LATENCY as VGA_LATENCY, VgaController};
