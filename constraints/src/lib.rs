//! Boards and peripherals as data, and the Quartus files that put a core's ports on a board's pins.

mod board;
mod peripheral;
mod qsf;
mod released;
mod sdc;
mod sdram;
mod wiring;

pub use board::{Board, Clock, Direction, Pin, PinError, Port};
#[doc(hidden)]
pub use peripheral::Signal;
pub use qsf::qpf;
pub use released::*;
#[doc(hidden)]
pub use sdram::SDRAM_LEAD_NS;
#[doc(hidden)]
pub use wiring::{Carried, PinRegister, PinRegisters, Wire, Wiring, WiringError};
