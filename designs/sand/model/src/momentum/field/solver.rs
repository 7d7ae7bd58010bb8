//! Finds the pressures at which as much leaves each wet block as enters it, by successive over-relaxation.

use sand_facts::momentum::field::{BOLD_SWEEPS, COLUMNS, FASTEST, MOST_PRESSURE, OVERSHOOT, ROWS, SWEEPS};
use sandgate_base::geometry::Point;

use super::{Field, STRIDE, number};

/// For each block, how much speed a unit of pressure gives to its two links, in sixteenths.
pub(super) type Eases = Vec<[u8; 2]>;

/// One of a block's four links, as seen from inside the block.
struct Side {
    lines: i32,
    ease: i32,
    /// The speed into the block that the link would have under the present pressures.
    inflow: i32,
}

impl Field {
    /// Starts from the pressures of the last frame, and ends by giving each link the speed that the new ones cause.
    pub(super) fn solve(&mut self, eases: &Eases) {
        for sweep in 0..SWEEPS {
            let step = if sweep < BOLD_SWEEPS { OVERSHOOT } else { 16 };
            for y in (0..ROWS).rev() {
                for turn in 0..COLUMNS {
                    let at = number(Point { x: if sweep % 2 == 1 { turn } else { COLUMNS - 1 - turn }, y });
                    if self.0[at].is_wet {
                        self.0[at].pressure = balanced(self.0[at].pressure, self.sides(at, eases), step);
                    }
                }
            }
        }
        for at in Self::places().map(number) {
            if self.0[at].links.iter().any(|link| link.lines != 0) {
                self.finish(at, eases);
            }
        }
    }

    /// Returns the left, right, upper and lower side.
    #[inline(always)]
    fn sides(&self, at: usize, eases: &Eases) -> [Side; 4] {
        let side = |neighbour: usize, owner: usize, axis: usize, inward: i32| {
            let (link, ease) = (self.0[owner].links[axis], i32::from(eases[owner][axis]));
            let excess = i32::from(self.0[neighbour].pressure) - i32::from(self.0[at].pressure);
            let inflow = inward * i32::from(link.speed) + ((ease * excess + 8) >> 4);
            Side { lines: link.lines.count_ones() as i32, ease, inflow: inflow.clamp(-FASTEST, FASTEST) }
        };
        let (above, below) = (at - STRIDE, at + STRIDE);
        [
            side(at - 1, at, 0, 1),
            side(at + 1, at + 1, 0, -1),
            side(above, above, 1, 1),
            side(below, at, 1, -1),
        ]
    }

    fn finish(&mut self, at: usize, eases: &Eases) {
        let ([left, _, _, lower], [[_, right], [upper, _]]) = (self.sides(at, eases), self.links(at));
        let chains = [[self.0[at - 1].links[0], right], [upper, self.0[at + STRIDE].links[1]]];
        for (axis, speed) in [left.inflow, -lower.inflow].into_iter().enumerate() {
            let link = &mut self.0[at].links[axis];
            link.is_mouth = link.is_narrower_than(chains[axis][usize::from(speed < 0)]);
            link.speed = speed as i16;
        }
    }
}

/// Returns a block's next pressure. It goes `step` sixteenths of the way to the one that would stop the net inflow.
///
/// A unit of pressure takes `give / 16` off that inflow. The reciprocal can be rough, since it changes only how fast the
/// pressure settles, and not where. A liquid cannot pull, so the pressure stays above zero.
#[inline(always)]
fn balanced(pressure: u16, sides: [Side; 4], step: i32) -> u16 {
    let inflow: i32 = sides.iter().map(|side| side.lines * side.inflow).sum();
    let give: i32 = sides.iter().map(|side| side.lines * side.ease).sum();
    let Some(reciprocal) = i64::from(u16::MAX).checked_div(i64::from((give + 7) / 8)) else { return 0 };
    let change = (i64::from((inflow * step) >> 6) * reciprocal + (1 << 12)) >> 13;
    (i64::from(pressure) + change).clamp(0, MOST_PRESSURE.into()) as u16
}
