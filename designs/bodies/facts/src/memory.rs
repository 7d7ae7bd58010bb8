//! Where the state lies in the SRAM.
//!
//! Addresses and lengths here count 32-bit numbers. Each number takes two 16-bit words, with the lower half first.

use super::{MAX_BODIES, WALLS};

/// The fields at the start of a body's record, in order. The rest of the record holds values that the hardware derives
/// from them.
#[derive(Clone, Copy)]
pub enum Field {
    /// The x of the centre, in pixels.
    X,
    /// The y of the centre, in pixels.
    Y,
    /// The angle in degrees clockwise, from 0 to under 360.
    Angle,
    /// The velocity to the right, in pixels a frame.
    Vx,
    /// The velocity downward, in pixels a frame.
    Vy,
    /// The clockwise spin, as the speed at the radius of gyration, in pixels a frame.
    Rim,
    /// Half a box's width, or a circle's radius, in pixels.
    HalfWidth,
    /// Half a box's height, or a circle's radius, in pixels.
    HalfHeight,
    /// One for a circle, and zero for a box.
    IsCircle,
    /// One for a fixed body, and zero for one that moves.
    IsFixed,
}

/// The number of [`Field`]s.
pub const FIELDS: usize = Field::IsFixed as usize + 1;
/// The length of a wall's or a body's record.
pub const RECORD: usize = 16;
/// The address of the first body's record, which follows those of the walls.
pub const FIRST_BODY: usize = WALLS.len() * RECORD;
/// The address of the record of a body that joins in the next frame. A width of zero means that none is waiting.
pub const NEWCOMER: usize = FIRST_BODY + MAX_BODIES * RECORD;

/// The numbers that belong to the whole world, in order from [`FIRST_GLOBAL`].
#[derive(Clone, Copy)]
pub enum Global {
    /// The number of bodies, from 0 to [`MAX_BODIES`].
    Bodies,
    /// The number of impulses that the last step left, from 0 to [`MAX_CONTACTS`](crate::MAX_CONTACTS).
    Impulses,
    /// The downward speed that a body gains in each frame, in pixels a frame.
    Gravity,
    /// The restitution, from 0 to 1.
    Bounce,
    /// The coefficient of friction, from 0 to 2.
    Friction,
    /// One if the last step had to leave out pairs or contacts, and otherwise zero.
    IsCrowded,
    /// One in a pause, and otherwise zero.
    IsPaused,
    /// One if the last body is selected for editing, and otherwise zero.
    HasSelected,
    /// The selected body's speed, from 0 to 9 pixels a frame.
    Speed,
    /// The direction of the selected body's velocity, in degrees clockwise from the right.
    Aim,
    /// The last random number, from 0 to under 1.
    Random,
}

/// The number of [`Global`]s.
pub const GLOBALS: usize = Global::Random as usize + 1;
/// The address of the first [`Global`]. The record between the newcomer's and this address is the editor's pointer.
pub const FIRST_GLOBAL: usize = NEWCOMER + 2 * RECORD;

/// The numbers of an impulse's record that are state: a key, the part along the normal, and the part across it.
///
/// The key names the contact. Bit 0 is its point, bits 8:1 are the second body's record, bits 16:9 are the first
/// body's, and bit 17 is set if both bodies move.
pub const IMPULSE_FIELDS: usize = 3;
/// The length of an impulse's record. The last number is scratch space for the hardware.
pub const IMPULSE: usize = 4;
/// The address of the first impulse's record.
pub const FIRST_IMPULSE: usize = FIRST_GLOBAL + RECORD;
