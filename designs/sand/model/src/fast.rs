//! Computes the same update as `plain`, for any rule file, but skips the cells where nothing can happen.
//!
//! A *chunk* is 64 cells of one row. `filter` finds a chunk's *candidates*, which are the cells that might react or
//! move. A chunk with no candidates sleeps until one nearby has some. A candidate that can only move looks its move up
//! in a table, and every other candidate gets `plain`'s visit.

mod filter;
mod lanes;
mod moves;

use sand_facts::chance::{COIN_DRAW, MOVE_DRAW};
use sand_facts::{Element, RuleSet};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

pub(crate) use self::filter::CHUNK;
use self::filter::{Filter, Scan};
use self::moves::Moves;
use crate::plain::{Update, Visit};
use crate::story::Deed;
use crate::world::{STRIDE, World, offset};

/// A bit for each chunk of a row, from the left.
pub(crate) type Chunks = u16;
const CHUNKS: usize = WIDTH / CHUNK;
pub(crate) const ALL: Chunks = (1 << CHUNKS) - 1;
/// How many rows away a visit can wake a chunk. It changes cells one row away, and visits one row further read those.
const REACH: usize = 2;
/// A move needs only the first two draws, so the rest are computed only when a rule may need them.
const MOTION_DRAWS: usize = COIN_DRAW + 1;

#[derive(Clone)]
pub(crate) struct Fast {
    filter: Filter,
    moves: Moves,
    /// The chunks that had candidates in the last update. `run` replaces them with those of the update that it runs.
    active: [Chunks; HEIGHT],
}

impl Fast {
    pub(crate) fn new(rules: &RuleSet, use_vectors: bool) -> Self {
        Self { filter: Filter::new(rules, use_vectors), moves: Moves::new(rules), active: [ALL; HEIGHT] }
    }

    /// Makes the next update scan every chunk. Call it when anything but `run` has changed the world.
    pub(crate) fn wake_all(&mut self) {
        self.active.fill(ALL);
    }

    pub(crate) fn wake(&mut self, changed: &[Chunks; HEIGHT]) {
        self.active.iter_mut().zip(changed).for_each(|(active, changed)| *active |= changed);
    }

    /// Makes `old`, the world before the last update, equal to `world`. It copies only the rows that can have changed.
    pub(crate) fn catch_up(&self, old: &mut World, world: &World) {
        for y in (0..HEIGHT).filter(|y| nearby(&self.active, *y, 1) != 0) {
            let start = offset(Point::new(0, y));
            old.codes[start..start + WIDTH].copy_from_slice(&world.codes[start..start + WIDTH]);
        }
    }

    /// Runs an update that is not paused and has no troll's flames.
    pub(crate) fn run(&mut self, mut update: Update) {
        let before = std::mem::replace(&mut self.active, [0; HEIGHT]);
        let draws = update.rules.draws();
        for y in (0..HEIGHT).rev() {
            update.risen.start_row(y);
            let stirred = nearby(&before, y, REACH) | nearby(&self.active, y, REACH);
            if update.painter.reaches_row(y) {
                update.chances.start(update.frame, y, draws);
                (0..WIDTH).for_each(|number| _ = update.visit(Visit::new(y, number)));
                self.active[y] = ALL;
            } else if stirred != 0 && y.is_multiple_of(2) {
                self.active[y] = self.run_row::<1>(&mut update, y, stirred, draws);
            } else if stirred != 0 {
                self.active[y] = self.run_row::<-1>(&mut update, y, stirred, draws);
            }
        }
    }

    fn run_row<const AHEAD: isize>(
        &self,
        update: &mut Update,
        y: usize,
        stirred: Chunks,
        draws: usize,
    ) -> Chunks {
        let mut active: Chunks = 0;
        for turn in 0..CHUNKS {
            let chunk = if AHEAD == 1 { turn } else { CHUNKS - 1 - turn };
            // The chunk is skipped unless it or one of the two beside it is awake.
            if (stirred | active) << 1 >> chunk & 0b111 == 0 {
                continue;
            }
            let scan = self.filter.scan(update.old, update.world, offset(Point::new(chunk * CHUNK, y)));
            if scan.candidates == 0 {
                continue;
            }
            if active == 0 {
                update.chances.start(update.frame, y, MOTION_DRAWS);
            }
            active |= 1 << chunk;
            self.run_chunk::<AHEAD>(update, y, turn * CHUNK, &scan, draws);
        }
        active
    }

    fn run_chunk<const AHEAD: isize>(
        &self,
        update: &mut Update,
        y: usize,
        first: usize,
        scan: &Scan,
        draws: usize,
    ) {
        let in_order = |cells: u64| if AHEAD == 1 { cells } else { cells.reverse_bits() };
        let (mut pending, restless) = (in_order(scan.candidates), in_order(scan.restless));
        let is_inner_row = y != 0 && y != HEIGHT - 1;
        while pending != 0 {
            let (lane, bit) = (pending.trailing_zeros() as usize, pending & pending.wrapping_neg());
            let number = first + lane;
            let x = if AHEAD == 1 { number } else { WIDTH - 1 - number };
            let at = offset(Point::new(x, y));
            let cell = update.world.codes[at];

            // A change makes candidates of the next two cells, if they depend on their current neighbours. A cell that
            // stepped ahead is visited again, whatever lay there before.
            let (changed, stepped_ahead) = if is_inner_row && self.filter.only_moves(cell, scan, x % CHUNK) {
                let draws = [MOVE_DRAW, COIN_DRAW].map(|draw| update.chances.draw(draw, number));
                let window = &mut update.world.codes[at - STRIDE - 1..];
                let (moved, stepped_ahead) = self.moves.apply::<AHEAD>(
                    window.first_chunk_mut().expect("the world has a border"),
                    &mut update.risen,
                    Point::new(x, y),
                    draws,
                );
                let sank = update.world.codes[at] != Element::BLANK.0;
                update.tally.moved.0 |= u64::from(moved & !sank) << (cell % 64);
                update.tally.sank.0 |= u64::from(moved & sank) << (cell % 64);
                (moved, stepped_ahead)
            } else {
                update.chances.extend_to(draws);
                let ahead = at.wrapping_add_signed(AHEAD);
                let before = update.world.codes[ahead];
                let changed = !matches!(update.visit(Visit::new(y, number)), Deed::Skipped | Deed::Stayed);
                (changed, update.world.codes[ahead] != before)
            };
            let next_two = bit << 1 | bit << 2;
            pending ^= bit;
            pending |= ((next_two & restless) * u64::from(changed)) | ((bit << 1) * u64::from(stepped_ahead));
        }
    }
}

/// The chunks that are set in any row within `reach` of `y`.
pub(crate) fn nearby(rows: &[Chunks; HEIGHT], y: usize, reach: usize) -> Chunks {
    rows[y.saturating_sub(reach)..HEIGHT.min(y + reach + 1)].iter().fold(0, |all, row| all | row)
}
