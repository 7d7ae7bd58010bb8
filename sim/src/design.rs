//! The [`Design`] trait, which joins a design's hardware and its golden model to the commands.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use sandgate_base::document::{Kind, Table};
use sandgate_base::{InputError, Key};
use sandgate_constraints::Board;
use sandgate_gen::project::{HardwareError, Origin, Project};
use sandgate_hdl::Target;
use sandgate_hdl::kit::Block;

use crate::link::shape::layout_text;
use crate::script::Script;
use crate::{Devices, InRegisters, Layout, Model};

/// A hardware core, a golden model of it, and a description of both. Pass one to `sandgate::main`, and it gets every
/// command: `gen`, `sim`, `diff`, `check`, `play` and the rest.
///
/// Only [`name`](Self::name), [`summary`](Self::summary), [`core`](Self::core) and [`model`](Self::model) are required.
/// The defaults suit a design that keeps its state in registers, and listens to the keyboard, the switches and the
/// buttons. `examples/logo` is a complete design, and docs/designs.md walks through it.
///
/// A *scene* is a TOML file that gives a design's starting state and the player's input in each frame. See [`Script`].
pub trait Design: Send + Sync {
    /// The name by which `--design`, or a scene's `design` field, selects this design.
    fn name(&self) -> &'static str;

    /// A description in one line, with no full stop. `sandgate designs` and a generated project's README show it.
    fn summary(&self) -> &'static str;

    /// Builds the hardware for a board, of which `target` says what the core needs to know. The core asks for
    /// peripherals by the names of its ports, which docs/designs.md lists.
    fn core(&self, target: &Target) -> Box<dyn Block>;

    /// Builds the model at frame 0 of a scene.
    ///
    /// Read the design's own [`fields`](Self::fields) from `scene`, and fail if one is not valid. Any paths in them are
    /// relative to `folder`. If the scene has none of those fields, the model must be in the state in which the
    /// hardware powers up.
    fn model(&self, scene: &Table, folder: &Path) -> Result<Box<dyn Model>, InputError>;

    /// The names of the top-level fields that this design adds to a scene file. Unknown fields are refused, so list
    /// every one that [`model`](Self::model) reads.
    fn fields(&self) -> &'static [&'static str] {
        &[]
    }

    /// Says whether scenes may move a mouse or type on a serial terminal. By default they may do neither.
    fn devices(&self) -> Devices {
        Devices::default()
    }

    /// Says where the hardware keeps its state. The default suits a design that keeps it all in registers, and finishes
    /// each update between two pictures.
    fn layout(&self) -> Arc<dyn Layout> {
        Arc::new(InRegisters)
    }

    /// The name and text of each built-in scene that is meant to be watched. [`scenes!`](crate::scenes) makes such a
    /// list.
    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The name and text of each built-in scene that is meant to exercise the hardware. `sandgate scenes` lists these
    /// apart from the [`gallery`](Self::gallery).
    fn checks(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Each key with what it does in a word or two, such as `("arrows", "turn")`. They are shown in the window of
    /// `play`, where an entry for a single key is a button, and in a generated project's README.
    fn controls(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The names of the keys that can throw the player's work away. `play` lets the player undo each press of one.
    fn drastic_keys(&self) -> &'static [&'static str] {
        &["esc"]
    }

    /// Markdown to follow the table of controls in a generated project's README.
    fn notes(&self) -> String {
        String::new()
    }

    /// The design's whole part of a generated project's README, in Markdown. By default it is the table of
    /// [`controls`](Self::controls), followed by the [`notes`](Self::notes).
    fn manual(&self) -> String {
        let rows: String =
            self.controls().iter().map(|(key, action)| format!("| {key} | {action} |\n")).collect();
        let table = (!rows.is_empty()).then(|| format!("## Controls\n\n| Key | Action |\n|---|---|\n{rows}"));
        Vec::from_iter(table.into_iter().chain([self.notes()]).filter(|part| !part.is_empty())).join("\n")
    }

    /// If the design has [a self-test](sandgate_base::SelfTest), returns how many frames that lasts, and words that complete the sentence
    /// "The design ...". `check` then runs the test, and a generated project's README gives its signature.
    fn self_test(&self) -> Option<(u32, &'static str)> {
        None
    }

    /// Builds a model from a file that [`Layout::save`] wrote, or another kind that the design can read, so that the file
    /// can be opened as a scene.
    ///
    /// Each design is offered the file in turn, so return `None` if it is not of this design's kind. Return
    /// `Some(Err(_))` if it is, but is not valid.
    fn resume(&self, _file: &Path) -> Option<Result<Box<dyn Model>, InputError>> {
        None
    }

    /// Writes the scenes that `sandgate check` runs, and returns the name and TOML text of each.
    ///
    /// Together they should hold about `frames` frames of random play, picked by `seed`. The default is one scene that
    /// starts from power-up and uses every key. [`random_trials`](crate::script::random_trials) helps to make several.
    fn trials(&self, seed: u16, frames: u32) -> Vec<(String, String)> {
        let keys = Vec::from_iter(Key::all());
        let script = Script::random(&mut Rng::with_seed(seed.into()), frames, &keys, self.devices());
        vec![("play".to_owned(), script.to_toml(Some(self.name()), ""))]
    }

    /// The [edition](sandgate_gen::project::EDITION) in which a correction last changed this design's frames, or 0 if
    /// none has. `--rtl` refuses a project from an earlier edition, because the model does not describe it.
    fn corrected_in(&self) -> u32 {
        0
    }

    /// Returns `Some(self)` if the design implements [`Variants`].
    fn variants(&self) -> Option<&dyn Variants> {
        None
    }
}

