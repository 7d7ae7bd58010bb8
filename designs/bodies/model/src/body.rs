//! A body, and what follows from its size and pose.

use std::f64::consts::FRAC_PI_4;

use bodies_facts::memory::FIELDS;
use bodies_facts::{CORNER, INSIDE, MARGIN, MASS_UNIT, SINE, TOP_BOX_SPIN, TOP_SPEED};

use super::real::{Fixed, Real, dot, minus, seen_from};

/// A box or a circle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body<R = Fixed> {
    /// The x and y of its centre, in pixels. y grows downward.
    pub at: [R; 2],
    /// Its angle in degrees clockwise, from 0 to under 360.
    pub angle: R,
    /// Its velocity to the right and down, in pixels a frame. Each part is within [`TOP_SPEED`] either way.
    pub velocity: [R; 2],
    /// Its clockwise spin, as the speed at its radius of gyration, in pixels a frame. In this unit, rotation has the
    /// same mass and the same range as motion along an axis, so the solver treats all three alike.
    pub rim: R,
    /// Half its width and half its height, in pixels. For a circle, both are the radius.
    pub half: [R; 2],
    /// Whether it is a circle and not a box.
    pub is_circle: bool,
    /// Whether it is fixed in place. Neither gravity nor a collision moves a fixed body.
    pub is_fixed: bool,
    /// The mass of each square pixel, within [`DENSITIES`](bodies_facts::DENSITIES).
    pub density: R,
}

impl<R: Real> Body<R> {
    /// Creates an upright box at rest from its centre and its half sides, in pixels.
    pub fn new([x, y, half_width, half_height]: [f64; 4]) -> Self {
        let [at, half] = [[x, y], [half_width, half_height]].map(|pair| pair.map(R::of));
        Self { at, half, density: R::of(1.0), ..Self::default() }
    }

    /// Returns the radius of gyration in pixels: the radius of a ring that has the body's mass and moment of inertia.
    pub fn gyration(&self) -> R {
        (dot(self.half, self.half) * R::of(if self.is_circle { 1.0 / 4.0 } else { 1.0 / 3.0 })).sqrt()
    }

    /// Returns the limit on [`rim`](Self::rim) either way, in pixels a frame. A box is also held to [`TOP_BOX_SPIN`].
    pub fn top_rim(&self) -> R {
        let top = R::of(TOP_SPEED);
        if self.is_circle { top } else { top.min(self.gyration() * R::of(TOP_BOX_SPIN)) }
    }

    /// Returns the spin in degrees a frame, clockwise.
    pub fn spin(&self) -> f64 {
        (self.rim.exact() * self.turning().exact()).to_degrees()
    }

    /// Returns the body with a `spin` in degrees a frame, cut to what [`top_rim`](Self::top_rim) allows.
    pub fn spinning(self, spin: f64) -> Self {
        Self { rim: R::of(spin.to_radians() / self.turning().exact()).within(self.top_rim()), ..self }
    }

    /// Returns the body moved by the least distance that puts all of it inside the walls.
    pub fn inside_walls(self) -> Self {
        let extent = Posed::new(self).extent();
        let room =
            |axis: usize| [R::of(INSIDE[axis][0]) + extent[axis], R::of(INSIDE[axis][1]) - extent[axis]];
        Self { at: [0, 1].map(|axis| self.at[axis].between(room(axis))), ..self }
    }

    /// Returns a point of the world as seen from the body: from its centre, along its width and its height.
    pub fn local(&self, point: [R; 2]) -> [R; 2] {
        seen_from(heading(self.angle), minus(point, self.at))
    }

    /// Returns the way from the body's centre to a point that [`local`](Self::local) gave, along x and y.
    pub fn arm(&self, local: [R; 2]) -> [R; 2] {
        let [cos, sin] = heading(self.angle);
        seen_from([cos, -sin], local)
    }

    /// Returns whether a point of the world is inside the body.
    pub fn covers(&self, point: [R; 2]) -> bool {
        let local = self.local(point);
        if self.is_circle {
            let [local, radius] =
                [local, [self.half[0], R::zero()]].map(|it| it.map(|part| part * R::of(0.125)));
            dot(local, local) < dot(radius, radius)
        } else {
            local[0].abs() < self.half[0] && local[1].abs() < self.half[1]
        }
    }

