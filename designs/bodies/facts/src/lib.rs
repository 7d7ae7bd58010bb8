//! The rigid bodies' facts: limits, the method's constants, keys and colours. docs/bodies.md explains them. Units are
//! pixels, frames and degrees.

pub mod editor;
pub mod look;
pub mod memory;

/// Every number has this many bits of fraction, in 32.
pub const FRACTION_BITS: u32 = 16;

pub const MAX_BODIES: usize = 128;
/// Pairs whose bounds overlap. A frame has time to examine this many.
pub const MAX_PAIRS: usize = 608;
pub const MAX_CONTACTS: usize = 768;

/// The least and the most x and y inside the walls.
pub const INSIDE: [[f64; 2]; 2] = [[8.0, 632.0], [8.0, 472.0]];
/// Each wall's centre, half width and half height. They are too thick for anything to come out of the far side.
pub const WALLS: [[f64; 4]; 4] = [
    [320.0, 672.0, 720.0, 200.0],
    [-192.0, 240.0, 200.0, 640.0],
    [832.0, 240.0, 200.0, 640.0],
    [320.0, -192.0, 720.0, 200.0],
];
/// Of a side or a diameter. Only a fixed body may be larger.
pub const SIZES: [f64; 2] = [8.0, 128.0];

pub const GRAVITY: f64 = 0.25;
pub const BOUNCE: f64 = 0.3;
pub const FRICTION: f64 = 0.5;

/// Along each axis, and at the radius of gyration.
pub const TOP_SPEED: f64 = 16.0;
/// In radians. Contacts are straight lines for a frame, which a box that turned faster would make untrue.
pub const TOP_BOX_SPIN: f64 = 0.5;
/// A box's corner is the root of three times as far out as its radius of gyration.
pub const CORNER: f64 = 1.75;
/// Bodies that are at rest and this near have a contact.
pub const MARGIN: f64 = 0.5;
/// How far a body can go in a frame, whatever strikes it. Within this, it has a contact with anything fixed.
pub const REACH: f64 = 23.0;
/// The second box's face must be this much better to be chosen, so that the choice does not flicker.
pub const PREFERENCE: f64 = 0.125;
/// Faces that share less than this length do not touch, so that a box slides over a seam.
pub const SEAM: f64 = 0.125;
/// A circle that would cut a corner by less than this goes past it, if it has this speed.
pub const GRAZE: f64 = 0.25;
pub const GRAZE_SPEED: f64 = 0.5;
/// A contact that closes slower than this does not bounce.
pub const BOUNCE_SPEED: f64 = 1.0;

/// Limits on a contact, which no sound frame reaches.
pub const DEEPEST: f64 = -127.0;
pub const TOP_REBOUND: f64 = 31.0;
pub const WIDEST_GAP: f64 = 64.0;

pub const SUBSTEPS: u32 = 8;
pub const BOUNCE_PASSES: u32 = 3;
/// An overlap that is left alone, so that a contact at rest stays closed.
pub const SLOP: f64 = 1.0 / 16.0;
/// The speed at which each pixel of overlap is undone, and the part of its impulse that a contact gives up meanwhile.
/// Together they make a stiff, damped spring. A tall stack shakes if their product is doubled.
pub const STIFFNESS: f64 = 2.0;
pub const GIVE: u32 = 16;
/// The most speed at which an overlap is undone.
pub const TOP_PUSH: f64 = 1.0;
/// In a substep. It is a speed, as a contact counts in the reduced mass of its two bodies.
pub const TOP_IMPULSE: f64 = 63.0;
/// No speed within a frame goes beyond this.
pub const SOLVER_RANGE: f64 = 2048.0;

/// A body that is held up, and slower than this, keeps only `CALM` of its speed. So a pile stops rolling.
pub const CREEP: f64 = 0.125;
pub const CALM: f64 = 15.0 / 16.0;
/// One that is slower than this, and would move less, stops. So rounding cannot walk it away.
pub const STILL: f64 = 1.0 / 256.0;

/// Of t, t^3, t^5 and t^7 in the sine of t quarter turns. They add up to exactly one.
pub const SINE: [f64; 4] = [102_943.0 / 65_536.0, -42_329.0 / 65_536.0, 5206.0 / 65_536.0, -284.0 / 65_536.0];

pub const SELF_TEST_FRAMES: u32 = 16;
