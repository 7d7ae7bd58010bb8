//! The colours of the bodies and their surroundings.

use sandgate_base::Color;

/// The colour of the walls.
pub const BORDER: Color = Color::unpack(0x5A6478);
/// The colour of the background's grid lines.
pub const GRID: Color = Color::unpack(0x222A3A);
/// The colour of a pixel whose shade differs from that of the pixel above it or to its left.
pub const OUTLINE: Color = Color::unpack(0x080A10);
/// The distance between the grid's lines in pixels, counted from the inside of the walls.
pub const GRID_PITCH: usize = 32;

/// The shade of a pixel that no body covers.
///
/// A *shade* is a number that [`color`] turns into a colour. Each body has an even shade. Half of a circle takes the
/// odd shade after it, so that its spin can be seen.
pub const BACKGROUND: u8 = 0;
/// The shade of the pointer, which shows the selected body's speed and aim.
pub const POINTER: u8 = 2;
/// The shade of a fixed body.
pub const FIXED: u8 = 4;
/// The shade of the selected body. [`FIXED`] is added to it if that body is fixed.
pub const SELECTED: u8 = 8;
/// The shade of a joint.
pub const JOINT: u8 = 6;
/// The first of the sixteen pairs of shades that moving bodies take in turn.
pub const MOVING: u8 = 32;
/// The number of shades. Every shade is less than this.
pub const SHADES: u8 = 64;

/// Half the pointer's length, in frames of travel. Its tip is where the selected body's velocity would take it in twice
/// this many frames.
pub const POINTER_FRAMES: f64 = 4.0;
/// Half the thickness of the pointer, of a rod and of the mouse's grab, in pixels. At 1.5, the edges of a rod that hangs
/// from a whole pixel would lie on pixels' centres, and flicker.
pub const LINE_HALF_WIDTH: f64 = 1.75;
/// The radius of the dot that shows a pin, in pixels.
pub const PIN_RADIUS: f64 = 3.0;

const HUES: [u32; 8] = [0xF06050, 0x40B0F0, 0xF0C040, 0x9080F0, 0x50C880, 0xF08C40, 0x40C8C8, 0xE070B8];

/// Returns the colour of a shade. An odd shade is a third darker than the even one before it.
pub fn color(shade: u8) -> Color {
    let whole = match shade & !1 {
        POINTER => 0xFF4040,
        FIXED => 0x8890A0,
        JOINT => 0xE8E0C8,
        SELECTED => 0xFFFFFF,
        both if both == SELECTED + FIXED => 0xC8D8FF,
        pair if pair >= MOVING => HUES[usize::from(pair / 2) % HUES.len()],
        _ => 0x141A26,
    };
    Color(Color::unpack(whole).0.map(|level| if shade % 2 == 1 { level - level / 3 } else { level }))
}
