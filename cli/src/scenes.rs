//! How an argument finds a scene, and `sandgate scenes`.

mod saving;
mod variant;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use sandgate_base::document::{self, Document, Table};
use sandgate_base::{InputError, Key};
use sandgate_gen::project::Project;
use sandgate_sim::saved::{Saved, Start};
use sandgate_sim::script::{Scene, Script};
use sandgate_sim::{Model, csv};

pub use self::saving::SAVED;
use crate::designs::Designs;
use crate::hardware::Hardware;
use crate::output::say;
use crate::{Design, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandgate scenes NAME > mine.toml")]
pub struct Args {
    /// Print this scene's file, to start from
    name: Option<String>,
}

pub fn run(args: &Args, designs: &Designs) -> Result<Outcome> {
    if let Some(name) = &args.name {
        let unknown = || anyhow!("no built-in scene `{name}`{}", document::suggestion(name, names(designs)));
        say!("{}", built_in(name.as_ref(), designs).ok_or_else(unknown)?.trim_end());
        return Ok(Outcome::Passed);
    }
    for design in designs.iter() {
        let lists = [("to watch", design.gallery()), ("to check the hardware", design.checks())];
        for (purpose, scenes) in lists.into_iter().filter(|(_, scenes)| !scenes.is_empty()) {
            say!("{}, {purpose}:", design.name());
            for (name, text) in scenes {
                say!("  {name:20}{}", description(text).unwrap_or_default());
            }
        }
    }
    Ok(Outcome::Passed)
}

pub fn description(scene: &str) -> Option<String> {
    Some(Document::parse("", scene).ok()?.peek("description").ok()??.text().ok()?.to_owned())
}

fn all(designs: &Designs) -> impl Iterator<Item = (&'static str, &'static str)> {
    designs.iter().flat_map(|design| design.gallery().iter().chain(design.checks())).copied()
}

fn names(designs: &Designs) -> impl Iterator<Item = &'static str> {
    all(designs).map(|(name, _)| name)
}

fn built_in(name: &Path, designs: &Designs) -> Option<&'static str> {
    all(designs).find(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known)).map(|(_, text)| text)
}

/// A scene, with the design that it is for.
pub struct Opened {
    pub design: Arc<dyn Design>,
    pub scene: Scene,
    /// The text of the scene's file. It is empty if the scene has no file.
    pub text: String,
    /// The file that the scene took its design's variant from.
    pub variant_file: Option<PathBuf>,
    /// The folder that paths in the scene's fields are relative to.
    folder: PathBuf,
    /// The saved state that the scene starts from, if any, in place of the one that its fields give.
    saved: Option<Saved>,
    /// Why the model cannot start from that state, if it cannot.
    model_fault: Option<InputError>,
}

impl Opened {
    /// Makes a scene with no input, which starts from the design as it powers up.
    pub fn blank(design: Arc<dyn Design>) -> Result<Self, InputError> {
        Self::new(design.clone(), Script::default(), power_up(design.as_ref())?)
    }

    pub fn new(design: Arc<dyn Design>, script: Script, start: Box<dyn Model>) -> Result<Self, InputError> {
        let scene =
            Scene { script, start, power_up: power_up(design.as_ref())?.state(), layout: design.layout() };
        Ok(Self {
            design,
            scene,
            text: String::new(),
            variant_file: None,
            folder: PathBuf::new(),
            saved: None,
            model_fault: None,
        })
    }

    fn for_model(mut self) -> Result<Self, InputError> {
        self.model_fault.take().map_or(Ok(self), Err)
    }
}

fn power_up(design: &dyn Design) -> Result<Box<dyn Model>, InputError> {
    design.model(&Document::parse(design.name(), "")?.root(&[])?, Path::new(""))
}

/// Opens the built-in scene, the scene file or the saved state that a command's `argument` names.
pub fn open(argument: &Path, hardware: &Hardware) -> Result<Opened, InputError> {
    open_for_hardware(argument, hardware)?.for_model()
}

