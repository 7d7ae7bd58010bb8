//! From scan codes to key presses.

use sandgate_rules::Key;
use sandgate_rules::controls::Control;
use serde::{Deserialize, Serialize};

/// What the game remembers of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyboard {
    /// The last bytes were the prefix E0, or F0, or both.
    pub extended: bool,
    pub released: bool,
    /// A bit for each [`Control`].
    pub held: u16,
    /// The code of the element key pressed last, while it is down. Only that one can repeat.
    pub held_element_key: Option<u16>,
}

impl Keyboard {
    pub(crate) fn holds(&self, control: Control) -> bool {
        self.held >> control as u16 & 1 == 1
    }

    /// Takes one byte, and gives the key that it newly presses, if any.
    pub(crate) fn receive(&mut self, byte: u8, selects_element: impl Fn(Key) -> bool) -> Option<Key> {
        match byte {
            0xE0 => self.extended = true,
            0xF0 => self.released = true,
            // The keyboard was plugged in, failed its own test or overran.
            0xAA | 0xFC | 0x00 | 0xFF => *self = Self::default(),
            _ => {
                let code = u16::from(byte) | u16::from(std::mem::take(&mut self.extended)) << 8;
                let is_down = !std::mem::take(&mut self.released);
                let key = Key::all().find(|key| key.code() == code)?;
                let was_down = match Control::of(key) {
                    Some(control) => self.track_control(control, is_down),
                    None if selects_element(key) => self.track_element_key(code, is_down),
                    None => return None,
                };
                return (is_down && !was_down).then_some(key);
            }
        }
        None
    }

    fn track_control(&mut self, control: Control, is_down: bool) -> bool {
        let was_down = self.holds(control);
        self.held ^= u16::from(is_down != was_down) << control as u16;
        was_down
    }

    fn track_element_key(&mut self, code: u16, is_down: bool) -> bool {
        let was_down = self.held_element_key == Some(code);
        if is_down || was_down {
            self.held_element_key = is_down.then_some(code);
        }
        was_down
    }
}
