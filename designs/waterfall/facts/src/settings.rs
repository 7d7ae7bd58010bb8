//! What a scene can set, and what the board starts with.

use super::{MAX_SOLIDS, PER_SCATTER, PER_SPEED, WHOLE};

/// A rectangle of whole pixels on the screen. All four edges are part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// Its first column, from 0 to 639.
    pub left: i32,
    /// Its first row, from 0 to 479.
    pub top: i32,
    /// Its last column, from `left` to 639.
    pub right: i32,
    /// Its last row, from `top` to 479.
    pub bottom: i32,
}

impl Rect {
    /// The rectangle that marks an unused solid. It ends before it begins, so no pixel is in it.
    pub const EMPTY: Self = Self { left: 1023, top: 511, right: 0, bottom: 0 };

    /// Creates a rectangle from its top left pixel and its size in pixels.
    pub const fn new([x, y, width, height]: [i32; 4]) -> Self {
        Self { left: x, top: y, right: x + width - 1, bottom: y + height - 1 }
    }
}

/// The waterfall's settings, in the hardware's units. A pair holds the value for x and then the value for y.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The number of slots, from the first, that are kept for particles that a scene placed.
    pub placed: i32,
    /// The number of slots that the source may fill, which follow the placed ones. The two counts add up to at most
    /// [`SLOTS`](crate::SLOTS).
    pub particles: i32,
    /// The most births in a frame, from 0 to [`MAX_FLOW`](crate::controls::MAX_FLOW).
    pub flow: i32,
    /// The downward speed that a particle gains in each frame, in units of 1/[`PER_SPEED`] of a pixel a frame. It is
    /// from 0 to [`MAX_GRAVITY`](crate::controls::MAX_GRAVITY).
    pub gravity: i32,
    /// The share of its speed that a particle keeps after each frame's drag, from 0 to [`WHOLE`].
    pub keep: [i32; 2],
    /// The share of its speed that a particle keeps when it bounces off an upright face, and off a level one. Each is
    /// from 0 to [`WHOLE`].
    pub bounce: [i32; 2],
    /// The strength of a bounce's random kick, from 0 to [`WHOLE`]. The usual strength is [`PER_SCATTER`].
    pub scatter: i32,
    /// The top left pixel of the spout, where particles are born.
    pub source: [i32; 2],
    /// A new particle's mean velocity, in units of 1/[`PER_SPEED`]. Each part is up to 24 pixels a frame either way.
    pub launch: [i32; 2],
    /// The bar that the player moves.
    pub bar: Rect,
    /// The fixed obstacles. Unused entries are [`Rect::EMPTY`], and building a solid pushes the last entry out.
    pub solids: [Rect; MAX_SOLIDS],
}

impl Settings {
    /// The settings at power-up and after a reset, in which the water falls on a flight of stairs.
    pub const DEFAULT: Self = Self {
        placed: 0,
        particles: 84_000,
        flow: Self::steady_flow(84_000),
        gravity: nearest(1.1, PER_SPEED),
        keep: [nearest(0.97, WHOLE), nearest(0.9, WHOLE)],
        bounce: [nearest(0.5, WHOLE), nearest(0.3, WHOLE)],
        scatter: PER_SCATTER,
        source: [0, 30],
        launch: [nearest(16.0, PER_SPEED), nearest(-4.0, PER_SPEED)],
        bar: Rect::new([300, 200, 60, 6]),
        solids: stairs(),
    };

    /// Returns the flow that keeps nearly all of this many `particles` in use on the stairs, wherever the bar is.
    pub const fn steady_flow(particles: i32) -> i32 {
        const SHORT_LIFE: i32 = 122;
        (particles + SHORT_LIFE - 1) / SHORT_LIFE
    }
}

const fn nearest(value: f64, unit: i32) -> i32 {
    (value * unit as f64).round() as i32
}

const fn stairs() -> [Rect; MAX_SOLIDS] {
    const STEPS: usize = 5;
    let (mut solids, mut step) = ([Rect::EMPTY; MAX_SOLIDS], 0);
    while step < STEPS {
        let (left, top) = (512 - 80 * step as i32, 240 + 48 * step as i32);
        solids[step] = Rect::new([left, top, 640 - left, 48]);
        step += 1;
    }
    solids
}
