//! The narrow phase, which finds where two bodies touch, or where they will touch first if they go on as they are.
//!
//! Until the contacts are found again, a contact acts as an endless plane between its bodies. A plane that merely faced
//! the other body could stop one that would have missed. So the plane is taken from the moment at which the two meet, or
//! pass closest, within the next frame.
//!
//! The body that the normal points out of is called its *owner*.

use bodies_facts::{GRAZE, PREFERENCE, SEAM};

use super::body::Posed;
use super::real::{Real, cross, dot, length, minus, plus, scaled, seen_from};

pub struct Touch<R> {
    /// Whether the owner is the pair's second body.
    pub is_swapped: bool,
    /// The unit normal, which points from the owner toward the other body.
    pub normal: [R; 2],
    /// Whether that is the normal of one of the owner's faces, and not of a corner.
    pub is_face: bool,
    /// One point for a circle, and two for boxes. Each keeps its index while the bodies stay together, so that its
    /// impulse can be carried over.
    pub points: Vec<Point<R>>,
}

#[derive(Clone, Copy)]
pub struct Point<R> {
    /// The distance between the surfaces now, along the normal. It is negative in an overlap.
    pub gap: R,
    /// The vector from each body's centre to the point on its own surface, with the owner's first. Each is given along
    /// the normal and across it.
    pub arms: [[R; 2]; 2],
}

/// Returns `None` for two boxes that pass each other corner to corner.
pub fn touch<R: Real>(first: &Posed<R>, second: &Posed<R>) -> Option<Touch<R>> {
    if first.body.is_circle || second.body.is_circle {
        let is_swapped = !second.body.is_circle;
        let (normal, is_face, point) =
            if is_swapped { with_circle(second, first) } else { with_circle(first, second) };
        return Some(Touch { is_swapped, normal, is_face, points: vec![point] });
    }
    // Two boxes meet when the last of their four separating axes closes.
    let faces = [faces(first, second), faces(second, first)];
    let time = faces.as_flattened().iter().map(|face| face.gap.ratio(face.closing)).fold(R::zero(), R::max);
    let clearance = |face: &Face<R>| face.gap - face.closing.max(R::zero()) * time;
    let [ours, theirs] = faces.map(|[a, b]| if clearance(&a) < clearance(&b) { b } else { a });
    let preference = R::of(if second.body.is_fixed { -PREFERENCE } else { PREFERENCE });
    let is_swapped = clearance(&ours) + preference < clearance(&theirs);
    let (owner, other, face) = if is_swapped { (second, first, theirs) } else { (first, second, ours) };
    let mut points = Vec::from(with_box(owner, other, &face, time)?);
    if is_swapped {
        points.reverse();
    }
    Some(Touch { is_swapped, normal: face.normal, is_face: true, points })
}

/// A face of one box that looks toward another.
struct Face<R> {
    normal: [R; 2],
    /// The axis that the face looks along: 0 for its box's width, or 1 for its height.
    axis: usize,
    /// How far the other box is outside the face.
    gap: R,
    /// How much of that gap a frame closes.
    closing: R,
}

fn faces<R: Real>(owner: &Posed<R>, other: &Posed<R>) -> [Face<R>; 2] {
    let offset = seen_from(owner.axis, minus(other.body.at, owner.body.at));
    let drift = seen_from(owner.axis, minus(owner.body.velocity, other.body.velocity));
    let ([along, across], [cos, sin]) = (seen_from(owner.axis, other.axis).map(R::abs), owner.axis);
    let shadows = [dot([along, across], other.body.half), dot([across, along], other.body.half)];
    [0, 1].map(|axis| Face {
        normal: [[cos, sin], [-sin, cos]][axis].map(|part| part.signed_as(offset[axis])),
        axis,
        gap: offset[axis].abs() - owner.body.half[axis] - shadows[axis],
        closing: drift[axis].signed_as(offset[axis]),
    })
}

