//! Which key, switch and button does what, and the settings at power-up.

use sandgate_base::Key;
use sandgate_base::geometry::Point;

/// The cursor's position at power-up, in the middle of the screen.
pub const START_CURSOR: Point = Point::new(320, 240);
/// The brush's radius at power-up, in cells.
pub const START_RADIUS: u8 = 4;
/// Each faucet's size at power-up.
pub const START_FAUCET_SIZE: u8 = 1;
/// The largest radius of the brush, in cells. A radius of 0 paints one cell.
pub const MAX_RADIUS: u8 = 15;
/// The largest size of a faucet. A faucet is four cells wide for each step of its size, so size 0 is off.
pub const MAX_FAUCET_SIZE: u8 = 7;

/// The self-test writes noise for this many updates, then lets the rules run on it.
pub const SELF_TEST_NOISE_FRAMES: u32 = 4;
/// The self-test's length in updates.
pub const SELF_TEST_FRAMES: u32 = 16;

/// A key that means the same under every rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Moves the cursor left by one cell in each frame that the key is held.
    Left,
    /// Moves the cursor right by one cell in each frame that the key is held.
    Right,
    /// Moves the cursor up by one cell in each frame that the key is held.
    Up,
    /// Moves the cursor down by one cell in each frame that the key is held.
    Down,
    /// Paints with the brush while the key is held.
    Draw,
    /// Takes one from the brush's radius, down to 0.
    Shrink,
    /// Adds one to the brush's radius, up to [`MAX_RADIUS`].
    Grow,
    /// Pauses or resumes. The brush still paints in a pause.
    Pause,
    /// Fills the whole world with the selected element.
    Fill,
    /// Starts the [troll](crate::troll)'s animation, which scatters flames over the world.
    Troll,
    /// Steps the size of the leftmost faucet, which wraps from [`MAX_FAUCET_SIZE`] to 0.
    Faucet1,
    /// Steps the size of the second faucet from the left.
    Faucet2,
    /// Steps the size of the third faucet from the left.
    Faucet3,
    /// Steps the size of the rightmost faucet.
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

    /// Returns the key that works this control.
    pub fn key(self) -> Key {
        Key::named(Self::ALL[self as usize].1).expect("every control's key is in the key table")
    }

    /// Returns the control that `key` works, or `None` if it works none.
    pub fn of(key: Key) -> Option<Self> {
        Self::ALL.iter().find(|(_, name)| *name == key.name()).map(|(control, _)| *control)
    }
}

/// The numbers of the slide switches. A field of several switches has the number of its lowest bit.
pub mod switch {
    /// Six switches that give the code of the selected element. An unused code selects blank.
    pub const SW_ELEMENT: usize = 0;
    /// Four switches that give the brush's radius.
    pub const SW_RADIUS: usize = 6;
    /// Two switches that choose the faucet that [`SW_STEP`] acts on.
    pub const SW_FAUCET: usize = 10;
    /// Raising this switch steps the size of the chosen faucet.
    pub const SW_STEP: usize = 12;
    /// Raising this switch starts the troll.
    pub const SW_TROLL: usize = 13;
    /// The game is paused while this switch is up.
    pub const SW_PAUSE: usize = 14;
    /// Raising this switch fills the world with the selected element.
    pub const SW_FILL: usize = 15;
    /// The other switches work, and the buttons move the cursor, only while this switch is up.
    pub const SW_BOARD: usize = 16;
    /// The brush paints while this switch is up.
    pub const SW_DRAW: usize = 17;
}

pub use sandgate_base::buttons as button;
