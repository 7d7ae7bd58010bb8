//! What the monitor shows.

use sandgate_rules::Color;
use sandgate_rules::geometry::{PIXELS, Point};
use serde::{Deserialize, Serialize};

/// 640x480 pixels.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    #[serde(with = "serde_bytes")]
    pub(crate) rgb: Vec<u8>,
}

impl Default for Picture {
    fn default() -> Self {
        Self { rgb: vec![0; 3 * PIXELS] }
    }
}

impl Picture {
    /// Takes each pixel from `color_at`.
    pub fn from_fn(mut color_at: impl FnMut(Point) -> Color) -> Self {
        Self { rgb: Point::all().flat_map(|point| color_at(point).0).collect() }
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
