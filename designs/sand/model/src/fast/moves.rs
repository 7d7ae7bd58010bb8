//! Moves cells by table look-up. A processor cannot predict a random choice, so a table is quicker than branches.

use std::sync::LazyLock;

use sand_facts::{Element, Motion, RuleSet};
use sandgate_base::geometry::Point;

use crate::plain::Risen;
use crate::plain::motion::{Step, Surroundings};
use crate::world::STRIDE;

/// The cells from the visited one's upper left neighbour to its lower right.
type Window = [u8; 2 * STRIDE + 3];

/// The motions tell only four ranges of the move draw apart: 0, 1, 2 to 7, and 8 to 15. This is one value from each.
const DRAW_CLASSES: [u8; 4] = [0, 1, 2, 8];
const CLASS_OF_DRAW: [u8; 16] = [0, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3];
const STAY: u8 = 4;
const AHEAD_POSITION: usize = 5;

/// The position that `plain` moves a cell to, for every case. Positions run from 0 to 8 along the window's rows, from
/// behind to ahead.
///
/// From its highest bits down, an index holds the motion (2 bits), the range of the draw (2), the coin (1), the cells
/// below that can be sunk through (3) and the blank neighbours (8).
static STEPS: LazyLock<Box<[u8; 1 << 16]>> = LazyLock::new(|| {
    Box::new(std::array::from_fn(|index| {
        let bit = |n: usize| index >> n & 1 == 1;
        let blank = [[bit(0), bit(1), bit(2)], [bit(3), false, bit(4)], [bit(5), bit(6), bit(7)]];
        let around = Surroundings { blank, yields: [bit(8), bit(9), bit(10)] };
        let step = around.step(Motion::NAMES[index >> 14].1, DRAW_CLASSES[index >> 12 & 3], bit(11));
        step.map_or(STAY, |Step { ahead, down }| (3 * down + ahead + 4) as u8)
    }))
});

#[derive(Clone, Copy, Default)]
struct Mover {
    sinks_in: u64,
    /// The element's motion, shifted to its place in an index of `STEPS`.
    table: u16,
    marks: bool,
}

#[derive(Clone)]
pub(super) struct Moves {
    steps: &'static [u8; 1 << 16],
    movers: [Mover; Element::LIMIT],
}

impl Moves {
    pub(super) fn new(rules: &RuleSet) -> Self {
        let mover = |code: usize| {
            let spec = rules.elements.get(code)?;
            let motion = spec.motion?;
            Some(Mover {
                sinks_in: spec.sinks_in.0,
                table: (motion as u16) << 14,
                marks: motion != Motion::Grain,
            })
        };
        Self { steps: &STEPS, movers: std::array::from_fn(|code| mover(code).unwrap_or_default()) }
    }

    /// Moves the cell at the window's centre, which is not in the top or bottom row. Says whether it moved, and
    /// whether it stepped ahead.
    #[inline(always)]
    pub(super) fn apply<const AHEAD: isize>(
        &self,
        window: &mut Window,
        risen: &mut Risen,
        point: Point,
        [draw, coins]: [u8; 2],
    ) -> (bool, bool) {
        let columns = if AHEAD == 1 { [0, 1, 2] } else { [2, 1, 0] };
        let at = |position: usize| position / 3 * STRIDE + columns[position % 3];
        let cell = window[at(4)];
        let mover = self.movers[usize::from(cell) % Element::LIMIT];
        if *risen.at(point, 0, 0) {
            return (false, false);
        }

        let mut index =
            mover.table | u16::from(CLASS_OF_DRAW[usize::from(draw & 15)]) << 12 | u16::from(coins & 8) << 8;
        for (bit, position) in [0, 1, 2, 3, 5, 6, 7, 8].into_iter().enumerate() {
            index |= u16::from(window[at(position)] == Element::BLANK.0) << bit;
        }
        let sinks_in = mover.sinks_in * u64::from(coins & 1);
        for side in 0..3 {
            let is_risen = *risen.at(point, (side as isize - 1) * AHEAD, 1);
            index |= u16::from((sinks_in >> (window[at(6 + side)] % 64) & 1 == 1) & !is_risen) << (8 + side);
        }

        let position = usize::from(self.steps[usize::from(index)]);
        let offsets = const { offsets(AHEAD) };
        let target = usize::from(offsets[position % 16]);
        window[at(4)] = window[target];
        window[target] = cell;
        if mover.marks {
            *risen.at(point, 0, 0) = position >= 6;
            *risen.at(point, (position as isize % 3 - 1) * AHEAD, -1) |= position < 3;
        }
        (position != usize::from(STAY), position == AHEAD_POSITION)
    }
}

/// Returns the offset in a [`Window`] of each position, for a row that runs in the direction `ahead`.
const fn offsets(ahead: isize) -> [u16; 16] {
    let (above, level, below) = (1, 1 + STRIDE as u16, 1 + 2 * STRIDE as u16);
    let mut offsets = [0; 16];
    let mut position = 0;
    while position < 9 {
        let sideways = (position as i16 % 3 - 1) * ahead as i16;
        offsets[position] = [above, level, below][position / 3].wrapping_add_signed(sideways);
        position += 1;
    }
    offsets
}
