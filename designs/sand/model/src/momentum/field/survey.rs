//! Measures the world for the solver: which blocks are wet, and how open, heavy and fast each link is.

use std::rc::Rc;

use sand_facts::momentum::field::{
    BLAST_PRESSURE, BLOCK, CALM, DAMPED, DAMPING, DISTURBED, EASE_BY_WEIGHT, FASTEST, GRAVITY, HALF_CELL,
    MOST_EASE, MOUTH_LOSSES, ROWS, THICKNESS,
};
use sand_facts::{Element, Motion};
use sandgate_base::geometry::Point;

use super::solver::Eases;
use super::{Field, Link, number};
use crate::momentum::Physics;
use crate::world::{World, offset};

/// Eight cells in a line, with a bit for each. A powder is solid while it rests, and otherwise none of the three.
#[derive(Clone, Copy, Default)]
struct Line {
    solid: u8,
    liquid: u8,
    air: u8,
}

/// The totals of the liquids and moving powders in a part of a block.
#[derive(Clone, Copy, Default)]
struct Load {
    cells: i32,
    weight: i32,
    velocity: [i32; 2],
    most_drag: u8,
}

/// What one block holds.
#[derive(Clone, Copy, Default)]
struct Sample {
    /// The rows from the top, each from the left, and the columns from the left, each from the top.
    lines: [[Line; BLOCK]; 2],
    /// The upper two quarters, and the lower two.
    quarters: [[Load; 2]; 2],
    blasts: i32,
}

impl Field {
    /// Leaves each link with the speed that it would have without pressure.
    pub(super) fn survey(&mut self, physics: &Physics, world: &World) -> Eases {
        let mut samples = vec![None; self.0.len()];
        let mut sample = |place: Point| {
            Rc::clone(
                samples[number(place)].get_or_insert_with(|| Rc::new(Sample::of(physics, world, place))),
            )
        };
        for place in Self::places() {
            let sample = may_matter(physics, world, place).then(|| sample(place));
            self[place].is_wet = sample.as_ref().is_some_and(|it| it.is_wet());
            if !self[place].is_wet {
                self[place].pressure = sample.map_or(0, |it| it.blasts * BLAST_PRESSURE) as u16;
            }
        }
        let mut eases = vec![[0; 2]; self.0.len()];
        for place @ Point { x, y } in Self::places() {
            let pairs =
                [x.checked_sub(1).map(|x| [Point { x, y }, place]), Some([place, Point { x, y: y + 1 }])];
            for (axis, pair) in pairs.into_iter().enumerate() {
                let wet_ends = pair.iter().flatten().filter(|end| self[**end].is_wet).count();
                let old = self[place].links[axis];
                let measured = pair.filter(|_| wet_ends > 0).and_then(|pair| {
                    let [first, second] = pair.map(&mut sample);
                    measure([&first, &second], axis, wet_ends == 2, old)
                });
                (self[place].links[axis], eases[number(place)][axis]) = measured.unwrap_or_default();
            }
        }
        eases
    }
}

/// Returns whether a block holds any liquid or blast.
fn may_matter(physics: &Physics, world: &World, place: Point) -> bool {
    let rows = (0..BLOCK)
        .map(|row| &world.codes[offset(Point::new(place.x * BLOCK, place.y * BLOCK + row))..][..BLOCK]);
    let mut codes = rows.filter(|row| *row != [0; BLOCK]).flatten();
    codes.any(|code| physics.is_liquid(Element(*code)) || physics.of(Element(*code)).blasts)
}

/// Returns the link between two blocks and its ease, unless it is closed. The left or the upper block comes first.
fn measure(ends: [&Sample; 2], axis: usize, is_inside: bool, old: Link) -> Option<(Link, u8)> {
    let (mut passable, mut soaked, mut filled) = (0, 0, 0);
    for line in 0..BLOCK {
        let halves = [ends[0].lines[axis][line].reversed(), ends[1].lines[axis][line]];
        if halves.iter().all(|half| half.is_open()) {
            passable |= 1 << line;
            if halves.iter().any(|half| half.liquid != 0) {
                soaked |= 1 << line;
                filled += halves.iter().map(|half| (!half.air & 0b1111).count_ones() as i32).sum::<i32>();
            }
        }
    }
    // Beside a solid, dry lines may lie beyond a thin wall.
    let lines = if passable == u8::MAX { passable } else { widest_side(passable) & soaked };
    let room = Some((BLOCK as u32 * lines.count_ones()) as i32).filter(|room| *room > 0)?;
    let load = ends[0].half(axis, 1).with(ends[1].half(axis, 0));

    // Air makes a link light, which is what places the surface within a block.
    let depth = if is_inside { room } else { filled.min(room) };
    let ease = (EASE_BY_WEIGHT * load.cells * room).checked_div(load.weight * depth).unwrap_or(MOST_EASE);
    // The cells on closed lines stand still, and must not count.
    let mean =
        (32 * load.velocity[axis] / load.cells.clamp(1, room) * (HALF_CELL / 32)).clamp(-FASTEST, FASTEST);
    let speed = coasted(mean, old, axis, load.most_drag) as i16;
    Some((Link { lines, speed, is_mouth: false }, ease.min(MOST_EASE) as u8))
}

