//! The window's keyboard, as the board's PS/2 keyboard.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};

use minifb::{InputCallback, Key as HostKey, Window};
use sandgate_base::Key;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Down,
    /// A held key repeats, as it does on the board's keyboard.
    Repeat,
    Up,
}

/// The modifier keys that are held down.
#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub control: bool,
    pub shift: bool,
}

impl Modifiers {
    pub fn follow(&mut self, key: HostKey, stroke: Stroke) {
        match key {
            HostKey::LeftCtrl | HostKey::RightCtrl => self.control = stroke != Stroke::Up,
            HostKey::LeftShift | HostKey::RightShift => self.shift = stroke != Stroke::Up,
            _ => {}
        }
    }
}

/// A queue of every key stroke in the window, in order. Polling would miss a tap that is shorter than a frame.
pub struct Keys(Receiver<(HostKey, Stroke)>);

struct Listener {
    strokes: Sender<(HostKey, Stroke)>,
    held: HashSet<HostKey>,
}

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: HostKey, is_down: bool) {
        let stroke = match is_down {
            true => Some(if self.held.insert(key) { Stroke::Down } else { Stroke::Repeat }),
            false => self.held.remove(&key).then_some(Stroke::Up),
        };
        stroke.into_iter().for_each(|stroke| _ = self.strokes.send((key, stroke)));
    }
}

impl Keys {
    pub fn of(window: &mut Window) -> Self {
        let (sender, receiver) = mpsc::channel();
        window.set_input_callback(Box::new(Listener { strokes: sender, held: HashSet::new() }));
        Self(receiver)
    }

    pub fn strokes(&self) -> Vec<(HostKey, Stroke)> {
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
