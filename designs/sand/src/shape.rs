//! The cells that a shape covers, a row at a time. They are part of the scene format, so only integer arithmetic is
//! used, which gives the same cells on every machine.

use std::ops::Range;

use sandgate::geometry::{HEIGHT, WIDTH};

/// The area of a paint. Its numbers are in cells, and it may reach beyond the screen, where it is clipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A rectangle: the x and y of its top left cell, its width and its height.
    Rect([i64; 4]),
    /// A disc: the x and y of its centre, and its radius.
    Circle([i64; 3]),
    /// A line with round ends: x0, y0, x1 and y1, and then how far it spreads to each side.
    Line([i64; 4], i64),
}

type Columns = Range<i64>;

const NONE: Columns = 0..0;
const ALL: Columns = 0..WIDTH as i64;
/// A stand-in for infinity. It is beyond any product of two coordinates, and such a product can be added without
/// overflow.
const UNBOUNDED: i64 = i64::MAX / 2;

impl Shape {
    /// Returns the rows of the screen that the shape reaches.
    pub(super) fn rows(self) -> Range<usize> {
        clip(self.bounds().1, HEIGHT)
    }

    /// Returns the columns that the shape covers in row `y`, from left to right and each only once.
    pub(super) fn spans(self, y: usize) -> impl Iterator<Item = Range<usize>> {
        let spans = match self {
            Self::Rect(_) => [ALL, NONE, NONE],
            Self::Circle(circle) => [chord(circle, y as i64), NONE, NONE],
            Self::Line(line, radius) => line_spans(line, radius, y as i64),
        };
        let (columns, _) = self.bounds();
        spans.into_iter().map(move |span| clip(both(&span, &columns), WIDTH)).filter(|span| !span.is_empty())
    }

    /// Returns the columns and rows of the shape's bounding box.
    fn bounds(self) -> (Range<i64>, Range<i64>) {
        let reach = |from: i64, to: i64, radius: i64| from.min(to) - radius..from.max(to) + radius + 1;
        match self {
            Self::Rect([x, y, width, height]) => (x..x + width, y..y + height),
            Self::Circle([x, y, radius]) => (reach(x, x, radius), reach(y, y, radius)),
            Self::Line([x0, y0, x1, y1], radius) => (reach(x0, x1, radius), reach(y0, y1, radius)),
        }
    }
}

fn chord([centre_x, centre_y, radius]: [i64; 3], y: i64) -> Columns {
    let half = (radius.pow(2) - (y - centre_y).pow(2)).checked_isqrt();
    half.map_or(NONE, |half| centre_x - half..centre_x + half + 1)
}

/// A line covers what lies within `radius` + 1/2 of it between its ends, and within `radius` beyond them.
fn line_spans([x0, y0, x1, y1]: [i64; 4], radius: i64, y: i64) -> [Columns; 3] {
    let (dx, dy) = (x1 - x0, y1 - y0);
    // Both distances are measured from the line's start, and multiplied by its length so that they stay whole numbers.
    let along = |distances| solve(dx, (y - y0) * dy - x0 * dx, distances);
    let across = |distances| solve(dy, -(y - y0) * dx - x0 * dy, distances);
    let end = dx * dx + dy * dy;
    let spread = (i128::from(2 * radius + 1).pow(2) * i128::from(end)).isqrt() as i64 / 2;

    let mut spans = [
        both(&along(-UNBOUNDED..1), &chord([x0, y0, radius], y)),
        both(&along(1..end), &across(-spread..spread + 1)),
        both(&along(end.max(1)..UNBOUNDED), &chord([x1, y1, radius], y)),
    ];
    spans.sort_by_key(|span| span.start);
    spans
}

/// The x for which `slope * x + offset` is among `values`.
fn solve(slope: i64, offset: i64, values: Range<i64>) -> Columns {
    let first_to_reach = |value: i64| (value - offset + slope - 1).div_euclid(slope);
    match slope {
        1.. => first_to_reach(values.start)..first_to_reach(values.end),
        0 if values.contains(&offset) => ALL,
        0 => NONE,
        ..0 => solve(-slope, -offset, 1 - values.end..1 - values.start),
    }
}

fn both(one: &Columns, other: &Columns) -> Columns {
    one.start.max(other.start)..one.end.min(other.end)
}

fn clip(range: Range<i64>, size: usize) -> Range<usize> {
    let [start, end] = [range.start, range.end].map(|at| at.clamp(0, size as i64) as usize);
    start..end
}