/// Opens a scene as [`open`] does, for a command that runs no update of the model. It therefore also accepts a state
/// that the model could not start from.
pub fn open_for_hardware(argument: &Path, hardware: &Hardware) -> Result<Opened, InputError> {
    if let Some(text) = built_in(argument, hardware.designs) {
        return read(argument, text.to_owned(), hardware);
    }
    if !argument.exists() {
        return Err(document::not_found(argument, "scene", names(hardware.designs)));
    }
    if let Some(opened) = resume(argument, hardware)? {
        return Ok(opened);
    }
    let text = document::read_text(argument)?;
    read(argument, text.clone(), hardware).map_err(|error| {
        let variants = hardware.designs.variants().find(|variants| variants.parse("", &text).is_ok());
        let cause = match variants.map(|variants| variants.kind()) {
            Some(kind) => format!("this is a {}; give it with --{}", kind.file_noun, kind.name),
            None if csv::is_table(argument) => {
                format!("no design opens a table with these columns. The {SAVED} beside a table of ours resumes its run")
            }
            None => return error,
        };
        InputError::in_file(argument.display(), cause)
    })
}

/// Opens `file` as a saved state, or returns `None` if no design recognises it as one.
fn resume(file: &Path, hardware: &Hardware) -> Result<Option<Opened>, InputError> {
    let first = variant::of_state(file, hardware.design(), hardware)?;
    let others = hardware.designs.iter().filter(|other| other.name() != first.name());
    let found = [&first].into_iter().chain(others).find_map(|design| Some((design, design.resume(file)?)));
    let Some((design, model)) = found else { return Ok(None) };
    if let Some(chosen) = hardware.design.as_ref().filter(|chosen| chosen.name() != design.name()) {
        let cause =
            format!("this state is for the design `{}`, and not for `{}`", design.name(), chosen.name());
        return Err(InputError::in_file(file.display(), cause));
    }
    let opened = Opened::new(design.clone(), Script::default(), model?)?;
    // A state file has no scene's fields that a recording could start from, so the state itself is kept for that.
    Ok(Some(Opened {
        saved: Some(Saved { state: opened.scene.start.state(), ..Saved::default() }),
        ..opened
    }))
}

pub fn parse(file: &Path, text: String, hardware: &Hardware) -> Result<Opened, InputError> {
    read(file, text, hardware)?.for_model()
}

fn read(file: &Path, text: String, hardware: &Hardware) -> Result<Opened, InputError> {
    let (name, folder) = (file.display().to_string(), file.parent().unwrap_or(Path::new("")));
    let document = Document::parse(&name, &text)?;
    let design = design_of(&document, &name, hardware)?;
    let root = root(&document, design.as_ref(), hardware.designs)?;
    if root.is_empty() {
        let found = if text.trim().is_empty() { "the file is empty" } else { "every line is a `#` comment" };
        let cause = format!(
            "{found}, so this is no scene. A scene is TOML with at least one field, such as `frames = 120`"
        );
        return Err(InputError::in_file(&name, cause));
    }
    let (design, variant_file) = variant::of_scene(&root, folder, design, hardware)?;
    let mut opened = Opened::blank(design.clone())?;
    opened.scene.script = Script::read(&root, design.devices())?;
    let saved = root.read("saved", |table| Saved::read(table, &opened.scene.power_up, design.devices()))?;
    let folder =
        folder.join(saved.as_ref().and_then(|saved| saved.folder.as_deref()).unwrap_or(Path::new("")));
    let model = design.model(&root, &folder)?;
    opened.scene.start = match saved.as_ref().map(|saved| saved.start(model.clone())) {
        None => model,
        Some(Start::Whole(model)) => model,
        Some(Start::ForHardware(model, fault)) => {
            let cause = format!("{fault}. Only `send` and `sim --engine rtl` can start from it");
            opened.model_fault = root.get("saved").map(|table| table.error(cause));
            model
        }
    };
    Ok(Opened { variant_file, text: text.clone(), folder, saved, ..opened })
}

