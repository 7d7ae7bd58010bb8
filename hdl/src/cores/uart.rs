//! A serial line with the usual asynchronous framing of an RS-232 port: 115,200 baud, eight data bits with the lowest
//! first, no parity and one stop bit (8N1). The line is high when idle. These are the traps:
//! - No clock comes with the data. The receiver times each bit from the start bit's edge, so a difference between the
//!   two ends' rates adds up over a byte.
//! - A fast sender's next byte begins before a whole stop bit has passed, so the receiver must finish in the middle of
//!   it.
//! - A glitch looks like a start bit, and a line that is held low (a break) looks like a zero with no stop bit.

mod receiver;
mod transmitter;

pub use self::receiver::UartReceiver;
pub use self::transmitter::UartTransmitter;

/// A bit should last 437.5 cycles. Counting from 0 to this gives 438, which is 0.1% slow.
const LAST_CYCLE: u64 = 437;
/// The stop bit's place in a byte, where the start bit is 0.
const STOP_BIT: u64 = 9;
