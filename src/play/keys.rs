//! The window's keyboard, as the board's PS/2 keyboard.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};

use minifb::{InputCallback, Key as HostKey, Window};
use sandgate_rules::Key;

/// Every change of a key, in order. Polling would miss a tap that is shorter than a frame.
pub struct Keys(Receiver<(HostKey, bool)>);

struct Listener {
    changes: Sender<(HostKey, bool)>,
    held: HashSet<HostKey>,
}

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: HostKey, is_down: bool) {
        let is_change = if is_down { self.held.insert(key) } else { self.held.remove(&key) };
        // Key repeat would toggle F5 and save without end. Only the single step gains from it.
        if is_change || key == HostKey::F6 {
            _ = self.changes.send((key, is_down));
        }
    }
}

impl Keys {
    pub fn of(window: &mut Window) -> Self {
        let (sender, receiver) = mpsc::channel();
        window.set_input_callback(Box::new(Listener { changes: sender, held: HashSet::new() }));
        Self(receiver)
    }

    pub fn changes(&self) -> Vec<(HostKey, bool)> {
        self.0.try_iter().collect()
    }
}

/// The same key on the board's keyboard, if it has one.
pub fn on_board(key: HostKey) -> Option<Key> {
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
    Key::named(name)
}
