//! Hardware that any design can use: the board's clock, memory, monitor, keyboard, mouse, serial line and displays.
//!
//! Most designs need only the [`Shell`], which wires the other cores together. All of them run on the system clock of
//! 50.4 MHz, and every count of cycles assumes that rate.

pub mod decimal;
pub mod fifo;
mod keyboard;
pub mod link;
mod mouse;
pub mod page_stream;
pub mod pages;
mod ps2;
pub mod readout;
pub mod reset;
mod scan_code;
mod scan_code_reader;
pub mod sdram;
mod sdram_port;
mod self_test;
pub mod seven_segment;
mod shell;
mod signature;
pub mod split_ram;
pub mod sram;
mod stream;
mod uart;
pub mod vga;

pub use self::keyboard::Keyboard;
pub use self::link::{FramesOut, Link, Ps2Out};
pub use self::pages::PagesOut;
pub use self::reset::ResetDelay;
pub use self::sdram_port::{SdramPins, SdramPort};
pub use self::self_test::{SelfTestIn, SelfTestOut};
pub use self::shell::{BeamIn, BeamOut, KeyEventsIn, KeyEventsOut, MouseIn, MouseOut, Pins, Shell};
pub use self::sram::{SramOut, SramPins, SramPort, SramUse};
pub use self::stream::{FlowIn, FlowOut, StreamIn, StreamOut};
pub use self::vga::{FRAME_CYCLES, LATENCY as VGA_LATENCY, VgaController};
