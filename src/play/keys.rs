//! The window's keyboard, as the board's PS/2 keyboard.

use std::sync::mpsc::{self, Receiver, Sender};

use minifb::{InputCallback, Key as HostKey, Window};
use sandgate_rules::Key;

/// Every change of a key, in order. Polling would miss a tap that is shorter than a frame.
pub struct Keys(Receiver<(HostKey, bool)>);

struct Listener(Sender<(HostKey, bool)>);

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: HostKey, is_down: bool) {
        _ = self.0.send((key, is_down));
    }
}

impl Keys {
    pub fn of(window: &mut Window) -> Self {
        let (sender, receiver) = mpsc::channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self(receiver)
    }

    pub fn changes(&self) -> Vec<(HostKey, bool)> {
        self.0.try_iter().collect()
    }
}

/// What a PS/2 keyboard would send. Nothing, for a key that no rule file can name.
pub fn scan_codes(key: HostKey, is_down: bool) -> Vec<u8> {
    let own_name = format!("{key:?}");
    let name = match key {
        HostKey::Escape => "esc",
        HostKey::Minus => "-",
        HostKey::Equal => "=",
        HostKey::Comma => ",",
        HostKey::Period => ".",
        HostKey::Slash => "/",
        HostKey::Semicolon => ";",
        HostKey::Apostrophe => "'",
        HostKey::LeftBracket => "[",
        HostKey::RightBracket => "]",
        HostKey::Backslash => "\\",
        HostKey::Backquote => "`",
        _ => own_name.trim_start_matches("Key"),
    };
    Key::named(name).map(if is_down { Key::press } else { Key::release }).unwrap_or_default()
}
