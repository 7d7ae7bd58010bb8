//! The released interface, which knew only the sand game. Nothing of ours calls it.
#![allow(deprecated)]

use serde::{Deserialize, Serialize};

use crate::Input;
pub use crate::sand::{Controls, Game, Keyboard, Method, Mode, World, chances, self_test_signature};

/// What reaches the board before one update.
#[deprecated = "use `Input`, which can grow"]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// From the keyboard.
    pub bytes: Vec<u8>,
    /// Bit n is set while SWn is up.
    pub switches: u32,
    /// Bit n is set while KEYn is pressed.
    pub buttons: u8,
}

impl From<&Inputs> for Input {
    fn from(Inputs { bytes, switches, buttons }: &Inputs) -> Self {
        Self::default().with_bytes(bytes).with_switches(*switches).with_buttons(*buttons)
    }
}

impl From<Input> for Inputs {
    fn from(Input { bytes, switches, buttons, .. }: Input) -> Self {
        Self { bytes, switches, buttons }
    }
}

impl Game {
    #[deprecated = "use `advance`"]
    pub fn update(&mut self, inputs: &Inputs) {
        self.advance(&inputs.into());
    }
}
