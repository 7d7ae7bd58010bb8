//! One update, cell by cell. This is the definition of the game.

pub(crate) mod motion;
pub(crate) mod paint;

use sand_facts::chance::{COIN_DRAW, MOVE_DRAW};
use sand_facts::rule::{Count, Origin, Product, Rule, Touch};
use sand_facts::{Element, ElementSet, Motion, Places, RuleSet};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

use self::motion::{ABOVE, AHEAD, BEHIND, BELOW, Step, Surroundings};
use self::paint::Painter;
use crate::chances::RowChances;
use crate::story::{Deed, Story, Tally, Window};
use crate::world::World;

/// Bits 2:1 of the coin draw pick the side that a visit touches.
const TOUCHED: [Step; 4] = [ABOVE, BELOW, BEHIND, AHEAD];

/// For each code, the rules that apply to it in order, each with its index among all the reactions.
pub(crate) type RulesOf = [Vec<(usize, Rule)>; Element::LIMIT];

/// The positions that something has risen into in this update. The scan climbs, so without these marks it would
/// meet a risen cell again in the next row and carry it to the top.
pub(crate) struct Risen(pub [[bool; WIDTH + 2]; 4]);

impl Risen {
    pub(crate) fn new() -> Self {
        Self([[false; WIDTH + 2]; 4])
    }

    /// Clears the marks of the row above `y`. Only the visited row and its two neighbours matter, so four rows are
    /// reused in turn.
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
    pub rules_of: &'a RulesOf,
    pub painter: Painter<'a>,
    pub frame: u32,
    pub paused: bool,
    /// The world as the previous frame left it.
    pub old: &'a World,
    pub world: &'a mut World,
    pub risen: Risen,
    pub chances: &'a mut RowChances,
    pub tally: &'a mut Tally,
}

