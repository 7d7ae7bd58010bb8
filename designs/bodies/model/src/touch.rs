//! Where two bodies touch, or will first if they come together.

use bodies_facts::{GRAZE, GRAZE_SPEED, PREFERENCE, SEAM};

use super::body::Posed;
use super::real::{Real, cross, dot, minus, seen_from};

pub struct Touch<R> {
    /// The normal belongs to the pair's second body.
    pub is_swapped: bool,
    /// Out of its owner.
    pub normal: [R; 2],
    /// A point keeps its place in this list while the two bodies stay together.
    pub points: Vec<Point<R>>,
}

pub struct Point<R> {
    /// Negative in an overlap.
    pub gap: R,
    /// From the centre of the normal's owner, and of the other body, to its own surface: along the normal and across it.
    pub arms: [[R; 2]; 2],
}

pub fn touch<R: Real>(first: &Posed<R>, second: &Posed<R>) -> Touch<R> {
    let are_boxes = !first.body.is_circle && !second.body.is_circle;
    let is_swapped = match are_boxes {
        true => best_face(first, second).gap + R::of(PREFERENCE) < best_face(second, first).gap,
        false => !second.body.is_circle,
    };
    let (owner, other) = if is_swapped { (second, first) } else { (first, second) };
    let (normal, mut points) = if are_boxes { with_box(owner, other) } else { with_circle(owner, other) };
    if is_swapped {
        points.reverse();
    }
    Touch { is_swapped, normal, points }
}

struct Face<R> {
    gap: R,
    /// Along its box's width or height.
    axis: usize,
    /// Where the other box's centre is along that.
    offset: R,
}

/// The face of `owner` that `other` is furthest outside.
fn best_face<R: Real>(owner: &Posed<R>, other: &Posed<R>) -> Face<R> {
    let offset = seen_from(owner.axis, minus(other.body.at, owner.body.at));
    let [cos, sin] = seen_from(owner.axis, other.axis).map(R::abs);
    let shadows = [dot([cos, sin], other.body.half), dot([sin, cos], other.body.half)];
    let gaps = [0, 1].map(|axis| offset[axis].abs() - owner.body.half[axis] - shadows[axis]);
    let axis = usize::from(gaps[0] < gaps[1]);
    Face { gap: gaps[axis], axis, offset: offset[axis] }
}

/// The ends of the other box's facing edge, cut to the length of the owner's face. All is seen from the normal.
fn with_box<R: Real>(owner: &Posed<R>, other: &Posed<R>) -> ([R; 2], Vec<Point<R>>) {
    let (Face { axis, offset, .. }, [cos, sin]) = (best_face(owner, other), owner.axis);
    let normal = [[cos, sin], [-sin, cos]][axis].map(|part| part.signed_as(offset));
    let (depth, length) = (owner.body.half[axis], owner.body.half[1 - axis]);
    let centre = seen_from(normal, minus(other.body.at, owner.body.at));

    // Of the other box's two axes, `away` is the one more nearly along the normal.
    let [along, across] = seen_from(normal, other.axis);
    let facing = usize::from(along.abs() < across.abs());
    let away = [[along, across], [-across, along]][facing];
    let away = away.map(|part| part.signed_as(away[0]));
    let middle = [0, 1].map(|part| centre[part] - away[part] * other.body.half[facing]);
    let [rise, run] = [away[1], away[0]].map(|part| part * other.body.half[1 - facing]);

    let sideways = cross(normal, minus(owner.body.velocity, other.body.velocity)).signed_as(centre[1]);
    let shadow = dot([across.abs(), along.abs()], other.body.half);
    let shares_the_face = centre[1].abs() - length - shadow + R::of(SEAM) < sideways.max(R::zero());
    let point = |end: R| {
        let share = (end - middle[1]).ratio(run);
        let [out, aside] = [middle[0] - share * rise, middle[1] + share * run];
        Point { gap: out - depth, arms: [[depth, aside.within(length)], minus([out, aside], centre)] }
    };
    (normal, if shares_the_face { vec![point(-length), point(length)] } else { Vec::new() })
}

/// The owner is a box, or a point with a radius round it.
fn with_circle<R: Real>(owner: &Posed<R>, circle: &Posed<R>) -> ([R; 2], Vec<Point<R>>) {
    let (zero, one, radius) = (R::zero(), R::of(1.0), circle.body.half[0]);
    let (core, rounding) =
        if owner.body.is_circle { ([zero; 2], owner.body.half[0]) } else { (owner.body.half, zero) };
    let centre = seen_from(owner.axis, minus(circle.body.at, owner.body.at));
    let beyond = [0, 1].map(|axis| centre[axis].abs() - core[axis]);
    let mirrored = |vector: [R; 2]| [0, 1].map(|axis| vector[axis].signed_as(centre[axis]));
    let velocity = mirrored(seen_from(owner.axis, minus(circle.body.velocity, owner.body.velocity)));
    let passing = passing_normal(beyond, velocity, rounding + radius, owner.body.is_circle);
    let outward = passing.unwrap_or(beyond.map(|part| part.max(zero)));
    // The square of the whole length might not fit.
    let eighths = outward.map(|part| part * R::of(1.0 / 8.0));
    let length = dot(eighths, eighths).sqrt() * R::of(8.0);

    // Too near for a direction, it leaves by the nearest face.
    let (distance, way) = match (length < one, outward.map(|part| part.ratio(length))) {
        (true, _) if beyond[0] < beyond[1] => (beyond[1], [zero, one]),
        (true, _) => (beyond[0], [one, zero]),
        (false, way) => (if passing.is_some() { dot(way, beyond) } else { length }, way),
    };
    let nearest =
        if passing.is_some() { core } else { [0, 1].map(|axis| centre[axis].abs().min(core[axis])) };
    let way = mirrored(way);
    let out = if owner.body.is_circle { rounding } else { dot(way, centre) - distance };
    let ([cos, sin], arms) = (owner.axis, [[out, cross(way, mirrored(nearest))], [-radius, zero]]);
    (seen_from([cos, -sin], way), vec![Point { gap: distance - rounding - radius, arms }])
}

/// A contact is a whole plane for a frame, and the one that faces a circle could stop it though it would have gone past. If
/// its path clears the nearest corner, this gives the way that a plane along that path faces. All is mirrored so that the
/// circle's centre is `beyond` the corner in the positive quadrant.
fn passing_normal<R: Real>(beyond: [R; 2], velocity: [R; 2], reach: R, is_round: bool) -> Option<[R; 2]> {
    let (zero, eighth) = (R::zero(), R::of(1.0 / 8.0));
    let [place, path] = [beyond, velocity].map(|vector| vector.map(|part| part * eighth));
    let miss = cross(path, place);
    // A box's plane may face no further round than its faces do.
    let side = [-path[1], path[0]]
        .map(|part| part.signed_as(miss))
        .map(|part| if is_round { part } else { part.max(zero) });
    let least = (reach - R::of(GRAZE)) * eighth;
    let clears = |by: R, vector: [R; 2]| least * least * dot(vector, vector) < by * by.abs();
    let is_on_a_face =
        !is_round && beyond[0].min(beyond[1]) < zero && beyond[0].max(beyond[1]) < reach + R::of(1.0);
    let is_fast = dot(side, side) >= R::of((GRAZE_SPEED / 8.0).powi(2));
    let passes = is_fast && !is_on_a_face && clears(miss.abs(), path) && clears(dot(side, place), side);
    passes.then(|| side.map(|part| part * R::of(64.0)))
}
