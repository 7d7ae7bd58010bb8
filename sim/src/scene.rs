//! A scene: rules, a starting world, and what the player does frame by frame. docs/scenes.md has the format.

pub mod image;
mod inputs;
mod overlay;
mod paint;
mod parse;
mod record;
mod shape;

use std::collections::BTreeMap;

use sandgate_model::Inputs;
use sandgate_model::sand::{Game, World};
use sandgate_rules::geometry::Point;
use sandgate_rules::sand::{Element, RuleSet};

pub use self::paint::Paint;
pub use self::shape::Shape;

/// Four and a half hours of play.
pub const MAX_FRAMES: u32 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub description: String,
    pub rules: RuleSet,
    pub frames: u32,
    /// Frame 0, before its paint.
    pub image: World,
    pub faucets: [u8; 4],
    /// By the frame whose world they change, once its update is over.
    pub paints: BTreeMap<u32, Vec<Paint>>,
    /// By the frame whose update they arrive before. Switches and buttons stay as the last entry left them.
    pub inputs: BTreeMap<u32, Inputs>,
}

impl Scene {
    pub fn inputs_at(&self, frame: u32) -> Inputs {
        match self.inputs.range(..=frame).next_back() {
            Some((latest, inputs)) if *latest == frame => inputs.clone(),
            Some((_, inputs)) => Inputs { bytes: Vec::new(), ..*inputs },
            None => Inputs::default(),
        }
    }

    /// The cells painted in this frame, each once.
    pub fn paint_at(&self, frame: u32) -> Vec<(Point, Element)> {
        self.paints.get(&frame).map_or_else(Vec::new, |paints| overlay::visible_cells(paints))
    }

    /// Takes the model from the frame before `frame` to it.
    pub fn advance(&self, game: &mut Game, frame: u32) {
        game.update(&self.inputs_at(frame));
        game.paint(&self.paint_at(frame));
    }

    /// The model at this frame.
    pub fn game_at(&self, frame: u32) -> Game {
        let mut game = Game::new(&self.rules, self.image.clone(), self.faucets);
        game.paint(&self.paint_at(0));
        (1..=frame).for_each(|frame| self.advance(&mut game, frame));
        game
    }
}
