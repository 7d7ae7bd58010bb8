//! The keys, which are the same on the keyboard and on the terminal.

use super::{PER_SPEED, WHOLE};

/// What a key tells the waterfall to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Moves the bar right by [`MOVE_STEP`].
    Right,
    /// Moves the bar up by [`MOVE_STEP`].
    Up,
    /// Moves the bar down by [`MOVE_STEP`].
    Down,
    /// Moves the bar left by [`MOVE_STEP`].
    Left,
    /// Lowers the flow by [`FLOW_STEP`], down to zero.
    LessFlow,
    /// Raises the flow by [`FLOW_STEP`], up to [`MAX_FLOW`].
    MoreFlow,
    /// Lowers the gravity by [`GRAVITY_STEP`], down to zero.
    LessGravity,
    /// Raises the gravity by [`GRAVITY_STEP`], up to [`MAX_GRAVITY`].
    MoreGravity,
    /// Lowers both bounce shares by [`BOUNCE_STEP`], down to zero.
    LessBounce,
    /// Raises both bounce shares by [`BOUNCE_STEP`], up to [`WHOLE`].
    MoreBounce,
    /// Takes [`SIZE_STEP`] from the bar's width, down to one pixel.
    Narrower,
    /// Adds [`SIZE_STEP`] to the bar's width, up to that of the screen.
    Wider,
    /// Takes [`SIZE_STEP`] from the bar's height, down to one pixel.
    Thinner,
    /// Adds [`SIZE_STEP`] to the bar's height, up to that of the screen.
    Thicker,
    /// Builds a solid where the bar is. If the list of solids is full, the oldest is dropped.
    Build,
    /// Pauses or resumes. The bar still pushes particles in a pause.
    Pause,
    /// Removes every particle and restores the default settings.
    Reset,
    /// Sends [`REPORT`] to the terminal.
    Report,
}

/// Each command's key, in the order of [`Command`]. Letters work in either case. The four moves come first, so that
/// they have the same numbers as the board's buttons.
pub const KEYS: [(char, Command); 18] = [
    ('d', Command::Right),
    ('w', Command::Up),
    ('s', Command::Down),
    ('a', Command::Left),
    ('1', Command::LessFlow),
    ('2', Command::MoreFlow),
    ('3', Command::LessGravity),
    ('4', Command::MoreGravity),
    ('5', Command::LessBounce),
    ('6', Command::MoreBounce),
    ('-', Command::Narrower),
    ('=', Command::Wider),
    ('[', Command::Thinner),
    (']', Command::Thicker),
    ('b', Command::Build),
    ('p', Command::Pause),
    ('r', Command::Reset),
    ('?', Command::Report),
];

/// How far the bar moves, in pixels, for each byte from the terminal and for each frame that a key or a button is down.
pub const MOVE_STEP: i32 = 4;
/// How much a key changes the bar's width or height, in pixels.
pub const SIZE_STEP: i32 = 8;
/// How much a key changes the flow, in births a frame.
pub const FLOW_STEP: i32 = 32;
/// How much a key changes the gravity: a sixteenth of a pixel a frame, in units of 1/[`PER_SPEED`].
pub const GRAVITY_STEP: i32 = PER_SPEED / 16;
/// How much a key changes the bounce shares: a sixteenth, in units of 1/[`WHOLE`].
pub const BOUNCE_STEP: i32 = WHOLE / 16;
/// The highest flow, in births a frame.
pub const MAX_FLOW: i32 = 8000;
/// The highest gravity: a gain of 8 pixels a frame in each frame, in units of 1/[`PER_SPEED`].
pub const MAX_GRAVITY: i32 = 8 * PER_SPEED;

/// The answer to `?`, which is sent one line a frame.
///
/// The [`NUMBER`]s stand for these values, in order: the flow, the gravity, the two bounce shares, the bar's left, top,
/// right and bottom, and the number of particles that the previous frame left alive.
pub const REPORT: [&str; 3] = [
    "w a s d move the bar, - = [ ] size it, b builds a solid there\r\n",
    "1 2 flow, 3 4 gravity, 5 6 bounce, p pause, r reset, ? this\r\n",
    "flow #, gravity #/512, bounce #/4096 and #/4096, bar #,# to #,#, live #\r\n",
];
/// The character in [`REPORT`] that is replaced by a decimal number.
pub const NUMBER: char = '#';
