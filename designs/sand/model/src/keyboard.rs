//! From scan codes to key presses.

use sand_facts::controls::Control;
use sandgate_base::{Key, KeyEvent, ScanCodes};

/// What the game remembers of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keyboard {
    /// The decoder of scan codes, which remembers the prefixes that have arrived so far.
    pub decoder: ScanCodes,
    /// A bit for each [`Control`], set while its key is down.
    pub held: u16,
    /// The code of the element key that was pressed last, while it is down. A keyboard repeats only its last key, so
    /// this is enough to tell a repeat from a new press.
    pub held_element_key: Option<u16>,
}

impl Keyboard {
    pub(crate) fn holds(&self, control: Control) -> bool {
        self.held >> control as u16 & 1 == 1
    }

    /// Takes one byte, and gives the key that it newly presses, if any.
    pub(crate) fn receive(&mut self, byte: u8, selects_element: impl Fn(Key) -> bool) -> Option<Key> {
        let (key, is_down) = match self.decoder.receive(byte)? {
            KeyEvent::Down(key) => (key, true),
            KeyEvent::Up(key) => (key, false),
            KeyEvent::AllUp => {
                *self = Self::default();
                return None;
            }
        };
        let was_down = match Control::of(key) {
            Some(control) => self.track_control(control, is_down),
            None if selects_element(key) => self.track_element_key(key.code(), is_down),
            None => return None,
        };
        (is_down && !was_down).then_some(key)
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
