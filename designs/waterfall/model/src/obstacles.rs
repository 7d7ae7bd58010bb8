//! Tables that find the rectangles near a pixel, in a time that does not depend on how many there are. Each entry is a
//! set, with a bit for each rectangle.

use sandgate_base::geometry::{HEIGHT, WIDTH};
use waterfall_facts::Rect;

/// The screen's width and height, in pixels.
pub const SCREEN: [i32; 2] = [WIDTH as i32, HEIGHT as i32];

/// A rectangle as its first and last pixel along x, and then along y.
pub type Extent = [[i32; 2]; 2];

pub fn extent(rect: Rect) -> Extent {
    [[rect.left, rect.right], [rect.top, rect.bottom]]
}

struct Table([u32; WIDTH]);

impl Table {
    fn new(extents: &[Extent], axis: usize, holds: impl Fn([i32; 2], i32) -> bool) -> Self {
        Self(std::array::from_fn(|pixel| {
            extents.iter().rfold(0, |set, extent| set << 1 | u32::from(holds(extent[axis], pixel as i32)))
        }))
    }

    fn at(&self, pixel: i32) -> u32 {
        self.0.get(pixel as usize).copied().unwrap_or(0)
    }
}

/// Answers whether a box touches any rectangle.
pub struct Overlaps {
    begun: [Table; 2],
    unended: [Table; 2],
}

impl Overlaps {
    pub fn new(extents: &[Extent]) -> Self {
        Self {
            begun: [0, 1].map(|axis| Table::new(extents, axis, |[first, _], pixel| first <= pixel)),
            unended: [0, 1].map(|axis| Table::new(extents, axis, |[_, last], pixel| pixel <= last)),
        }
    }

    /// Returns whether any rectangle touches the box that has these two pixels at opposite corners.
    #[inline]
    pub fn any_between(&self, from: [i32; 2], to: [i32; 2]) -> bool {
        let along = |axis: usize| {
            self.begun[axis].at(from[axis].max(to[axis])) & self.unended[axis].at(from[axis].min(to[axis]))
        };
        along(0) & along(1) != 0
    }
}

/// The faces that a particle can meet while it goes one way along one axis.
pub struct Faces {
    /// Each face's coordinate, in the order in which a particle would meet them. The remaining entries are far off the
    /// screen, so that an empty set finds a face that is never reached.
    pixels: [i32; u32::BITS as usize + 1],
    ahead: Table,
    in_line: Table,
}

impl Faces {
    pub fn new(extents: &[Extent], axis: usize, is_backward: bool) -> Self {
        let (side, way) = if is_backward { (1, -1) } else { (0, 1) };
        let mut extents = extents.to_vec();
        extents.sort_by_key(|extent| way * extent[axis][side]);
        Self {
            pixels: std::array::from_fn(|nth| {
                extents.get(nth).map_or(way * i32::from(i16::MAX), |it| it[axis][side])
            }),
            ahead: Table::new(&extents, axis, |ends, pixel| way * ends[side] > way * pixel),
            in_line: Table::new(&extents, 1 - axis, |[first, last], pixel| (first..=last).contains(&pixel)),
        }
    }

    /// Returns the coordinate of the first face ahead of `pixel` in the row or column `line`.
    #[inline]
    pub fn first(&self, pixel: i32, line: i32) -> i32 {
        self.pixels[(self.ahead.at(pixel) & self.in_line.at(line)).trailing_zeros() as usize]
    }
}
