//! Keys of a PS/2 keyboard, by name and by their code in scan code set 2.

use crate::document::{InputError, Value};

const EXTENDED_PREFIX: u8 = 0xE0;
const RELEASE_PREFIX: u8 = 0xF0;

/// Bit 8 of a code marks a key that is sent after the prefix E0.
#[rustfmt::skip]
const KEYS: [(&str, u16); 55] = [
    ("a", 0x1C), ("b", 0x32), ("c", 0x21), ("d", 0x23), ("e", 0x24), ("f", 0x2B), ("g", 0x34),
    ("h", 0x33), ("i", 0x43), ("j", 0x3B), ("k", 0x42), ("l", 0x4B), ("m", 0x3A), ("n", 0x31),
    ("o", 0x44), ("p", 0x4D), ("q", 0x15), ("r", 0x2D), ("s", 0x1B), ("t", 0x2C), ("u", 0x3C),
    ("v", 0x2A), ("w", 0x1D), ("x", 0x22), ("y", 0x35), ("z", 0x1A),
    ("1", 0x16), ("2", 0x1E), ("3", 0x26), ("4", 0x25), ("5", 0x2E),
    ("6", 0x36), ("7", 0x3D), ("8", 0x3E), ("9", 0x46), ("0", 0x45),
    ("-", 0x4E), ("=", 0x55), (",", 0x41), (".", 0x49), ("/", 0x4A), (";", 0x4C), ("'", 0x52),
    ("[", 0x54), ("]", 0x5B), ("\\", 0x5D), ("`", 0x0E),
    ("space", 0x29), ("esc", 0x76), ("enter", 0x5A), ("tab", 0x0D),
    ("up", 0x175), ("down", 0x172), ("left", 0x16B), ("right", 0x174),
];

/// A key that a file can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(usize);

impl Key {
    /// Every key that has a name.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KEYS.len()).map(Self)
    }

    /// Finds a key by its name, such as `a`, `space` or `left`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    /// The name that files use for this key, in lower case.
    pub fn name(self) -> &'static str {
        KEYS[self.0].0
    }

    /// The scan code, with bit 8 set for an extended key.
    pub fn code(self) -> u16 {
        KEYS[self.0].1
    }

    /// What a keyboard sends when this key goes down, and again each time it repeats.
    pub fn press(self) -> Vec<u8> {
        match self.code().to_be_bytes() {
            [0, code] => vec![code],
            [_, code] => vec![EXTENDED_PREFIX, code],
        }
    }

    /// What a keyboard sends when this key comes up.
    pub fn release(self) -> Vec<u8> {
        let mut bytes = self.press();
        bytes.insert(bytes.len() - 1, RELEASE_PREFIX);
        bytes
    }
}

impl Value<'_> {
    /// Reads the name of a key. A digit needs no quotes.
    pub fn key(self) -> Result<Key, InputError> {
        let name = self.spelling().ok_or_else(|| self.must_be("the name of a key, such as \"a\""))?;
        Key::named(name).ok_or_else(|| self.unknown("key", Key::all().map(Key::name)))
    }
}
