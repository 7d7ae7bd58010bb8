//! The engine that gave a verdict, as reports name it.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Verilator,
    Lanes,
    /// The board on the serial port, which may be real or simulated.
    Board,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verilator => "verilator",
            Self::Lanes => "lanes",
            Self::Board => "board",
        }
    }

    /// Says where a scene ran, in words that complete "It ran ...".
    pub fn place(self) -> &'static str {
        match self {
            Self::Verilator => "in Verilator",
            Self::Lanes => "on lanes",
            Self::Board => "on the board",
        }
    }

    /// The caption under the last picture of a scene that passed. Only Verilator keeps the pixels that it saw, so the
    /// other engines show the model's.
    pub fn caption(self) -> &'static str {
        match self {
            Self::Verilator => "The last picture at the video pins",
            Self::Lanes => "The model's last picture. The one at the video pins had the same signature",
            Self::Board => {
                "The model's last picture. The one in the board's video controller had the same signature"
            }
        }
    }
}
