//! A body, and what follows from its size and pose.

use std::f64::consts::FRAC_PI_4;

use bodies_facts::memory::FIELDS;
use bodies_facts::{CORNER, INSIDE, MARGIN, SINE, TOP_BOX_SPIN, TOP_SPEED};

use super::real::{Fixed, Real, dot};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body<R = Fixed> {
    pub at: [R; 2],
    /// Degrees clockwise, from 0 to under 360.
    pub angle: R,
    pub velocity: [R; 2],
    /// Its spin, as the speed at its radius of gyration. So turning has the same mass as moving, and the same range.
    pub rim: R,
    /// Half its width and height. Both are a circle's radius.
    pub half: [R; 2],
    pub is_circle: bool,
    pub is_fixed: bool,
}

impl<R: Real> Body<R> {
    /// A box at rest, from its centre and half its sides.
    pub fn new([x, y, half_width, half_height]: [f64; 4]) -> Self {
        Self { at: [x, y].map(R::of), half: [half_width, half_height].map(R::of), ..Self::default() }
    }

    /// The radius at which all its mass would have its inertia.
    pub fn gyration(&self) -> R {
        (dot(self.half, self.half) * R::of(if self.is_circle { 1.0 / 4.0 } else { 1.0 / 3.0 })).sqrt()
    }

    pub fn top_rim(&self) -> R {
        let top = R::of(TOP_SPEED);
        if self.is_circle { top } else { top.min(self.gyration() * R::of(TOP_BOX_SPIN)) }
    }

    /// Degrees a frame.
    pub fn spin(&self) -> f64 {
        (self.rim.exact() * self.turning().exact()).to_degrees()
    }

    /// With this spin, or as much of it as it can have.
    pub fn spinning(self, spin: f64) -> Self {
        Self { rim: R::of(spin.to_radians() / self.turning().exact()).within(self.top_rim()), ..self }
    }

    /// Moved just as far as brings all of it inside the walls.
    pub fn inside_walls(self) -> Self {
        let extent = Posed::new(self).extent();
        let room =
            |axis: usize| [R::of(INSIDE[axis][0]) + extent[axis], R::of(INSIDE[axis][1]) - extent[axis]];
        Self { at: [0, 1].map(|axis| self.at[axis].between(room(axis))), ..self }
    }

    /// Radians for each pixel at the rim.
    pub fn turning(&self) -> R {
        if self.is_fixed { R::zero() } else { R::of(1.0).ratio(self.gyration()) }
    }
}

impl Body {
    /// In the order of [`Field`](bodies_facts::memory::Field).
    pub fn fields(&self) -> [Fixed; FIELDS] {
        let Self { at: [x, y], angle, velocity: [vx, vy], rim, half: [width, height], is_circle, is_fixed } =
            *self;
        [x, y, angle, vx, vy, rim, width, height, is_circle.into(), is_fixed.into()]
    }

    pub fn from_fields([x, y, angle, vx, vy, rim, width, height, circle, fixed]: [Fixed; FIELDS]) -> Self {
        let [is_circle, is_fixed] = [circle, fixed].map(|flag| flag != Fixed::zero());
        Self { at: [x, y], angle, velocity: [vx, vy], rim, half: [width, height], is_circle, is_fixed }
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

/// Brings back an angle that is less than a turn outside 0 to 360.
pub fn wrapped<R: Real>(angle: R) -> R {
    let turn = R::of(360.0);
    match angle {
        _ if angle < R::zero() => angle + turn,
        _ if angle < turn => angle,
        _ => angle - turn,
    }
}

/// A body at the start of a frame.
pub struct Posed<R> {
    pub body: Body<R>,
    /// Along its width. A circle collides alike at any angle.
    pub axis: [R; 2],
    pub turning: R,
    /// A quarter of its area.
    pub mass: R,
    /// How far it may reach out in this frame, other than by its velocity.
    pub swing: R,
}

impl<R: Real> Posed<R> {
    pub fn new(body: Body<R>) -> Self {
        let (area, swing) = (body.half[0] * body.half[1], body.rim.abs() * R::of(CORNER));
        let (axis, mass, swing) = match body.is_circle {
            true => ([R::of(1.0), R::zero()], area * R::of(FRAC_PI_4), R::zero()),
            false => (heading(body.angle), area, swing),
        };
        Self { body, axis, turning: body.turning(), mass, swing: swing + R::of(MARGIN / 2.0) }
    }

    /// Half the width and height of the upright box round it.
    pub fn extent(&self) -> [R; 2] {
        let [cos, sin] = self.axis.map(R::abs);
        [dot([cos, sin], self.body.half), dot([sin, cos], self.body.half)]
    }
}
