//! From a scene file's text to a [`Scene`].

use std::collections::BTreeMap;
use std::path::Path;

use sandgate_model::sand::World;
use sandgate_rules::InputError;
use sandgate_rules::document::{Document, Table, Value};
use sandgate_rules::sand::RuleSet;
use sandgate_rules::sand::controls::{MAX_FAUCET_SIZE, START_FAUCET_SIZE};

use super::{MAX_FRAMES, Paint, Scene, image, inputs};

const FIELDS: [&str; 9] =
    ["description", "rules", "rules_text", "frames", "image", "snap", "faucets", "paint", "input"];
const DEFAULT_FRAMES: u32 = 120;
const MAX_PAINTS: usize = 200_000;

impl Scene {
    /// A blank world that nobody plays in.
    pub fn blank(rules: RuleSet) -> Self {
        Self {
            description: String::new(),
            frames: DEFAULT_FRAMES,
            image: World::blank(rules.edge),
            faucets: [START_FAUCET_SIZE; 4],
            paints: BTreeMap::new(),
            inputs: BTreeMap::new(),
            rules,
        }
    }

    /// Errors name `file`, and paths in the text are relative to it. `rules` replaces the scene's own.
    pub fn parse(file: &Path, text: &str, rules: Option<&RuleSet>) -> Result<Self, InputError> {
        let name = file.display().to_string();
        let folder = file.parent().unwrap_or(Path::new(""));
        let document = Document::parse(&name, text)?;
        let root = document.root(&FIELDS)?;
        let mut scene = Self::blank(rules.cloned().map_or_else(|| own_rules(&root, folder), Ok)?);

        scene.description = root.read("description", Value::text)?.unwrap_or_default().to_owned();
        scene.frames = root.read("frames", |value| value.integer(0..=MAX_FRAMES))?.unwrap_or(scene.frames);
        scene.faucets = root
            .read("faucets", |list| list.array(|size| size.integer(0..=MAX_FAUCET_SIZE)))?
            .unwrap_or(scene.faucets);
        let snap = root.read("snap", Value::flag)?.unwrap_or(false);
        if let Some(value) = root.get("image") {
            scene.image =
                image::open(value.text()?, folder, &scene.rules, snap).map_err(|cause| value.error(cause))?;
        }

        let paints = root.items("paint");
        if let Some(extra) = paints.get(MAX_PAINTS) {
            return Err(
                extra.error(format!("{} paints are more than the limit of {MAX_PAINTS}", paints.len()))
            );
        }
        for (position, item) in (0..).zip(paints) {
            let (frame, paint) = Paint::parse(item, position, &scene.rules)?;
            scene.paints.entry(frame).or_default().push(paint);
        }
        scene.inputs = inputs::parse(&root.items("input"))?;
        Ok(scene)
    }

    /// The rule file that a scene names, unless its rules are built in or inside it.
    pub fn rules_path(file: &Path, text: &str) -> Option<std::path::PathBuf> {
        let document = Document::parse("", text).ok()?;
        let name = document.root(&FIELDS).ok()?.get("rules")?.text().ok()?;
        RuleSet::built_in(name).is_none().then(|| file.with_file_name("").join(name))
    }

    /// Where a scene's `image` would be, if it is a file.
    pub fn image_path(file: &Path, text: &str) -> Option<std::path::PathBuf> {
        let document = Document::parse("", text).ok()?;
        Some(file.with_file_name("").join(document.root(&FIELDS).ok()?.get("image")?.text().ok()?))
    }
}

fn own_rules(root: &Table, folder: &Path) -> Result<RuleSet, InputError> {
    match (root.get("rules"), root.get("rules_text")) {
        (Some(_), Some(text)) => Err(text.error("a scene takes `rules` or `rules_text`, not both")),
        (None, Some(text)) => RuleSet::parse("rules_text", text.text()?).map_err(|error| text.error(error)),
        (Some(name), None) => RuleSet::open(name.text()?.as_ref(), folder).map_err(|error| name.error(error)),
        (None, None) => Ok(RuleSet::default()),
    }
}
