//! Computes the same forces and moves as the parent module, but skips the chunks in which nothing can happen.
//!
//! A chunk sleeps once it and the chunks round it have stood still for a frame. Standing still by luck does not count:
//! any cell that a different draw could have changed passes `is_restless`, which keeps its chunk awake. The moves use
//! vector instructions on a whole chunk at a time.

mod meetings;

use fearless_simd::{Level, Simd, dispatch};
use sand_facts::momentum::STEPS;
use sand_facts::{Element, Motion};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

use self::meetings::Planes;
use super::moves::{Axis, MOVED, pace};
use super::{Cell, Drift, Physics};
use crate::fast::{ALL, CHUNK, Chunks, nearby};
use crate::world::{STRIDE, World, offset};

#[derive(Clone)]
pub(crate) struct Fast {
    /// The chunks that changed or were restless in the last update. `run` replaces them with those of the update that
    /// it runs.
    pub stirred: [Chunks; HEIGHT],
    /// The chunks that may hold a cloner with something to pour. Only near those can a blank change.
    pouring: [Chunks; HEIGHT],
    /// The grip of each cell of the world, so that the moves need no table look-ups.
    grips: Vec<u8>,
    level: Level,
}

impl Fast {
    pub(crate) fn new(physics: &Physics, world: &World, use_vectors: bool) -> Self {
        Self {
            stirred: [ALL; HEIGHT],
            pouring: [ALL; HEIGHT],
            grips: world.codes.iter().map(|code| physics.grip(Element(*code))).collect(),
            level: if use_vectors { Level::new() } else { Level::baseline() },
        }
    }

    pub(crate) fn run(&mut self, mut drift: Drift) {
        self.apply_forces(&mut drift);
        let planes =
            Planes { codes: &mut drift.world.codes, states: &mut drift.world.states, grips: &mut self.grips };
        dispatch!(self.level, simd => planes.take_steps(simd, drift.physics, drift.frame, &mut self.stirred));
    }

    fn apply_forces(&mut self, drift: &mut Drift) {
        for y in 0..HEIGHT {
            for start in each(ALL).map(|chunk| offset(Point::new(chunk * CHUNK, y))) {
                if drift.old.codes[start..][..CHUNK] != drift.world.codes[start..][..CHUNK] {
                    self.stirred[y] |= 1 << ((start % STRIDE) / CHUNK);
                    (start..start + CHUNK).for_each(|at| drift.physics.renew(drift.old, drift.world, at));
                }
            }
        }
        let before = std::mem::replace(&mut self.stirred, [0; HEIGHT]);
        for y in (0..HEIGHT).rev() {
            let awake = widened(nearby(&before, y, 1) | nearby(&self.stirred, y, 1));
            if awake != 0 {
                self.stirred[y] = self.force_row(drift, y, awake);
            }
        }
    }

    fn force_row(&mut self, drift: &mut Drift, y: usize, awake: Chunks) -> Chunks {
        let (first, mut stirred) = (offset(Point::new(0, y)) - 1, 0);
        let [codes, states] =
            [&drift.world.codes, &drift.world.states].map(|plane| plane[first..first + STRIDE].to_vec());
        let near_cloners = widened(nearby(&self.pouring, y, 1));
        self.pouring[y] &= !awake;
        drift.start_row(y);
        for chunk in each(awake) {
            let (start, mut is_stirred, mut pours) = (first + 1 + chunk * CHUNK, false, false);
            let mut pending =
                if near_cloners >> chunk & 1 == 1 { u64::MAX } else { filled(&codes[1 + chunk * CHUNK..]) };
            self.grips[start..][..CHUNK].fill(0);
            while pending != 0 {
                let x = chunk * CHUNK + pending.trailing_zeros() as usize;
                pending &= pending - 1;
                let row @ [left, was, right] =
                    [x, x + 1, x + 2].map(|x| Cell { element: Element(codes[x]), state: states[x] });
                let cell = drift.force(Point::new(x, y), row);
                is_stirred = is_stirred || cell != was || is_restless(drift.physics, cell, [left, right]);
                pours |= !drift.physics.of(cell.element).clones.is_empty() && cell.state != 0;
                drift.world.put_at(first + 1 + x, cell);
                self.grips[first + 1 + x] = drift.physics.grip(cell.element);
            }
            self.pouring[y] |= Chunks::from(pours) << chunk;
            is_stirred =
                is_stirred || drift.old.codes[start..][..CHUNK] != drift.world.codes[start..][..CHUNK];
            stirred |= Chunks::from(is_stirred) << chunk;
        }
        stirred
    }
}

