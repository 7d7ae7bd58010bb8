//! The end of a round, in which each body takes its new place and speed.

use bodies_facts::{CALM, CREEP, GAIN, INSIDE, Limit, SIZES, STILL, SWINGING, TOP_SPEED};

use super::body::{Body, wrapped};
use super::real::Real;
use super::speeds::Motion;

/// Moves a body by what a round has found, with its speed limited. A body that is held up against its `weight` and is
/// nearly at rest is slowed or stopped, unless it is gathering speed. Returns the sum of the limits that it reached.
pub fn settle<R: Real>(body: &mut Body<R>, motion: &Motion<R>, weight: R, has_joint: bool) -> u8 {
    let zero = R::zero();
    if body.is_fixed {
        return 0;
    }
    let limited = |parts: [R; 3], along: R, round: R| {
        [0, 1, 2].map(|part| parts[part].within([along, along, round][part]))
    };
    let (top, top_rim) = (R::of(TOP_SPEED), body.top_rim());
    let speed = limited(motion.speed, top, top_rim);
    // The travel has more room than the speed, because cutting it short would tear a joint apart.
    let travel = limited(motion.travel(), top + top, (top_rim + top_rim).min(top));
    let size = |parts: [R; 3]| parts.map(R::abs).into_iter().fold(zero, R::max);
    let astray = [0, 1].map(|axis| {
        let planned = [body.velocity[axis].min(zero), body.velocity[axis].max(zero)];
        (travel[axis] - travel[axis].between(planned)).abs()
    });
    let is_knocked = body.half[0].min(body.half[1]) + R::of(SIZES[0] / 2.0) < astray[0].max(astray[1]);
    let reached =
        u8::from(speed != motion.speed) * Limit::Speed as u8 + u8::from(is_knocked) * Limit::Knock as u8;

    let is_held_up = zero < weight && speed[1] - body.velocity[1] < weight * R::of(0.5);
    let (fastest, furthest) = (size(speed), size(travel));
    let is_slow = is_held_up && fastest < R::of(CREEP);
    let is_still = is_slow && furthest * R::of(if has_joint { SWINGING } else { 1.0 }) < R::of(STILL);
    // A body that gathers speed from rest travels half as far as its last speed would take it. More speed than that is
    // only what the solver has left over.
    let is_gaining = size([body.velocity[0], body.velocity[1], body.rim]) + R::of(GAIN) < fastest
        && fastest < furthest * R::of(3.0);
    let [vx, vy, rim] = match is_slow && !is_gaining && !has_joint {
        true if is_still => [zero; 3],
        true => speed.map(|part| part * R::of(CALM)),
        false => speed,
    };
    (body.velocity, body.rim) = ([vx, vy], rim);
    if !is_still {
        // Contacts normally keep a body inside the walls. The clamp is for a frame too crowded to keep them all.
        body.at = [0, 1].map(|axis| (body.at[axis] + travel[axis]).between(INSIDE[axis].map(R::of)));
        body.angle = wrapped(body.angle + travel[2] * body.turning() * R::of(1.0_f64.to_degrees()));
    }
    reached
}
