//! What `sandgate play` offers besides the board's own inputs: tools for the mouse, a palette, and sliders.
//!
//! A design opts in by implementing [`Editor`] on its model, and returning that from [`Model::editor`]. Sliders need
//! only [`Model::settings`] and [`Model::adjust`].

use std::ops::RangeInclusive;

use sandgate_base::geometry::Point;
use sandgate_base::{Color, InputError, Key};

use crate::model::Model;

/// The largest radius of a brush, in pixels.
pub const WIDEST_BRUSH: i64 = 64;

/// A model that the player can change with the mouse.
///
/// The hardware has no input for these changes, so each must be stored as one of the scene's *edits*, which
/// [`Model::edit`] and [`Model::patches`] apply. A recording then replays exactly, on the model and on the hardware.
///
/// Methods that take a `frame` are given the number of the frame that is on the screen.
pub trait Editor {
    /// Called when play starts, at frame 0 and after that frame's edits have been made.
    fn begin(&mut self);

    /// The tools that the window offers. The first is chosen at the start.
    fn tools(&self) -> &'static [Tool];

    /// The things that the tools can make. It is asked once, when play starts.
    fn palette(&self) -> Vec<Swatch>;

    /// Returns what the window shows of the editor's present state. It is called for every frame.
    fn panel(&self) -> Panel;

    /// Called when a key goes down, so that the palette can follow it. The design also gets the key as ordinary input.
    fn press(&mut self, _key: Key) {}

    /// Called when the player picks the entry with this index in the [`palette`](Self::palette).
    fn choose(&mut self, swatch: usize);

    /// Uses the tool with this index in [`tools`](Self::tools). `line` is `[x0, y0, x1, y1]` in pixels of the picture,
    /// and may reach beyond the edges. The tool's [`Gesture`] says which line that is. `is_left` is true for the left
    /// button and false for the right.
    fn apply(&mut self, frame: u32, tool: usize, line: [i64; 4], is_left: bool);

    /// Called when the button comes up, after the last [`apply`](Self::apply) of a gesture.
    fn lift(&mut self, _frame: u32) {}

    /// Called to change the brush's radius by so many pixels, as when the mouse wheel turns.
    fn resize(&mut self, _by: i64) {}

    /// Lays a floor along the bottom of the screen, or takes it away. It is called only if the panel has a brush.
    fn toggle_floor(&mut self, _frame: u32) {}

    /// Names what is at this pixel. The window shows the name of what is under the pointer.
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

/// Something that the mouse can do on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    /// The label of the tool's button.
    pub name: &'static str,
    /// A sentence or two on what each mouse button does.
    pub help: &'static str,
    /// How the mouse works it.
    pub gesture: Gesture,
    /// When its work shows.
    pub effect: Effect,
    /// Whether it makes what the palette has chosen. If not, a click in the palette goes back to the first tool.
    pub uses_palette: bool,
}

/// How the mouse works a [`Tool`], and so when [`Editor::apply`] is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// With each move while the button is down, and with a line of no length in each frame that the mouse rests.
    Stroke,
    /// Once, when the button comes up, with the two ends of the drag. Until then the window shows that line.
    Line,
    /// As for a line, but the window shows the rectangle that has those corners.
    Rectangle,
    /// Once, when the button goes down, with a line of no length.
    Click,
}

/// When the work of a [`Tool`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The state changes at once.
    AtOnce,
    /// The next update makes the change, so the window runs one when the button comes up, even in a pause.
    NextFrame,
    /// The tool only chooses from the palette. There is nothing to undo, and the first tool then takes over.
    Choice,
}

/// One entry of the palette.
#[derive(Clone, Debug)]
pub struct Swatch {
    /// The entry's name.
    pub name: String,
    /// The colour beside the name.
    pub color: Color,
    /// The heading that it stands under. Headings appear in the order of their first entries.
    pub group: &'static str,
    /// The keys that also choose it, or an empty text.
    pub keys: String,
    /// What it does, for its tooltip.
    pub help: String,
}

/// What the window shows of an editor's present state.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// Whether the design has paused itself, which the window says beside the frame number.
    pub is_paused: bool,
    /// A few words of status, such as "12 bodies".
    pub status: String,
    /// The index of the palette's entry that is in use.
    pub chosen: Option<usize>,
    /// The brush's radius in pixels, from 0 to [`WIDEST_BRUSH`], if a stroke paints what it passes over.
    pub brush: Option<i64>,
}

/// A number that the player can change with a slider.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The slider's label.
    pub name: &'static str,
    /// The present value.
    pub value: f64,
    /// The slider runs from zero to this value.
    pub most: f64,
    /// The smallest change that the slider makes.
    pub step: f64,
}
