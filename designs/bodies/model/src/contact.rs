//! From points that touch to constraints for the solver.

use bodies_facts::{BOUNCE_SPEED, DEEPEST, REACH, SLOP, TOP_REBOUND};

use super::body::Posed;
use super::pairs::Pair;
use super::real::{Fixed, Real, dot};
use super::touch::touch;

/// What a contact hands to the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impulse<R = Fixed> {
    pub pair: Pair,
    /// Which of the pair's points.
    pub point: usize,
    /// Along the normal and across it, in one substep.
    pub parts: [R; 2],
}

/// One direction of a contact. Seen along it, a body's point moves at `direction . velocity + lever * rim`.
pub struct Row<R> {
    pub direction: [R; 2],
    pub levers: [R; 2],
    /// The impulse that changes the speed along it by one.
    pub mass: R,
}

/// Impulses are in units of the two bodies' reduced mass, which keeps every factor between -2 and 2.
pub struct Contact<R> {
    /// The normal's owner first.
    pub bodies: [usize; 2],
    /// How much of an impulse the first takes. The second takes the rest.
    pub share: R,
    pub rows: [Row<R>; 2],
    pub gap: R,
    /// The speed at which the two part, if they meet.
    pub rebound: R,
    pub has_met: bool,
    pub impulse: Impulse<R>,
}

/// The contacts of a pair that could close in this frame, with no impulse yet.
pub fn contacts<R: Real>(pair: Pair, posed: &[Posed<R>], bounce: R) -> impl Iterator<Item = Contact<R>> {
    let (zero, one, [a, b]) = (R::zero(), R::of(1.0), pair.bodies);
    let touch = touch(&posed[a], &posed[b]);
    let (bodies, normal) = (if touch.is_swapped { [b, a] } else { [a, b] }, touch.normal);
    let [first, second] = bodies.map(|body| &posed[body]);
    let share = match (first.body.is_fixed, second.body.is_fixed) {
        (true, _) => zero,
        (_, true) => one,
        _ => second.mass.ratio(first.mass + second.mass),
    };
    // Either may be stopped by something else, so each one's speed counts by itself.
    let [first_speed, second_speed] = [first, second].map(|posed| dot(normal, posed.body.velocity));
    let travel = if pair.both_move { first_speed.max(zero) - second_speed.min(zero) } else { R::of(REACH) };
    let reach = travel + first.swing + second.swing;

    let near = touch.points.into_iter().enumerate().filter(move |(_, point)| point.gap < reach);
    near.map(move |(number, point)| {
        let row = |direction, arms: [R; 2]| {
            let levers = [arms[0] * first.turning, arms[1] * second.turning];
            let turning = dot([share * levers[0], (one - share) * levers[1]], levers);
            Row { direction, levers, mass: one.ratio(one + turning) }
        };
        let rows = [
            row(normal, point.arms.map(|arm| -arm[1])),
            row([-normal[1], normal[0]], point.arms.map(|arm| arm[0])),
        ];
        let closing = first_speed - second_speed + dot(rows[0].levers, [first.body.rim, -second.body.rim]);
        Contact {
            bodies,
            share,
            rows,
            gap: (point.gap + R::of(SLOP)).max(R::of(DEEPEST)),
            rebound: if closing < R::of(BOUNCE_SPEED) {
                zero
            } else {
                (closing * bounce).min(R::of(TOP_REBOUND))
            },
            has_met: false,
            impulse: Impulse { pair, point: number, parts: [zero; 2] },
        }
    })
}
