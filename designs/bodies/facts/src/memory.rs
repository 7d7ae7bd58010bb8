//! Where the state lies in the SRAM. An address here counts numbers, each of which is two words with the lower first.

use super::{MAX_BODIES, WALLS};

/// The start of a body's record. The hardware keeps what it works out from these in the rest.
#[derive(Clone, Copy)]
pub enum Field {
    X,
    Y,
    Angle,
    Vx,
    Vy,
    Rim,
    HalfWidth,
    HalfHeight,
    IsCircle,
    IsFixed,
}

pub const FIELDS: usize = Field::IsFixed as usize + 1;
pub const RECORD: usize = 16;
/// The walls' records come first.
pub const FIRST_BODY: usize = WALLS.len() * RECORD;
/// A body that joins in the next frame, unless it has no width.
pub const NEWCOMER: usize = FIRST_BODY + MAX_BODIES * RECORD;

#[derive(Clone, Copy)]
pub enum Global {
    Bodies,
    Impulses,
    Gravity,
    Bounce,
    Friction,
    IsCrowded,
    IsPaused,
    HasSelected,
    Speed,
    Aim,
    Random,
}

pub const GLOBALS: usize = Global::Random as usize + 1;
pub const FIRST_GLOBAL: usize = NEWCOMER + 2 * RECORD;

/// An impulse is a key and two parts. In its lowest bits the key has the point, the second body's record, the first's,
/// and whether both move. A fourth number is the hardware's own.
pub const IMPULSE_FIELDS: usize = 3;
pub const IMPULSE: usize = 4;
pub const FIRST_IMPULSE: usize = FIRST_GLOBAL + RECORD;
