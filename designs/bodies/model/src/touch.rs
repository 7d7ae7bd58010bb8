//! The narrow phase, which finds where two bodies touch, or where they will touch first if they come together.
//!
//! The body that the normal points out of is called its *owner*.

use bodies_facts::{GRAZE, GRAZE_SPEED, PREFERENCE, SEAM};

use super::body::Posed;
use super::real::{Real, cross, dot, minus, seen_from};

pub struct Touch<R> {
    /// Whether the owner is the pair's second body.
    pub is_swapped: bool,
    /// The unit normal, which points from the owner toward the other body.
    pub normal: [R; 2],
    /// Up to two points. Each keeps its index while the bodies stay together, so that its impulse can be carried over.
    pub points: Vec<Point<R>>,
}

pub struct Point<R> {
    /// The distance between the surfaces, which is negative in an overlap.
    pub gap: R,
    /// The vector from each body's centre to the point on its own surface, with the owner's first. Each is given along
    /// the normal and across it.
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
    /// The axis that the face looks along: 0 for its box's width, or 1 for its height.
    axis: usize,
    /// The position of the other box's centre along that axis. Its sign says which of the two faces this is.
    offset: R,
}

/// Finds the face of `owner` that `other` is furthest outside, as in a separating axis test.
fn best_face<R: Real>(owner: &Posed<R>, other: &Posed<R>) -> Face<R> {
    let offset = seen_from(owner.axis, minus(other.body.at, owner.body.at));
    let [cos, sin] = seen_from(owner.axis, other.axis).map(R::abs);
    let shadows = [dot([cos, sin], other.body.half), dot([sin, cos], other.body.half)];
    let gaps = [0, 1].map(|axis| offset[axis].abs() - owner.body.half[axis] - shadows[axis]);
    let axis = usize::from(gaps[0] < gaps[1]);
    Face { gap: gaps[axis], axis, offset: offset[axis] }
}

/// Returns the normal and the points for two boxes. The points are the ends of the other box's facing edge, clipped to
/// the length of the owner's face. The working coordinates run along the normal and across it.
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

/// Returns the normal and the point for a circle against a box or another circle. An owner that is a circle is treated
/// as a box of no size, rounded by its radius.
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
    // The vector is scaled down first, because the square of its full length might overflow.
    let eighths = outward.map(|part| part * R::of(1.0 / 8.0));
    let length = dot(eighths, eighths).sqrt() * R::of(8.0);

    // A centre that is inside the core, or within a pixel of it, gives no reliable direction. It leaves by the nearest
    // face.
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

/// Returns the direction of a normal that lets a circle go past a corner, if its path clears that corner.
///
/// For a whole frame, a contact acts as an endless plane. A plane that faces the circle could therefore stop it even
/// though it would have missed. A plane that lies along its path does not. The vectors are mirrored so that the
/// circle's centre, which is `beyond` the corner, lies in the positive quadrant.
fn passing_normal<R: Real>(beyond: [R; 2], velocity: [R; 2], reach: R, is_round: bool) -> Option<[R; 2]> {
    let (zero, eighth) = (R::zero(), R::of(1.0 / 8.0));
    let [place, path] = [beyond, velocity].map(|vector| vector.map(|part| part * eighth));
    let miss = cross(path, place);
    // At a box's corner, the normal must lie between the normals of the two faces that meet there.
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