/// A design whose core and model are both made from a text that users write, as the sand game is made from a rule file.
///
/// Each text gives one *variant* of the design, and a value of this trait is one such variant. The design gains a flag
/// and a scene field that choose the text, and a command that checks it. For sand those are `--rules`, `rules` and
/// `sandgate rules`.
pub trait Variants {
    /// Names the flag, the field and the command, and lists the built-in texts.
    fn kind(&self) -> &'static Kind;

    /// The text that this variant was made from.
    fn source(&self) -> &str;

    /// Makes the variant that `text` describes. `file` is only the name to use in errors.
    fn parse(&self, file: &str, text: &str) -> Result<Arc<dyn Design>, InputError>;

    /// Whether `text` describes the same variant as this one, whatever its comments and layout.
    fn means(&self, text: &str) -> bool;

    /// Returns the text of the variant that a saved state was made with, if `file` carries a copy of it or describes it.
    fn carried_by(&self, file: &Path) -> Option<String>;

    /// Whether this variant could have saved the state in `file`. It is asked of the built-in variants, to pick one for
    /// a file that carries no text.
    fn fits(&self, file: &Path) -> bool;

    /// Describes this variant, for the command that checks a text.
    fn describe(&self) -> Description;
}

/// What the command that checks a variant's text prints, such as `sandgate rules`. See [`Variants::describe`].
pub struct Description {
    /// A summary in one line, which also stands in the list of built-in variants.
    pub summary: String,
    /// The full description, which is printed as it is below the summary.
    pub table: String,
    /// Things in the text that are allowed but probably mistakes, each with its line number.
    pub warnings: Vec<(usize, String)>,
}

/// Returns what identifies a design's hardware: its name, and its variant's text if it has one.
pub fn origin(design: &dyn Design) -> Origin {
    let texts =
        design.variants().map(|variant| (variant.kind().name.to_owned(), variant.source().to_owned()));
    Origin { design: design.name().to_owned(), texts: texts.into_iter().collect() }
}

/// Generates the project that `sandgate gen` writes for a design on this board.
pub fn generate(design: &dyn Design, board: &Board) -> Result<Project, HardwareError> {
    let layout = layout_text(design.layout().as_ref());
    Project::generate(origin(design), &layout, |target| design.core(target), board)
}

/// Embeds scene files in the program, for [`Design::gallery`] and [`Design::checks`].
///
/// For example, `scenes!["corner", "middle"]` embeds `scenes/corner.toml` and `scenes/middle.toml`, from beside the
/// calling crate's `Cargo.toml`.
#[macro_export]
macro_rules! scenes {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $name, ".toml")))),+]
    };
}
