//! Which key, switch and button does what, and the settings at power-up.

use sandgate_base::Key;
use sandgate_base::geometry::Point;

pub const START_CURSOR: Point = Point::new(320, 240);
pub const START_RADIUS: u8 = 4;
pub const START_FAUCET_SIZE: u8 = 1;
pub const MAX_RADIUS: u8 = 15;
pub const MAX_FAUCET_SIZE: u8 = 7;

/// The self-test writes noise for this many updates, then lets the rules run on it.
pub const SELF_TEST_NOISE_FRAMES: u32 = 4;
/// The self-test's length in updates.
pub const SELF_TEST_FRAMES: u32 = 16;

/// A key that means the same under every rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Left,
    Right,
    Up,
    Down,
    Draw,
    Shrink,
    Grow,
    Pause,
    Fill,
    Troll,
    Faucet1,
    Faucet2,
    Faucet3,
    Faucet4,
}

impl Control {
    /// Every control with the name of its key, in the order of their bits in a set of held keys.
    pub const ALL: [(Self, &str); 14] = [
        (Self::Left, "left"),
        (Self::Right, "right"),
        (Self::Up, "up"),
        (Self::Down, "down"),
        (Self::Draw, "space"),
        (Self::Shrink, "-"),
        (Self::Grow, "="),
        (Self::Pause, "p"),
        (Self::Fill, "esc"),
        (Self::Troll, "t"),
        (Self::Faucet1, "1"),
        (Self::Faucet2, "2"),
        (Self::Faucet3, "3"),
        (Self::Faucet4, "4"),
    ];

    pub fn key(self) -> Key {
        Key::named(Self::ALL[self as usize].1).expect("every control's key is in the key table")
    }

    pub fn of(key: Key) -> Option<Self> {
        Self::ALL.iter().find(|(_, name)| *name == key.name()).map(|(control, _)| *control)
    }
}

/// Slide switches, by number. A field's number is that of its lowest bit.
pub mod switch {
    pub const COUNT: usize = 18;
    pub const SW_ELEMENT: usize = 0;
    pub const SW_RADIUS: usize = 6;
    pub const SW_FAUCET: usize = 10;
    pub const SW_STEP: usize = 12;
    pub const SW_TROLL: usize = 13;
    pub const SW_PAUSE: usize = 14;
    pub const SW_FILL: usize = 15;
    pub const SW_BOARD: usize = 16;
    pub const SW_DRAW: usize = 17;
}

pub use sandgate_base::buttons as button;
