//! Boards as data, and the Quartus files that put a design's ports on a board's pins.

mod board;
mod qsf;
mod sdc;

pub use board::{Board, Clock, Direction, Pin, PinError, PinRegister, Port};
pub use qsf::{qpf, qsf};
pub use sdc::{WriteStrobe, sdc};
