//! One update, cell by cell. This is the definition of the game.

pub(crate) mod motion;
pub(crate) mod paint;

use sandgate_rules::geometry::{HEIGHT, Point, WIDTH};
use sandgate_rules::sand::chance::{COIN_DRAW, MOVE_DRAW};
use sandgate_rules::sand::{Element, ElementSet, Motion, Place, Places, Rule, RuleSet, Trigger};

use self::motion::{ABOVE, AHEAD, BEHIND, BELOW, Step, Surroundings};
use self::paint::Painter;
use crate::sand::chances::RowChances;
use crate::sand::world::World;

const NEIGHBOURS: [(Place, isize, isize); 8] = [
    (Place::AboveCorners, -1, -1),
    (Place::Above, 0, -1),
    (Place::AboveCorners, 1, -1),
    (Place::Beside, -1, 0),
    (Place::Beside, 1, 0),
    (Place::BelowCorners, -1, 1),
    (Place::Below, 0, 1),
    (Place::BelowCorners, 1, 1),
];

/// Bits 2:1 of the coin draw pick the side that a visit touches.
const TOUCHED: [(Place, Step); 4] =
    [(Place::Above, ABOVE), (Place::Below, BELOW), (Place::Beside, BEHIND), (Place::Beside, AHEAD)];

/// The positions that something has risen into in this update. The scan climbs, so without these marks it would
/// meet a risen cell again in the next row and carry it to the top.
pub(crate) struct Risen(pub [[bool; WIDTH + 2]; 4]);

impl Risen {
    pub(crate) fn new() -> Self {
        Self([[false; WIDTH + 2]; 4])
    }

    /// Only the visited row and its two neighbours matter, so rows take turns.
    pub(crate) fn start_row(&mut self, y: usize) {
        self.0[(y + 3) % 4].fill(false);
    }

    pub(crate) fn at(&mut self, point: Point, dx: isize, dy: isize) -> &mut bool {
        &mut self.0[point.y.wrapping_add_signed(dy) % 4][(point.x + 1).wrapping_add_signed(dx)]
    }
}

/// An update under way.
pub(crate) struct Update<'a> {
    pub rules: &'a RuleSet,
    /// Each code's own rules, in their order.
    pub rules_of: &'a [Vec<Rule>; Element::LIMIT],
    pub painter: Painter<'a>,
    pub frame: u32,
    pub paused: bool,
    /// The previous frame.
    pub old: &'a World,
    pub world: &'a mut World,
    pub risen: Risen,
    pub chances: &'a mut RowChances,
}

/// One visit's place in the scan.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub point: Point,
    /// How many visits came before it in its row.
    pub number: usize,
    /// +1 or -1.
    pub ahead: isize,
}

impl Visit {
    /// Even rows run left to right, odd rows right to left.
    pub(crate) fn new(y: usize, number: usize) -> Self {
        let (x, ahead) = if y.is_multiple_of(2) { (number, 1) } else { (WIDTH - 1 - number, -1) };
        Self { point: Point::new(x, y), number, ahead }
    }
}

