//! The contact solver: sequential impulses in substeps, with soft contacts and warm starting.
//!
//! Each contact wants its two points to part at no less than some speed. The solver takes the contacts one at a time,
//! and gives each the impulse that would satisfy it if it were alone. That disturbs its neighbours a little, so the
//! passes repeat, and the impulses converge on values that suit them all.
//!
//! Speeds are in pixels a frame, even within a substep. So are impulses, as [`Contact`] explains.

use std::array::from_fn;

use bodies_facts::{
    BOUNCE_PASSES, GIVE, SOLVER_RANGE, STIFFNESS, SUBSTEPS, TOP_IMPULSE, TOP_PUSH, WIDEST_GAP,
};

use super::body::Posed;
use super::contact::{Contact, Impulse};
use super::real::Real;

const NORMAL: usize = 0;
const TANGENT: usize = 1;

/// A body's speed along x, along y, and round its radius of gyration.
type Speed<R> = [R; 3];

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Solves the contacts as springs, so that an overlap pushes its bodies apart.
    Push,
    /// Solves them without the springs once the bodies have moved, so that the push does not stay in the speeds.
    Relax,
    /// Parts the bodies that met in this frame at their rebound speed.
    Bounce,
}

pub struct Solver<R> {
    contacts: Vec<Contact<R>>,
    friction: R,
    speeds: Vec<Speed<R>>,
    /// The speeds at the start of the current substep, before its gravity and its impulses.
    earlier: Vec<Speed<R>>,
    /// Each body's speeds, summed over the substeps so far. [`travel`] turns a sum into a distance.
    sums: Vec<Speed<R>>,
}

impl<R: Real> Solver<R> {
    /// Starts a frame, with the first substep's gravity already added to the speeds.
    pub fn new(posed: &[Posed<R>], contacts: Vec<Contact<R>>, gravity: R, friction: R) -> Self {
        let speeds = |fall: R| {
            let bodies = posed.iter().map(|posed| posed.body);
            bodies
                .map(|body| {
                    [
                        body.velocity[0],
                        if body.is_fixed { R::zero() } else { body.velocity[1] + fall },
                        body.rim,
                    ]
                })
                .collect()
        };
        let (speeds, earlier) = (speeds(gravity * R::of(1.0 / f64::from(SUBSTEPS))), speeds(R::zero()));
        Self { contacts, friction, speeds, earlier, sums: vec![[R::zero(); 3]; posed.len()] }
    }

    /// Runs the frame's substeps. Each one starts warm, pushes, moves the bodies and relaxes.
    pub fn run_substeps(&mut self) {
        // Warm start. A contact at rest needs about the same impulse in every substep, so the solver begins by applying
        // the one from the previous frame, and has only the difference left to find.
        for contact in self.contacts.iter().rev() {
            [NORMAL, TANGENT]
                .into_iter()
                .for_each(|row| contact.apply(row, contact.impulse.parts[row], &mut self.speeds));
        }
        for substep in 0..SUBSTEPS {
            if substep > 0 {
                self.repeat_the_last_substep();
            }
            self.pass(Pass::Push);
            for (sum, speed) in self.sums.iter_mut().zip(&self.speeds) {
                *sum = from_fn(|part| sum[part] + speed[part]);
            }
            self.pass(Pass::Relax);
        }
    }

    pub fn impulses(&self) -> Vec<Impulse<R>> {
        self.contacts.iter().map(|contact| contact.impulse).collect()
    }

    pub fn bounce(&mut self) {
        (0..BOUNCE_PASSES).for_each(|_| self.pass(Pass::Bounce));
    }

    /// Returns how far a body has moved in this frame, and its final speed.
    pub fn outcome(&self, body: usize) -> (Speed<R>, Speed<R>) {
        (travel(self.sums[body]), self.speeds[body])
    }

    /// Warm-starts a substep by applying gravity and every contact's impulse again.
    ///
    /// Those are all that acted in the last substep, where together they changed each speed by `speed - earlier`.
    /// Adding that difference once more has the same effect, and needs no pass over the contacts.
    fn repeat_the_last_substep(&mut self) {
        for (speed, earlier) in self.speeds.iter_mut().zip(&mut self.earlier) {
            (*speed, *earlier) =
                (from_fn(|part| in_range(speed[part] + speed[part] - earlier[part])), *speed);
        }
    }

