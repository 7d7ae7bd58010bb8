//! The built-in scenes, how an argument finds a scene, and `sandgate scenes`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use sandgate_rules::sand::RuleSet;
use sandgate_rules::{InputError, Key, document};
use sandgate_sim::Scene;
use sandgate_sim::scene::image;

use crate::Outcome;
use crate::cli::RulesOption;
use crate::output::say;

macro_rules! built_in {
    ($($name:literal),+ $(,)?) => { [$(($name, include_str!(concat!("../scenes/", $name, ".toml")))),+] };
}

const GALLERY: &[(&str, &str)] = &built_in![
    "default",
    "demo",
    "hourglass",
    "garden",
    "oil-fire",
    "candle",
    "troll",
    "demolition",
    "volcano",
    "fireworks",
    "fountain"
];
const CHECKS: &[(&str, &str)] = &built_in![
    "reactions",
    "random",
    "keyboard",
    "board",
    "power-up",
    "self-test",
    "pyro-reactions",
    "pyro-random",
    "pyro-keys"
];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandgate scenes garden > mine.toml")]
pub struct Args {
    /// Print this scene's file, to start from
    name: Option<String>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    if let Some(name) = &args.name {
        let unknown = || anyhow!("no built-in scene `{name}`{}", document::suggestion(name, names()));
        say!("{}", find(name).ok_or_else(unknown)?.1.trim_end());
        return Ok(Outcome::Passed);
    }
    for (heading, scenes) in [("To watch:", GALLERY), ("To check the hardware:", CHECKS)] {
        say!("{heading}");
        for (name, text) in scenes {
            say!("  {name:16}{}", Scene::parse(name.as_ref(), text, None)?.description);
        }
    }
    Ok(Outcome::Passed)
}

fn names() -> impl Iterator<Item = &'static str> {
    GALLERY.iter().chain(CHECKS).map(|(name, _)| *name)
}

fn find(name: &str) -> Option<&'static (&'static str, &'static str)> {
    GALLERY.iter().chain(CHECKS).find(|(known, _)| known.eq_ignore_ascii_case(name))
}

/// A built-in scene, a scene file, or a saved world. `rules` replaces the scene's own.
pub fn open(argument: &Path, rules: Option<&RuleSet>) -> Result<Scene, InputError> {
    if let Some((_, text)) = argument.to_str().and_then(find) {
        return Scene::parse(argument, text, rules);
    }
    if !argument.exists() {
        return Err(document::not_found(argument, "scene", names()));
    }
    if argument.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        let blank = Scene::blank(rules.cloned().unwrap_or_default());
        let image = image::decode(&document::read_bytes(argument)?, &blank.rules, false);
        return Ok(Scene {
            image: image.map_err(|cause| InputError::in_file(argument.display(), cause))?,
            ..blank
        });
    }
    let text = document::read_text(argument)?;
    Scene::parse(argument, &text, rules).map_err(|error| match RuleSet::parse("", &text) {
        Ok(_) => InputError::in_file(argument.display(), "this is a rule file; give it with --rules"),
        Err(_) => error,
    })
}

/// The files that [`open`] reads.
pub fn files_read(argument: &Path, rules: &RulesOption) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(rules.file());
    if argument.to_str().and_then(find).is_none() && argument.is_file() {
        files.push(argument.to_owned());
        let text = document::read_text(argument).unwrap_or_default();
        files.extend(
            [Scene::rules_path, Scene::image_path].into_iter().flat_map(|path| path(argument, &text)),
        );
    }
    files
}

/// A warning if a run up to frame `last` leaves out part of the scene, though it was not cut short on purpose.
pub fn late_events(argument: &Path, scene: &Scene, last: u32) -> Option<String> {
    let paint = scene.paints.range(last + 1..).next().map(|(frame, _)| (*frame, "a paint"));
    // A tap in the last frame is whole without its release.
    let is_news = |frame: u32| {
        let (before, now) = (scene.inputs_at(frame - 1), scene.inputs_at(frame));
        let releases = frame == last + 1 && Key::all().any(|key| now.bytes.ends_with(&key.release()));
        (before.switches, before.buttons) != (now.switches, now.buttons)
            || !(now.bytes.is_empty() || releases)
    };
    let input =
        scene.inputs.range(last + 1..).map(|(frame, _)| (*frame, "an input")).find(|(at, _)| is_news(*at));
    let (frame, event) = paint.into_iter().chain(input).min().filter(|_| last >= scene.frames)?;
    Some(format!(
        "{}: {event} in frame {frame} is never reached, as the last frame is {last}",
        argument.display()
    ))
}