impl Update<'_> {
    pub(crate) fn run(mut self) {
        let draws = self.rules.draws();
        for y in (0..HEIGHT).rev() {
            self.chances.start(self.frame, y, draws);
            self.risen.start_row(y);
            for number in 0..WIDTH {
                self.visit(Visit::new(y, number));
            }
        }
    }

    pub(crate) fn visit(&mut self, visit: Visit) {
        let cell = self.world.get(visit.point);
        let is_skipped =
            self.paused || self.painter.freezes(visit.point, cell) || *self.risen.at(visit.point, 0, 0);
        if !is_skipped && !self.react(visit, cell) {
            self.shift(visit, cell);
        }
        if let Some(paint) = self.painter.paint(visit, self.chances) {
            self.world.set(visit.point, paint);
        }
    }

    /// Fires the first rule that matches and wins its chance, and says whether there was one.
    fn react(&mut self, visit: Visit, cell: Element) -> bool {
        let nearby = NEIGHBOURS.iter().map(|&(_, dx, dy)| self.old.neighbour(visit.point, dx, dy)).collect();
        for rule in &self.rules_of[cell.index()] {
            if !self.matches(visit, rule, nearby) {
                continue;
            }
            let wins = self.chances.wins(rule.chance, rule.draw, visit.number);
            if let Some(product) = if wins { Some(rule.becomes) } else { rule.otherwise } {
                self.world.set(visit.point, product);
                if let Trigger::Touching { leaves, .. } = rule.trigger {
                    self.put(visit, self.touched(visit).1, leaves);
                }
                return true;
            }
        }
        false
    }

    /// `nearby` is every element that lay round the cell in the previous frame.
    fn matches(&self, visit: Visit, rule: &Rule, nearby: ElementSet) -> bool {
        let old_neighbours = |elements: ElementSet, at: Places| {
            let is_one = move |&&(place, dx, dy): &&_| {
                at.contains(place) && elements.contains(self.old.neighbour(visit.point, dx, dy))
            };
            NEIGHBOURS.iter().filter(is_one)
        };
        let is_triggered = match rule.trigger {
            Trigger::Always => true,
            Trigger::Near { elements, at } => {
                nearby.meets(elements) && old_neighbours(elements, at).next().is_some()
            }
            Trigger::Touching { elements, at, .. } => {
                let (place, step) = self.touched(visit);
                at.contains(place) && elements.contains(self.now(visit, step))
            }
        };
        is_triggered
            && (rule.packed == 0 || old_neighbours(rule.cells, Places::AROUND).count() >= rule.packed.into())
    }

    fn touched(&self, visit: Visit) -> (Place, Step) {
        TOUCHED[usize::from(self.chances.draw(COIN_DRAW, visit.number) >> 1 & 3)]
    }

    /// Moves the cell, or lets a fixed one pass its neighbours through. Either is a swap.
    fn shift(&mut self, visit: Visit, cell: Element) {
        let Some(spec) = self.rules.elements.get(cell.index()) else { return };
        let Some(motion) = spec.motion else {
            let (above, below) = (self.now(visit, ABOVE), self.now(visit, BELOW));
            let lifts =
                spec.lifts.contains(below) && above == Element::BLANK && !*self.risen.at(visit.point, 0, 1);
            if lifts || (spec.drops.contains(above) && below == Element::BLANK) {
                self.put(visit, ABOVE, below);
                self.put(visit, BELOW, above);
            }
            return;
        };

        let coins = self.chances.draw(COIN_DRAW, visit.number);
        let around = Surroundings {
            blank: [-1, 0, 1]
                .map(|down| [-1, 0, 1].map(|ahead| self.now(visit, Step { ahead, down }) == Element::BLANK)),
            yields: [-1, 0, 1].map(|ahead| {
                coins & 1 == 1
                    && spec.sinks_in.contains(self.now(visit, Step { ahead, down: 1 }))
                    && !*self.risen.at(visit.point, ahead * visit.ahead, 1)
            }),
        };
        if let Some(step) = around.step(motion, self.chances.draw(MOVE_DRAW, visit.number), coins & 8 != 0) {
            self.world.set(visit.point, self.now(visit, step));
            self.put(visit, step, cell);
            *self.risen.at(visit.point, 0, 0) |= step.down == 1 && motion != Motion::Grain;
        }
    }

    fn now(&self, visit: Visit, step: Step) -> Element {
        self.world.neighbour(visit.point, step.ahead * visit.ahead, step.down)
    }

    /// Whatever is put beyond a border is gone.
    fn put(&mut self, visit: Visit, step: Step, element: Element) {
        let dx = step.ahead * visit.ahead;
        if let Some(point) =
            Point::checked(visit.point.x as i64 + dx as i64, visit.point.y as i64 + step.down as i64)
        {
            self.world.set(point, element);
            *self.risen.at(point, 0, 0) |= step.down == -1;
        }
    }
}
