//! The shape of the screen. x grows to the right and y downward.

use serde::{Deserialize, Serialize};

/// The width of the screen, in pixels.
pub const WIDTH: usize = 640;
/// The height of the screen, in pixels.
pub const HEIGHT: usize = 480;
/// How many pixels the screen has.
pub const PIXELS: usize = WIDTH * HEIGHT;

/// A pixel of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// The column, from 0 at the left.
    pub x: usize,
    /// The row, from 0 at the top.
    pub y: usize,
}

impl Point {
    /// Makes a point without checking that it is on the screen. [`checked`](Self::checked) does check.
    pub const fn new(x: usize, y: usize) -> Self {
        Self { x, y }
    }

    /// The point at these coordinates, if they are on the screen.
    pub fn checked(x: i64, y: i64) -> Option<Self> {
        let point = Self::new(x.try_into().ok()?, y.try_into().ok()?);
        (point.x < WIDTH && point.y < HEIGHT).then_some(point)
    }

    /// Every point, in reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Self::new(x, y)))
    }

    /// The point at this position in reading order.
    pub const fn from_index(index: usize) -> Self {
        Self::new(index % WIDTH, index / WIDTH)
    }

    /// This point's position in reading order.
    pub const fn index(self) -> usize {
        self.y * WIDTH + self.x
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
