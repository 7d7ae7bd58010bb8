//! What a player does.

/// What reaches the board before one update.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// From the keyboard.
    pub bytes: Vec<u8>,
    /// How far the mouse moved right and down, after those. It shares their socket, so no key stays held.
    pub mouse: [i16; 2],
    /// From the terminal.
    pub serial: Vec<u8>,
    /// Bit n is set while SWn is up.
    pub switches: u32,
    /// Bit n is set while KEYn is pressed.
    pub buttons: u8,
}

impl Input {
    pub const SWITCHES: usize = 18;
    pub const BUTTONS: usize = 4;

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), ..self }
    }

    pub fn with_mouse(self, mouse: [i16; 2]) -> Self {
        Self { mouse, ..self }
    }

    pub fn with_serial(self, serial: &[u8]) -> Self {
        Self { serial: serial.to_vec(), ..self }
    }

    pub fn with_switches(self, switches: u32) -> Self {
        Self { switches, ..self }
    }

    pub fn with_buttons(self, buttons: u8) -> Self {
        Self { buttons, ..self }
    }

    /// What lasts into the next frame: switches and buttons stay as they are.
    pub fn held(&self) -> Self {
        Self { switches: self.switches, buttons: self.buttons, ..Self::default() }
    }
}
