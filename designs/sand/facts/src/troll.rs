//! The troll's animation: four pictures of a face that rocks from side to side as it laughs.

/// The number of pictures, which are shown in a loop.
pub const PICTURES: usize = 4;
/// A picture's width, in its own pixels.
pub const PICTURE_WIDTH: usize = 160;
/// A picture's height, in its own pixels.
pub const PICTURE_HEIGHT: usize = 120;
/// Each pixel of a picture covers this many cells each way, so that the picture fills the screen.
pub const SCALE: usize = 4;
/// How many frames each picture stays on the screen. The troll scatters flames as each one appears.
pub const FRAMES_PER_PICTURE: u8 = 10;
/// The length of the whole animation, in frames.
pub const FRAMES: u8 = 120;

/// A pixel of a picture. The discriminant is its code in the ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// The world shows through.
    Clear = 0,
    /// The outline and the features of the face.
    Black = 1,
    /// The skin and the teeth.
    White = 2,
}

/// Returns the pixel at `x` and `y` of a `picture`, which must be less than [`PICTURES`]. The face is drawn with
/// integer arithmetic, so that it is the same on every machine.
pub fn ink(picture: usize, x: usize, y: usize) -> Ink {
    let (tilt, laugh) = [(-1, 0), (0, 5), (1, 0), (0, 8)][picture];
    let (x, y) = (x as i64 - 80, y as i64 - 58);
    let (x, y) = (x + tilt * y / 7, y - tilt * x / 7);
    // The face is symmetric but for its brows and its gaze.
    let side = x.abs();
    let inside = |x: i64, y: i64, width: i64, height: i64| {
        (x * height).pow(2) + (y * width).pow(2) <= (width * height).pow(2)
    };
    let head = |inset: i64| {
        inside(x, y + 12, 42 - inset, 36 - inset)
            || inside(x, y - 16, 50 - inset, 32 + laugh - inset)
            || inside(side - 50, y + 16 + (side - 50) * 3 / 4, 17 - inset, 8 - inset)
    };
    let mouth = |inset: i64| {
        inside(x, y - 8, 40 - inset, 28 + laugh - inset) && !inside(x, y + 6, 52 + inset, 22 + inset)
    };

    let lip = 17 - x * x / 220;
    let tooth = mouth(2) && x.rem_euclid(8) != 0 && !(lip + 8..=lip + 9 + laugh).contains(&y);
    let eye = inside(side - 17, y + 16, 11, 7 - laugh / 3) && !inside(side - 17, y + 16, 9, 5 - laugh / 3);
    let pupil = inside(side - 17 - 3 * tilt * x.signum(), y + 16, 3, 3);
    let brow_y = if x < 0 { -23 - side / 4 } else { -36 + (side - 18).pow(2) / 24 };
    let brow = (6..30).contains(&side) && (brow_y - 2..=brow_y).contains(&y);
    let nose = y > -2 && inside(x, y, 10, 8) && !inside(x, y + 1, 8, 7);

    if !head(0) {
        Ink::Clear
    } else if !head(2) || (mouth(0) && !tooth) || eye || pupil || brow || nose {
        Ink::Black
    } else {
        Ink::White
    }
}
