//! What happens when two cells that share a side meet in one step. They may swap places, share their speed or rebound,
//! and such a swap is the only way that a cell moves.

use sand_facts::Element;
use sand_facts::momentum::{PACES, PACKED, STEPS, UTMOST};

use super::{Cell, Physics};

/// The bit that is set in the code of a cell that has already moved along this axis in this step.
pub(super) const MOVED: u8 = 0x80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Axis {
    Horizontal,
    Vertical,
}

pub(super) fn pace(frame: u32, step: usize) -> i8 {
    PACES[(frame as usize * STEPS + step) % PACES.len()] as i8
}

impl Physics {
    /// Returns what the pair's two places hold after they meet. The first place is the left or the upper one. A cell
    /// tries to move only if its speed toward the other exceeds `pace`.
    pub(super) fn meet(&self, pair: [Cell; 2], axis: Axis, pace: i8) -> [Cell; 2] {
        let speed = pair.map(|cell| cell.velocity()[axis as usize]);
        let push = pair.map(|cell| self.grip(cell.element) >> 4);
        let resistance = pair.map(|cell| self.grip(cell.element) & 15);
        let has_moved = pair.map(|cell| cell.element.0 & MOVED != 0);
        let goes = |it: usize| push[it] > 0 && !has_moved[it] && [speed[0], -speed[1]][it] > pace;
        if !goes(0) && !goes(1) {
            return pair;
        }

        let yields = |it: usize| !has_moved[it] || resistance[it] == 0;
        let enters = |it: usize| goes(it) && push[it] > resistance[1 - it] && yields(1 - it);
        if enters(0) || enters(1) {
            return [1, 0].map(|it| {
                let is_blasted = push[1 - it] == UTMOST && (1..UTMOST).contains(&push[it]);
                let state = pair[if is_blasted { 1 - it } else { it }].state;
                Cell { element: Element(pair[it].element.0 | MOVED), state }
            });
        }

        // A blocked blast keeps its speed. So does a blocked fall, which the next frame's forces turn into an impact.
        let hits = |it: usize| goes(it) && push[it] < UTMOST && (it, axis) != (0, Axis::Vertical);
        let shoves = |it: usize| hits(it) && (1..=push[it]).contains(&push[1 - it]);
        let sum = speed[0] + speed[1];
        [0, 1].map(|it| {
            let mut velocity = pair[it].velocity();
            velocity[axis as usize] = match (shoves(0) || shoves(1), hits(it)) {
                (true, true) => sum / 2,
                (true, false) => sum - sum / 2,
                (false, true) if resistance[it] == PACKED => 0,
                (false, true) => -speed[it] / 2,
                (false, false) => speed[it],
            };
            Cell::moving(pair[it].element, velocity)
        })
    }
}
