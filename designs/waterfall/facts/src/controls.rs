//! The keys, which are the same on the keyboard and on the terminal.

use super::{PER_SPEED, WHOLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Right,
    Up,
    Down,
    Left,
    LessFlow,
    MoreFlow,
    LessGravity,
    MoreGravity,
    LessBounce,
    MoreBounce,
    Narrower,
    Wider,
    Thinner,
    Thicker,
    Build,
    Pause,
    Reset,
    Report,
}

/// In the order of [`Command`], whose four moves are numbered like the board's buttons. Letters work in either case.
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

/// Pixels for a byte from the terminal, and for each frame that a key or a button is down.
pub const MOVE_STEP: i32 = 4;
pub const SIZE_STEP: i32 = 8;
pub const FLOW_STEP: i32 = 32;
pub const GRAVITY_STEP: i32 = PER_SPEED / 16;
pub const BOUNCE_STEP: i32 = WHOLE / 16;
pub const MAX_FLOW: i32 = 8000;
pub const MAX_GRAVITY: i32 = 8 * PER_SPEED;

/// The answer to `?`, of which each frame sends a line. Each [`NUMBER`] stands for the next of: the flow, the gravity,
/// the two bounces, the bar's left, top, right and bottom, and how many particles the frame before left alive.
pub const REPORT: [&str; 3] = [
    "w a s d move the bar, - = [ ] size it, b builds a solid there\r\n",
    "1 2 flow, 3 4 gravity, 5 6 bounce, p pause, r reset, ? this\r\n",
    "flow #, gravity #/512, bounce #/4096 and #/4096, bar #,# to #,#, live #\r\n",
];
pub const NUMBER: char = '#';
