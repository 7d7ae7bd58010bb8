//! The colours.

use sandgate_base::Color;

pub const BORDER: Color = Color::unpack(0x5A6478);
pub const GRID: Color = Color::unpack(0x222A3A);
pub const OUTLINE: Color = Color::unpack(0x080A10);
/// The grid's lines are this far apart, from the inside of the walls.
pub const GRID_PITCH: usize = 32;

/// A shade is a place in [`color`]'s table. Each body has an even one, and half of a circle takes the next.
pub const BACKGROUND: u8 = 0;
pub const POINTER: u8 = 2;
pub const FIXED: u8 = 4;
pub const SELECTED: u8 = 8;
/// The first of the sixteen pairs that moving bodies take in turn.
pub const MOVING: u8 = 32;
pub const SHADES: u8 = 64;

/// The pointer shows where the selected body will be after twice this many frames.
pub const POINTER_FRAMES: f64 = 4.0;
pub const POINTER_HALF_WIDTH: f64 = 1.5;

const HUES: [u32; 8] = [0xF06050, 0x40B0F0, 0xF0C040, 0x9080F0, 0x50C880, 0xF08C40, 0x40C8C8, 0xE070B8];

pub fn color(shade: u8) -> Color {
    let whole = match shade & !1 {
        POINTER => 0xFF4040,
        FIXED => 0x8890A0,
        SELECTED => 0xFFFFFF,
        both if both == SELECTED + FIXED => 0xC8D8FF,
        pair if pair >= MOVING => HUES[usize::from(pair / 2) % HUES.len()],
        _ => 0x141A26,
    };
    Color(Color::unpack(whole).0.map(|level| if shade % 2 == 1 { level - level / 3 } else { level }))
}
