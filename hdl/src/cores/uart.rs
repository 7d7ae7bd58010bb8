//! A serial line at 115,200 baud, with eight data bits, no parity and one stop bit.

mod receiver;
mod transmitter;

pub use self::receiver::UartReceiver;
pub use self::transmitter::UartTransmitter;

/// A bit is 437.5 cycles, and this is 0.1% off.
const LAST_CYCLE: u64 = 437;
const STOP_BIT: u64 = 9;
