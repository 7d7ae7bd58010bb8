//! Finds the rectangles that touch a box, in a time that does not depend on how many there are.

use sandgate_rules::geometry::{HEIGHT, WIDTH};
use sandgate_rules::waterfall::Rect;

/// The pixels on the screen along x and y.
pub const SCREEN: [i32; 2] = [WIDTH as i32, HEIGHT as i32];

/// The first and last pixel along x and y.
pub type Extent = [[i32; 2]; 2];

pub fn extent(rect: Rect) -> Extent {
    [[rect.left, rect.right], [rect.top, rect.bottom]]
}

pub struct Obstacles {
    extents: Vec<Extent>,
    /// For each axis and pixel, a bit for each rectangle that has begun by there, and for each that has not ended.
    begun: [Vec<u32>; 2],
    unended: [Vec<u32>; 2],
}

impl Obstacles {
    pub fn new(rects: impl IntoIterator<Item = Rect>) -> Self {
        let extents: Vec<Extent> = rects.into_iter().map(extent).collect();
        let table = |holds: fn([i32; 2], i32) -> bool| {
            [0, 1].map(|axis| {
                let those_at =
                    |pixel| extents.iter().rfold(0, |set, it| set << 1 | u32::from(holds(it[axis], pixel)));
                (0..SCREEN[axis]).map(those_at).collect()
            })
        };
        let (begun, unended) = (table(|[first, _], at| first <= at), table(|[_, last], at| at <= last));
        Self { extents, begun, unended }
    }

    /// Those in the box between two pixels, of which the first must be on the screen.
    pub fn between(&self, from: [i32; 2], to: [i32; 2]) -> impl Iterator<Item = &Extent> {
        let [across, down] = [0, 1].map(|axis| {
            let (from, to) = (from[axis], to[axis].clamp(0, SCREEN[axis] - 1));
            self.begun[axis][from.max(to) as usize] & self.unended[axis][from.min(to) as usize]
        });
        let mut rest = across & down;
        std::iter::from_fn(move || {
            let next = self.extents.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(next)
        })
    }
}
