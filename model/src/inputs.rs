//! What a player does.

use serde::{Deserialize, Serialize};

/// What reaches the board before one update.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// From the keyboard.
    pub bytes: Vec<u8>,
    /// Bit n is set while SWn is up.
    pub switches: u32,
    /// Bit n is set while KEYn is pressed.
    pub buttons: u8,
}
