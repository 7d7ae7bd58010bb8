//! Computes the same forces and moves as the parent module, but skips the chunks in which nothing can happen.
//!
//! A chunk sleeps once it and the chunks round it have stood still for a frame. Standing still by luck does not count:
//! any cell that a different draw could have changed passes `is_restless`, which keeps its chunk awake. So does the
//! pressure field, wherever it reaches. The moves use vector instructions on a whole chunk at a time.

mod meetings;
mod planes;

use fearless_simd::{Level, Simd, dispatch};
use sand_facts::momentum::STEPS;
use sand_facts::momentum::field::{BLOCK, ROWS};
use sand_facts::{Element, Motion};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

use self::planes::{LIQUID, Planes, tags_of};
use super::moves::Turn;
use super::{Cell, Drift, Field, Physics};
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
    /// The rest of each cell's parcel. Between updates it says only which cells are liquid.
    tags: Vec<u8>,
    level: Level,
}

impl Fast {
    pub(crate) fn new(physics: &Physics, world: &World, use_vectors: bool) -> Self {
        Self {
            stirred: [ALL; HEIGHT],
            pouring: [ALL; HEIGHT],
            grips: world.codes.iter().map(|code| physics.grip(Element(*code))).collect(),
            tags: world
                .codes
                .iter()
                .map(|code| LIQUID * u8::from(physics.is_liquid(Element(*code))))
                .collect(),
            level: if use_vectors { Level::new() } else { Level::baseline() },
        }
    }

    pub(crate) fn run(&mut self, mut drift: Drift) {
        self.apply_forces(&mut drift);
        let World { codes, states } = drift.world;
        let planes = Planes { codes, states, grips: &mut self.grips, tags: &mut self.tags };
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
        let mut reached: [Chunks; ROWS] = [0; ROWS];
        for block in Field::places().filter(|block| drift.field.reaches(*block)) {
            reached[block.y] |= 1 << (block.x * BLOCK / CHUNK);
        }
        for y in (0..HEIGHT).rev() {
            let awake = widened(nearby(&before, y, 1) | nearby(&self.stirred, y, 1)) | reached[y / BLOCK];
            if awake != 0 {
                self.stirred[y] = self.force_row(drift, y, awake, reached[y / BLOCK]);
            }
        }
    }

    fn force_row(&mut self, drift: &mut Drift, y: usize, awake: Chunks, reached: Chunks) -> Chunks {
        let (first, mut stirred) = (offset(Point::new(0, y)) - 1, reached);
        let [codes, states] =
            [&drift.world.codes, &drift.world.states].map(|plane| plane[first..first + STRIDE].to_vec());
        let blanks_matter = widened(nearby(&self.pouring, y, 1)) | reached;
        self.pouring[y] &= !awake;
        drift.start_row(y);
        for chunk in each(awake) {
            let (start, mut is_stirred, mut pours) = (first + 1 + chunk * CHUNK, false, false);
            let mut pending =
                if blanks_matter >> chunk & 1 == 1 { u64::MAX } else { filled(&codes[1 + chunk * CHUNK..]) };
            self.grips[start..][..CHUNK].fill(0);
            self.tags[start..][..CHUNK].fill(0);
            while pending != 0 {
                let x = chunk * CHUNK + pending.trailing_zeros() as usize;
                pending &= pending - 1;
                let row @ [left, was, right] =
                    [x, x + 1, x + 2].map(|x| Cell { element: Element(codes[x]), state: states[x] });
                let parcel = drift.force(Point::new(x, y), row);
                let cell = parcel.cell;
                is_stirred = is_stirred || cell != was || is_restless(drift.physics, cell, [left, right]);
                pours |= !drift.physics.of(cell.element).clones.is_empty() && cell.state != 0;
                drift.world.put_at(first + 1 + x, cell);
                self.grips[first + 1 + x] = drift.physics.grip(cell.element);
                self.tags[first + 1 + x] = tags_of(drift.physics, parcel);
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
    can_flow
        | (matter.motion == Some(Motion::Gas))
        | (cell.state != 0) & matter.support.is_none() & matter.conducts.is_none()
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
            let [first, second, upright] = Turn::all(frame, step);
            for (y, chunks) in stirred.iter_mut().enumerate() {
                for (pass, turn) in [first, second].into_iter().enumerate() {
                    *chunks |= self.pair_off(simd, physics, y, (pass + step + y) % 2 == 1, *chunks, turn);
                }
                each(*chunks).for_each(|chunk| self.forget_moves(offset(Point::new(chunk * CHUNK, y))));
            }
            self.sweep_up(simd, upright, stirred);
        }
        for (y, chunks) in stirred.iter().enumerate() {
            each(*chunks).for_each(|chunk| self.pack(offset(Point::new(chunk * CHUNK, y))));
        }
    }

    /// Lets every cell meet the one below it, bottom row first. Row 0 here is the border above the screen.
    #[inline(always)]
    fn sweep_up<S: Simd>(&mut self, simd: S, turn: Turn, stirred: &mut [Chunks; HEIGHT]) {
        for upper in (0..=HEIGHT).rev() {
            let rows = &mut stirred[upper.saturating_sub(1)..HEIGHT.min(upper + 1)];
            let (awake, mut changed) = (rows[0] | rows[rows.len() - 1], 0);
            for chunk in each(awake) {
                let at = upper * STRIDE + 1 + chunk * CHUNK;
                changed |= Chunks::from(self.meet_below(simd, [at, at + STRIDE], turn)) << chunk;
                self.forget_moves(at + STRIDE);
            }
            rows.iter_mut().for_each(|chunks| *chunks |= changed);
        }
        for plane in [&mut *self.codes, self.states, self.grips, self.tags] {
            [0, HEIGHT + 1].iter().for_each(|row| plane[row * STRIDE + 1..][..WIDTH].fill(0));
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
        turn: Turn,
    ) -> Chunks {
        let (first, mut changed) = (offset(Point::new(0, y)) - usize::from(shifted), 0);
        for chunk in each(awake) {
            let at = first + chunk * CHUNK;
            let before = [at, at + CHUNK].map(|at| self.parcel(at));
            self.meet_beside(simd, at, turn);
            if shifted && awake >> chunk & 2 == 0 {
                let places = [at + CHUNK, at + CHUNK + 1];
                let pair = physics.meet(places.map(|at| self.parcel(at)), turn);
                places.into_iter().zip(pair).for_each(|(at, parcel)| self.put(physics, at, parcel));
            }
            let after = [at, at + CHUNK].map(|at| self.parcel(at));
            changed |= Chunks::from(before[0] != after[0]) << chunk >> 1
                | Chunks::from(before[1] != after[1]) << chunk << 1;
        }
        changed & ALL
    }
}
