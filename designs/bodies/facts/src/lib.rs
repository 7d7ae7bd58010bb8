//! The facts that the rigid bodies' model and hardware share: limits, the method's constants, keys and colours.
//!
//! `designs/bodies/README.md` explains the method. Lengths are in pixels, speeds in pixels a frame, and angles in
//! degrees, unless an item says otherwise. y grows downward.

pub mod editor;
pub mod look;
pub mod memory;

/// Every number is signed fixed point in 32 bits, of which this many are the fraction.
pub const FRACTION_BITS: u32 = 16;

/// The most bodies that a world holds, not counting the walls.
pub const MAX_BODIES: usize = 128;
/// The most pairs of bodies with overlapping bounds that a frame has time to examine. Further pairs are left out.
pub const MAX_PAIRS: usize = 608;
/// The most contacts that a frame has time to solve. A contact is one pair's, and has one point or two. Further contacts
/// are left out.
pub const MAX_CONTACTS: usize = 512;
/// The most joints that a world holds, not counting the mouse's grab.
pub const MAX_JOINTS: usize = 32;
/// A pass in which bodies bounce is repeated, so that an impact travels along a row. The passes of one substep may solve
/// [`MAX_CONTACTS`] in all, and each counts as at least this many.
pub const LEAST_PASS: usize = 64;

/// The space inside the walls: the least and greatest x, then the least and greatest y.
pub const INSIDE: [[f64; 2]; 2] = [[8.0, 632.0], [8.0, 472.0]];
/// Each wall's centre x and y, half width and half height. The walls are thick so that nothing can come out of the far
/// side.
pub const WALLS: [[f64; 4]; 4] = [
    [320.0, 672.0, 720.0, 200.0],
    [-192.0, 240.0, 200.0, 640.0],
    [832.0, 240.0, 200.0, 640.0],
    [320.0, -192.0, 720.0, 200.0],
];
/// The least and greatest side of a box or diameter of a circle. Only a fixed body may be larger.
pub const SIZES: [f64; 2] = [8.0, 128.0];

/// The least and greatest density. With [`SIZES`], they keep a light body's share of an impulse from rounding to all of it.
pub const DENSITIES: [f64; 2] = [0.1, 10.0];
/// Masses are kept in units of this many square pixels at a density of one, so that the heaviest fits. A spring's
/// stiffness is kept in the same unit.
pub const MASS_UNIT: f64 = 64.0;
/// A motor's torque is kept in units of this much, so that the strongest fits.
pub const TORQUE_UNIT: f64 = 1024.0;
/// The torque of a motor that is given no limit, in [`TORQUE_UNIT`]s.
pub const TOP_TORQUE: f64 = 30_000.0;

/// The default gravity, which is the downward speed that a body gains in each frame. A scene may set 0 to 2.
pub const GRAVITY: f64 = 0.25;
/// The default restitution, which is the share of its closing speed that a bounce gives back. A scene may set 0 to 1.
pub const BOUNCE: f64 = 0.3;
/// The default coefficient of friction. A scene may set 0 to 2.
pub const FRICTION: f64 = 0.5;

/// The limit on a body's speed along each axis, and on the speed that its spin has at its radius of gyration.
pub const TOP_SPEED: f64 = 16.0;
/// The limit on a box's spin, in radians a frame. The solver assumes that a contact point moves in a straight line for
/// a whole frame, which would be far from true of a box that turned faster.
pub const TOP_BOX_SPIN: f64 = 0.5;
/// The distance from a box's centre to its corner, in radii of gyration. It is the square root of three, rounded up.
pub const CORNER: f64 = 1.75;
/// Two bodies at rest have a contact if the gap between them is less than this.
pub const MARGIN: f64 = 0.5;
/// The furthest that a body can go in one frame, whatever strikes it. A body this close to a fixed one has a contact
/// with it.
pub const REACH: f64 = 23.0;
/// When two boxes meet, a face of the fixed one, or else of the first, gives the normal unless the other has a gap that is
/// wider by this much. Without the margin, the choice would flicker from frame to frame.
pub const PREFERENCE: f64 = 0.125;
/// Two faces that overlap by less than this length do not touch, so that a box can slide over the seam between two
/// others.
pub const SEAM: f64 = 0.125;
/// Two normals are parallel if the sine of the angle between them is under this.
pub const PARALLEL: f64 = 1.0 / 256.0;
/// An overlap or a rigid joint's stretch of more than this is reported, as a [`Limit`].
pub const DEEP: f64 = 3.0;
/// A circle whose path would cut into a corner by less than this depth is let past it.
pub const GRAZE: f64 = 0.25;
/// Bodies bounce only if they meet faster than gravity makes them fall in this many frames, so that they can come to rest.
pub const BOUNCE_FRAMES: f64 = 4.0;
/// The least and greatest value of that speed, whatever the gravity.
pub const BOUNCE_SPEEDS: [f64; 2] = [1.0 / 16.0, 1.0];
/// A contact whose impulse along the normal is under this bears no load.
pub const SLACK: f64 = 1.0 / 256.0;

