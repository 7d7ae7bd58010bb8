//! What a verdict came from.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Verilator,
    Lanes,
    /// Whatever is on the serial port.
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

    /// To end a sentence with.
    pub fn place(self) -> &'static str {
        match self {
            Self::Verilator => "in Verilator",
            Self::Lanes => "on lanes",
            Self::Board => "on the board",
        }
    }

    /// Only Verilator keeps the pixels that it saw.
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
