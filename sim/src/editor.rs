//! What `sandgate play` offers besides the board's own inputs: a palette, and drawing with the mouse.
//!
//! A design opts in by implementing [`Editor`] on its model, and returning that from [`Model::editor`].

use std::ops::RangeInclusive;

use sandgate_base::geometry::Point;
use sandgate_base::{Color, InputError, Key};

use crate::model::Model;

/// A model that the player can change with the mouse.
///
/// The hardware has no input for these changes, so each must be stored as one of the scene's *edits*, which
/// [`Model::edit`] and [`Model::patches`] apply. A recording then replays exactly, on the model and on the hardware.
///
/// Methods that take a `frame` are given the number of the frame that is on the screen.
pub trait Editor {
    /// Called when play starts, at frame 0 and after that frame's edits have been made.
    fn begin(&mut self);

    /// Returns what the side panel should show. It is called each time the window is drawn.
    fn panel(&self) -> Panel;

    /// Called when a key goes down, so that the palette can follow it. The design also gets the key as ordinary input.
    fn press(&mut self, key: Key);

    /// Called when the player picks the entry with this index in [`Panel::palette`].
    fn choose(&mut self, swatch: usize);

    /// Called while the mouse is dragged. `line` is `[x0, y0, x1, y1]`, its latest move in pixels of the picture, and
    /// may reach beyond the edges. `is_left` is true for the left button and false for the right.
    fn drag(&mut self, frame: u32, line: [i64; 4], is_left: bool);

    /// Called whenever neither mouse button is down, which ends a drag if there was one.
    fn lift(&mut self, _frame: u32) {}

    /// Called to change the brush's radius by so many pixels, as when the mouse wheel turns.
    fn resize(&mut self, _by: i64) {}

    /// Lays a floor along the bottom of the screen, or takes it away. It is called only if the panel has a brush.
    fn toggle_floor(&mut self, _frame: u32) {}

    /// Names what is at this pixel. The panel shows the name of what is under the pointer.
    fn name_at(&self, _point: Point) -> Option<String> {
        None
    }

    /// How many edits the recording holds. `play` starts a new recording when one grows too large.
    fn edits(&self) -> usize;

    /// Returns the design's own fields, as TOML, of a scene that replays this run up to `frame`. They must not refer to
    /// any other file.
    fn record(&self, frame: u32) -> String;

    /// Returns the design's own fields, as TOML, of a scene that starts from a saved state. The state is written
    /// separately, so the fields need only the edits that fall in `frames`, each with `earlier_by` taken from its frame
    /// number.
    fn changes(&self, frames: RangeInclusive<u32>, earlier_by: u32) -> String;

    /// Returns a model whose frame 0 is the present state, to start a new recording from.
    ///
    /// For a design with [`Variants`](crate::Variants), `source` is the text of the variant to go on with, which the
    /// player may have changed. It is `None` for any other design.
    fn continued(&self, source: Option<&str>) -> Result<Box<dyn Model>, InputError>;
}

/// The design's part of the side panel in `play`.
#[derive(Default)]
pub struct Panel {
    /// Whether the design has paused itself, which the panel shows beside the frame number.
    pub is_paused: bool,
    /// One short line of status, such as "12 bodies".
    pub status: String,
    /// The tools that the player can pick from, shown in two columns.
    pub palette: Vec<Swatch>,
    /// The brush's radius in pixels, if a drag paints what it passes over.
    pub brush: Option<i64>,
}

/// One entry of the palette.
pub struct Swatch {
    /// The colour of the square beside the label.
    pub color: Color,
    /// The entry's name. The panel shows its first 18 characters.
    pub label: String,
    /// Whether this is the tool in use, which the panel highlights.
    pub is_chosen: bool,
}
