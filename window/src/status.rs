//! What the player gives the window to show.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use eframe::egui::Context;
use sandgate_sim::editor::{Panel, Setting, Swatch, Tool};

use crate::Image;

/// The [`Status`], which any thread may change.
#[derive(Clone, Default)]
pub struct Shared(Arc<(Mutex<Status>, OnceLock<Context>)>);

impl Shared {
    /// Returns a copy, so that nobody holds the lock for long.
    pub fn status(&self) -> Status {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Changes the status, and has the window drawn again.
    pub fn update(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.0.0.lock().unwrap_or_else(PoisonError::into_inner));
        self.0.1.get().into_iter().for_each(Context::request_repaint);
    }

    /// Returns true the first time, which is when the window has just opened.
    pub(crate) fn attach(&self, context: &Context) -> bool {
        self.0.1.set(context.clone()).is_ok()
    }
}

/// All that the window shows.
#[derive(Clone, Default)]
pub struct Status {
    /// The game, once one has been opened.
    pub game: Option<Arc<Game>>,
    /// Whether the gallery is shown in its place.
    pub is_browsing: bool,
    /// The scenes to choose from.
    pub gallery: Vec<Arc<Shelf>>,
    /// A scene for each design as it powers up.
    pub blanks: Arc<[Source]>,
    /// Whether the frames have been stopped.
    pub is_paused: bool,
    /// How many times the board's speed the game is to run at.
    pub speed: f32,
    /// The latest news.
    pub message: Message,
    /// A check or an animation that is under way. Taking it away cancels it.
    pub job: Option<Arc<Mutex<Job>>>,
    /// How the last check came out, until the user closes that.
    pub report: Option<Arc<Report>>,
    /// Whether the window is to close.
    pub is_over: bool,
}

/// A line in the status bar.
#[derive(Clone, Default)]
pub struct Message {
    /// The words.
    pub text: String,
    /// Whether something went wrong.
    pub is_error: bool,
}

/// One frame of a game.
pub struct Game {
    /// What stays the same from frame to frame.
    pub kit: Arc<Kit>,
    /// The frame's number.
    pub frame: u32,
    /// What the monitor shows, or why it shows nothing.
    pub screen: Result<Image, String>,
    /// The editor's state.
    pub panel: Panel,
    /// The sliders.
    pub settings: Vec<Setting>,
    /// The name of what is under the pointer.
    pub pointed: Option<String>,
    /// The switches that are up, the buttons that are down, and the lights that are lit.
    pub levels: Parts,
    /// Whether there is anything to undo, and anything to redo.
    pub history: [bool; 2],
}

/// What a game offers the user.
#[derive(Default)]
pub struct Kit {
    /// The name of the scene or the project.
    pub title: String,
    /// Whether this is outside Verilog, which has no model to undo in or to check against.
    pub is_outside: bool,
    /// The design's tools.
    pub tools: &'static [Tool],
    /// The design's palette.
    pub palette: Vec<Swatch>,
    /// Each of the design's keys, with what it does.
    pub keys: &'static [(&'static str, &'static str)],
    /// The board's name.
    pub board: String,
    /// The parts that the board has.
    pub parts: Parts,
    /// What those stand for while its shift switch is up, if it has one.
    pub shifted: Option<Parts>,
}

/// A bit for each of a board's switches, buttons and lights, by its number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Parts {
    /// The slide switches.
    pub switches: u32,
    /// The push buttons.
    pub buttons: u32,
    /// The red LEDs.
    pub leds: u32,
    /// The green LEDs.
    pub green_leds: u32,
    /// Seven bits for each display, with segment a of HEX0 in bit 0.
    pub segments: u64,
}

/// A row of the gallery.
pub struct Shelf {
    /// The heading.
    pub title: String,
    /// The scenes under it.
    pub cards: Vec<Card>,
}

/// A scene in the gallery.
pub struct Card {
    /// The label under the picture.
    pub name: String,
    /// The tooltip.
    pub description: String,
    /// What a click opens.
    pub source: Source,
    /// The picture, once the model has drawn it.
    pub picture: OnceLock<Image>,
}

/// Where a scene comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A file, or the name of a built-in scene.
    Scene(PathBuf),
    /// A title, and the text of a scene.
    Text(String, String),
}

impl Source {
    /// What the window calls the scene.
    pub fn title(&self) -> String {
        match self {
            Self::Scene(path) => path.file_name().unwrap_or_default().display().to_string(),
            Self::Text(title, _) => title.clone(),
        }
    }
}

/// Long work that runs beside the game.
#[derive(Clone)]
pub struct Job {
    /// What it is for, such as "Checking".
    pub title: &'static str,
    /// What it is doing now.
    pub activity: String,
    /// The share of that which is done, from 0 to 1.
    pub share: f32,
}

/// The verdict of a check.
pub struct Report {
    /// Whether the check passed.
    pub is_good: bool,
    /// The verdict in a sentence.
    pub headline: String,
    /// What the check printed.
    pub text: String,
    /// The pictures of a mismatch, each with its caption.
    pub pictures: Vec<(&'static str, Image)>,
}
