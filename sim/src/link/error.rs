//! What can go wrong in a session.

use std::io;
use std::time::Duration;

use super::registers::MOST_BITS;

/// Why a session with a board failed.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    /// The board said nothing for this long.
    #[error("timed out: no answer for {} s", .0.as_secs_f64())]
    Silent(Duration),
    /// This many requests in a row got no sound reply.
    #[error("{0} requests in a row were lost or damaged")]
    Lost(u32),
    /// A reply passed its CRC, but is not an answer to the request.
    #[error("the board's reply does not fit the request")]
    Garbled,
    /// The board has ended the session by itself, after a reset or a long silence.
    #[error("the board has ended the session and let the design run on, so its state is not to be trusted")]
    Ended,
    /// The bytes that were sent came straight back.
    #[error("the line echoes what is sent to it")]
    Echo,
    /// Reading or writing the port failed.
    #[error("the port has gone ({0})")]
    Gone(#[from] io::Error),
    /// The design's state registers have more bits than the link can move.
    #[error("the link moves at most {MOST_BITS} bits of `Reg::holding`")]
    TooManyBits,
}

impl LinkError {
    /// Advice for the user on what to do about the error, if the board is a real one.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Silent(_) => {
                "Check that this is the board's port, that the board is on and programmed from this sandgate's \
                 project, and that no terminal has the port open"
            }
            Self::Lost(_) | Self::Garbled => "Check the cable",
            Self::Ended => {
                "A board does that when it is reset or has heard nothing for 17 s, as when this program is suspended. \
                 Run the command again"
            }
            Self::Echo => {
                "Turn off local echo in the adapter or its driver, and check that TX is not joined to RX"
            }
            Self::Gone(_) => "Its cable or adapter was unplugged, or the board was switched off",
            Self::TooManyBits => "Keep the larger part of the state in a memory",
        }
    }
}
