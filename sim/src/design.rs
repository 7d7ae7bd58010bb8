//! What a design is.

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

/// A description, a core and a model. From these it gets every command.
pub trait Design: Send + Sync {
    /// As `--design` and a scene's `design` give it.
    fn name(&self) -> &'static str;

    /// One line, with no full stop.
    fn summary(&self) -> &'static str;

    /// The hardware. It asks for peripherals by the names of its ports, which docs/designs.md lists.
    fn core(&self, target: &Target) -> Box<dyn Block>;

    /// The model at frame 0 of a `scene`, whose paths start from `folder`. With none of the design's
    /// [`fields`](Self::fields), it must be as the hardware is at power-up.
    fn model(&self, scene: &Table, folder: &Path) -> Result<Box<dyn Model>, InputError>;

    /// What it adds to a scene.
    fn fields(&self) -> &'static [&'static str] {
        &[]
    }

    fn devices(&self) -> Devices {
        Devices::default()
    }

    fn layout(&self) -> Arc<dyn Layout> {
        Arc::new(InRegisters)
    }

    /// Built-in scenes to watch, as [`scenes!`](crate::scenes) lists them.
    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Built-in scenes that check the hardware.
    fn checks(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Each key with what it does, in a word or two.
    fn controls(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The keys that can throw work away. In `play`, each press of one can be undone.
    fn drastic_keys(&self) -> &'static [&'static str] {
        &["esc"]
    }

    /// Markdown to follow the table of controls in a generated project's README.
    fn notes(&self) -> String {
        String::new()
    }

    /// Its whole part of that README.
    fn manual(&self) -> String {
        let rows: String =
            self.controls().iter().map(|(key, action)| format!("| {key} | {action} |\n")).collect();
        let table = (!rows.is_empty()).then(|| format!("## Controls\n\n| Key | Action |\n|---|---|\n{rows}"));
        Vec::from_iter(table.into_iter().chain([self.notes()]).filter(|part| !part.is_empty())).join("\n")
    }

    /// The model that starts from a saved state, if `file` is of that kind.
    fn resume(&self, _file: &Path) -> Option<Result<Box<dyn Model>, InputError>> {
        None
    }

    /// The name and text of each scene that `check` runs, with about `frames` of random play among them.
    fn trials(&self, seed: u16, frames: u32) -> Vec<(String, String)> {
        let keys = Vec::from_iter(Key::all());
        let script = Script::random(&mut Rng::with_seed(seed.into()), frames, &keys, self.devices());
        vec![("play".to_owned(), script.to_toml(Some(self.name()), ""))]
    }

    /// The [edition](sandgate_gen::project::EDITION) that last changed its frames. An older project is refused.
    fn corrected_in(&self) -> u32 {
        0
    }

    fn variants(&self) -> Option<&dyn Variants> {
        None
    }
}

/// A design whose core and model are both made from a text that users write. It gets a flag and a field of the scene
/// that name the text, and a command that checks it.
pub trait Variants {
    fn kind(&self) -> &'static Kind;

    /// This variant's text.
    fn source(&self) -> &str;

    /// The variant that `text` makes. Errors name `file`.
    fn parse(&self, file: &str, text: &str) -> Result<Arc<dyn Design>, InputError>;

    /// Whether `text` says the same as this variant's, however it is laid out.
    fn means(&self, text: &str) -> bool;

    /// The text of the variant that a saved state was made with, if the `file` holds that.
    fn carried_by(&self, file: &Path) -> Option<String>;

    /// Whether this variant could have saved the `file`.
    fn fits(&self, file: &Path) -> bool;

    fn describe(&self) -> Description;
}

pub struct Description {
    pub summary: String,
    pub table: String,
    /// Each with its line.
    pub warnings: Vec<(usize, String)>,
}

/// Two designs with the same origin have the same hardware.
pub fn origin(design: &dyn Design) -> Origin {
    let texts =
        design.variants().map(|variant| (variant.kind().name.to_owned(), variant.source().to_owned()));
    Origin { design: design.name().to_owned(), texts: texts.into_iter().collect() }
}

/// The project that `gen` makes of a design today.
pub fn generate(design: &dyn Design, board: &Board) -> Result<Project, HardwareError> {
    let layout = layout_text(design.layout().as_ref());
    Project::generate(origin(design), &layout, |target| design.core(target), board)
}

/// Builds in the files of these names from the `scenes` folder of the crate that uses it.
#[macro_export]
macro_rules! scenes {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $name, ".toml")))),+]
    };
}
