//! What one frame does to a cell's velocity, or to the state of a fixed one. Nothing moves here.

mod carried;
mod fixed;

use sand_facts::momentum::{Matter, TOP_SPEED, UTMOST};
use sand_facts::{Element, Motion};

use super::field::Current;
use super::moves::Parcel;
use super::{Cell, Physics};
use crate::story::Tally;

/// The neighbours that a cell's forces depend on. Each pair is the left one and then the right one.
pub(super) struct Around {
    pub above: Cell,
    pub beside: [Cell; 2],
    pub below: Cell,
    pub below_corners: [Element; 2],
    pub current: Current,
}

/// The random numbers for one cell's forces. Each of the four draws is from 0 to 15.
#[derive(Clone, Copy)]
pub(super) struct Draws {
    pub gravity: u8,
    pub drag: u8,
    pub coins: u8,
    pub spray: u8,
    /// Whether gravity acts in this frame, as it does in every fourth. If each cell left that to chance alone, a
    /// falling body would tear into streaks.
    pub pulls: bool,
}

impl Draws {
    /// Picks a side at random: 0 for the left, or 1 for the right.
    fn side(self) -> usize {
        usize::from(self.coins & 1)
    }
}

/// The speed at which anything sinks in a liquid and a gas wanders, in half cells a frame.
pub(super) const SLOW: i8 = 2;
/// The least speed at which a landing splashes, in half cells a frame.
const HARD: i8 = 4;

impl Physics {
    /// Returns a cell after this frame's forces. `is_new` says that a visit put it here in this update, which throws an
    /// element that has `thrown`. A blast at rest is thrown too, because a painted one starts with no velocity.
    #[inline(always)]
    pub(super) fn force(
        &self,
        cell: Cell,
        is_new: bool,
        around: &Around,
        draws: Draws,
        tally: &mut Tally,
    ) -> Parcel {
        let (matter, member) = (self.of(cell.element), 1 << cell.element.0);
        let Some(motion) = matter.motion else {
            let cell = self.stand(cell, around, draws, tally);
            return Parcel {
                is_pressed: cell.element == Element::BLANK && around.current.is_pressed,
                ..Parcel::of(cell)
            };
        };
        let (mut is_pressed, top) = (false, top_speed(matter));
        let mut carried = |velocity: [i8; 2]| {
            tally.carried.0 |= member * u64::from(velocity != [0, 0]);
            velocity.map(|speed| speed.clamp(-top, top))
        };
        let velocity = match motion {
            _ if (is_new || matter.blasts && cell.state == 0) && matter.thrown > 0 => {
                tally.acted.0 |= member;
                self.throw(matter, draws)
            }
            _ if matter.blasts => cell.velocity(),
            Motion::Gas => float(cell, matter, draws),
            _ if self.heaves(around.below, cell, draws) => around.below.velocity(),
            _ if self.of(around.beside[draws.side()].element).blasts => {
                around.beside[draws.side()].velocity()
            }
            Motion::Liquid if self.leaps(cell, around, draws) => [
                toward(1 - draws.side(), SLOW + (draws.drag & 3) as i8),
                (draws.gravity & 3) as i8 - TOP_SPEED as i8,
            ],
            Motion::Liquid if let Some((velocity, presses)) = self.carry(cell, around, draws) => {
                is_pressed = presses;
                carried(velocity)
            }
            Motion::Grain | Motion::Powder if let Some(velocity) = self.wash(cell, around, draws) => {
                carried(velocity)
            }
            _ if self.enters(cell, around.below.element) || cell.velocity()[1] < 0 => {
                let sinks = self.is_liquid(around.below.element) && self.enters(cell, around.below.element);
                tally.sank.0 |= member * u64::from(sinks);
                [coast(cell, matter, sinks, draws), fall(cell, matter, sinks, draws)]
            }
            _ if let Some(lead) = self.lead(cell, around.below) => {
                // A film that a falling pool leaves on a wall would otherwise stand there, for ever about to fall.
                let clings = motion == Motion::Liquid
                    && self.resistance(around.beside[draws.side()].element) == UTMOST;
                let run = coast(cell, matter, false, draws);
                [if clings && cell.velocity()[0] == 0 { toward(1 - draws.side(), 1) } else { run }, lead]
            }
            Motion::Liquid => self.flow(cell, matter, around, draws),
            Motion::Grain | Motion::Powder => self.slide(cell, around, draws),
        };
        tally.moved.0 |= member * u64::from(velocity != [0, 0]);
        Parcel { surplus: self.surplus(cell), is_pressed, ..Parcel::of(Cell::moving(cell.element, velocity)) }
    }

    /// Returns whether `cell` pushes hard enough to get into a place that holds `other`.
    pub(super) fn enters(&self, cell: Cell, other: Element) -> bool {
        self.push(cell.element) > self.resistance(other)
    }

    /// Returns whether `cell` could go sideways and then down, on each side.
    fn slopes(&self, cell: Cell, around: &Around) -> [bool; 2] {
        [0, 1].map(|side| {
            self.enters(cell, around.beside[side].element) && self.enters(cell, around.below_corners[side])
        })
    }

