//! Turns the points at which two bodies touch into constraints for the solver.

use bodies_facts::{BOUNCE_SPEED, DEEPEST, REACH, SLOP, TOP_REBOUND};

use super::body::Posed;
use super::pairs::Pair;
use super::real::{Fixed, Real, dot};
use super::touch::touch;

/// A contact's impulse, which is kept so that the same contact can start from it in the next frame (a warm start).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impulse<R = Fixed> {
    /// The two bodies in contact.
    pub pair: Pair,
    /// Which of the pair's points this is, 0 or 1. Only two boxes have a second point.
    pub point: usize,
    /// The impulse of one substep, along the normal and across it. It is divided by the two bodies' reduced mass, so it
    /// is in pixels a frame.
    pub parts: [R; 2],
}

/// A contact's constraint in one direction, which is the normal or the tangent.
///
/// Along that direction, a body's contact point moves at `dot(direction, velocity) + lever * rim`.
pub struct Row<R> {
    pub direction: [R; 2],
    /// Each body's lever arm about its centre, divided by its radius of gyration.
    pub levers: [R; 2],
    /// The effective mass: the impulse that changes the two points' relative speed along this row by one.
    pub mass: R,
}

/// One point of contact between two bodies.
///
/// Impulses are divided by the bodies' reduced mass, `m1 * m2 / (m1 + m2)`. That keeps each of the solver's factors
/// between -2 and 2, which suits an 18-bit multiplier.
pub struct Contact<R> {
    /// The two bodies' indices. The normal points out of the first.
    pub bodies: [usize; 2],
    /// The first body's share of a change in relative speed, `m2 / (m1 + m2)`. The second body takes the rest.
    pub share: R,
    /// The normal's row, then the tangent's.
    pub rows: [Row<R>; 2],
    /// The distance between the surfaces at the start of the frame, plus [`SLOP`]. It is negative in an overlap.
    pub gap: R,
    /// The speed at which the bodies should part if they meet in this frame, or zero for no bounce.
    pub rebound: R,
    /// Whether the contact has pushed at any time in this frame.
    pub has_met: bool,
    pub impulse: Impulse<R>,
}

/// Returns those of a pair's contacts that could close in this frame. Their impulses start at zero.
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
    // Either body may be stopped by a third, so neither is trusted to move out of the other's way.
    let [first_speed, second_speed] = [first, second].map(|posed| dot(normal, posed.body.velocity));
    let travel = if pair.both_move { first_speed.max(zero) - second_speed.min(zero) } else { R::of(REACH) };
    let reach = travel + first.swing + second.swing;

    let near = touch.points.into_iter().enumerate().filter(move |(_, point)| point.gap < reach);
    near.map(move |(number, point)| {
        // Effective mass. Take a body of mass m and radius of gyration k, whose moment of inertia is m * k^2. An
        // impulse P along the row, at a lever arm r, changes its velocity by P / m and its spin by P * r / (m * k^2).
        // With lever = r / k, its rim speed changes by lever * P / m, so its contact point gains (1 + lever^2) * P / m.
        //
        // The two bodies get opposite impulses, and their gains add up. Write P as p times the reduced mass. Then
        // `P / m1 = share * p` and `P / m2 = (1 - share) * p`, so the relative speed changes by
        //
        //     p * (1 + share * lever1^2 + (1 - share) * lever2^2)
        //
        // The effective mass is one over the bracket.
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
