//! A whole sand scene, with its parts open to a test.
#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::path::Path;

use sandgate_model::sand::Game;
use sandgate_rules::InputError;
use sandgate_rules::document::{Document, Source};
use sandgate_rules::sand::RuleSet;
use sandgate_sim::sand::Stage;
use sandgate_sim::script::{Scene, Script};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub script: Script,
    pub stage: Stage,
}

impl Draft {
    pub fn new(frames: u32, stage: Stage) -> Self {
        Self { script: Script { frames, ..Script::default() }, stage }
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::parse_in(Path::new(""), text)
    }

    pub fn parse_in(folder: &Path, text: &str) -> Result<Self, InputError> {
        let document = Document::parse("mine.toml", text)?;
        let root =
            document.root(&[&Script::FIELDS[..], &Stage::FIELDS, &["rules", "rules_text"]].concat())?;
        let rules =
            Source::in_scene(&root, folder, &RuleSet::KIND)?.map(|source| source.parse(RuleSet::parse));
        let stage = Stage::read(&root, folder, rules.transpose()?.unwrap_or_default())?;
        Ok(Self { script: Script::read(&root, Default::default())?, stage })
    }

    pub fn to_toml(&self) -> String {
        self.script.to_toml(None, &self.stage.to_toml(u32::MAX))
    }

    pub fn scene(&self) -> Scene {
        self.stage.clone().into_scene(self.script.clone())
    }

    pub fn advance(&self, game: &mut Game, frame: u32) {
        game.advance(&self.script.input_at(frame));
        game.paint(&self.stage.paint_at(frame));
    }

    pub fn game_at(&self, frame: u32) -> Game {
        let mut game = Game::new(&self.stage.rules, self.stage.image.clone(), self.stage.faucets);
        game.paint(&self.stage.paint_at(0));
        (1..=frame).for_each(|frame| self.advance(&mut game, frame));
        game
    }
}