fn design_of(scene: &Document, file: &str, hardware: &Hardware) -> Result<Arc<dyn Design>, InputError> {
    let field = scene.peek("design")?;
    let own = match field {
        Some(name) => hardware.designs.named(name.text()?).map_err(|cause| name.error(cause))?,
        None => hardware.designs.default(),
    };
    let chosen = hardware.design.as_ref().unwrap_or(own);
    if chosen.name() == own.name() {
        return Ok(chosen.clone());
    }
    let cause = format!("this scene is for the design `{}`, and not for `{}`", own.name(), chosen.name());
    Err(field.map_or_else(
        || InputError::in_file(file, format!("{cause}, as it has no `design`")),
        |name| name.error(&cause),
    ))
}

/// Returns the scene's top-level table, and fails if a field is not one of the `design`'s. If it belongs to another
/// design, the error says which.
fn root<'a>(scene: &'a Document, design: &dyn Design, designs: &Designs) -> Result<Table<'a>, InputError> {
    let own = fields(design);
    for field in designs.iter().flat_map(|other| fields(other.as_ref())).filter(|field| !own.contains(field))
    {
        if let Some(value) = scene.peek(&field)? {
            let owners = designs.iter().filter(|other| fields(other.as_ref()).contains(&field));
            let (owners, own) =
                (Vec::from_iter(owners.map(|other| other.name())).join("` or `"), design.name());
            return Err(value.error(format!(
                "`{field}` belongs to the design `{owners}`, but this scene is for `{own}`"
            )));
        }
    }
    scene.root(&Vec::from_iter(own.iter().map(String::as_str)))
}

fn fields(design: &dyn Design) -> Vec<String> {
    let variant = design.variants().into_iter().flat_map(|variants| variants.kind().fields());
    Script::FIELDS.iter().chain(design.fields()).map(|field| field.to_string()).chain(variant).collect()
}

/// The files that [`open`] may read: the scene's own, and any that one of its fields names.
pub fn files_read(argument: &Path, designs: &Designs) -> Vec<PathBuf> {
    if built_in(argument, designs).is_some() || !argument.is_file() {
        return Vec::new();
    }
    let text = document::read_text(argument).unwrap_or_default();
    let scene = Document::parse("", &text).ok();
    let named = designs.iter().flat_map(|design| fields(design.as_ref())).filter_map(|field| {
        Some(argument.with_file_name("").join(scene.as_ref()?.peek(&field).ok()??.text().ok()?))
    });
    named.chain([argument.to_owned()]).collect()
}

/// Removes from a scene the inputs that its board has no pins for, and returns a warning if there were any.
pub fn keep_to_board(argument: &Path, scene: &mut Scene, project: &Project) -> Option<String> {
    let lacked = scene.script.keep_to(&project.wiring);
    (!lacked.is_empty()).then(|| {
        let (scene, board, lacked) = (argument.display(), &project.board().title, lacked.join(", "));
        format!("{scene}: the {board} has no {lacked}, so the model and the RTL both run without that input")
    })
}

/// Returns a warning if the scene has an input or an edit after frame `last`. A run that was cut short on purpose,
/// before the scene's own end, gets none.
pub fn late_events(argument: &Path, Scene { script, start, .. }: &Scene, last: u32) -> Option<String> {
    let edit = start.next_edit(last).map(|frame| (frame, "a change"));
    // A key that is tapped in the last frame comes up in the next. That release alone deserves no warning.
    let is_news = |frame: u32| {
        let now = script.input_at(frame);
        let releases = frame == last + 1 && Key::all().any(|key| now.bytes.ends_with(&key.release()));
        script.input_at(frame - 1).held() != if releases { now.with_bytes(&[]) } else { now }
    };
    let input =
        script.inputs.range(last + 1..).map(|(frame, _)| (*frame, "an input")).find(|(at, _)| is_news(*at));
    let (frame, event) = edit.into_iter().chain(input).min().filter(|_| last >= script.frames)?;
    Some(format!(
        "{}: {event} in frame {frame} is never reached, as the last frame is {last}",
        argument.display()
    ))
}
