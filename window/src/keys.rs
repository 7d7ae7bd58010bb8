//! The window's own keys. Every other is passed on to the board's PS/2 keyboard.

use eframe::egui::{Event, Key as HostKey};
use sandgate_base::Key;

use crate::{Action, Command, Game, Stroke};

/// For outside Verilog these keys are KEY0 to KEY3, which then stand in their order on the board.
const BUTTON_KEYS: [HostKey; 4] = [HostKey::F4, HostKey::F3, HostKey::F2, HostKey::F1];

pub enum Shortcut {
    Send(Command),
    Open,
    Zoom(i32),
    /// The board's button of this number goes down, or comes up.
    Button(usize, bool),
    Quit,
}

/// Returns what a key does. `game` is `None` while no game has the keyboard.
pub fn shortcut(event: &Event, game: Option<&Game>) -> Option<Shortcut> {
    let &Event::Key { key, physical_key, pressed, repeat, modifiers } = event else { return None };
    let stroke = match (pressed, repeat) {
        (false, _) => Stroke::Up,
        (true, false) => Stroke::Down,
        (true, true) => Stroke::Repeat,
    };
    let is_outside = game.is_some_and(|game| game.kit.is_outside);
    if let Some(button) = BUTTON_KEYS.iter().position(|own| *own == key).filter(|_| is_outside) {
        return Some(Shortcut::Button(button, pressed));
    }
    let typed = on_board(key, physical_key).map(|key| Action::Key(key, stroke).into());
    let command = match (key, stroke, modifiers.command) {
        // A key that went down in a game must come up there, whatever has happened since.
        (_, Stroke::Up, _) => typed?,
        (HostKey::F10, ..) => return Some(Shortcut::Quit),
        (HostKey::O, Stroke::Down, true) if !is_outside => return Some(Shortcut::Open),
        _ if game.is_none() => return None,
        (HostKey::Z, _, true) if !modifiers.shift => Action::Undo.into(),
        (HostKey::Z | HostKey::Y, _, true) => Action::Redo.into(),
        (HostKey::S, Stroke::Down, true) | (HostKey::F2, Stroke::Down, _) => Command::Save,
        (HostKey::F3, Stroke::Down, _) => Action::Restart.into(),
        (HostKey::F4, Stroke::Down, _) => Action::Reset.into(),
        (HostKey::F5, Stroke::Down, _) => Command::TogglePause,
        (HostKey::F6, ..) => Command::Step,
        (HostKey::F7, Stroke::Down, _) => return Some(Shortcut::Zoom(-1)),
        (HostKey::F8, Stroke::Down, _) => return Some(Shortcut::Zoom(1)),
        (HostKey::F9, Stroke::Down, _) => Action::ToggleFloor.into(),
        (.., true) => return None,
        _ => typed?,
    };
    Some(Shortcut::Send(command))
}

/// The same key on the board's keyboard, if it has one. A letter goes by its label. Any other key goes by its place,
/// because Shift could change its label between its going down and its coming up.
fn on_board(label: HostKey, place: Option<HostKey>) -> Option<Key> {
    let is_letter = (HostKey::A..=HostKey::Z).contains(&label);
    let key = place.filter(|_| !is_letter).unwrap_or(label);
    Key::named(match key {
        HostKey::Escape => "esc",
        HostKey::Minus => "-",
        HostKey::Equals => "=",
        HostKey::Comma => ",",
        HostKey::Period => ".",
        HostKey::Slash => "/",
        HostKey::Semicolon => ";",
        HostKey::Quote => "'",
        HostKey::OpenBracket => "[",
        HostKey::CloseBracket => "]",
        HostKey::Backslash => "\\",
        HostKey::Backtick => "`",
        _ => key.name(),
    })
}