/// Returns the ends of the other box's facing edge, clipped to the length of the owner's face as they will lie after
/// `time`. The working coordinates run along the normal and across it.
fn with_box<R: Real>(owner: &Posed<R>, other: &Posed<R>, face: &Face<R>, time: R) -> Option<[Point<R>; 2]> {
    let (normal, depth, length) = (face.normal, owner.body.half[face.axis], owner.body.half[1 - face.axis]);
    let mut centre = seen_from(normal, minus(other.body.at, owner.body.at));
    centre[1] = centre[1] + cross(normal, minus(other.body.velocity, owner.body.velocity)) * time;

    // Of the other box's two axes, `away` is the one more nearly along the normal.
    let [along, across] = seen_from(normal, other.axis);
    let facing = usize::from(along.abs() < across.abs());
    let away = [[along, across], [-across, along]][facing];
    let away = away.map(|part| part.signed_as(away[0]));
    let middle = minus(centre, scaled(away, other.body.half[facing]));
    let [rise, run] = scaled([away[1], away[0]], other.body.half[1 - facing]);

    let shadow = dot([across.abs(), along.abs()], other.body.half);
    let point = |end: R| {
        let share = (end - middle[1]).ratio(run);
        let [out, aside] = [middle[0] - share * rise, middle[1] + share * run];
        Point { gap: out - depth, arms: [[depth, aside.within(length)], minus([out, aside], centre)] }
    };
    (centre[1].abs() + R::of(SEAM) < length + shadow).then(|| [point(-length), point(length)])
}

/// Returns the normal, whether it is a face's, and the point for a circle against a box or another circle. An owner that is a circle is treated
/// as a box of no size, rounded by its radius. The working coordinates run along the owner's width and height.
fn with_circle<R: Real>(owner: &Posed<R>, circle: &Posed<R>) -> ([R; 2], bool, Point<R>) {
    let (zero, one, radius) = (R::zero(), R::of(1.0), circle.body.half[0]);
    let (core, rounding) =
        if owner.body.is_circle { ([zero; 2], owner.body.half[0]) } else { (owner.body.half, zero) };
    let start = seen_from(owner.axis, minus(circle.body.at, owner.body.at));
    let drift = seen_from(owner.axis, minus(circle.body.velocity, owner.body.velocity));
    let after = |time: R| plus(start, scaled(drift, time));
    let nearest_to = |point: [R; 2]| [0, 1].map(|axis| point[axis].within(core[axis]));

    // The circle meets the point of the core that is nearest when it enters the box round the rounded core.
    let reach = rounding + radius - R::of(GRAZE);
    let entry =
        |axis: usize| (start[axis].abs() - core[axis] - reach).ratio(-drift[axis].signed_as(start[axis]));
    let met = nearest_to(after(entry(0).max(entry(1)).max(zero)));
    let time = meeting(minus(met, start), drift, reach);

    // A centre that is inside the core, or within a pixel of it, gives no reliable direction. It leaves by the nearest
    // face.
    let (centre, nearest) = (after(time), nearest_to(after(time)));
    let (outward, beyond) = (minus(centre, nearest), [0, 1].map(|axis| centre[axis].abs() - core[axis]));
    let (distance, way) = match length(outward) {
        distance if distance >= one => (distance, outward.map(|part| part.ratio(distance))),
        _ if beyond[0] < beyond[1] => (beyond[1], [zero, one.signed_as(centre[1])]),
        _ => (beyond[0], [one.signed_as(centre[0]), zero]),
    };
    let out = dot(way, centre) - distance;
    let arms = [[if owner.body.is_circle { rounding } else { out }, cross(way, nearest)], [-radius, zero]];
    let ([cos, sin], gap) = (owner.axis, dot(way, start) - out - (rounding + radius));
    (seen_from([cos, -sin], way), way.contains(&zero), Point { gap, arms })
}

/// Returns the time, from 0 to 1 frame, at which a point that moves by `drift` comes within `reach` of a `target`, or
/// else comes closest to it. That is the first root of `|drift * t - target| = reach`.
fn meeting<R: Real>(target: [R; 2], drift: [R; 2], reach: R) -> R {
    let eighth = R::of(1.0 / 8.0);
    let (target, drift, reach) = (scaled(target, eighth), scaled(drift, eighth), reach * eighth);
    let (a, b, c) = (dot(drift, drift), dot(drift, target), dot(target, target) - reach * reach);
    (b - cross([b, a], [c, b]).max(R::zero()).sqrt()).ratio(a).max(R::zero())
}
