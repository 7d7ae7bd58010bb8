//! The shades that a cell has on the screen.

use sandgate_base::Color;

use super::Momentum;
use crate::element::Element;

/// The number of shades that each element has.
pub const SHADES: usize = 4;
/// A texture repeats after this many columns and rows.
pub const TILE: [usize; 2] = [64, 32];
const BRICK: [usize; 2] = [8, 4];
const STREAK: usize = 8;

/// How an element is drawn under momentum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The colours of its first and last shade. The other shades lie evenly between them.
    pub calm: [Color; 2],
    /// The colours of a liquid's first and last shade while it is foam.
    pub foam: [Color; 2],
    /// The pattern that gives each pixel its shade. Foam is always drawn as [`Texture::Grain`].
    pub texture: Texture,
}

/// A pattern of shades. It is fixed to the screen, and does not move with the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Texture {
    /// Each pixel has a random shade.
    #[default]
    Grain,
    /// Each horizontal run of eight pixels has a random shade.
    Streaks,
    /// Staggered bricks of 8x4 pixels take the first two shades, and the mortar takes the last.
    Bricks,
}

impl Texture {
    /// Each texture's word in a rule file, in the order of the variants.
    pub const NAMES: [(&str, Self); 3] =
        [("grain", Self::Grain), ("streaks", Self::Streaks), ("bricks", Self::Bricks)];

    /// Returns the shade of the pixel at `x` and `y`, which is less than [`SHADES`].
    pub fn shade(self, x: usize, y: usize) -> usize {
        let (x, y) = (x % TILE[0], y % TILE[1]);
        match self {
            Self::Grain => noise(x, y) % SHADES,
            Self::Streaks => noise((x + noise(0, y)) % TILE[0] / STREAK, y) % SHADES,
            Self::Bricks => {
                let x = (x + y / BRICK[1] * BRICK[0] / 2) % TILE[0];
                let is_mortar = x.is_multiple_of(BRICK[0]) || y.is_multiple_of(BRICK[1]);
                if is_mortar { SHADES - 1 } else { noise(x / BRICK[0], y / BRICK[1]) % 2 }
            }
        }
    }
}

fn noise(x: usize, y: usize) -> usize {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1);
    (mix(mix(mix((1 + x + y * TILE[0]) as u32))) >> 24) as usize
}

/// Returns the colour that is `part / whole` of the way from one colour to another.
pub(crate) fn blend([from, to]: [Color; 2], part: usize, whole: usize) -> Color {
    let channel = |at: usize| usize::from(from.0[at]) * (whole - part) + usize::from(to.0[at]) * part;
    Color(std::array::from_fn(|at| (channel(at) / whole) as u8))
}

impl Momentum {
    /// Returns the texture and the shades of each code that the SRAM can hold, including the codes of foam.
    pub fn swatches(&self) -> [(Texture, [Color; SHADES]); Element::LIMIT] {
        let shades = |ends| std::array::from_fn(|shade| blend(ends, shade, SHADES - 1));
        std::array::from_fn(|code| match self.foams().find(|(_, foam)| foam.index() == code) {
            Some((liquid, _)) => (Texture::Grain, shades(self.of(liquid).look.foam)),
            None => {
                let look = self.of(Element(code as u8)).look;
                (look.texture, shades(look.calm))
            }
        })
    }
}
