//! A whole sand scene, with its parts open to a test.

use std::path::Path;

use sandgate::Design;
use sandgate_base::InputError;
use sandgate_base::document::{Document, Source};
use sandgate_sand::facts::RuleSet;
use sandgate_sand::model::Game;
use sandgate_sand::{Sand, Stage};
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
        let rules = &self.stage.rules;
        Scene {
            script: self.script.clone(),
            start: self.stage.clone().into_model(),
            power_up: Stage::blank(rules.clone()).into_model().state(),
            layout: Sand(rules.clone()).layout(),
        }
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
