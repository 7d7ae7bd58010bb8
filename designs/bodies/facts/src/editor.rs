//! The editor's keys, and the things that they make.

/// Numbered from 1, as the hardware takes 0 for no command. The first four in turn make the world of a reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Command {
    Pause = 1,
    Pyramid,
    Ball,
    Resume,
    Clear,
    Stir,
    NewBox,
    NewCircle,
    Left,
    Right,
    Up,
    Down,
    Smaller,
    Larger,
    Narrower,
    Wider,
    TurnBack,
    Turn,
    AimBack,
    Aim,
    Fix,
    /// The digits have this number and the nine after it.
    Speed,
}

pub const KEYS: [(&str, Command); 21] = [
    ("space", Command::Pause),
    ("p", Command::Pyramid),
    ("b", Command::Ball),
    ("enter", Command::Resume),
    ("esc", Command::Clear),
    ("r", Command::Stir),
    ("n", Command::NewBox),
    ("c", Command::NewCircle),
    ("left", Command::Left),
    ("right", Command::Right),
    ("up", Command::Up),
    ("down", Command::Down),
    ("-", Command::Smaller),
    ("=", Command::Larger),
    ("[", Command::Narrower),
    ("]", Command::Wider),
    (",", Command::TurnBack),
    (".", Command::Turn),
    ("a", Command::AimBack),
    ("d", Command::Aim),
    ("f", Command::Fix),
];

pub const MOVE_STEP: f64 = 8.0;
/// Of a half side or a radius.
pub const SIZE_STEP: f64 = 2.0;
pub const TURN_STEP: f64 = 15.0;

/// The centre and the half side or radius.
pub const NEW_BODY: [f64; 3] = [320.0, 64.0, 16.0];
pub const BALL: [f64; 3] = [56.0, 280.0, 44.0];
pub const BALL_VELOCITY: [f64; 2] = [14.0, -1.0];

pub const PYRAMID_ROWS: usize = 15;
pub const PYRAMID_SIDE: f64 = 24.0;
/// From one box's centre to the next in its row.
pub const PYRAMID_PITCH: f64 = 26.0;
/// The centre of the bottom row's first box.
pub const PYRAMID_CORNER: [f64; 2] = [200.0, 460.0];

/// A random speed is up to this, either way along each axis.
pub const STIR: f64 = 8.0;
/// The next random number is the fraction of this times the last, plus that.
pub const RANDOM_STEP: [f64; 2] = [1229.0, 13_849.0 / 65_536.0];
