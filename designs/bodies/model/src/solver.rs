//! The contact solver: sequential impulses in substeps, with soft contacts and warm starting.
//!
//! Each contact wants its points to part at no less than some speed. The solver takes the contacts one at a time, and
//! gives each the impulses that would satisfy it if it were alone. That disturbs its neighbours a little, so the passes
//! repeat, and the impulses converge on values that suit them all.

use bodies_facts::{GIVE, SLACK, STIFFNESS, SUBSTEPS, TOP_GIVE, TOP_IMPULSE, TOP_PUSH, WIDEST_GAP};

use super::contact::Contact;
use super::real::Real;
use super::speeds::Motion;

const TANGENT: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Solves the contacts as springs, so that an overlap pushes its bodies apart.
    Push,
    /// Solves them without the springs once the bodies have moved, so that the push does not stay in the speeds. Bodies
    /// that are about to strike each other bounce in this pass.
    Relax,
}

/// How all surfaces behave.
pub struct Surface<R> {
    pub friction: R,
    pub bounce: R,
    /// Bodies that meet no faster than this do not bounce.
    pub bounce_speed: R,
}

impl<R: Real> Contact<R> {
    /// Applies the impulses from the previous round. A contact at rest needs about the same in every substep, so the
    /// solver has only the difference left to find.
    pub fn warm_start(&self, motions: &mut [Motion<R>]) {
        self.rows.iter().zip(self.impulse.parts).for_each(|(row, part)| self.link.apply(row, part, motions));
    }

    /// Solves the contact once, and returns whether its bodies bounced.
    pub fn solve(&mut self, pass: Pass, surface: &Surface<R>, motions: &mut [Motion<R>]) -> bool {
        let (zero, old, before) = (R::zero(), self.impulse.parts, self.link.speeds(motions));
        // The points are not found again within a round. A gap is estimated from how far each body has moved.
        let travel = self.link.bodies.map(|body| motions[body].travel());
        let gaps = [0, 1].map(|point| self.gaps[point] + self.rows[point].along(travel));
        let speeds = [0, 1].map(|point| self.rows[point].along(before));
        // A substep lasts 1 / SUBSTEPS of a frame, so a point may approach at gap * SUBSTEPS and not overlap.
        let room = gaps.map(|gap| gap.between([zero, R::of(WIDEST_GAP)]) * R::of(SUBSTEPS.into()));
        let strikes = [0, 1].map(|point| speeds[point] + room[point].max(surface.bounce_speed) < zero);
        let is_impact = strikes[0] || strikes[1];
        // An impact is left for the relaxing pass to bounce, unless the contact bears a load or is already overlapping.
        let is_idle = old[0] + old[1] < R::of(SLACK) && zero < gaps[0] && zero < gaps[1];
        if self.is_buried || pass == Pass::Push && is_impact && is_idle {
            return false;
        }
        let bounces = pass == Pass::Relax && is_impact;

        // Each point's speed is too high by its error, and the point starts from the impulse that it keeps.
        //
        // A bounce takes the impulse that would stop the points, and that again times the restitution. It uses the speeds
        // of this moment, so it cannot add energy.
        //
        // In an overlap, the push aims to part the points at STIFFNESS * depth, and first drops 1 / GIVE of the impulse.
        // The impulse p stops changing when the pass puts back just what was dropped, that is, when
        //
        //     p = GIVE * mass * (STIFFNESS * depth - speed)
        //
        // This is a spring in the depth and a damper in the speed.
        let pushes = gaps.map(|gap| pass == Pass::Push && gap <= zero);
        let kept = [0, 1].map(|point| {
            if pushes[point] { old[point] - old[point].part(GIVE).min(R::of(TOP_GIVE)) } else { old[point] }
        });
        let errors = [0, 1].map(|point| {
            speeds[point]
                + match bounces {
                    true => speeds[point] * surface.bounce + if strikes[point] { zero } else { room[point] },
                    false if pushes[point] => (gaps[point] * R::of(STIFFNESS)).max(R::of(-TOP_PUSH)),
                    false => room[point],
                }
        });
        let normal = self.normal_impulses(kept, errors);
        (0..2).for_each(|point| self.link.apply(&self.rows[point], normal[point] - old[point], motions));

        // Friction aims for no sliding. By Coulomb's law, it is at most its coefficient times the normal force. Both act
        // for the same substep, so the impulses obey the same limit. Within it the contact sticks, and at it, it slides.
        let grip = (normal[0] + normal[1]).min(R::of(TOP_IMPULSE)) * surface.friction;
        let sliding = self.rows[TANGENT].along(self.link.speeds(motions));
        // It is not solved against the push, whose speeds are not real and would make a stack spread.
        let across = if pass == Pass::Push {
            old[TANGENT]
        } else {
            (old[TANGENT] - self.masses[TANGENT] * sliding).within(grip)
        };
        self.link.apply(&self.rows[TANGENT], across - old[TANGENT], motions);

        if bounces {
            self.link
                .bodies
                .into_iter()
                .zip(before)
                .for_each(|(body, speed)| motions[body].forget_since(speed));
        } else {
            self.impulse.parts = [normal[0], normal[1], across];
        }
        bounces
    }

    /// Returns the two points' impulses that cancel both `errors` together, as far as a contact can, which pushes but never
    /// pulls. Solving one point and then the other would tip a box toward whichever came last.
    fn normal_impulses(&self, kept: [R; 2], errors: [R; 2]) -> [R; 2] {
        // The limits are on the total and not on the change, so that a later pass can take back what an earlier one overdid.
        let limited = |impulse: R| impulse.between([R::zero(), R::of(TOP_IMPULSE)]);
        // The first point needs a change of `alone` if the second lets go, and of `paired` if the second cancels its own
        // error. Where the second point's push helps the first, the first needs the lesser, and otherwise the greater.
        let alone = self.couplings[0] * kept[1] - self.masses[0] * errors[0];
        let paired = -(self.paired_mass * (errors[0] - self.couplings[1] * errors[1]));
        let first = limited(
            kept[0] + if self.couplings[1] < R::zero() { alone.max(paired) } else { alone.min(paired) },
        );
        [first, limited(kept[1] - self.masses[1] * errors[1] - self.couplings[1] * (first - kept[0]))]
    }
}
