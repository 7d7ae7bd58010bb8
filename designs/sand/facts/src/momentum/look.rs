//! The shades that a cell has on the screen.

use sandgate_base::Color;

use super::Momentum;
use crate::element::Element;

pub const SHADES: usize = 4;
/// A texture repeats after this many columns and rows.
pub const TILE: [usize; 2] = [64, 32];
const BRICK: [usize; 2] = [8, 4];
const STREAK: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The shades run from the first to the second.
    pub calm: [Color; 2],
    pub foam: [Color; 2],
    pub texture: Texture,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Texture {
    #[default]
    Grain,
    Streaks,
    Bricks,
}

impl Texture {
    pub const NAMES: [(&str, Self); 3] =
        [("grain", Self::Grain), ("streaks", Self::Streaks), ("bricks", Self::Bricks)];

    /// The shade of the pixel at `x` and `y`.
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

/// `part` of the way from one colour to another, in `whole` steps.
pub(crate) fn blend([from, to]: [Color; 2], part: usize, whole: usize) -> Color {
    let channel = |at: usize| usize::from(from.0[at]) * (whole - part) + usize::from(to.0[at]) * part;
    Color(std::array::from_fn(|at| (channel(at) / whole) as u8))
}

impl Momentum {
    /// For each code in the SRAM.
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
