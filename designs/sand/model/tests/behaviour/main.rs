//! What the game does, tested on the model alone: the model and the hardware could both be wrong alike.

mod chances;
mod controls;
mod format_2;
mod motion;
mod reactions;

use std::ops::Range;

use sand_facts::{Element, RuleSet};
use sand_model::{Game, World};
use sandgate_base::geometry::Point;
use sandgate_base::{Input, Key};

/// A classic game with its faucets off.
struct Sandbox {
    rules: RuleSet,
    game: Game,
}

impl Sandbox {
    fn new() -> Self {
        Self::with_rules(RuleSet::default())
    }

    fn with_rules(rules: RuleSet) -> Self {
        Self { game: Game::new(&rules, World::blank(rules.edge), [0; 4]), rules }
    }

    fn element(&self, name: &str) -> Element {
        self.rules.element(name).unwrap()
    }

    fn paint_where(&mut self, name: &str, test: impl Fn(Point) -> bool) {
        let cells: Vec<_> =
            World::points().filter(|point| test(*point)).map(|point| (point, self.element(name))).collect();
        self.game.paint(&cells);
    }

    fn paint(&mut self, name: &str, x: Range<usize>, y: Range<usize>) {
        self.paint_where(name, |point| x.contains(&point.x) && y.contains(&point.y));
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.game.advance(&Input::default()));
    }

    /// One update, after these keys go down.
    fn press(&mut self, keys: &[&str]) {
        self.send(keys.iter().flat_map(|key| Key::named(key).unwrap().press()).collect());
    }

    /// One update, after each of these keys goes down and up.
    fn tap(&mut self, keys: &[&str]) {
        self.send(
            keys.iter()
                .map(|key| Key::named(key).unwrap())
                .flat_map(|key| [key.press(), key.release()].concat())
                .collect(),
        );
    }

    fn send(&mut self, bytes: Vec<u8>) {
        self.game.advance(&Input::default().with_bytes(&bytes));
    }

    fn count(&self, name: &str) -> usize {
        self.game.world().count(self.element(name))
    }

    fn cells(&self, name: &str) -> Vec<Point> {
        let element = self.element(name);
        World::points().filter(|point| self.game.world().get(*point) == element).collect()
    }

    fn mean(&self, name: &str, coordinate: fn(Point) -> usize) -> f64 {
        self.cells(name).into_iter().map(coordinate).sum::<usize>() as f64 / self.count(name) as f64
    }
}

/// Fails if `hits` of `trials` is more than four standard deviations from this `chance`.
#[track_caller]
fn assert_chance(what: &str, hits: usize, trials: usize, chance: f64) {
    let (expected, deviation) = (trials as f64 * chance, (trials as f64 * chance * (1.0 - chance)).sqrt());
    assert!(trials > 1000, "{what}: too few trials");
    assert!(
        (hits as f64 - expected).abs() <= 4.0 * deviation,
        "{what}: {hits} of {trials}, not about {expected}"
    );
}