/// One visit's place in the scan.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub point: Point,
    /// How many visits came before it in its row.
    pub number: usize,
    /// The row's direction: +1 to the right, or -1 to the left.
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
    pub(crate) fn run(self) {
        self.walk(|update, visit| _ = update.visit(visit));
    }

    /// Runs the update like [`run`](Self::run), and calls `listen` after every visit.
    pub(crate) fn narrate(self, listen: &mut dyn FnMut(Story)) {
        let count = self.rules.draws();
        self.walk(|update, visit @ Visit { point, number, ahead }| {
            let window = |world: &World| -> Window {
                [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| world.neighbour(point, dx, dy)))
            };
            let (before, deed) = (window(update.world), update.visit(visit));
            let draws = (0..count).map(|draw| update.chances.draw(draw, number)).collect();
            let (old, after, side) =
                (window(update.old), window(update.world), update.origin(visit, Origin::Touched));
            listen(Story {
                point,
                ahead,
                old,
                before,
                after,
                deed,
                touched: (side.ahead * ahead, side.down),
                draws,
            });
        });
    }

    fn walk(mut self, mut visit: impl FnMut(&mut Self, Visit)) {
        let draws = self.rules.draws();
        for y in (0..HEIGHT).rev() {
            self.chances.start(self.frame, y, draws);
            self.risen.start_row(y);
            for number in 0..WIDTH {
                visit(&mut self, Visit::new(y, number));
            }
        }
    }

    pub(crate) fn visit(&mut self, visit: Visit) -> Deed {
        let cell = self.world.get(visit.point);
        let is_skipped =
            self.paused || self.painter.freezes(visit.point, cell) || *self.risen.at(visit.point, 0, 0);
        let deed = if is_skipped {
            Deed::Skipped
        } else {
            self.react(visit, cell).unwrap_or_else(|| self.shift(visit, cell))
        };
        self.tally.note(cell, deed);
        if let Some(paint) = self.painter.paint(visit, self.chances) {
            self.world.set(visit.point, paint);
        }
        deed
    }

    /// Fires the first rule that matches and wins its chance, if there is one.
    fn react(&mut self, visit: Visit, cell: Element) -> Option<Deed> {
        let old = |dx, dy| self.old.neighbour(visit.point, dx, dy);
        let nearby = [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| old(dx, dy))).into_iter().flatten().collect();
        for (number, rule) in &self.rules_of[cell.index()] {
            if !self.matches(visit, rule, nearby) {
                continue;
            }
            let won = self.chances.wins(rule.chance, rule.draw, visit.number);
            let Some(product) = (if won { Some(rule.becomes) } else { rule.otherwise }) else { continue };
            let copied = rule.copy.map_or(cell, |copy| self.now(visit, self.origin(visit, copy.from)));
            let element = |product| match product {
                Product::Element(element) => element,
                Product::Own => cell,
                Product::Copy => copied,
            };
            self.world.set(visit.point, element(product));
            if let Some(touch @ Touch { leaves: Some(leaves), .. }) = rule.touch {
                self.put(visit, self.side(visit, touch), element(leaves));
            }
            return Some(Deed::Fired { rule: *number, won });
        }
        None
    }

    /// Returns whether all of a rule's conditions hold. `nearby` is every element that was in the 3x3 window in the
    /// previous frame, which lets most counts be settled without counting.
    fn matches(&self, visit: Visit, rule: &Rule, nearby: ElementSet) -> bool {
        let holds = |&Count { elements, at, least, most }: &Count| {
            let is_one = |&(dx, dy): &_| elements.contains(self.old.neighbour(visit.point, dx, dy));
            let found = if nearby.meets(elements) { at.offsets().filter(is_one).count() } else { 0 };
            (least..=most).contains(&(found as u8))
        };
        let touches = |touch: Touch| {
            let step = self.side(visit, touch);
            touch.at.covers(Places::at(step.ahead * visit.ahead, step.down))
                && touch.elements.contains(self.now(visit, step))
        };
        rule.counts.iter().all(holds)
            && rule.touch.is_none_or(touches)
            && rule
                .copy
                .is_none_or(|copy| copy.elements.contains(self.now(visit, self.origin(visit, copy.from))))
    }

    fn side(&self, visit: Visit, touch: Touch) -> Step {
        match touch {
            Touch { is_aimed: false, .. } => self.origin(visit, Origin::Touched),
            Touch { at, .. } if at == Places::at(1, 0) => self.origin(visit, Origin::Right),
            _ => self.origin(visit, Origin::Left),
        }
    }

    fn origin(&self, visit: Visit, origin: Origin) -> Step {
        let touched = usize::from(self.chances.draw(COIN_DRAW, visit.number) >> 1 & 3);
        match origin {
            Origin::Above => ABOVE,
            Origin::Below => BELOW,
            Origin::Left => Step { ahead: -visit.ahead, down: 0 },
            Origin::Right => Step { ahead: visit.ahead, down: 0 },
            Origin::Touched => TOUCHED[touched],
            Origin::Opposite => TOUCHED[touched ^ 1],
        }
    }

    /// Moves the cell by its motion, or lets a fixed cell lift or drop a neighbour through itself. Either is a swap.
    fn shift(&mut self, visit: Visit, cell: Element) -> Deed {
        let Some(spec) = self.rules.elements.get(cell.index()) else { return Deed::Stayed };
        let Some(motion) = spec.motion else {
            let (above, below) = (self.now(visit, ABOVE), self.now(visit, BELOW));
            let lifts =
                spec.lifts.contains(below) && above == Element::BLANK && !*self.risen.at(visit.point, 0, 1);
            if !lifts && (!spec.drops.contains(above) || below != Element::BLANK) {
                return Deed::Stayed;
            }
            self.put(visit, ABOVE, below);
            self.put(visit, BELOW, above);
            return if lifts { Deed::Lifted } else { Deed::Dropped };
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
        let Some(step) = around.step(motion, self.chances.draw(MOVE_DRAW, visit.number), coins & 8 != 0)
        else {
            return Deed::Stayed;
        };
        let displaced = self.now(visit, step);
        self.world.set(visit.point, displaced);
        self.put(visit, step, cell);
        *self.risen.at(visit.point, 0, 0) |= step.down == 1 && motion != Motion::Grain;
        Deed::Moved { dx: step.ahead * visit.ahead, dy: step.down, sank: displaced != Element::BLANK }
    }

    fn now(&self, visit: Visit, step: Step) -> Element {
        self.world.neighbour(visit.point, step.ahead * visit.ahead, step.down)
    }

    /// Writes a neighbour, and marks it as risen if it is in the row above. Whatever is put beyond a border is lost.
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
