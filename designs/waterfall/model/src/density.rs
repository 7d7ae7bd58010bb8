//! Draws the picture by counting the particles in each pixel.

use sandgate_base::geometry::{PIXELS, Point};
use sandgate_base::{Color, Picture};
use waterfall_facts::look::{BAR, BRICK, MAX_COUNT, MORTAR, STONE, WATER};
use waterfall_facts::{Rect, Settings};

use super::Particle;
use super::motion::pixel;

/// How many white and blue particles each pixel holds, up to [`MAX_COUNT`]. A pixel has two bits for white, and above them
/// two for blue.
pub struct Density(Vec<u8>);

impl Density {
    /// Counts the live particles in `slots`, all of which must be on the screen.
    pub fn of(slots: &[Option<Particle>]) -> Self {
        let mut counts = vec![0; PIXELS];
        for particle in slots.iter().flatten() {
            let [x, y] = particle.at.map(|position| pixel(position) as usize);
            let (both, low) = (&mut counts[Point::new(x, y).index()], 2 * u8::from(particle.is_blue));
            *both += u8::from(*both >> low & 3 < MAX_COUNT) << low;
        }
        Self(counts)
    }

    /// Packs the counts as the SRAM holds them. A word has four pixels, with the leftmost in its lowest bits.
    pub fn words(&self) -> impl Iterator<Item = u16> {
        self.0
            .as_chunks::<4>()
            .0
            .iter()
            .map(|pixels| pixels.iter().rfold(0, |word, both| word << 4 | u16::from(*both)))
    }

    /// Colours each pixel by its counts, and then draws the solids and the bar over the water.
    pub fn picture(&self, settings: &Settings) -> Picture {
        let water = self.0.iter().map(|both| WATER[usize::from(both >> 2 & 3)][usize::from(both & 3)].0);
        let mut picture = Picture::from_pixels(water.collect());
        settings.solids.iter().for_each(|solid| paint(&mut picture, solid, masonry));
        paint(&mut picture, &settings.bar, |_| BAR);
        picture
    }
}

fn paint(picture: &mut Picture, rect: &Rect, color_at: impl Fn(Point) -> Color) {
    for y in rect.top..=rect.bottom {
        for point in (rect.left..=rect.right).map(|x| Point::new(x as usize, y as usize)) {
            picture.set(point, color_at(point));
        }
    }
}

fn masonry(Point { x, y }: Point) -> Color {
    let [width, height] = BRICK;
    let shift = y / height % 2 * width / 2;
    if (x + shift) % width == width - 1 || y % height == height - 1 { MORTAR } else { STONE }
}