/// The lower limit on a contact's gap, which is negative in an overlap. Like the next two limits, it bounds the
/// solver's numbers, and an ordinary frame does not reach it.
pub const DEEPEST: f64 = -127.0;
/// The solver treats any wider gap as this wide.
pub const WIDEST_GAP: f64 = 64.0;
/// The upper limit on the effective mass of one point of a contact while the other is held. It grows without bound as
/// the two points come together.
pub const TOP_PAIRED_MASS: f64 = 128.0;

/// The number of substeps into which the solver divides a frame. It must be a power of two.
pub const SUBSTEPS: u32 = 8;
/// The depth of overlap that the solver leaves alone, so that a contact at rest stays closed.
pub const SLOP: f64 = 1.0 / 16.0;
/// The speed at which the solver undoes each pixel of overlap.
///
/// With [`GIVE`], it makes a contact a stiff, damped spring. A tall stack shakes if the product of the two is doubled.
pub const STIFFNESS: f64 = 2.0;
/// While it undoes an overlap, a contact gives up one part in this many of its impulse in each substep, which makes it
/// soft. It must be a power of two.
pub const GIVE: u32 = 16;
/// The upper limit on what a contact gives up. It is under [`TOP_PUSH`], so that no load can press a body through a wall.
pub const TOP_GIVE: f64 = 0.875;
/// The upper limit on the speed at which an overlap is undone.
pub const TOP_PUSH: f64 = 1.0;
/// The upper limit on a contact's impulse in one substep. Impulses are divided by the reduced mass of their two bodies,
/// so this is a speed.
pub const TOP_IMPULSE: f64 = 63.0;
/// While the solver runs, every speed saturates at plus or minus this.
pub const SOLVER_RANGE: f64 = 2048.0;
/// A contact's relative speed and travel saturate at plus or minus this.
pub const ROW_RANGE: f64 = 512.0;

/// How a pin or a rod holds: the share of its two points' relative speed that it stops in a substep, the speed at which it
/// closes each pixel between them, and the upper limit on that speed along each axis. At that limit it bears [`TOP_IMPULSE`].
pub const RIGID: [f64; 3] = [0.75, 2.0, 16.0];
/// The same for the mouse's grab. These make a spring that is damped just enough not to overshoot.
pub const GRABBING: [f64; 3] = [1.0 / 8.0, 1.0 / 32.0, 2.0];
/// The upper limit on a motor's speed either way, in degrees a frame. It is within [`TOP_BOX_SPIN`].
pub const TOP_MOTOR: f64 = 28.0;

/// A body that is held up against gravity, is slower than this and is not gaining speed keeps only [`CALM`] of its speed
/// in each frame, so that a pile stops rolling. A body with a joint is left to swing.
pub const CREEP: f64 = 0.125;
/// The share of its speed that a body slower than [`CREEP`] keeps in each frame.
pub const CALM: f64 = 15.0 / 16.0;
/// Such a body stops dead if its travel in the frame is under this, so that rounding errors cannot make it drift. One that
/// is gaining speed keeps its speed, but stays in place.
pub const STILL: f64 = 1.0 / 256.0;
/// A body with a joint keeps its speed too, and must travel this many times less to stay in place, or a pendulum would linger at each end of a small swing.
pub const SWINGING: f64 = 8.0;
/// A body is gaining speed if it gains more than this in a frame. Rounding alone gives it less.
pub const GAIN: f64 = 1.0 / 16_384.0;

/// The coefficients of t, t^3, t^5 and t^7 in a polynomial for the sine of t quarter turns. They add up to exactly one,
/// so a right angle has an exact sine.
pub const SINE: [f64; 4] = [102_943.0 / 65_536.0, -42_329.0 / 65_536.0, 5206.0 / 65_536.0, -284.0 / 65_536.0];

/// The number of frames that the self-test checks.
pub const SELF_TEST_FRAMES: u32 = 16;

/// A limit of the engine that a run can reach. Each is a bit of [`Global::Reached`](memory::Global::Reached).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// A frame had more than [`MAX_PAIRS`] or [`MAX_CONTACTS`].
    Crowd = 1,
    /// A body was held to [`TOP_SPEED`] or [`TOP_BOX_SPIN`].
    Speed = 2,
    /// A body was knocked so far from its course in one round that it could have passed through another.
    Knock = 4,
    /// Two bodies overlapped by more than [`DEEP`].
    Overlap = 8,
    /// A pin or a rigid rod was off by more than [`DEEP`] along an axis.
    Stretch = 16,
    /// A joint was not made, because one of its bodies was missing or the world had [`MAX_JOINTS`].
    LostJoint = 32,
}
