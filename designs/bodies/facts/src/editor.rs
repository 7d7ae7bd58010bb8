//! The editor's keys, and the bodies that they create.

/// What a key tells the editor to do. Only `Pause` and `Ball` do anything outside a pause.
///
/// Commands are numbered from 1, because the hardware takes 0 for no command. A reset builds its world by running the
/// first four in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Command {
    /// Stops the physics, so that the world can be edited.
    Pause = 1,
    /// Replaces all bodies with the pyramid.
    Pyramid,
    /// Throws a heavy ball, if there is room for another body.
    Ball,
    /// Ends the pause and deselects the new body.
    Resume,
    /// Removes all bodies.
    Clear,
    /// Gives every moving body a random velocity of up to [`STIR`] along each axis.
    Stir,
    /// Adds a box at [`NEW_BODY`] and selects it.
    NewBox,
    /// Adds a circle at [`NEW_BODY`] and selects it.
    NewCircle,
    /// Pins the selected body at its centre to the last other body that is there, or else to the world, and deselects it.
    Pin,
    /// Joins the selected body to the one before it with a rod, or else to the ceiling, and deselects it.
    Rod,
    /// Moves the selected body left by [`MOVE_STEP`].
    Left,
    /// Moves the selected body right by [`MOVE_STEP`].
    Right,
    /// Moves the selected body up by [`MOVE_STEP`].
    Up,
    /// Moves the selected body down by [`MOVE_STEP`].
    Down,
    /// Takes [`SIZE_STEP`] from the selected body's half sides or radius.
    Smaller,
    /// Adds [`SIZE_STEP`] to the selected body's half sides or radius.
    Larger,
    /// Takes [`SIZE_STEP`] from the selected box's half width.
    Narrower,
    /// Adds [`SIZE_STEP`] to the selected box's half width.
    Wider,
    /// Turns the selected body anticlockwise by [`TURN_STEP`].
    TurnBack,
    /// Turns the selected body clockwise by [`TURN_STEP`].
    Turn,
    /// Turns the selected body's velocity anticlockwise by [`TURN_STEP`].
    AimBack,
    /// Turns the selected body's velocity clockwise by [`TURN_STEP`].
    Aim,
    /// Fixes the selected body in place, or frees it if it is fixed.
    Fix,
    /// Sets the selected body's speed to a digit, in pixels a frame. The key `0` has this command's number, and the
    /// keys `1` to `9` have the nine numbers after it.
    Speed,
}

/// The name of each command's key. The digits, which give [`Command::Speed`], are not listed.
pub const KEYS: [(&str, Command); 23] = [
    ("space", Command::Pause),
    ("p", Command::Pyramid),
    ("b", Command::Ball),
    ("enter", Command::Resume),
    ("esc", Command::Clear),
    ("r", Command::Stir),
    ("n", Command::NewBox),
    ("c", Command::NewCircle),
    ("j", Command::Pin),
    ("l", Command::Rod),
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

/// How far an arrow key moves the selected body, in pixels.
pub const MOVE_STEP: f64 = 8.0;
/// How much a key changes a half side or a radius, in pixels.
pub const SIZE_STEP: f64 = 2.0;
/// How far a key turns the selected body or its aim, in degrees.
pub const TURN_STEP: f64 = 15.0;

/// The x and y of a new body's centre, and its half side or radius, in pixels.
pub const NEW_BODY: [f64; 3] = [320.0, 64.0, 16.0];
/// The x and y of the heavy ball's centre, and its radius, in pixels.
pub const BALL: [f64; 3] = [56.0, 280.0, 44.0];
/// The heavy ball's velocity to the right and down, in pixels a frame.
pub const BALL_VELOCITY: [f64; 2] = [14.0, -1.0];

/// The number of rows in the pyramid, which is also the number of boxes in its bottom row.
pub const PYRAMID_ROWS: usize = 15;
/// The side of each of the pyramid's boxes, in pixels.
pub const PYRAMID_SIDE: f64 = 24.0;
/// The distance between the centres of two neighbours in a row of the pyramid, in pixels.
pub const PYRAMID_PITCH: f64 = 26.0;
/// The x and y of the centre of the pyramid's bottom left box, in pixels.
pub const PYRAMID_CORNER: [f64; 2] = [200.0, 460.0];

/// The largest speed that [`Command::Stir`] gives, either way along each axis, in pixels a frame.
pub const STIR: f64 = 8.0;
/// The multiplier and the increment of a linear congruential generator. Each random number is the fractional part of
/// `last * multiplier + increment`.
pub const RANDOM_STEP: [f64; 2] = [1229.0, 13_849.0 / 65_536.0];
