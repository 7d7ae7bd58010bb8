//! The vector form of `Physics::meet`, which handles a whole chunk at once. Everything here must be inlined into
//! `dispatch!`, or it will not be compiled for the chosen instructions.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x64};
use sand_facts::momentum::{PACKED, UTMOST};

use crate::fast::CHUNK;
use crate::momentum::moves::{Axis, MOVED};

/// The world as three arrays with a byte for each cell. A grip is a code's push in the high four bits, and its
/// resistance in the low four.
pub(super) struct Planes<'a> {
    pub codes: &'a mut [u8],
    pub states: &'a mut [u8],
    pub grips: &'a mut [u8],
}

#[derive(Clone, Copy)]
struct Cells<S: Simd> {
    code: u8x64<S>,
    state: u8x64<S>,
    grip: u8x64<S>,
}

/// What each cell would do to the one that it meets.
#[derive(Clone, Copy)]
struct Intent<S: Simd> {
    enters: mask8x64<S>,
    hits: mask8x64<S>,
    shoves: mask8x64<S>,
}

impl Planes<'_> {
    /// Lets the chunk at `upper` meet the one at `lower`. Returns whether any cell may have changed.
    #[inline(always)]
    pub(super) fn meet_below<S: Simd>(&mut self, simd: S, [upper, lower]: [usize; 2], pace: i8) -> bool {
        let (axis, first, second) = (Axis::Vertical, self.load(simd, upper), self.load(simd, lower));
        let (falls, rises) = (first.goes(first.speed(axis), pace), second.goes(-second.speed(axis), pace));
        if !(falls | rises).any_true() {
            return false;
        }
        let never = mask8x64::splat(simd, false);
        let down = Intent { hits: never, shoves: never, ..first.intent(falls, second) };
        let up = second.intent(rises, first);
        let (swaps, shares) = (down.enters | up.enters, up.shoves);
        self.store(upper, first.after(second, axis, swaps, shares, down.hits));
        self.store(lower, second.after(first, axis, swaps, shares, up.hits));
        (swaps | up.hits).any_true()
    }

    /// The cells of the chunk at `at` meet two by two.
    #[inline(always)]
    pub(super) fn meet_beside<S: Simd>(&mut self, simd: S, at: usize, pace: i8) {
        let (axis, cells) = (Axis::Horizontal, self.load(simd, at));
        let is_first = u8x64::from_slice(simd, &const { lanes(1, 0) }).simd_eq(0);
        let goes = cells.goes(is_first.select(cells.speed(axis), -cells.speed(axis)), pace);
        if goes.any_true() {
            let others = Cells {
                code: partners(cells.code),
                state: partners(cells.state),
                grip: partners(cells.grip),
            };
            let Intent { enters, hits, shoves } = cells.intent(goes, others);
            self.store(at, cells.after(others, axis, either(simd, enters), either(simd, shoves), hits));
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, at: usize) -> Cells<S> {
        Cells {
            code: u8x64::from_slice(simd, &self.codes[at..][..CHUNK]),
            state: u8x64::from_slice(simd, &self.states[at..][..CHUNK]),
            grip: u8x64::from_slice(simd, &self.grips[at..][..CHUNK]),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, cells: Cells<S>) {
        cells.code.store_slice(&mut self.codes[at..][..CHUNK]);
        cells.state.store_slice(&mut self.states[at..][..CHUNK]);
        cells.grip.store_slice(&mut self.grips[at..][..CHUNK]);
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
    fn is_fresh(self) -> mask8x64<S> {
        (self.code & MOVED).simd_eq(0)
    }

    #[inline(always)]
    fn speed(self, axis: Axis) -> i8x64<S> {
        let bits = if axis == Axis::Vertical { self.state >> 4 } else { self.state & 15 };
        ((bits ^ 8) - 8).bitcast()
    }

    #[inline(always)]
    fn goes(self, toward: i8x64<S>, pace: i8) -> mask8x64<S> {
        toward.simd_gt(pace) & self.push().simd_gt(0) & self.is_fresh()
    }

    #[inline(always)]
    fn intent(self, goes: mask8x64<S>, other: Self) -> Intent<S> {
        let yields = other.is_fresh() | other.resistance().simd_eq(0);
        let hits = goes & self.push().simd_lt(UTMOST as i8);
        Intent {
            enters: goes & self.push().simd_gt(other.resistance()) & yields,
            hits,
            shoves: hits & other.push().simd_gt(0) & !other.push().simd_gt(self.push()),
        }
    }

    /// Returns what these cells' places hold after they meet `other`.
    #[inline(always)]
    fn after(
        self,
        other: Self,
        axis: Axis,
        swaps: mask8x64<S>,
        shares: mask8x64<S>,
        hits: mask8x64<S>,
    ) -> Self {
        let (speed, sum) = (self.speed(axis), self.speed(axis) + other.speed(axis));
        let rebound =
            self.resistance().simd_eq(PACKED as i8).select(i8x64::splat(speed.simd, 0), half(-speed));
        let speed = shares.select(hits.select(half(sum), sum - half(sum)), hits.select(rebound, speed));
        let bits = speed.bitcast::<u8x64<S>>() & 15;
        let blocked =
            if axis == Axis::Vertical { self.state & 15 | bits << 4 } else { self.state & 0xf0 | bits };
        let blasts =
            self.push().simd_eq(UTMOST as i8) & other.push().simd_gt(0) & other.push().simd_lt(UTMOST as i8);
        Self {
            code: swaps.select(other.code | MOVED, self.code),
            state: swaps.select(blasts.select(self.state, other.state), blocked),
            grip: swaps.select(other.grip, self.grip),
        }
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

/// Returns the lanes in which `holds` is true of the cell or of its partner.
#[inline(always)]
fn either<S: Simd>(simd: S, holds: mask8x64<S>) -> mask8x64<S> {
    holds | partners(holds.select(u8x64::splat(simd, 0), u8x64::splat(simd, 1))).simd_eq(0)
}
