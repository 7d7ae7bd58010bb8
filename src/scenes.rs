//! The built-in scenes, how an argument finds a scene, and `sandgate scenes`.

use std::path::Path;

use anyhow::{Result, anyhow};
use sandgate_rules::{InputError, RuleSet, document};
use sandgate_sim::Scene;
use sandgate_sim::scene::image;

use crate::Outcome;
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
