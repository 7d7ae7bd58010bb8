//! Implements [`Design`] for the sand game.

use std::path::Path;
use std::sync::Arc;

use sand_facts::rule::Rule;
use sand_facts::{Element, RuleSet};
use sandgate::document::{self, InputError, Kind, Table};
use sandgate::hdl::Block;
use sandgate::{Description, Design, Layout, Model, Target, Variants, scenes};

use crate::pattern::Pattern;
use crate::trials::trials;
use crate::{Cells, Stage, image};

/// The game under one set of rules. The default is `classic`.
#[derive(Default)]
pub struct Sand(pub RuleSet);

impl Design for Sand {
    fn name(&self) -> &'static str {
        "sand"
    }

    fn summary(&self) -> &'static str {
        "A falling-sand game in which every pixel is a cell"
    }

    /// In projects from before edition 1, a faucet of blank erases the cells under it. Before edition 2, momentum
    /// had no pressure field. Other rule sets are not affected.
    fn corrected_in(&self) -> u32 {
        if self.0.momentum().is_some() { 2 } else { self.0.faucets.contains(&Element::BLANK).into() }
    }

    fn core(&self, target: &Target) -> Box<dyn Block> {
        sand_hardware::core(target, &self.0)
    }

    fn model(&self, scene: &Table, folder: &Path) -> Result<Box<dyn Model>, InputError> {
        Ok(Stage::read(scene, folder, self.0.clone())?.into_model())
    }

    fn fields(&self) -> &'static [&'static str] {
        &Stage::FIELDS
    }

    fn layout(&self) -> Arc<dyn Layout> {
        Arc::new(Cells(self.0.clone()))
    }

    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        scenes![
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
            "fountain",
            "dam-break",
            "water-tower",
            "wave-tank",
            "kettle",
            "tinderbox",
            "downfall",
            "splash",
            "festival",
            "glider-gun",
            "r-pentomino",
            "diodes"
        ]
    }

    fn checks(&self) -> &'static [(&'static str, &'static str)] {
        scenes![
            "reactions",
            "random",
            "keyboard",
            "board",
            "power-up",
            "self-test",
            "pyro-reactions",
            "pyro-random",
            "pyro-keys",
            "momentum-random"
        ]
    }

    fn self_test(&self) -> Option<(u32, &'static str)> {
        let steps = "fills its memory with noise and with its complement, runs the rules on that noise";
        Some((sand_facts::controls::SELF_TEST_FRAMES, steps))
    }

    fn controls(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("arrows", "move cursor"),
            ("space", "draw there"),
            ("- =", "brush size"),
            ("1-4", "faucet size"),
            ("p", "pause"),
            ("esc", "fill screen"),
            ("t", "troll"),
        ]
    }

    fn drastic_keys(&self) -> &'static [&'static str] {
        &["esc", "t"]
    }

    fn manual(&self) -> String {
        crate::manual::manual(&self.0)
    }

    fn resume(&self, file: &Path) -> Option<Result<Box<dyn Model>, InputError>> {
        let world = match Pattern::open(file) {
            Some(pattern) => pattern.map(|pattern| pattern.world(&self.0)),
            None => png(file)?.map(|bytes| image::decode(&bytes, &self.0, false)),
        };
        let world = world.and_then(|world| world.map_err(|cause| InputError::in_file(file.display(), cause)));
        Some(world.map(|image| Stage { image, ..Stage::blank(self.0.clone()) }.into_model()))
    }

    fn trials(&self, seed: u16, frames: u32) -> Vec<(String, String)> {
        trials(&self.0, seed, frames)
    }

    fn variants(&self) -> Option<&dyn Variants> {
        Some(self)
    }
}

impl Variants for Sand {
    fn kind(&self) -> &'static Kind {
        &RuleSet::KIND
    }

    fn source(&self) -> &str {
        &self.0.source
    }

    fn parse(&self, file: &str, text: &str) -> Result<Arc<dyn Design>, InputError> {
        Ok(Arc::new(Self(RuleSet::parse(file, text)?)))
    }

    fn means(&self, text: &str) -> bool {
        let meaning = |rules: &RuleSet| {
            let reactions = rules.reactions().into_iter().map(|reaction| Rule { line: 0, ..reaction });
            let settings = (rules.edge, rules.faucets, rules.troll_flame);
            (
                rules.elements.clone(),
                Vec::from_iter(reactions),
                rules.momentum().map(|momentum| momentum.matter.clone()),
                settings,
            )
        };
        RuleSet::parse("", text).is_ok_and(|other| meaning(&other) == meaning(&self.0))
    }

    fn carried_by(&self, file: &Path) -> Option<String> {
        match Pattern::open(file) {
            Some(pattern) => Some(pattern.ok()?.rule.rule_file()),
            None => image::carried_rules(&png(file)?.ok()?),
        }
    }

    fn fits(&self, file: &Path) -> bool {
        png(file).and_then(Result::ok).is_some_and(|bytes| image::fits(&bytes, &self.0))
    }

    fn describe(&self) -> Description {
        crate::table::describe(&self.0)
    }
}

/// Reads a file whose name ends in `.png`. Returns `None` for any other name.
fn png(file: &Path) -> Option<Result<Vec<u8>, InputError>> {
    file.extension()
        .filter(|extension| extension.eq_ignore_ascii_case("png"))
        .map(|_| document::read_bytes(file))
}
