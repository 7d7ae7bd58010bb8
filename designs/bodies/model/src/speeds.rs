//! The bodies' speeds while a round is solved, and how a constraint reads and changes them.
//!
//! Speeds are in pixels a frame, even within a substep. Impulses are divided by their two bodies' reduced mass,
//! `m1 * m2 / (m1 + m2)`, so they are speeds too. That keeps a contact's factors between -2 and 2, which suits an 18-bit
//! multiplier.

use std::array::from_fn;

use bodies_facts::{ROW_RANGE, SOLVER_RANGE, SUBSTEPS};

use super::body::Body;
use super::real::{Real, dot};

/// A body's speed along x, along y, and round its radius of gyration.
pub type Speed<R> = [R; 3];

/// One body's motion in a round.
#[derive(Clone, Copy)]
pub struct Motion<R> {
    pub speed: Speed<R>,
    /// The speed at the start of the current substep, before its gravity and its impulses.
    earlier: Speed<R>,
    /// The speeds of the round's substeps so far, summed.
    sum: Speed<R>,
}

impl<R: Real> Motion<R> {
    /// Starts a round, with the first substep's gravity already added to the speed.
    pub fn new(body: &Body<R>, gravity: R) -> Self {
        let ([vx, vy], zero) = (body.velocity, R::zero());
        let fall = if body.is_fixed { zero } else { gravity * R::of(1.0 / f64::from(SUBSTEPS)) };
        Self { speed: [vx, vy + fall, body.rim], earlier: [vx, vy, body.rim], sum: [zero; 3] }
    }

    /// Returns how far the body has moved in this round. Each speed lasted for `1 / SUBSTEPS` of a frame.
    pub fn travel(&self) -> Speed<R> {
        self.sum.map(|part| part.part(SUBSTEPS))
    }

    /// Moves the body at its speed for one substep.
    pub fn advance(&mut self) {
        self.sum = from_fn(|part| self.sum[part] + self.speed[part]);
    }

    /// Warm-starts a substep by applying gravity and every constraint's impulse again.
    ///
    /// Those are all that acted in the last substep, where together they changed the speed by `speed - earlier`. Adding
    /// that difference once more has the same effect, and needs no pass over the constraints.
    pub fn repeat_the_last_substep(&mut self) {
        let Self { speed, earlier, .. } = *self;
        (self.speed, self.earlier) =
            (from_fn(|part| in_range(speed[part] + speed[part] - earlier[part])), speed);
    }

    /// Keeps the change since the body had the speed `before` from being repeated, because it happens only once.
    pub fn forget_since(&mut self, before: Speed<R>) {
        self.earlier = from_fn(|part| in_range(self.speed[part] + (self.earlier[part] - before[part])));
    }

    pub fn kick(&mut self, change: Speed<R>) {
        self.speed = from_fn(|part| in_range(self.speed[part] + change[part]));
    }
}

/// Saturates a speed to the range that the hardware's solver can hold.
fn in_range<R: Real>(speed: R) -> R {
    saturated(speed, SOLVER_RANGE)
}

fn saturated<R: Real>(number: R, range: f64) -> R {
    number.between([-range, range - 1.0 / 65_536.0].map(R::of))
}

/// A constraint in one direction. Along it, a body's point moves at `dot(direction, velocity) + lever * rim`.
#[derive(Clone, Copy)]
pub struct Row<R> {
    pub direction: [R; 2],
    /// Each body's lever arm about its centre, divided by its radius of gyration.
    pub levers: [R; 2],
}

impl<R: Real> Row<R> {
    /// Returns how much each part of one body's speed adds to the row's relative speed. This is that body's half of the
    /// row's Jacobian.
    fn gradient(&self, side: usize) -> Speed<R> {
        let ([x, y], lever) = (self.direction, self.levers[side]);
        if side == 0 { [-x, -y, -lever] } else { [x, y, lever] }
    }

    /// Returns the second body's speed relative to the first, along the row. Given the bodies' travel in place of their
    /// speeds, it returns a distance.
    pub fn along(&self, speeds: [Speed<R>; 2]) -> R {
        let terms = from_fn(|term| (self.gradient(term / 3)[term % 3], speeds[term / 3][term % 3]));
        saturated(R::weigh::<6>(terms), ROW_RANGE)
    }
}

/// The two bodies that a contact or a joint acts between.
#[derive(Clone, Copy)]
pub struct Link<R> {
    pub bodies: [usize; 2],
    /// The first body's share of a change in relative speed, `m2 / (m1 + m2)`. The second body takes the rest.
    pub share: R,
}

impl<R: Real> Link<R> {
    /// Returns how much a unit impulse with the levers `to` changes the speed of a row with the levers `at`, by turning
    /// the two bodies.
    ///
    /// Take a body of mass m and radius of gyration k, whose moment of inertia is `m * k^2`. An impulse P at a lever arm
    /// r changes its velocity by `P / m`, and its spin by `P * r / (m * k^2)`. With `lever = r / k`, its rim speed
    /// changes by `lever * P / m`. Write P as p times the reduced mass. Then `P / m1 = share * p` and
    /// `P / m2 = (1 - share) * p`, so a row's own speed changes by
    ///
    /// ```text
    /// p * (1 + share * lever1^2 + (1 - share) * lever2^2)
    /// ```
    pub fn turning(&self, to: [R; 2], at: [R; 2]) -> R {
        dot([self.share * to[0], (R::of(1.0) - self.share) * to[1]], at)
    }

    pub fn speeds(&self, motions: &[Motion<R>]) -> [Speed<R>; 2] {
        self.bodies.map(|body| motions[body].speed)
    }

    /// Applies an impulse along a row to both bodies, in opposite directions.
    pub fn apply(&self, row: &Row<R>, impulse: R, motions: &mut [Motion<R>]) {
        let first = impulse * self.share;
        for (side, share) in [first, impulse - first].into_iter().enumerate() {
            motions[self.bodies[side]].kick(row.gradient(side).map(|part| share * part));
        }
    }
}
