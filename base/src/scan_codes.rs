//! From a keyboard's bytes to key events.

use crate::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyEvent {
    /// A held key repeats this.
    Down(Key),
    Up(Key),
    /// The keyboard was plugged in, failed its own test or overran, so no key can be trusted to be down.
    AllUp,
}

/// Decodes scan code set 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScanCodes {
    /// The last bytes were the prefix E0, or F0, or both.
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

    /// The decoder whose [`state`](Self::state) has the values that `register` gives for their names.
    pub fn restored(register: impl Fn(&str) -> u32) -> Self {
        Self { extended: register("extended prefix") != 0, released: register("release prefix") != 0 }
    }

    /// Its part of a design's state, by the names that the hardware's decoder holds it under.
    pub fn state(self) -> [(&'static str, u32); 2] {
        [("extended prefix", self.extended.into()), ("release prefix", self.released.into())]
    }
}
