//! What the monitor shows.

use sandgate_rules::geometry::{CELLS, Point};
use sandgate_rules::troll::{self, Ink};
use sandgate_rules::{Color, RuleSet};
use serde::{Deserialize, Serialize};

use crate::controls::Controls;
use crate::world::World;

/// 640x480 pixels.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    #[serde(with = "serde_bytes")]
    rgb: Vec<u8>,
}

impl Default for Picture {
    fn default() -> Self {
        Self { rgb: vec![0; 3 * CELLS] }
    }
}

impl Picture {
    /// The cells in their exact colours.
    pub fn of_world(world: &World, rules: &RuleSet) -> Self {
        let palette = rules.palette();
        let mut pixels: Vec<[u8; 3]> = Vec::with_capacity(CELLS);
        world.rows().for_each(|row| {
            pixels.extend(row.iter().map(|code| palette[usize::from(*code) % palette.len()].0))
        });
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

    /// Draws the cursor, and the troll over it.
    pub(crate) fn with_overlays(mut self, controls: &Controls) -> Self {
        let (x, y, radius) = (controls.cursor.x as i64, controls.cursor.y as i64, i64::from(controls.radius));
        let cross =
            (-radius..=radius).flat_map(|arm| [Point::checked(x + arm, y), Point::checked(x, y + arm)]);
        cross.flatten().for_each(|point| self.set(point, Color::CURSOR));

        let Some(age) = controls.troll_age else { return self };
        let picture = usize::from(age / troll::FRAMES_PER_PICTURE) % troll::PICTURES;
        let inks: Vec<Vec<Ink>> = (0..troll::PICTURE_HEIGHT)
            .map(|y| (0..troll::PICTURE_WIDTH).map(|x| troll::ink(picture, x, y)).collect())
            .collect();
        World::points().for_each(|point| match inks[point.y / troll::SCALE][point.x / troll::SCALE] {
            Ink::Clear => {}
            Ink::Black => self.set(point, Color::BLACK),
            Ink::White => self.set(point, Color::WHITE),
        });
        self
    }
}
