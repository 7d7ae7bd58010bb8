//! The vector form of `Physics::meet`, which handles a whole chunk at once. Everything here must be inlined into
//! `dispatch!`, or it will not be compiled for the chosen instructions.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x64};
use sand_facts::momentum::{LEAVING_SPEED, MOST_SURPLUS, PACKED, UTMOST};

use super::planes::{LIQUID, MOVED, PRESSED, Planes, SHOVED, SURPLUS};
use crate::fast::CHUNK;
use crate::momentum::forces::SLOW;
use crate::momentum::moves::Turn;

#[derive(Clone, Copy)]
struct Cells<S: Simd> {
    code: u8x64<S>,
    state: u8x64<S>,
    grip: u8x64<S>,
    tags: u8x64<S>,
}

/// What each cell would do to the one that it meets.
#[derive(Clone, Copy)]
struct Intent<S: Simd> {
    goes: mask8x64<S>,
    pours: mask8x64<S>,
    enters: mask8x64<S>,
    hits: mask8x64<S>,
    shoves: mask8x64<S>,
}

/// Where the other cell of a pair lies.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Beside,
    Below,
    Above,
}

impl Planes<'_> {
    /// Lets the chunk at `upper` meet the one at `lower`. Returns whether any cell changed.
    #[inline(always)]
    pub(super) fn meet_below<S: Simd>(&mut self, simd: S, places: [usize; 2], turn: Turn) -> bool {
        let (upper, lower) = (self.load(simd, places[0]), self.load(simd, places[1]));
        let down = upper.intent(lower, [upper.speed(true), lower.speed(true)], Way::Below, turn);
        let up = lower.intent(upper, [-lower.speed(true), -upper.speed(true)], Way::Above, turn);
        let (new_upper, new_lower) = (
            upper.after(lower, [down, up], Way::Below, turn),
            lower.after(upper, [up, down], Way::Above, turn),
        );
        self.store(places[0], new_upper);
        self.store(places[1], new_lower);
        (upper.differs(new_upper) | lower.differs(new_lower)).any_true()
    }

    /// The cells of the chunk at `at` meet two by two.
    #[inline(always)]
    pub(super) fn meet_beside<S: Simd>(&mut self, simd: S, at: usize, turn: Turn) {
        let cells = self.load(simd, at);
        let is_first = u8x64::from_slice(simd, &const { lanes(1, 0) }).simd_eq(0);
        let speed = is_first.select(cells.speed(false), -cells.speed(false));
        if (speed.simd_gt(turn.pace) | cells.has(SURPLUS)).any_true() {
            let others = Cells {
                code: partners(cells.code),
                state: partners(cells.state),
                grip: partners(cells.grip),
                tags: partners(cells.tags),
            };
            let lead = is_first.select(others.speed(false), -others.speed(false));
            let own = cells.intent(others, [speed, lead], Way::Beside, turn);
            let theirs = others.intent(cells, [-lead, -speed], Way::Beside, turn);
            self.store(at, cells.after(others, [own, theirs], Way::Beside, turn));
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> Cells<S> {
        Cells {
            code: u8x64::from_slice(simd, &self.codes[at..][..CHUNK]),
            state: u8x64::from_slice(simd, &self.states[at..][..CHUNK]),
            grip: u8x64::from_slice(simd, &self.grips[at..][..CHUNK]),
            tags: u8x64::from_slice(simd, &self.tags[at..][..CHUNK]),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, cells: Cells<S>) {
        cells.code.store_slice(&mut self.codes[at..][..CHUNK]);
        cells.state.store_slice(&mut self.states[at..][..CHUNK]);
        cells.grip.store_slice(&mut self.grips[at..][..CHUNK]);
        cells.tags.store_slice(&mut self.tags[at..][..CHUNK]);
    }
}

impl<S: Simd> Cells<S> {
    #[inline(always)]
    fn push(self) -> i8x64<S> {
        (self.grip >> 4).bitcast()
    }

    #[inline(always)]
    fn resistance(self) -> i8x64<S> {
        (self.grip & 15).bitcast()
    }

    #[inline(always)]
    fn surplus(self) -> i8x64<S> {
        (self.tags & SURPLUS).bitcast()
    }

    #[inline(always)]
    fn has(self, tags: u8) -> mask8x64<S> {
        !(self.tags & tags).simd_eq(0)
    }

    #[inline(always)]
    fn is_blank(self) -> mask8x64<S> {
        self.code.simd_eq(0)
    }

    #[inline(always)]
    fn everywhere(self, holds: bool) -> mask8x64<S> {
        mask8x64::splat(self.code.simd, holds)
    }

    #[inline(always)]
    fn speed(self, is_upright: bool) -> i8x64<S> {
        let bits = if is_upright { self.state >> 4 } else { self.state & 15 };
        ((bits ^ 8) - 8).bitcast()
    }

    #[inline(always)]
    fn differs(self, other: Self) -> mask8x64<S> {
        !((self.code ^ other.code) | (self.state ^ other.state) | (self.tags ^ other.tags)).simd_eq(0)
    }

    /// Returns these cells where `holds` is true, and the `others` elsewhere.
    #[inline(always)]
    fn or(self, holds: mask8x64<S>, others: Self) -> Self {
        Self {
            code: holds.select(self.code, others.code),
            state: holds.select(self.state, others.state),
            grip: holds.select(self.grip, others.grip),
            tags: holds.select(self.tags, others.tags),
        }
    }

    /// `speed` and `lead` are this cell's speed and the other's, both toward the other's side.
    #[inline(always)]
    fn intent(self, other: Self, [speed, lead]: [i8x64<S>; 2], way: Way, turn: Turn) -> Intent<S> {
        let (is_liquid, is_fast, leads) =
            (self.has(LIQUID), speed.simd_gt(turn.pace), lead.simd_gt(turn.pace));
        let is_due = match way {
            Way::Beside => is_fast,
            Way::Below => {
                let fills = other.is_blank() & other.has(PRESSED) & speed.simd_gt(-(LEAVING_SPEED as i8));
                is_fast | fills | !other.is_blank() & is_liquid & self.everywhere(SLOW > turn.pace)
            }
            Way::Above => {
                is_fast & !(other.is_blank() & is_liquid & speed.simd_lt(LEAVING_SPEED as i8))
                    | self.has(SHOVED)
            }
        };
        let goes = is_due & !self.has(MOVED) & self.push().simd_gt(0);
        let may_go_on = self.everywhere(way != Way::Below);
        let joins = self.code.simd_eq(other.code) & other.surplus().simd_lt(MOST_SURPLUS as i8) & may_go_on;
        let presses = goes & (other.is_blank() | self.has(PRESSED) | leads);
        let (is_fuller, keeps_up) = match way {
            Way::Beside => (self.surplus().simd_gt(other.surplus()), leads),
            _ => (self.has(SURPLUS), may_go_on),
        };
        let follows = is_liquid & other.has(LIQUID) & keeps_up;
        let hits = goes & self.push().simd_lt(UTMOST as i8) & may_go_on;
        Intent {
            goes,
            pours: is_liquid
                & (other.is_blank() | joins)
                & (presses | is_fuller & self.everywhere(turn.spreads)),
            enters: goes
                & self.push().simd_gt(other.resistance())
                & (!other.has(MOVED) | other.is_blank())
                & !follows,
            hits,
            shoves: hits & other.push().simd_gt(0) & !other.push().simd_gt(self.push()),
        }
    }

    /// Returns what these cells' places hold after they meet `other`.
    #[inline(always)]
    fn after(self, other: Self, [own, theirs]: [Intent<S>; 2], way: Way, turn: Turn) -> Self {
        let blasts =
            self.push().simd_eq(UTMOST as i8) & other.push().simd_gt(0) & other.push().simd_lt(UTMOST as i8);
        let swapped =
            Self { state: blasts.select(self.state, other.state), tags: other.tags | MOVED, ..other };
        let unpoured = swapped.or(own.enters | theirs.enters, self.blocked(other, [own, theirs], way));

        let nothing = u8x64::splat(self.code.simd, 0);
        let hole = if way == Way::Beside { nothing | PRESSED } else { (self.tags | other.tags) & PRESSED };
        let drained = Self { tags: (self.tags - 1) | own.goes.select(nothing | MOVED, nothing), ..self };
        let source = drained
            .or(self.has(SURPLUS), Self { code: nothing, state: self.state & 15, grip: nothing, tags: hole });

        let keeps_run = self.has(PRESSED) & self.everywhere(way != Way::Beside);
        let state = keeps_run.select(other.state & 0xf0 | self.state & 15, other.state);
        let filled = Self { state, tags: other.tags & (LIQUID | PRESSED) | MOVED, ..other };
        let state = (theirs.goes & self.everywhere(turn.hands_on)).select(other.state, self.state);
        let target = filled.or(self.is_blank(), Self { state, tags: self.tags + 1, ..self });
        self.or(theirs.pours, source).or(own.pours, target.or(theirs.pours, unpoured))
    }

    /// Returns these cells after a meeting in which nothing could move.
    #[inline(always)]
    fn blocked(self, other: Self, [own, theirs]: [Intent<S>; 2], way: Way) -> Self {
        let is_upright = way != Way::Beside;
        let (speed, sum) = (self.speed(is_upright), self.speed(is_upright) + other.speed(is_upright));
        let rebound =
            self.resistance().simd_eq(PACKED as i8).select(i8x64::splat(speed.simd, 0), half(-speed));
        let shared = own.hits.select(half(sum), sum - half(sum));
        let speed = (own.shoves | theirs.shoves).select(shared, own.hits.select(rebound, speed));
        let bits = speed.bitcast::<u8x64<S>>() & 15;
        let state = if is_upright { self.state & 15 | bits << 4 } else { self.state & 0xf0 | bits };
        let is_pooled = self.has(LIQUID) & other.has(LIQUID) & (self.has(PRESSED) | other.has(PRESSED));

        let mut tags = self.tags;
        if way == Way::Below {
            let is_in_the_way = self.has(LIQUID) & !self.has(SURPLUS) & !self.code.simd_eq(other.code);
            tags = (is_in_the_way & other.has(SURPLUS | SHOVED)).select(tags | (SHOVED | PRESSED), tags);
            tags = (self.is_blank() & other.is_blank() & !other.has(PRESSED)).select(tags & !PRESSED, tags);
        }
        Self { state: is_pooled.select(self.state, state), tags, ..self }
    }
}

/// Halves each speed, rounding toward zero. The shift is unsigned, so the top bit is wrong, but only the low four are
/// used.
#[inline(always)]
fn half<S: Simd>(speed: i8x64<S>) -> i8x64<S> {
    (speed.simd_lt(0).select(speed + 1, speed).bitcast::<u8x64<S>>() >> 1).bitcast()
}

/// Returns `lane & mask ^ flip` for each lane.
const fn lanes(mask: u8, flip: u8) -> [u8; CHUNK] {
    let (mut numbers, mut lane) = ([0; CHUNK], 0);
    while lane < CHUNK {
        numbers[lane] = lane as u8 & mask ^ flip;
        lane += 1;
    }
    numbers
}

#[inline(always)]
fn partners<S: Simd>(bytes: u8x64<S>) -> u8x64<S> {
    bytes.swizzle_dyn_within_blocks(u8x64::from_slice(bytes.simd, &const { lanes(15, 1) }))
}
