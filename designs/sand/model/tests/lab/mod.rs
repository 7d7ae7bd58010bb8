//! A world under the test program's rule set, which tests set up and measure by element name.
#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::sync::LazyLock;

use sand_facts::{Element, RuleSet};
use sand_model::{Game, World};
use sandgate_base::Input;
use sandgate_base::geometry::Point;

pub static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::built_in(crate::RULE_SET).unwrap());

/// x, y, width, height.
pub type Rect = [usize; 4];

pub const SCREEN: Rect = [0, 0, 640, 480];
/// The inside of [`Lab::tank`].
pub const TANK: Rect = [100, 100, 40, 100];

pub fn element(name: &str) -> Element {
    RULES.element(name).unwrap_or_else(|| panic!("there is no `{name}`"))
}

pub fn points([left, top, width, height]: Rect) -> impl Iterator<Item = Point> {
    (top..top + height).flat_map(move |y| (left..left + width).map(move |x| Point::new(x, y)))
}

/// Whole rows of the tank.
pub fn layer(top: usize, height: usize) -> Rect {
    [TANK[0], top, TANK[2], height]
}

pub struct Lab(pub Game);

impl Lab {
    /// Later rectangles cover earlier ones.
    pub fn new(paints: &[(&str, Rect)]) -> Self {
        let mut lab = Self(Game::new(&RULES, World::blank(RULES.edge), [0; 4]));
        lab.paint(paints);
        lab
    }

    /// A closed box of wall around `TANK`.
    pub fn tank(paints: &[(&str, Rect)]) -> Self {
        Self::new(&[&[("wall", [99, 99, 42, 102]), ("blank", TANK)], paints].concat())
    }

    pub fn paint(&mut self, paints: &[(&str, Rect)]) {
        for &(name, rect) in paints {
            let element = element(name);
            self.0.paint(&points(rect).map(|point| (point, element)).collect::<Vec<_>>());
        }
    }

    pub fn run(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.0.advance(&Input::default()));
        self
    }

    /// How many frames pass before `is_done` holds. Panics past `limit`.
    #[track_caller]
    pub fn until(&mut self, limit: usize, is_done: impl Fn(&Self) -> bool) -> usize {
        (1..=limit).find(|_| is_done(self.run(1))).expect("it should have happened by now")
    }

    pub fn count(&self, name: &str) -> usize {
        self.0.world().count(element(name))
    }

    pub fn find(&self, name: &str, rect: Rect) -> impl Iterator<Item = Point> {
        let element = element(name);
        points(rect).filter(move |point| self.0.world().get(*point) == element)
    }

    pub fn count_in(&self, name: &str, rect: Rect) -> usize {
        self.find(name, rect).count()
    }

    /// The highest row that holds the element.
    pub fn top(&self, name: &str) -> Option<usize> {
        let code = element(name).0;
        self.0.world().rows().position(|row| row.contains(&code))
    }
}
