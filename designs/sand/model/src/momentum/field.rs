//! The pressure field, which makes a liquid incompressible. `designs/sand/docs/water.md` explains it.
//!
//! After the moves, `survey` measures the liquid in each block and on each link, and `solver` finds the pressures that
//! let as much leave each block as enters it. The next frame's forces take their [`Current`] from the result.

mod solver;
mod survey;

use std::ops::{Index, IndexMut};

use sand_facts::momentum::field::{BLOCK, COLUMNS, DITHER_STRIDE, HALF_CELL, ROWS, STILL};
use sandgate_base::geometry::Point;

use super::Physics;
use crate::world::World;

/// The distance from one row of blocks to the next. A border of dry blocks with closed links surrounds them all.
const STRIDE: usize = COLUMNS + 2;

/// The pressures and the currents, for each block of 8x8 cells. It is indexed by a block's column and row.
#[derive(Clone, PartialEq, Eq)]
pub struct Field(Vec<Block>);

/// One block of the [`Field`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Whether it is mostly liquid. The pressure of a dry block is not solved for, and is zero except in a blast.
    pub is_wet: bool,
    /// The pressure at its centre. A unit of difference gives water a unit of speed in one frame.
    pub pressure: u16,
    /// Its links to the block on its left and to the one below it.
    pub links: [Link; 2],
}

/// The way from one block's centre to the next, which is eight lines of cells side by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// A bit for each line that liquid can pass along, from the top or the left. Between dry blocks there are none.
    pub lines: u8,
    /// The speed along those lines, to the right or down, in 2,048ths of a cell a frame.
    pub speed: i16,
    /// Whether it is clearly narrower than the link that its liquid comes from.
    pub is_mouth: bool,
}

/// What the field says about one cell's place.
pub(super) struct Current {
    pub is_wet: bool,
    pub is_pressed: bool,
    /// The speeds to the right and down, in half cells a frame. An axis has none if no link reaches the cell along it.
    pub speeds: [Option<i8>; 2],
}

impl Link {
    /// Whether it is open, and has at most four fifths of the other's lines.
    #[inline(always)]
    fn is_narrower_than(self, other: Self) -> bool {
        self.lines != 0 && 5 * self.lines.count_ones() <= 4 * other.lines.count_ones()
    }
}

impl Default for Field {
    fn default() -> Self {
        Self(vec![Block::default(); STRIDE * (ROWS + 2)])
    }
}

impl Index<Point> for Field {
    type Output = Block;

    fn index(&self, block: Point) -> &Block {
        &self.0[number(block)]
    }
}

impl IndexMut<Point> for Field {
    fn index_mut(&mut self, block: Point) -> &mut Block {
        &mut self.0[number(block)]
    }
}

impl Field {
    /// Every block's column and row, bottom row first and from left to right.
    pub fn places() -> impl Iterator<Item = Point> {
        (0..ROWS).rev().flat_map(|y| (0..COLUMNS).map(move |x| Point { x, y }))
    }

    /// Replaces the field with the one that follows from it and from the `world` after the moves.
    pub(crate) fn update(&mut self, physics: &Physics, world: &World) {
        let eases = self.survey(physics, world);
        self.solve(&eases);
    }

    /// Returns whether the field could have any effect on a cell of this block.
    pub(super) fn reaches(&self, block: Point) -> bool {
        self[block].is_wet || self.links(number(block)).as_flattened().iter().any(|link| link.lines != 0)
    }

    #[inline(always)]
    pub(super) fn current(&self, Point { x, y }: Point, frame: u32) -> Current {
        let at = number(Point { x: x / BLOCK, y: y / BLOCK });
        let (Block { is_wet, pressure, .. }, [sideways, upright]) = (self.0[at], self.links(at));
        // A rising column moves by its surplus, which takes no velocity along. Its cells look upstream for theirs instead.
        let rise = (-i32::from(upright[1].speed) / HALF_CELL).max(0);
        Current {
            is_wet,
            is_pressed: is_wet && pressure > 0,
            speeds: [
                blend([sideways, upright], is_wet, [x, y], 0, frame),
                blend([upright, sideways], is_wet, [y, x], rise, frame),
            ],
        }
    }

    /// Returns a block's links: the left and the right one, and the upper and the lower one.
    #[inline(always)]
    fn links(&self, at: usize) -> [[Link; 2]; 2] {
        let [left, lower] = self.0[at].links;
        [[left, self.0[at + 1].links[0]], [self.0[at - STRIDE].links[1], lower]]
    }
}

fn number(block: Point) -> usize {
    (block.y + 1) * STRIDE + block.x + 1
}

/// Returns the speed of a cell along the axis of `links`. Its place on the screen is `along` that axis, in a `line`.
/// It takes the speed of the place that is `lead` half cells nearer to the second link.
#[inline(always)]
fn blend(
    [links, crossing]: [[Link; 2]; 2],
    is_wet: bool,
    [along, line]: [usize; 2],
    lead: i32,
    frame: u32,
) -> Option<i8> {
    let is_open = links.map(|link| link.lines >> (line % BLOCK) & 1 == 1);
    let (place, nearest) = (2 * (along % BLOCK) as i32 + 1, along % BLOCK / (BLOCK / 2));
    if !(is_open[nearest] || is_wet && is_open[1 - nearest]) {
        return None;
    }
    // The second link's share, in sixteenths. A narrower link rules its whole half, or its mouth would starve it. Where solids
    // leave the block too short for that, as in the bend of a thin pipe, one link rules all of it.
    let is_short = || (crossing[0].lines | crossing[1].lines).count_ones() < 4;
    let share = match [0, 1].map(|it| links[it].is_narrower_than(links[1 - it])) {
        _ if !is_wet => 16 * nearest as i32,
        [true, false] if is_short() => 0,
        [false, true] if is_short() => 16,
        [true, false] => (2 * place - 16).max(0),
        [false, true] => (2 * place).min(16),
        _ if is_open[0] != is_open[1] && is_short() => 16 * i32::from(is_open[1]),
        _ => (place + lead).min(16),
    };
    let [first, second] = [0, 1].map(|it| if is_open[it] { i32::from(links[it].speed) } else { 0 });
    Some(rounded(first * (16 - share) + second * share, line, frame))
}

/// Rounds sixteen times a speed to half cells a frame. A whole line rounds alike, so that it moves as one, while a
/// link's eight lines differ, so that together they keep the fraction. The pattern must move with the frame, or the
/// lines that round down would be left behind.
#[inline(always)]
fn rounded(sixteenfold: i32, line: usize, frame: u32) -> i8 {
    let dither = ((line as u32 + DITHER_STRIDE * (frame / 2)) as u8).reverse_bits() / 4;
    let size = sixteenfold.abs() / 16;
    let whole = if size < STILL { 0 } else { (size + i32::from(dither) * (HALF_CELL / 64)) / HALF_CELL };
    (whole * sixteenfold.signum()) as i8
}
