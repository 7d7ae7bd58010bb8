//! Where the state lies in the SRAM.
//!
//! Addresses and lengths here count 32-bit numbers. Each number takes two 16-bit words, with the lower half first.

use super::{MAX_BODIES, MAX_JOINTS, WALLS};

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
    /// The mass of each square pixel.
    Density,
}

/// The number of [`Field`]s.
pub const FIELDS: usize = Field::Density as usize + 1;
/// The length of a wall's, a body's or a joint's record.
pub const RECORD: usize = 32;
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
    /// The number of joints, from 0 to [`MAX_JOINTS`].
    Joints,
    /// The sum of the [`Limit`](crate::Limit)s that have been reached since the reset.
    Reached,
}

/// The number of [`Global`]s.
pub const GLOBALS: usize = Global::Reached as usize + 1;
/// The address of a record that the hardware uses as scratch space.
pub const SPARE: usize = NEWCOMER + RECORD;
/// The address of the first [`Global`].
pub const FIRST_GLOBAL: usize = SPARE + RECORD;

/// The fields at the start of a joint's record, in order. The rest of the record holds values that the hardware derives
/// from them.
#[derive(Clone, Copy)]
pub enum JointField {
    /// The joint's [`Kind`], or zero in an empty record.
    Kind,
    /// The number of the first body's record. The world is record 0, which is the floor's.
    First,
    /// The number of the second body's record.
    Second,
    /// The point that is held on the first body, from its centre along its width, in pixels.
    FirstX,
    /// The same along its height.
    FirstY,
    /// The point that is held on the second body, from its centre along its width.
    SecondX,
    /// The same along its height.
    SecondY,
    /// A rod's length in pixels. Zero is replaced by the length that the rod has in its first substep.
    Length,
    /// A spring's force for each pixel of stretch, in [`MASS_UNIT`](crate::MASS_UNIT)s. Zero is for a rigid joint.
    Stiffness,
    /// How fast a motor turns the second body against the first, in degrees a frame clockwise.
    Motor,
    /// The most torque that the motor has, in [`TORQUE_UNIT`](crate::TORQUE_UNIT)s. Zero is for no motor.
    Torque,
    /// The last substep's impulse on the second body, to the right. It is divided by the two bodies' reduced mass.
    ImpulseX,
    /// The same, downward.
    ImpulseY,
    /// That impulse times the first body's lever.
    FirstTwist,
    /// That impulse times the second body's lever.
    SecondTwist,
    /// The motor's impulse in the last substep.
    Drive,
}

/// What a joint does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It holds a point of one body on a point of the other. The two bodies do not collide.
    Pin = 1,
    /// It keeps two points a length apart, rigidly or as a spring.
    Rod,
    /// It is the mouse, which pulls a point of a body softly toward a point of the world.
    Grab,
}

/// The number of [`JointField`]s.
pub const JOINT_FIELDS: usize = JointField::Drive as usize + 1;
/// The address of the record of a joint that is made in the next frame. In place of the two points that it will hold,
/// it has one point of the world, twice.
pub const NEW_JOINT: usize = FIRST_GLOBAL + RECORD;
/// The address of the record of the mouse's grab. The joints' records follow it.
pub const GRAB: usize = NEW_JOINT + RECORD;

/// The numbers of an impulse's record that are state: a key, the part along the normal at each of the two points, and
/// the part across it.
///
/// The key names the contact's pair. Bits 7:0 are the second body's record, bits 15:8 are the first body's, and bit 16
/// is set if both bodies move.
pub const IMPULSE_FIELDS: usize = 4;
/// The length of an impulse's record. The rest of it is scratch space for the hardware.
pub const IMPULSE: usize = 16;
/// The address of the first impulse's record.
pub const FIRST_IMPULSE: usize = GRAB + (1 + MAX_JOINTS) * RECORD;