/// Returns a bit for each of a chunk's cells that is not blank.
///
/// Adding 0x7f to a code sets its top bit unless it is zero. Codes have six bits, so nothing carries into the next
/// byte. The multiplication then gathers eight top bits into one byte.
fn filled(codes: &[u8]) -> u64 {
    codes[..CHUNK].as_chunks().0.iter().rfold(0, |bits, eight| {
        let flags = (u64::from_le_bytes(*eight) + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
        bits << 8 | flags.wrapping_mul(0x0002_0408_1020_4081) >> 56
    })
}

fn is_restless(physics: &Physics, cell: Cell, beside: [Cell; 2]) -> bool {
    let matter = physics.of(cell.element);
    let can_flow =
        physics.is_liquid(cell.element) && beside.iter().any(|it| physics.enters(cell, it.element));
    can_flow | (matter.motion == Some(Motion::Gas)) | (cell.state != 0) & matter.support.is_none()
}

fn each(chunks: Chunks) -> impl Iterator<Item = usize> {
    (0..WIDTH / CHUNK).filter(move |chunk| chunks >> chunk & 1 == 1)
}

fn widened(chunks: Chunks) -> Chunks {
    (chunks | chunks << 1 | chunks >> 1) & ALL
}

/// Everything here must be inlined into `dispatch!`, to be compiled for its instructions.
impl Planes<'_> {
    #[inline(always)]
    fn take_steps<S: Simd>(mut self, simd: S, physics: &Physics, frame: u32, stirred: &mut [Chunks; HEIGHT]) {
        for step in 0..STEPS {
            self.sweep_up(simd, pace(frame, step), stirred);
            for (y, chunks) in stirred.iter_mut().enumerate() {
                for pass in 0..2 {
                    *chunks |= self.pair_off(
                        simd,
                        physics,
                        y,
                        (pass + step + y) % 2 == 1,
                        *chunks,
                        pace(frame, step),
                    );
                }
                self.forget_moves(y + 1, *chunks);
            }
        }
    }

    /// Lets every cell meet the one below it, bottom row first. Row 0 here is the border above the screen.
    #[inline(always)]
    fn sweep_up<S: Simd>(&mut self, simd: S, pace: i8, stirred: &mut [Chunks; HEIGHT]) {
        for upper in (0..=HEIGHT).rev() {
            let rows = &mut stirred[upper.saturating_sub(1)..HEIGHT.min(upper + 1)];
            let (awake, mut changed) = (rows[0] | rows[rows.len() - 1], 0);
            for chunk in each(awake) {
                let at = upper * STRIDE + 1 + chunk * CHUNK;
                changed |= Chunks::from(self.meet_below(simd, [at, at + STRIDE], pace)) << chunk;
            }
            rows.iter_mut().for_each(|chunks| *chunks |= changed);
            self.forget_moves(upper + 1, awake);
        }
        for plane in [&mut *self.codes, self.states, self.grips] {
            World::empty_the_sky_of(plane);
        }
    }

    /// Lets the cells of row `y` meet two by two, and returns the neighbouring chunks that this changed. If `shifted`
    /// is set, the pairs start one cell before their chunk.
    #[inline(always)]
    fn pair_off<S: Simd>(
        &mut self,
        simd: S,
        physics: &Physics,
        y: usize,
        shifted: bool,
        awake: Chunks,
        pace: i8,
    ) -> Chunks {
        let (first, mut changed) = (offset(Point::new(0, y)) - usize::from(shifted), 0);
        for chunk in each(awake) {
            let at = first + chunk * CHUNK;
            let before = [at, at + CHUNK].map(|at| (self.codes[at], self.states[at]));
            self.meet_beside(simd, at, pace);
            if shifted && awake >> chunk & 2 == 0 {
                self.meet_next(physics, at + CHUNK, pace);
            }
            let after = [at, at + CHUNK].map(|at| (self.codes[at], self.states[at]));
            changed |= Chunks::from(before[0] != after[0]) << chunk >> 1
                | Chunks::from(before[1] != after[1]) << chunk << 1;
        }
        changed & ALL
    }

    fn meet_next(&mut self, physics: &Physics, first: usize, pace: i8) {
        let pair =
            [first, first + 1].map(|at| Cell { element: Element(self.codes[at]), state: self.states[at] });
        for (at, Cell { element, state }) in (first..).zip(physics.meet(pair, Axis::Horizontal, pace)) {
            (self.codes[at], self.states[at], self.grips[at]) = (element.0, state, physics.grip(element));
        }
    }

    #[inline(always)]
    fn forget_moves(&mut self, row: usize, chunks: Chunks) {
        for chunk in each(chunks) {
            self.codes[row * STRIDE + 1 + chunk * CHUNK..][..CHUNK]
                .iter_mut()
                .for_each(|code| *code &= !MOVED);
        }
    }
}
