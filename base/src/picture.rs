//! What the monitor shows.

use serde::{Deserialize, Serialize};

use crate::Color;
use crate::geometry::{PIXELS, Point, WIDTH};

/// 640x480 pixels.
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
    /// Takes each pixel from `color_at`.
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
    /// Unless there is one for each pixel of the screen.
    pub fn from_pixels(pixels: Vec<[u8; 3]>) -> Self {
        assert_eq!(pixels.len(), PIXELS, "a picture fills the screen");
        Self { rgb: pixels.into_flattened() }
    }

    /// Three bytes to a pixel, in reading order.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    pub fn get(&self, point: Point) -> Color {
        Color(self.rgb.as_chunks().0[point.index()])
    }

    #[inline]
    pub fn set(&mut self, point: Point, color: Color) {
        self.rgb.as_chunks_mut().0[point.index()] = color.0;
    }
}
