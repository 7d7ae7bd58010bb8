//! Where two bodies touch, or will first if they come together.

use sandgate_rules::bodies::{PREFERENCE, SEAM};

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

    let sideways = cross(normal, minus(owner.body.velocity, other.body.velocity)).signed_as(middle[1]);
    let shares_the_face = middle[1].abs() - length - run + R::of(SEAM) < sideways.max(R::zero());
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
    let outside = beyond.map(|part| part.max(zero));
    // The square of the whole distance might not fit.
    let eighths = outside.map(|part| part * R::of(1.0 / 8.0));
    let distance = dot(eighths, eighths).sqrt() * R::of(8.0);

    // Too near for a direction, it leaves by the nearest face.
    let (distance, way) = match distance < one {
        true if beyond[0] < beyond[1] => (beyond[1], [zero, one]),
        true => (beyond[0], [one, zero]),
        false => (distance, outside.map(|part| part.ratio(distance))),
    };
    let way = [0, 1].map(|axis| way[axis].signed_as(centre[axis]));
    let [out, aside] = seen_from(way, centre);
    let arm = if owner.body.is_circle { [rounding, zero] } else { [out - distance, aside] };
    let [cos, sin] = owner.axis;
    (
        seen_from([cos, -sin], way),
        vec![Point { gap: distance - rounding - radius, arms: [arm, [-radius, zero]] }],
    )
}