    /// Returns the radians that the body turns for each pixel of travel at its radius of gyration, or zero if it is
    /// fixed.
    pub fn turning(&self) -> R {
        if self.is_fixed { R::zero() } else { R::of(1.0).ratio(self.gyration()) }
    }
}

impl Body {
    /// Returns the start of the body's record in the SRAM, in the order of [`Field`](bodies_facts::memory::Field).
    pub fn fields(&self) -> [Fixed; FIELDS] {
        let Self {
            at: [x, y],
            angle,
            velocity: [vx, vy],
            rim,
            half: [width, height],
            is_circle,
            is_fixed,
            density,
        } = *self;
        [x, y, angle, vx, vy, rim, width, height, is_circle.into(), is_fixed.into(), density]
    }

    /// Builds a body from the start of its record, without checking any range. It is the inverse of
    /// [`fields`](Self::fields).
    pub fn from_fields(
        [x, y, angle, vx, vy, rim, width, height, circle, fixed, density]: [Fixed; FIELDS],
    ) -> Self {
        let [is_circle, is_fixed] = [circle, fixed].map(|flag| flag != Fixed::zero());
        Self {
            at: [x, y],
            angle,
            velocity: [vx, vy],
            rim,
            half: [width, height],
            is_circle,
            is_fixed,
            density,
        }
    }
}

/// The cosine and sine of an angle from 0 to 360 degrees.
pub fn heading<R: Real>(angle: R) -> [R; 2] {
    let [quarter, half, three_quarters, turn] = [90.0, 180.0, 270.0, 360.0].map(R::of);
    let for_sine = if angle < three_quarters { quarter - (angle - quarter).abs() } else { angle - turn };
    [(angle - half).abs() - quarter, for_sine].map(|degrees| {
        let quarters = degrees.ratio(quarter);
        let [first, third, fifth, seventh] = SINE.map(R::of);
        [fifth, third, first].into_iter().fold(seventh, |sum, next| sum * (quarters * quarters) + next)
            * quarters
    })
}

/// Wraps an angle into 0 to 360 degrees. It must be less than a full turn outside that range.
pub fn wrapped<R: Real>(angle: R) -> R {
    let turn = R::of(360.0);
    match angle {
        _ if angle < R::zero() => angle + turn,
        _ if angle < turn => angle,
        _ => angle - turn,
    }
}

/// A body at the start of a round, with the values that are derived from it once for all its pairs.
pub struct Posed<R> {
    pub body: Body<R>,
    /// The unit vector along its width. A circle collides alike at any angle, so its axis always points right.
    pub axis: [R; 2],
    /// The result of [`Body::turning`].
    pub turning: R,
    /// Its mass, in [`MASS_UNIT`]s.
    pub mass: R,
    /// How far beyond its outline it looks for contacts, apart from its velocity: the distance that its spin can carry
    /// a corner in this frame, plus half of [`MARGIN`].
    pub swing: R,
}

impl<R: Real> Posed<R> {
    pub fn new(body: Body<R>) -> Self {
        let (axis, filled, swing) = match body.is_circle {
            true => ([R::of(1.0), R::zero()], FRAC_PI_4, R::zero()),
            false => (heading(body.angle), 1.0, body.rim.abs() * R::of(CORNER)),
        };
        let mass = body.half[0] * body.half[1] * R::of(4.0 * filled / MASS_UNIT) * body.density;
        Self { body, axis, turning: body.turning(), mass, swing: swing + R::of(MARGIN / 2.0) }
    }

    /// Returns this body's share of a change in its speed relative to the `other`, which is `m2 / (m1 + m2)`. The other
    /// body takes the rest.
    pub fn share(&self, other: &Self) -> R {
        match (self.body.is_fixed, other.body.is_fixed) {
            (true, _) => R::zero(),
            (_, true) => R::of(1.0),
            _ => other.mass.ratio(self.mass + other.mass),
        }
    }

    /// Returns half the width and height of its axis-aligned bounding box.
    pub fn extent(&self) -> [R; 2] {
        let [cos, sin] = self.axis.map(R::abs);
        [dot([cos, sin], self.body.half), dot([sin, cos], self.body.half)]
    }
}
