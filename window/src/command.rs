//! What the window asks of the player.

use sandgate_base::Key;
use sandgate_base::geometry::Point;

use crate::Source;

/// A request to the player, which obeys them in order.
#[derive(Clone, Debug)]
pub enum Command {
    /// The window has opened. Nothing comes before this.
    Begin,
    /// Shows the gallery, or goes back to the game.
    Browse(bool),
    /// Leaves the present game for another.
    Open(Source),
    /// Stops the frames, or lets them run again.
    TogglePause,
    /// Stops the frames, and runs one.
    Step,
    /// Runs at this many times the board's speed.
    Speed(f32),
    /// Saves a scene that goes on from here.
    Save,
    /// Checks what has been played against the RTL.
    Check,
    /// Saves an animation of what has been played.
    Film,
    /// Does something to the game.
    Act(Action),
}

/// Something that the user does to a game.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Works a key of the board's keyboard.
    Key(Key, Stroke),
    /// Says which pixel the mouse is over, if any. Bits 0, 1 and 2 are set while its left, right and middle buttons are down.
    Point(Option<Point>, u8),
    /// Flips the switch of this number.
    Flip(usize),
    /// Holds down the board's buttons whose bits are set, and lets the others up.
    Buttons(u8),
    /// Resets the design, as two of the buttons do together.
    Reset,
    /// Uses a tool along a line, as `Editor::apply` does. The flag is set for the left button.
    Apply(usize, [i64; 4], bool),
    /// Ends the use of a tool.
    Lift,
    /// Chooses this entry of the palette.
    Choose(usize),
    /// Changes the brush's radius by so many pixels.
    Resize(i64),
    /// Sets the brush's radius.
    Radius(i64),
    /// Lays a floor, or takes it away.
    ToggleFloor,
    /// Brings the setting with this index to a value.
    Adjust(usize, f64),
    /// Goes back to just before the last change.
    Undo,
    /// Takes back an undo.
    Redo,
    /// Goes back to the scene's start.
    Restart,
}

/// What happens to a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// It goes down.
    Down,
    /// It is held and repeats, as it does on the board's keyboard.
    Repeat,
    /// It comes up.
    Up,
}

impl From<Action> for Command {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}
