//! What the monitor shows.

use serde::{Deserialize, Serialize};

use crate::Color;
use crate::geometry::{PIXELS, Point, WIDTH};

/// One 640x480 picture. The default is black.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    #[serde(with = "serde_bytes")]
    rgb: Vec<u8>,
}

impl Default for Picture {
    fn default() -> Self {
        Self { rgb: vec![0; 3 * PIXELS] }
    }
}

impl Picture {
    /// Makes a picture by calling `color_at` for each pixel, in reading order.
    pub fn from_fn(mut color_at: impl FnMut(Point) -> Color) -> Self {
        let mut picture = Self::default();
        for (y, row) in picture.rgb.as_chunks_mut().0.chunks_exact_mut(WIDTH).enumerate() {
            row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = color_at(Point::new(x, y)).0);
        }
        picture
    }

    /// Takes the pixels in reading order. This is quicker than [`from_fn`](Self::from_fn) for a model that draws by rows.
    ///
    /// # Panics
    /// Panics unless there is exactly one item for each pixel of the screen.
    pub fn from_pixels(pixels: Vec<[u8; 3]>) -> Self {
        assert_eq!(pixels.len(), PIXELS, "a picture fills the screen");
        Self { rgb: pixels.into_flattened() }
    }

    /// The pixels in reading order, as three bytes each: red, green and blue.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// Returns the colour at `point`, which must be on the screen.
    pub fn get(&self, point: Point) -> Color {
        Color(self.rgb.as_chunks().0[point.index()])
    }

    /// Sets the colour at `point`, which must be on the screen.
    #[inline]
    pub fn set(&mut self, point: Point, color: Color) {
        self.rgb.as_chunks_mut().0[point.index()] = color.0;
    }
}
