//! What `play` offers besides the board's own inputs: a palette, and drawing with the mouse.

use std::ops::RangeInclusive;

use sandgate_base::geometry::Point;
use sandgate_base::{Color, InputError, Key};

use crate::model::Model;

/// A model that the player can change. Each change becomes one of its scene's edits, so a replay cannot differ.
pub trait Editor {
    /// Called at frame 0, once that frame's edits are made.
    fn begin(&mut self);

    fn panel(&self) -> Panel;

    /// A key went down. The board gets it too.
    fn press(&mut self, key: Key);

    fn choose(&mut self, swatch: usize);

    /// The mouse moved along `line`, x0, y0, x1, y1, with its left button down or else its right.
    fn drag(&mut self, frame: u32, line: [i64; 4], is_left: bool);

    /// Both of its buttons are up.
    fn lift(&mut self, _frame: u32) {}

    /// Changes the brush's radius.
    fn resize(&mut self, _by: i64) {}

    /// Lays a floor along the bottom of the screen, or takes it away.
    fn toggle_floor(&mut self, _frame: u32) {}

    /// What is at this pixel.
    fn name_at(&self, _point: Point) -> Option<String> {
        None
    }

    /// How many edits the recording holds.
    fn edits(&self) -> usize;

    /// The design's part of a scene that replays the run up to `frame`, and needs no other file.
    fn record(&self, frame: u32) -> String;

    /// The design's part of a scene that starts from a saved state: the edits of these `frames`, each `earlier_by` so many.
    fn changes(&self, frames: RangeInclusive<u32>, earlier_by: u32) -> String;

    /// Frame 0 of a new scene that starts from the present state, for the design as `source` makes it.
    fn continued(&self, source: Option<&str>) -> Result<Box<dyn Model>, InputError>;
}

#[derive(Default)]
pub struct Panel {
    pub is_paused: bool,
    /// One short line.
    pub status: String,
    pub palette: Vec<Swatch>,
    /// Its radius, if a drag paints what it passes over.
    pub brush: Option<i64>,
}

pub struct Swatch {
    pub color: Color,
    pub label: String,
    pub is_chosen: bool,
}
