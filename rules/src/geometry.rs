//! The shape of the world. x grows to the right and y downward.

use serde::{Deserialize, Serialize};

pub const WIDTH: usize = 640;
pub const HEIGHT: usize = 480;
pub const CELLS: usize = WIDTH * HEIGHT;

/// The leftmost column of each faucet.
pub const FAUCET_X: [usize; 4] = [120, 248, 376, 504];

/// A cell of the world, and so a pixel of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

impl Point {
    pub const fn new(x: usize, y: usize) -> Self {
        Self { x, y }
    }

    /// The point at these coordinates, if they are on the screen.
    pub fn checked(x: i64, y: i64) -> Option<Self> {
        let point = Self::new(x.try_into().ok()?, y.try_into().ok()?);
        (point.x < WIDTH && point.y < HEIGHT).then_some(point)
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
