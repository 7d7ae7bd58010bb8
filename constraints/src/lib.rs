//! Boards and peripherals as data, and the files that put a core's ports on a board's pins.

mod board;
mod family;
mod lpf;
mod peripheral;
mod pll;
mod qsf;
mod sdc;
mod sdram;
mod wiring;

pub use board::Ecp5;
pub use board::{Board, Clock, Direction, Pin, PinError, Port};
pub use peripheral::{DVI, Signal};
pub use pll::{Pll, SYSTEM_MHZ};
pub use qsf::qpf;
pub use sdram::{SDRAM_LEAD_NS, SDRAM_ROUTE_NS};
pub use wiring::{Carried, PinRegister, PinRegisters, Wire, Wiring, WiringError};
