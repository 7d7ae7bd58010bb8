//! What a scene can set, and what the board starts with.

use super::{MAX_SOLIDS, PER_SCATTER, PER_SPEED, WHOLE};

/// Whole pixels, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    /// It ends before it begins, so no pixel is in it.
    pub const EMPTY: Self = Self { left: 1023, top: 511, right: 0, bottom: 0 };

    pub const fn new([x, y, width, height]: [i32; 4]) -> Self {
        Self { left: x, top: y, right: x + width - 1, bottom: y + height - 1 }
    }
}

/// Each is in the units of the hardware. Pairs are x and y.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The first slots hold particles that a scene placed.
    pub placed: i32,
    /// The source has this many slots after those.
    pub particles: i32,
    /// The most births in a frame.
    pub flow: i32,
    pub gravity: i32,
    /// The share of its speed that drag leaves a particle.
    pub keep: [i32; 2],
    /// The share that a bounce leaves it: off an upright face, and off a level one.
    pub bounce: [i32; 2],
    pub scatter: i32,
    /// The spout's top left pixel.
    pub source: [i32; 2],
    /// A new particle's mean velocity.
    pub launch: [i32; 2],
    pub bar: Rect,
    pub solids: [Rect; MAX_SOLIDS],
}

impl Settings {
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

    /// The flow that keeps nearly all of these in use on the stairs, wherever the bar is.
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
