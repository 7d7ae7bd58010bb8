//! Generates scenes that try every rule and motion of a rule set.
//!
//! Each world holds thousands of 3x3 patches. A patch is arranged so that the visit to its centre should use one rule
//! or motion, or should just miss it.

mod momentum;

use fastrand::Rng;
use sand_facts::rule::{Count, Origin, Product, Rule};
use sand_facts::troll::{self, FRAMES_PER_PICTURE};
use sand_facts::{Element, ElementSet, Places, RuleSet};
use sand_model::story::Window;
use sand_model::{Controls, FRAME_COUNT, World};
use sandgate::coverage::Reached;
use sandgate::geometry::{HEIGHT, Point, WIDTH};
use sandgate::{Devices, Input, Key, Saved, Script, witness};

use super::goals::{Aim, aims, goals, sinks_in};
use super::golden::registers;
use super::{Paint, Shape, Stage};

/// The number of worlds that aim at every goal. Up to as many again then aim at the goals that those missed.
const WORLDS: usize = 8;
/// The frames that each world runs for. The second frame shows any wrong state that the first left in the hardware.
const FRAMES: u32 = 2;
/// The distance from one patch to the next, in columns and rows. An odd height puts patches in rows of both directions.
const PITCH: [usize; 2] = [4, 5];

/// Returns each scene's name and text. The worlds of patches are followed by one with a random pressure field
/// under momentum, and then by `frames` of random play, the troll and the
/// self-test.
pub fn trials(rules: &RuleSet, seed: u16, frames: u32) -> Vec<(String, String)> {
    let mut maker = Maker { rules, reactions: rules.reactions(), random: Rng::with_seed(seed.into()) };
    let (aims, goals, mut reached, mut scenes) = (aims(rules), goals(rules), Reached::default(), Vec::new());
    for number in 1..=2 * WORLDS {
        let is_open =
            |goal: &usize| number <= WORLDS || !reached.has(*goal) && goals[*goal].impossible.is_none();
        let open = Vec::from_iter((0..aims.len()).filter(is_open).map(|goal| aims[goal]));
        if open.is_empty() {
            break;
        }
        let stage = maker.stage(&open);
        let script =
            Script { description: "Aimed at the rules".to_owned(), frames: FRAMES, ..Script::default() };
        scenes.push((format!("rules-{number}"), script.to_toml(None, &stage.to_toml(0))));
        let mut model = stage.into_model();
        for _ in 0..FRAMES {
            model.advance(&Input::default());
            reached.add(&witness::reached(model.as_ref()));
        }
    }
    scenes.extend(rules.momentum().map(|_| ("currents".to_owned(), maker.currents(&aims))));
    let script = Script::random(&mut maker.random, frames, &Vec::from_iter(Key::all()), Devices::default());
    let image =
        World::from_fn(rules.edge, |_| if maker.random.bool() { Element::BLANK } else { maker.anything() });
    scenes.push((
        "play".to_owned(),
        script.to_toml(None, &Stage { image, ..Stage::blank(rules.clone()) }.to_toml(0)),
    ));
    scenes.extend((1..).zip(troll(rules)).map(|(number, scene)| (format!("troll-{number}"), scene)));
    scenes
}

/// Writes two scenes that together show all four of the troll's pictures. One has a change of picture, and the other
/// has the troll's end and a new start.
fn troll(rules: &RuleSet) -> [String; 2] {
    // Stripes put two colours under each pixel of the troll, so that neither ink can be mistaken for a clear pixel.
    let screen = Shape::Rect([0, 0, WIDTH as _, HEIGHT as _]);
    let last = Element(rules.elements.len() as u8 - 1);
    let stripes =
        vec![Paint::solid(Element::BLANK, screen), Paint { stripes: true, ..Paint::solid(last, screen) }];
    let stage = Stage {
        paints: (0..=2).map(|frame| (frame, stripes.clone())).collect(),
        ..Stage::blank(rules.clone())
    };
    let summons = Input::default().with_bytes(&Key::named("t").map(Key::press).unwrap_or_default());
    let scenes = [(2 * FRAMES_PER_PICTURE - 1, 1, None), (troll::FRAMES - 1, 3, Some((2, summons)))];
    scenes.map(|(age, frames, input)| {
        let controls = Controls { troll_age: Some(age), ..Controls::at_power_up(rules) };
        let state = registers(&controls).with_memory(stage.clone().into_model().state().memory);
        let script =
            Script { description: "The troll".to_owned(), frames, inputs: input.into_iter().collect() };
        script.to_toml(None, &(stage.to_toml(frames) + &Saved { state, ..Saved::default() }.to_toml()))
    })
}

struct Maker<'a> {
    rules: &'a RuleSet,
    reactions: Vec<Rule>,
    random: Rng,
}