/// Returns a link's speed after a frame of friction and gravity. `mean` is the speed of its cells.
fn coasted(mean: i32, old: Link, axis: usize, drag: u8) -> i32 {
    let own = i32::from(old.speed);
    let speed = if old.lines != 0 && own.abs() < CALM && (mean - own).abs() < DISTURBED { own } else { mean };
    let loss = DAMPING * i32::from(speed.abs() < DAMPED)
        + THICKNESS * i32::from(drag) * i32::from(axis == 0)
        + MOUTH_LOSSES[axis] * speed.abs() / 512 * i32::from(old.is_mouth);
    (speed - ((speed * loss + 128) >> 8) + GRAVITY * axis as i32).clamp(-FASTEST, FASTEST)
}

/// A block has one pressure, so where a thin wall splits it, it belongs to the side that is at least half of it. Returns
/// the lines of that side, or all of them if there is none.
fn widest_side(lines: u8) -> u8 {
    match (lines.trailing_ones(), lines.leading_ones()) {
        (run @ 4.., _) => u8::MAX >> (8 - run),
        (_, run @ 4..) => u8::MAX << (8 - run),
        _ => lines,
    }
}

impl Line {
    fn reversed(self) -> Self {
        Self {
            solid: self.solid.reverse_bits(),
            liquid: self.liquid.reverse_bits(),
            air: self.air.reverse_bits(),
        }
    }

    /// Returns whether liquid that enters at bit 0 is in touch with the block's pressure. It must reach the centre, or
    /// else end at a solid that goes on to the far side, as at the bend of a thin pipe. No other liquid may lie beyond.
    fn is_open(self) -> bool {
        let reach = self.solid.trailing_zeros();
        u32::from(self.liquid) >> reach == 0 && (reach >= 4 || reach > 0 && self.solid >> 7 == 1)
    }

    /// Counts the air that no solid parts from a liquid.
    fn air_in_sight(self) -> u32 {
        let spread = |seen: u8, _| seen | (seen << 1 | seen >> 1) & !self.solid;
        ((1..BLOCK).fold(self.liquid, spread) & self.air).count_ones()
    }
}

impl Load {
    fn with(self, other: Self) -> Self {
        Self {
            cells: self.cells + other.cells,
            weight: self.weight + other.weight,
            velocity: [0, 1].map(|axis| self.velocity[axis] + other.velocity[axis]),
            most_drag: self.most_drag.max(other.most_drag),
        }
    }
}

impl Sample {
    fn of(physics: &Physics, world: &World, place: Point) -> Self {
        if place.y == ROWS {
            return Self { lines: [[Line { air: u8::MAX, ..Line::default() }; BLOCK]; 2], ..Self::default() };
        }
        let mut sample = Self::default();
        for y in 0..BLOCK {
            for x in 0..BLOCK {
                let cell = world.cell_at(offset(Point::new(place.x * BLOCK + x, place.y * BLOCK + y)));
                let matter = physics.of(cell.element);
                let is_liquid = matter.motion == Some(Motion::Liquid);
                let is_air = cell.element == Element::BLANK || matter.motion == Some(Motion::Gas);
                let is_solid = !is_air && !is_liquid && (matter.motion.is_none() || cell.state == 0);
                for (axis, line, bit) in [(0, y, x), (1, x, y)] {
                    let line = &mut sample.lines[axis][line];
                    line.solid |= u8::from(is_solid) << bit;
                    line.liquid |= u8::from(is_liquid) << bit;
                    line.air |= u8::from(is_air) << bit;
                }
                if !is_air && !is_solid {
                    let (weight, velocity) = (matter.weight.into(), cell.velocity().map(i32::from));
                    let quarter = &mut sample.quarters[y / 4][x / 4];
                    *quarter = quarter.with(Load { cells: 1, weight, velocity, most_drag: matter.drag });
                }
                sample.blasts += i32::from(matter.blasts);
            }
        }
        sample
    }

    /// A block is wet if it has more liquid than air, whether one looks along its rows or its columns. The air beyond a
    /// thin wall does not count.
    fn is_wet(&self) -> bool {
        let liquid: u32 = self.lines[0].iter().map(|row| row.liquid.count_ones()).sum();
        liquid > 32
            || self.lines.iter().all(|lines| liquid > lines.iter().map(|line| line.air_in_sight()).sum())
    }

    /// Returns the load of the first or the second half along an axis.
    fn half(&self, axis: usize, half: usize) -> Load {
        let quarter =
            |other: usize| if axis == 0 { self.quarters[other][half] } else { self.quarters[half][other] };
        quarter(0).with(quarter(1))
    }
}
