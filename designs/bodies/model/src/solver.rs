//! Sequential impulses in substeps, with soft contacts and warm starting.

use std::array::from_fn;

use bodies_facts::{
    BOUNCE_PASSES, GIVE, SOLVER_RANGE, STIFFNESS, SUBSTEPS, TOP_IMPULSE, TOP_PUSH, WIDEST_GAP,
};

use super::body::Posed;
use super::contact::{Contact, Impulse};
use super::real::Real;

const NORMAL: usize = 0;
const TANGENT: usize = 1;

/// Along x, along y and round the rim.
type Speed<R> = [R; 3];

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Overlaps push their bodies apart.
    Push,
    /// Takes that push back out of the speeds, once the bodies have moved.
    Relax,
    Bounce,
}

pub struct Solver<R> {
    contacts: Vec<Contact<R>>,
    friction: R,
    speeds: Vec<Speed<R>>,
    /// As the substep before left them.
    earlier: Vec<Speed<R>>,
    /// Of each substep's speeds so far.
    sums: Vec<Speed<R>>,
}

impl<R: Real> Solver<R> {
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

    pub fn run_substeps(&mut self) {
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

    /// How far a body has gone, and its speed.
    pub fn outcome(&self, body: usize) -> (Speed<R>, Speed<R>) {
        (travel(self.sums[body]), self.speeds[body])
    }

    /// Gravity and every contact's impulse, applied again, change each speed by just what they did the last time. So a
    /// warm start needs no pass over the contacts.
    fn repeat_the_last_substep(&mut self) {
        for (speed, earlier) in self.speeds.iter_mut().zip(&mut self.earlier) {
            (*speed, *earlier) =
                (from_fn(|part| in_range(speed[part] + speed[part] - earlier[part])), *speed);
        }
    }

    /// Backward, so that fixed bodies have the last word.
    fn pass(&mut self, pass: Pass) {
        let zero = R::zero();
        for contact in self.contacts.iter_mut().rev() {
            let gap = contact.gap + contact.along(NORMAL, contact.bodies.map(|body| travel(self.sums[body])));
            let [normal, tangent] = contact.impulse.parts;
            let bounces = pass == Pass::Bounce && contact.has_met && zero < contact.rebound;
            let (bias, kept) = if bounces {
                (-contact.rebound, normal)
            } else if zero < gap {
                (gap.min(R::of(WIDEST_GAP)) * R::of(SUBSTEPS.into()), normal)
            } else if pass == Pass::Push {
                ((gap * R::of(STIFFNESS)).max(R::of(-TOP_PUSH)), normal - normal.part(GIVE))
            } else {
                (zero, normal)
            };
            let normal = contact.solve(NORMAL, kept, bias, [zero, R::of(TOP_IMPULSE)], &mut self.speeds);
            contact.has_met |= zero < normal;
            let grip = normal * self.friction;
            // Friction would slow a bounce's few passes down.
            if !bounces {
                contact.solve(TANGENT, tangent, zero, [-grip, grip], &mut self.speeds);
            }
        }
    }
}

impl<R: Real> Contact<R> {
    /// How fast each part of a body's speed opens this row.
    fn gradient(&self, row: usize, side: usize) -> Speed<R> {
        let ([x, y], lever) = (self.rows[row].direction, self.rows[row].levers[side]);
        if side == 0 { [-x, -y, -lever] } else { [x, y, lever] }
    }

    fn along(&self, row: usize, speeds: [Speed<R>; 2]) -> R {
        R::weigh::<6>(from_fn(|term| (self.gradient(row, term / 3)[term % 3], speeds[term / 3][term % 3])))
    }

    /// Finds the impulse within `limits` that brings the row's speed nearest to `-bias`.
    fn solve(&mut self, row: usize, from: R, bias: R, limits: [R; 2], speeds: &mut [Speed<R>]) -> R {
        let error = self.along(row, self.bodies.map(|body| speeds[body])) + bias;
        let impulse = (from - self.rows[row].mass * error).between(limits);
        self.apply(row, impulse - self.impulse.parts[row], speeds);
        self.impulse.parts[row] = impulse;
        impulse
    }

    fn apply(&self, row: usize, impulse: R, speeds: &mut [Speed<R>]) {
        let first = impulse * self.share;
        for (side, share) in [first, impulse - first].into_iter().enumerate() {
            let (speed, gradient) = (&mut speeds[self.bodies[side]], self.gradient(row, side));
            *speed = from_fn(|part| in_range(speed[part] + share * gradient[part]));
        }
    }
}

fn travel<R: Real>(sum: Speed<R>) -> Speed<R> {
    sum.map(|part| part.part(SUBSTEPS))
}

fn in_range<R: Real>(speed: R) -> R {
    speed.between([-SOLVER_RANGE, SOLVER_RANGE - 1.0 / 65_536.0].map(R::of))
}
