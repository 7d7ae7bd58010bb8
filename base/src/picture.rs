//! What the monitor shows.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;

use crate::Color;
use crate::geometry::{HEIGHT, PIXELS, Point, WIDTH};

/// One picture. A design's are 640x480, and only outside Verilog shows other sizes. The default is black.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    width: usize,
    #[serde(with = "serde_bytes")]
    rgb: Vec<u8>,
}

impl Default for Picture {
    fn default() -> Self {
        Self::black([WIDTH, HEIGHT])
    }
}

impl Picture {
    /// Makes a black picture of this width and height.
    pub fn black([width, height]: [usize; 2]) -> Self {
        Self { width, rgb: vec![0; 3 * width * height] }
    }

    /// Makes a 640x480 picture by calling `color_at` for each pixel, in reading order.
    pub fn from_fn(color_at: impl FnMut(Point) -> Color) -> Self {
        Self::of_size([WIDTH, HEIGHT], color_at)
    }

    /// Like [`from_fn`](Self::from_fn), for any width above 0 and any height.
    pub fn of_size(size: [usize; 2], mut color_at: impl FnMut(Point) -> Color) -> Self {
        let mut picture = Self::black(size);
        for (y, row) in picture.rgb.as_chunks_mut().0.chunks_exact_mut(size[0]).enumerate() {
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
        Self { width: WIDTH, rgb: pixels.into_flattened() }
    }

    /// The picture stretched to a `size`, as a monitor would stretch it.
    pub fn scaled(&self, size: [usize; 2]) -> Cow<'_, Self> {
        let [width, height] = self.size();
        let source = |Point { x, y }| self.get(Point::new(x * width / size[0], y * height / size[1]));
        if size == [width, height] { Cow::Borrowed(self) } else { Cow::Owned(Self::of_size(size, source)) }
    }

    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.rgb.len() / 3 / self.width]
    }

    /// Every point of the picture, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let [width, height] = self.size();
        (0..height).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)))
    }

    /// The point at these coordinates, if the picture has it.
    pub fn point(&self, x: i64, y: i64) -> Option<Point> {
        let (point, [width, height]) = (Point::new(x.try_into().ok()?, y.try_into().ok()?), self.size());
        (point.x < width && point.y < height).then_some(point)
    }

    /// The pixels in reading order, as three bytes each: red, green and blue.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// The same bytes, to be changed.
    pub fn rgb_mut(&mut self) -> &mut [u8] {
        &mut self.rgb
    }

    /// Returns the colour at `point`, which must be in the picture.
    #[inline]
    pub fn get(&self, point: Point) -> Color {
        Color(self.rgb.as_chunks().0[point.y * self.width + point.x])
    }

    /// Sets the colour at `point`, which must be in the picture.
    #[inline]
    pub fn set(&mut self, point: Point, color: Color) {
        self.rgb.as_chunks_mut().0[point.y * self.width + point.x] = color.0;
    }
}