    /// Returns whether `cell` takes the velocity of the one `below` it. A blast hands its velocity upward, and so does
    /// what it has flung, so a buried charge throws a plume. The second is less likely the faster `cell` is falling, or
    /// else a body that lands would bounce as a whole. A liquid has its pressure to do this with.
    fn heaves(&self, below: Cell, cell: Cell, draws: Draws) -> bool {
        let (matter, resists) = (self.of(below.element), draws.spray as i8 <= 2 * cell.velocity()[1].max(0));
        let can_fling = matter.motion.is_some_and(|motion| motion != Motion::Liquid);
        matter.blasts || can_fling && below.velocity()[1] <= -HARD && !resists
    }

    /// Returns whether a liquid at the surface leaps away from something that plunges in beside it.
    fn leaps(&self, cell: Cell, around: &Around, draws: Draws) -> bool {
        let plunger = around.beside[draws.side()];
        let is_calm = around.above.element == Element::BLANK && cell.velocity()[1].abs() <= 1;
        let plunges =
            self.push(plunger.element) >= self.resistance(cell.element) && plunger.velocity()[1] >= HARD;
        is_calm && plunges && !self.enters(cell, around.below.element)
    }

    /// Returns the downward speed of the cell `below`, if `cell` should keep up with it. That cell has had its forces,
    /// so a stack falls as one. A cell does not follow one that is merely sinking through it.
    fn lead(&self, cell: Cell, below: Cell) -> Option<i8> {
        let least = if self.enters(below, cell.element) { SLOW } else { 0 };
        self.of(below.element).motion.map(|_| below.velocity()[1]).filter(|speed| *speed > least)
    }

    fn throw(&self, matter: &Matter, draws: Draws) -> [i8; 2] {
        let ticket = draws.spray << 1 | draws.coins >> 3;
        let [long, short] =
            self.octants[usize::from(matter.thrown - 1)][usize::from(ticket)].map(|it| it as i8);
        let sign = |bit: u8| if draws.coins >> bit & 1 == 1 { 1 } else { -1 };
        let [across, down] = if sign(2) > 0 { [short, long] } else { [long, short] };
        [across * sign(0), down * sign(1)]
    }

    /// Returns the velocity of spray that has landed, or of a film. It turns its fall into a sideways run, and may splash.
    fn flow(&self, cell: Cell, matter: &Matter, around: &Around, draws: Draws) -> [i8; 2] {
        let [run, impact] = cell.velocity();
        let (is_bare, leap) = (around.above.element == Element::BLANK, (draws.gravity & 3) as i8);
        let is_open = around.beside.map(|it| self.enters(cell, it.element));
        // A fast film does not turn back just because the cell ahead of it has not moved yet.
        let side = heading(run, if run.abs() > SLOW { [true; 2] } else { is_open }, draws);
        let kept = if is_open[side] && run.abs() < SLOW {
            SLOW
        } else {
            (run.abs() - i8::from(draws.drag <= matter.drag && draws.gravity < 4)).max(0)
        };
        let speed = (kept + impact / 2).min(top_speed(matter));
        let splashes = impact >= HARD && (is_bare || is_open[side]) && draws.spray < 8;
        [toward(side, speed), if splashes { leap - impact } else { 0 }]
    }

    /// Returns the velocity of a powder that has landed. It runs down a slope, scatters, or comes to rest.
    fn slide(&self, cell: Cell, around: &Around, draws: Draws) -> [i8; 2] {
        let [run, impact] = cell.velocity();
        let slopes = self.slopes(cell, around);
        let side = heading(run, slopes, draws);
        let scatters = impact >= HARD && draws.spray < 4;
        [if slopes[side] || scatters { toward(side, SLOW + (draws.drag & 1) as i8) } else { run / 2 }, 0]
    }
}

fn top_speed(matter: &Matter) -> i8 {
    (TOP_SPEED - matter.drag) as i8
}

fn toward(side: usize, speed: i8) -> i8 {
    if side == 0 { -speed } else { speed }
}

fn float(cell: Cell, matter: &Matter, draws: Draws) -> [i8; 2] {
    let [run, fall] = cell.velocity();
    let wander = if draws.drag < 8 { toward(draws.side(), 1) } else { 0 };
    let run = if run.abs() > SLOW { run - run.signum() } else { (run + wander).clamp(-SLOW, SLOW) };
    let lags = fall < -top_speed(matter) || fall < 0 && draws.gravity < 4;
    [run, if lags { fall + 1 } else { (fall - 1).max(-top_speed(matter)) }]
}

/// Chooses a side: the one that the cell is running toward, or a random one if it is still. If only the other side is
/// open, that one is chosen.
fn heading(run: i8, is_open: [bool; 2], draws: Draws) -> usize {
    let wish = if run == 0 { draws.side() } else { usize::from(run > 0) };
    wish ^ usize::from(!is_open[wish] && is_open[1 - wish])
}

/// Returns the sideways speed of a cell in flight. Cells that are sinking get random nudges, so that they drift apart.
fn coast(cell: Cell, matter: &Matter, sinks: bool, draws: Draws) -> i8 {
    match cell.velocity()[0] {
        0 if sinks && draws.spray < 8 => toward(draws.side(), SLOW),
        run if sinks || draws.drag <= matter.drag => run - run.signum(),
        run => run,
    }
}

fn fall(cell: Cell, matter: &Matter, sinks: bool, draws: Draws) -> i8 {
    let (fall, limit) = (cell.velocity()[1], top_speed(matter).min(if sinks { SLOW } else { i8::MAX }));
    let gains = fall == 0 || draws.pulls && draws.gravity < 14;
    if fall > limit { fall - 1 } else { fall + i8::from(gains && fall < limit) }
}
