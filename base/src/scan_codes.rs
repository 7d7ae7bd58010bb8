//! Turns the bytes that a PS/2 keyboard sends into key events.

use crate::Key;

/// What a complete sequence of the keyboard's bytes means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyEvent {
    /// The key went down. A keyboard repeats this while the key is held.
    Down(Key),
    /// The key came up.
    Up(Key),
    /// The keyboard was plugged in, failed its own test or overran, so no key can be trusted to be down.
    AllUp,
}

/// Decodes scan code set 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScanCodes {
    /// These two remember the prefixes since the last key: E0 marks an extended key, and F0 a release.
    extended: bool,
    released: bool,
}

impl ScanCodes {
    /// Takes one byte, and gives the event that it completes, if any.
    pub fn receive(&mut self, byte: u8) -> Option<KeyEvent> {
        match byte {
            0xE0 => self.extended = true,
            0xF0 => self.released = true,
            0xAA | 0xFC | 0x00 | 0xFF => {
                *self = Self::default();
                return Some(KeyEvent::AllUp);
            }
            _ => {
                let Self { extended, released } = std::mem::take(self);
                let key = Key::all().find(|key| key.code() == u16::from(byte) | u16::from(extended) << 8)?;
                return Some(if released { KeyEvent::Up(key) } else { KeyEvent::Down(key) });
            }
        }
        None
    }

    /// Rebuilds a decoder from its [`state`](Self::state). `register` returns the value of the state
    /// register of a given name.
    pub fn restored(register: impl Fn(&str) -> u32) -> Self {
        Self { extended: register("extended prefix") != 0, released: register("release prefix") != 0 }
    }

    /// The decoder's part of a design's state, under the names of the hardware's state registers.
    pub fn state(self) -> [(&'static str, u32); 2] {
        [("extended prefix", self.extended.into()), ("release prefix", self.released.into())]
    }
}