    /// Solves every contact once. The contacts with fixed bodies are first in the list, so going backward solves them
    /// last, and no later contact in the pass can push a body back into a wall.
    fn pass(&mut self, pass: Pass) {
        let zero = R::zero();
        for contact in self.contacts.iter_mut().rev() {
            // The contact points are not found again within a frame. The gap is estimated from how far each body has
            // moved along the normal.
            let gap = contact.gap + contact.along(NORMAL, contact.bodies.map(|body| travel(self.sums[body])));
            let [normal, tangent] = contact.impulse.parts;
            let bounces = pass == Pass::Bounce && contact.has_met && zero < contact.rebound;
            // Bias. The normal's row aims for a parting speed of -bias, and starts from the impulse `kept`.
            //
            // In a bounce, the aim is the rebound speed.
            //
            // While the bodies are apart, they may close the gap but no more. A substep lasts 1 / SUBSTEPS of a frame,
            // so they may approach at gap * SUBSTEPS.
            //
            // In an overlap, the push aims to part them at STIFFNESS * depth, and first drops 1 / GIVE of the impulse.
            // The impulse p stops changing when `solve` puts back just what was dropped, that is, when
            //
            //     p = GIVE * mass * (STIFFNESS * depth - speed)
            //
            // This is a spring in the depth and a damper in the speed. The other passes only stop an overlap growing.
            let (bias, kept) = if bounces {
                (-contact.rebound, normal)
            } else if zero < gap {
                (gap.min(R::of(WIDEST_GAP)) * R::of(SUBSTEPS.into()), normal)
            } else if pass == Pass::Push {
                ((gap * R::of(STIFFNESS)).max(R::of(-TOP_PUSH)), normal - normal.part(GIVE))
            } else {
                (zero, normal)
            };
            // A contact can push but never pull, so its impulse along the normal is at least zero.
            let normal = contact.solve(NORMAL, kept, bias, [zero, R::of(TOP_IMPULSE)], &mut self.speeds);
            contact.has_met |= zero < normal;
            // Friction clamp. The tangent's row aims for no sliding, so it has no bias. By Coulomb's law, friction is
            // at most its coefficient times the normal force. Both act for the same substep, so the impulses obey the
            // same limit. Within the limit the contact sticks, and at the limit it slides.
            let grip = normal * self.friction;
            // A bounce has only a few passes in which to converge, and friction would slow that down.
            if !bounces {
                contact.solve(TANGENT, tangent, zero, [-grip, grip], &mut self.speeds);
            }
        }
    }
}

impl<R: Real> Contact<R> {
    /// Returns how much each part of one body's speed adds to the row's relative speed. This is that body's half of the
    /// row's Jacobian.
    fn gradient(&self, row: usize, side: usize) -> Speed<R> {
        let ([x, y], lever) = (self.rows[row].direction, self.rows[row].levers[side]);
        if side == 0 { [-x, -y, -lever] } else { [x, y, lever] }
    }

    /// Returns the second body's speed relative to the first, at the contact and along the row. Given the bodies'
    /// travel in place of their speeds, it returns a distance.
    fn along(&self, row: usize, speeds: [Speed<R>; 2]) -> R {
        R::weigh::<6>(from_fn(|term| (self.gradient(row, term / 3)[term % 3], speeds[term / 3][term % 3])))
    }

    /// Finds the impulse within `limits` that brings the row's speed nearest to `-bias`, applies it, and returns it.
    ///
    /// An extra impulse `p` changes the row's speed by `p / mass`. The speed is too high by `error = speed + bias`, so
    /// the impulse that cancels the error is `-mass * error`. Added to the impulse `from` that the row starts with, it
    /// gives
    ///
    /// ```text
    /// impulse = clamp(from - mass * error, limits)
    /// ```
    ///
    /// The clamp is on the total and not on the correction, so that a later pass can take back what an earlier one
    /// overdid. The speeds already include the old total, so only the difference is applied.
    fn solve(&mut self, row: usize, from: R, bias: R, limits: [R; 2], speeds: &mut [Speed<R>]) -> R {
        let error = self.along(row, self.bodies.map(|body| speeds[body])) + bias;
        let impulse = (from - self.rows[row].mass * error).between(limits);
        self.apply(row, impulse - self.impulse.parts[row], speeds);
        self.impulse.parts[row] = impulse;
        impulse
    }

    /// Applies an impulse along a row to both bodies, in opposite directions.
    ///
    /// A body's speed changes by the true impulse over its mass, times its gradient. In units of the reduced mass, that
    /// quotient is `impulse * share` for the first body, and the rest of `impulse` for the second.
    fn apply(&self, row: usize, impulse: R, speeds: &mut [Speed<R>]) {
        let first = impulse * self.share;
        for (side, share) in [first, impulse - first].into_iter().enumerate() {
            let (speed, gradient) = (&mut speeds[self.bodies[side]], self.gradient(row, side));
            *speed = from_fn(|part| in_range(speed[part] + share * gradient[part]));
        }
    }
}

/// Turns a sum of speeds into a distance. Each speed lasted for one substep, which is `1 / SUBSTEPS` of a frame.
fn travel<R: Real>(sum: Speed<R>) -> Speed<R> {
    sum.map(|part| part.part(SUBSTEPS))
}

/// Saturates a speed to the range that the hardware's solver can hold.
fn in_range<R: Real>(speed: R) -> R {
    speed.between([-SOLVER_RANGE, SOLVER_RANGE - 1.0 / 65_536.0].map(R::of))
}
