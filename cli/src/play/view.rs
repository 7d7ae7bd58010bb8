//! Which part of the screen the window shows.

use sandgate_base::geometry::{HEIGHT, WIDTH};

const SIZE: [i64; 2] = [WIDTH as i64, HEIGHT as i64];
/// Four doublings give a zoom of sixteen times.
const MOST_DOUBLINGS: i64 = 4;

/// The window's zoom and position. The default shows the whole screen.
#[derive(Clone, Copy, Default)]
pub struct View {
    doublings: i64,
    /// How far the window's top left corner is from the screen's, in the window's pixels.
    corner: [i64; 2],
}

impl View {
    pub fn zoom(self) -> i64 {
        1 << self.doublings
    }

    /// Returns the pixel of the screen that is shown at this `pixel` of the window.
    pub fn locate(self, pixel: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| (self.corner[axis] + pixel[axis]) >> self.doublings)
    }

    /// Zooms in by this many `doublings`, or out if they are negative. What is at `pixel` of the window stays there.
    pub fn zoom_at(&mut self, pixel: [i64; 2], doublings: i64) {
        let (before, after) = (self.doublings, (self.doublings + doublings).clamp(0, MOST_DOUBLINGS));
        let corner = [0, 1].map(|axis| ((self.corner[axis] + pixel[axis]) << after >> before) - pixel[axis]);
        *self = Self { doublings: after, corner };
        self.pan([0, 0]);
    }

    /// Drags the picture by so many of the window's pixels.
    pub fn pan(&mut self, by: [i64; 2]) {
        self.corner =
            [0, 1].map(|axis| (self.corner[axis] - by[axis]).clamp(0, SIZE[axis] * (self.zoom() - 1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_zooms_about_the_pointer_and_never_leaves_the_screen() {
        let mut view = View::default();
        view.zoom_at([101, 333], 3);
        assert_eq!([[101, 333], [117, 325]].map(|pixel| view.locate(pixel)), [[101, 333], [103, 332]]);
        view.pan([-9999, 9999]);
        assert_eq!(view.locate([639, 0]), [639, 0]);
        view.zoom_at([5, 5], -9);
        assert_eq!((view.zoom(), view.locate([7, 8])), (1, [7, 8]));
    }
}