impl Maker<'_> {
    fn stage(&mut self, aims: &[Aim]) -> Stage {
        let tickets =
            Vec::from_iter(aims.iter().flat_map(|aim| std::iter::repeat_n(*aim, self.rarity(*aim))));
        let (mut image, shift) =
            (World::blank(self.rules.edge), PITCH.map(|pitch| self.random.usize(..pitch)));
        for Point { x, y } in Point::all().filter(|it| [it.x % PITCH[0], it.y % PITCH[1]] == shift) {
            let aim = tickets[self.random.usize(..tickets.len())];
            let patch = self.patch(aim);
            // A floor keeps the patch's lowest row from falling away before the visit.
            let floor = [if self.random.bool() { self.rules.edge } else { Element::BLANK }; 3];
            for (dy, row) in (-1..).zip(patch.into_iter().chain([floor])) {
                for (dx, element) in (-1..).zip(row) {
                    Point::checked(x as i64 + dx, y as i64 + dy)
                        .into_iter()
                        .for_each(|point| image.set(point, element));
                }
            }
        }
        if let Some(momentum) = self.rules.momentum() {
            self.pour_a_pool(&mut image, momentum);
            self.stir(&mut image, momentum);
        }
        Stage {
            image,
            faucets: [0; 4],
            start_frame: self.random.u32(..FRAME_COUNT),
            ..Stage::blank(self.rules.clone())
        }
    }

    /// Returns an aim's weight in the choice of patches. A rule that needs luck to fire gets more patches than one that
    /// fires whenever it matches, whose weight is 1.
    fn rarity(&self, aim: Aim) -> usize {
        let Aim::Rule(number, _) = aim else { return 1 };
        let rule = &self.reactions[number];
        [1, 3, 12][rule.chance.draws()] * if rule.touch.is_some() { 4 } else { 1 }
    }

    fn anything(&mut self) -> Element {
        Element(self.random.usize(..self.rules.elements.len()) as u8)
    }

    fn member(&mut self, set: ElementSet) -> Element {
        self.random.choice(Vec::from_iter(set.iter())).unwrap_or_default()
    }

    fn patch(&mut self, aim: Aim) -> Window {
        match aim {
            Aim::Rule(number, _) => self.reaction(&self.reactions[number].clone()),
            Aim::Carried(liquid) => [[liquid; 3]; 3],
            Aim::Moves(mover)
            | Aim::Sinks(mover)
            | Aim::Lifts(mover)
            | Aim::Drops(mover)
            | Aim::Acts(mover) => {
                let spec = &self.rules.elements[mover.index()];
                let mut makers = self
                    .reactions
                    .iter()
                    .filter(|rule| rule.products().any(|it| it == Product::Element(mover)));
                if let (Aim::Acts(_), Some(rule)) =
                    (aim, makers.next_back().filter(|_| self.random.bool()).cloned())
                {
                    return self.reaction(&rule);
                }
                let partners = sinks_in(self.rules, mover).with(spec.lifts).with(spec.drops);
                let mut patch = [[(); 3]; 3].map(|row| {
                    row.map(|()| match self.random.u8(..8) {
                        0..3 => Element::BLANK,
                        3..6 => self.member(partners),
                        6 => self.rules.edge,
                        _ => self.anything(),
                    })
                });
                patch[1][1] = mover;
                patch
            }
        }
    }

    /// Builds a patch that matches `rule`. One patch in three is then altered to be a near miss.
    fn reaction(&mut self, rule: &Rule) -> Window {
        let (cell, ground) = (self.member(rule.cells), self.random.u8(..4));
        let mut patch = [[(); 3]; 3].map(|row| {
            row.map(|()| [Element::BLANK, self.rules.edge, cell, self.anything()][usize::from(ground)])
        });
        patch[1][1] = cell;
        let origin = |from| match from {
            Origin::Above => Places::at(0, -1),
            Origin::Below => Places::at(0, 1),
            Origin::Left => Places::at(-1, 0),
            Origin::Right => Places::at(1, 0),
            Origin::Touched | Origin::Opposite => Places::SIDES,
        };
        let mut counts = rule.counts.clone();
        counts.extend(rule.touch.map(|touch| Count::at_least(1, touch.elements, touch.at)));
        counts.extend(rule.copy.map(|copy| Count::at_least(1, copy.elements, origin(copy.from))));
        // Arranging one count may undo another, so they are arranged several times in random order.
        for _ in 0..if counts.len() > 1 { 4 } else { 1 } {
            self.random.shuffle(&mut counts);
            for count in &counts {
                let number =
                    [count.least, count.most, self.random.u8(count.least.min(count.most)..=count.most)];
                let wanted = number[self.random.usize(..number.len())];
                self.arrange(&mut patch, *count, wanted);
            }
        }
        match (self.random.u8(..12), counts.first()) {
            (0, Some(count)) => self.arrange(&mut patch, *count, count.least.saturating_sub(1)),
            (0, None) | (1, _) => patch[self.random.usize(..3)][self.random.usize(..3)] = self.anything(),
            (2, Some(count)) if count.has_ceiling() => self.arrange(&mut patch, *count, count.most + 1),
            (2, Some(count)) => {
                self.arrange(&mut patch, Count { at: Places::AROUND, ..*count }, 8);
                self.arrange(&mut patch, *count, count.least.saturating_sub(1));
            }
            (3, _) => patch.iter_mut().for_each(|row| row.reverse()),
            _ => {}
        }
        patch
    }

    /// Changes as few cells as will make the count come to `wanted`.
    fn arrange(&mut self, patch: &mut Window, Count { elements, at, .. }: Count, wanted: u8) {
        let mut places =
            Vec::from_iter(at.offsets().map(|(dx, dy)| [dx, dy].map(|offset| (offset + 1) as usize)));
        self.random.shuffle(&mut places);
        places.sort_by_key(|[x, y]| !elements.contains(patch[*y][*x]));
        for (number, [x, y]) in (0..).zip(places) {
            if elements.contains(patch[y][x]) != (number < wanted) {
                let others = self.rules.select(|_| true).without(elements);
                patch[y][x] = self.member(if number < wanted { elements } else { others });
            }
        }
    }
}
