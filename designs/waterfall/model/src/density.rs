//! Draws the picture by counting the particles in each pixel.

use sandgate_base::geometry::{PIXELS, Point};
use sandgate_base::{Color, Picture};
use waterfall_facts::look::{BAR, BRICK, MAX_COUNT, MORTAR, STONE, WATER};
use waterfall_facts::{Rect, Settings};

use super::Particle;
use super::motion::pixel;

/// How many white and blue particles each pixel holds, up to [`MAX_COUNT`].
pub struct Density(Vec<[u8; 2]>);

impl Density {
    /// Counts the live particles in `slots`, all of which must be on the screen.
    pub fn of(slots: &[Option<Particle>]) -> Self {
        let mut counts = vec![[0; 2]; PIXELS];
        for particle in slots.iter().flatten() {
            let [x, y] = particle.at.map(|position| pixel(position) as usize);
            let count = &mut counts[Point::new(x, y).index()][usize::from(particle.is_blue)];
            *count = MAX_COUNT.min(*count + 1);
        }
        Self(counts)
    }

    /// Packs the counts as the SRAM holds them. A word has four pixels, with the leftmost in its lowest bits. Each
    /// pixel has two bits for white, and above them two for blue.
    pub fn words(&self) -> impl Iterator<Item = u16> {
        let (words, _) = self.0.as_flattened().as_chunks::<8>();
        words.iter().map(|counts| counts.iter().rfold(0, |word, count| word << 2 | u16::from(*count)))
    }

    /// Colours each pixel by its counts, and then draws the solids and the bar over the water.
    pub fn picture(&self, settings: &Settings) -> Picture {
        let water = self.0.iter().map(|[white, blue]| WATER[usize::from(*blue)][usize::from(*white)].0);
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
