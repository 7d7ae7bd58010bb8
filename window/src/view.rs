//! Where the picture lies in the window, and how far it is zoomed.

use eframe::egui::emath::GuiRounding;
use eframe::egui::{Pos2, Rect, Vec2};

/// Four doublings give a zoom of sixteen times.
const MOST_DOUBLINGS: i32 = 4;
/// At a whole scale every pixel has the same size, which is worth giving up this much of the room for.
const SPARE_ROOM: f32 = 0.25;

/// The default shows the whole picture.
#[derive(Clone, Copy)]
pub struct View {
    doublings: i32,
    /// How far the picture's middle is from the room's, in the picture's pixels.
    offset: Vec2,
    /// The part of the window that is for the picture, in points.
    room: Rect,
    /// The picture's size, in its own pixels.
    size: Vec2,
    /// How many of the display's pixels make a point.
    density: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { doublings: 0, offset: Vec2::ZERO, room: Rect::ZERO, size: Vec2::ONE, density: 1.0 }
    }
}

impl View {
    pub fn fit(&mut self, room: Rect, size: Vec2, density: f32) {
        *self = Self { room, size, density, ..*self };
        self.pan(Vec2::ZERO);
    }

    pub fn zoom(self) -> i32 {
        1 << self.doublings
    }

    pub fn room(self) -> Rect {
        self.room
    }

    /// How many points one of the picture's pixels takes.
    pub fn scale(self) -> f32 {
        let most = (self.room.size() * self.density / self.size).min_elem().max(0.01);
        let fitting = if most.floor() >= most * (1.0 - SPARE_ROOM) { most.floor() } else { most };
        fitting * self.zoom() as f32 / self.density
    }

    /// Where the whole picture lies. When zoomed, that is more than the room.
    pub fn area(self) -> Rect {
        let corner = self.room.center() + (self.offset - self.size / 2.0) * self.scale();
        Rect::from_min_size(corner.round_to_pixels(self.density), self.size * self.scale())
    }

    /// Returns the picture's pixel at this place in the window. It may be beyond the edges.
    pub fn locate(self, place: Pos2) -> [i64; 2] {
        let pixel = ((place - self.area().min) / self.scale()).floor();
        [pixel.x as i64, pixel.y as i64]
    }

    /// Returns the square of the window that shows this pixel.
    pub fn square(self, [x, y]: [i64; 2]) -> Rect {
        Rect::from_min_size(
            self.area().min + Vec2::new(x as f32, y as f32) * self.scale(),
            Vec2::splat(self.scale()),
        )
    }

    /// Zooms in by this many `doublings`, or out if they are negative. What is at `place` stays there.
    pub fn zoom_at(&mut self, place: Pos2, doublings: i32) {
        let pixel = (place - self.area().min) / self.scale();
        self.doublings = (self.doublings + doublings).clamp(0, MOST_DOUBLINGS);
        self.pan(place - self.area().min - pixel * self.scale());
    }

    /// Drags the picture by so many points, but no further than to bring its edge to the room's.
    pub fn pan(&mut self, by: Vec2) {
        let slack = ((self.size - self.room.size() / self.scale()) / 2.0).max(Vec2::ZERO);
        self.offset = (self.offset + by / self.scale()).clamp(-slack, slack);
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{pos2, vec2};

    use super::*;

    fn view(room: Vec2, density: f32) -> View {
        let mut view = View::default();
        view.fit(Rect::from_min_size(Pos2::ZERO, room), vec2(640.0, 480.0), density);
        view
    }

    #[test]
    fn it_zooms_about_the_pointer_and_never_leaves_the_picture() {
        let mut view = view(vec2(640.0, 480.0), 1.0);
        view.zoom_at(pos2(101.0, 333.0), 3);
        let places = [pos2(101.0, 333.0), pos2(117.0, 325.0)];
        assert_eq!(places.map(|place| view.locate(place)), [[101, 333], [103, 332]]);
        view.pan(vec2(-9999.0, 9999.0));
        assert_eq!(view.locate(pos2(639.0, 0.0)), [639, 0]);
        view.zoom_at(pos2(5.0, 5.0), -9);
        assert_eq!((view.zoom(), view.locate(pos2(7.0, 8.0))), (1, [7, 8]));
    }

    #[test]
    fn a_pixel_takes_a_whole_number_of_the_displays_unless_that_wastes_the_room() {
        let pixels = |height: f32, density: f32| view(vec2(2000.0, height), density).scale() * density;
        assert_eq!([pixels(560.0, 1.0), pixels(560.0, 2.0), pixels(700.0, 1.5)], [1.0, 2.0, 2.0]);
        assert_eq!([pixels(840.0, 1.0), pixels(240.0, 1.0)], [1.75, 0.5]);
    }
}
