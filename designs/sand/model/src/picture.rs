//! The game on the monitor.

use sand_facts::momentum::Momentum;
use sand_facts::momentum::look::{TILE, Texture};
use sand_facts::troll::{self, Ink};
use sand_facts::{CELLS, CURSOR_COLOR, RuleSet};
use sandgate_base::geometry::Point;
use sandgate_base::{Color, Picture};

use crate::controls::Controls;
use crate::world::World;

impl World {
    /// Draws each cell in its element's exact colour, with no shades, cursor or troll.
    pub fn picture(&self, rules: &RuleSet) -> Picture {
        let palette = rules.palette().map(|Color([r, g, b])| u32::from_le_bytes([r, g, b, 0]));
        let color = |code: &u8| u128::from(palette[usize::from(*code) % palette.len()]);
        // Four pixels make whole words, which are quicker to store than bytes.
        let pixels = |codes: &[u8; 4]| {
            let bytes = codes.iter().rfold(0, |pixels, code| pixels << 24 | color(code)).to_le_bytes();
            std::array::from_fn(|pixel| std::array::from_fn(|channel| bytes[3 * pixel + channel]))
        };
        let mut fours: Vec<[[u8; 3]; 4]> = Vec::with_capacity(CELLS / 4);
        self.rows().for_each(|row| fours.extend(row.as_chunks().0.iter().map(pixels)));
        Picture::from_pixels(fours.into_flattened())
    }

    /// Draws a world of codes as the SRAM holds them under momentum. Each pixel takes the shade that its texture gives
    /// it.
    pub(crate) fn shaded(&self, momentum: &Momentum) -> Picture {
        let (swatches, mut rgb) = (momentum.swatches(), Vec::with_capacity(CELLS));
        for (y, row) in self.rows().enumerate() {
            let shades =
                Texture::NAMES.map(|(_, it)| std::array::from_fn::<_, { TILE[0] }, _>(|x| it.shade(x, y)));
            rgb.extend(row.iter().enumerate().map(|(x, code)| {
                let (texture, colors) = &swatches[usize::from(*code) % swatches.len()];
                colors[shades[*texture as usize][x % TILE[0]]].0
            }));
        }
        Picture::from_pixels(rgb)
    }
}

impl Controls {
    /// Draws the cursor, and the troll over it.
    pub(crate) fn overlay(&self, mut screen: Picture) -> Picture {
        let (x, y, radius) = (self.cursor.x as i64, self.cursor.y as i64, i64::from(self.radius));
        let cross =
            (-radius..=radius).flat_map(|arm| [Point::checked(x + arm, y), Point::checked(x, y + arm)]);
        cross.flatten().for_each(|point| screen.set(point, CURSOR_COLOR));

        let Some(age) = self.troll_age else { return screen };
        let picture = usize::from(age / troll::FRAMES_PER_PICTURE) % troll::PICTURES;
        let inks: Vec<Vec<Ink>> = (0..troll::PICTURE_HEIGHT)
            .map(|y| (0..troll::PICTURE_WIDTH).map(|x| troll::ink(picture, x, y)).collect())
            .collect();
        World::points().for_each(|point| match inks[point.y / troll::SCALE][point.x / troll::SCALE] {
            Ink::Clear => {}
            Ink::Black => screen.set(point, Color::BLACK),
            Ink::White => screen.set(point, Color::WHITE),
        });
        screen
    }
}
