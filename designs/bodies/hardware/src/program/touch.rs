//! Where two bodies touch, or will first if they go on as they are. The plane between them is taken from the moment at which
//! they meet, or pass closest, within the next frame.

use bodies_facts::memory::Field;
use bodies_facts::{GRAZE, PREFERENCE, SEAM, WIDEST_GAP};

use super::geometry::{EIGHTH, Vector, extent, length, minus, scaled, seen_from, set, turned};
use super::records::Record;
use crate::microcode::{Assembler, Test, Value, cross, dot};

/// A gap that is beyond any reach.
const NO_POINT: f64 = 1000.0;

/// A point of contact. First comes the gap. Then comes the way from the centre of the normal's owner to the point on
/// its surface, along the normal and across it, and then the same for the other body.
pub type Point<'a> = [Value<'a>; 5];

/// The variables that describe how a pair touches, whether it is two boxes or has a circle.
pub struct Touch<'a> {
    /// The body whose face gives the normal, called its owner, and then the other.
    pub bodies: [Record<'a>; 2],
    pub normal: Vector<'a>,
    /// Zero if that is the normal of one of the owner's faces, and not of a corner.
    pub slant: Value<'a>,
    /// Each body's speed along the normal.
    pub speeds: [Value<'a>; 2],
    pub points: [Point<'a>; 2],
}

#[derive(Clone, Copy)]
struct Shape<'a> {
    record: Value<'a>,
    axis: Vector<'a>,
    half: Vector<'a>,
    velocity: Vector<'a>,
}

pub fn touch<'a>(code: &'a Assembler, pair: [Record<'a>; 2]) -> Touch<'a> {
    let fresh = |_| code.unset();
    let touch = Touch {
        bodies: std::array::from_fn(fresh).map(Record),
        normal: std::array::from_fn(fresh),
        slant: code.variable(0.0),
        speeds: std::array::from_fn(fresh),
        points: [(); 2].map(|()| std::array::from_fn(fresh)),
    };
    let circles = pair.map(|body| body.get(Field::IsCircle));
    // A circle's pair is put in order, with a circle second.
    let ordered = [0, 1].map(|side| Record(circles[1].is_set().pick(pair[side].0, pair[1 - side].0)));
    let is_round = (circles[0] * circles[1]).is_set();
    code.choose(
        (circles[0] + circles[1]).is_set(),
        || with_circle(&touch, ordered, is_round),
        || boxes(&touch, pair),
    );
    touch
}

/// Finds two boxes' points. They meet when the last of their four separating axes closes, and the face that is clearest until
/// then gives the normal. The points are the ends of the other box's facing edge, clipped to the length of that face as they
/// will lie at that time. Coordinates are along the normal and across it.
fn boxes<'a>(touch: &Touch<'a>, pair: [Record<'a>; 2]) {
    let shapes = pair.map(|body| Shape {
        record: body.0,
        axis: body.axis(),
        half: body.half(),
        velocity: body.velocity(),
    });
    let motion = [minus(pair[1].at(), pair[0].at()), minus(shapes[1].velocity, shapes[0].velocity)];
    let second_is_fixed = pair[1].get(Field::IsFixed);
    // Each has the way to the other, and the other's velocity relative to its own.
    let motions = [motion, motion.map(|vector| vector.map(|part| -part))];
    let faces = [0, 1].map(|side| {
        let (owner, other) = (shapes[side], shapes[1 - side]);
        let (offset, drift) =
            (seen_from(owner.axis, motions[side][0]), seen_from(owner.axis, motions[1 - side][1]));
        let (shadow, signs) =
            (extent(seen_from(owner.axis, other.axis), other.half), offset.map(Value::sign));
        [0, 1].map(|axis| {
            [offset[axis].abs() - (owner.half[axis] + shadow[axis]), drift[axis] * signs[axis], signs[axis]]
        })
    });
    let [[a, b], [c, d]] = faces.map(|faces| faces.map(|[gap, closing, _]| gap.ratio(closing)));
    let time = a.max(0.0).max(b).max(c).max(d);
    let [forth, back] = [0, 1].map(|side| {
        let (owner, other) = (shapes[side], shapes[1 - side]);
        let clearances = faces[side].map(|[gap, closing, _]| gap - closing.max(0.0) * time);
        let (by_height, [cos, sin]) = (clearances[0].below(clearances[1]), owner.axis);
        let normals = [scaled([cos, sin], faces[side][0][2]), scaled([-sin, cos], faces[side][1][2])];
        let normal = [0, 1].map(|part| by_height.pick(normals[1][part], normals[0][part]));
        let sizes = [0, 1].map(|axis| by_height.pick(owner.half[1 - axis], owner.half[axis]));
        let [apart, drift] = motions[side];
        (
            clearances[0].max(clearances[1]),
            [normal, sizes, apart, drift, other.axis, other.half, [owner.record, other.record]],
        )
    });
    let is_swapped = (forth.0 + second_is_fixed.is_set().pick(-PREFERENCE, PREFERENCE)).below(back.0);
    let [normal, [depth, length], apart, drift, axis, half, records] = std::array::from_fn(|pair| {
        [0, 1].map(|part| is_swapped.pick(back.1[pair][part], forth.1[pair][part]))
    });
    let speeds = shapes.map(|shape| dot(normal, shape.velocity));
    set(touch.normal, normal);
    set(touch.speeds, [0, 1].map(|side| is_swapped.pick(speeds[1 - side], speeds[side])));
    set(touch.bodies.map(|body| body.0), records);

    // Of the other box's two axes, `away` is the one more nearly along the normal.
    let centre = [dot(normal, apart), cross(normal, drift).mul_add(time, cross(normal, apart))];
    let [along, across] = seen_from(normal, axis);
    let sizes = [along.abs(), across.abs()];
    let by_height = sizes[0].below(sizes[1]);
    let away = [
        sizes[0].max(sizes[1]),
        by_height.pick(along * across.is_set().pick(-1.0, 1.0), across * along.sign()),
    ];
    let [thickness, width] = [0, 1].map(|axis| by_height.pick(half[1 - axis], half[axis]));
    let (middle, [run, rise]) = (minus(centre, scaled(away, thickness)), scaled(away, width));

    let shares_the_face = (centre[1].abs() + SEAM).below(length + dot([sizes[1], sizes[0]], half));
    // The points keep their order if the other box becomes the owner, so that each still finds its last impulse.
    let edge = [-length, length];
    for (number, point) in touch.points.into_iter().enumerate() {
        let share = (is_swapped.pick(edge[1 - number], edge[number]) - middle[1]).ratio(run);
        let (out, aside) = (middle[0] - share * rise, share.mul_add(run, middle[1]));
        let gap = shares_the_face.pick(out - depth, NO_POINT);
        set(point, [gap, depth, aside.between(edge), out - centre[0], aside - centre[1]]);
    }
}

/// Finds the one point of a pair that has a circle. The normal's owner is a box, or another circle, which is treated as
/// a box of no size with a radius round it. Coordinates are along the owner's width and height.
fn with_circle<'a>(touch: &Touch<'a>, [owner, circle]: [Record<'a>; 2], is_round: Test<'a>) {
    set(touch.bodies.map(|body| body.0), [owner.0, circle.0]);
    let (axis, half, velocities) = (owner.axis(), owner.half(), [owner, circle].map(Record::velocity));
    let (rounding, radius) = (is_round.pick(half[0], 0.0), circle.get(Field::HalfWidth));
    let core = half.map(|half| is_round.pick(0.0, half));
    let [start, drift] = [minus(circle.at(), owner.at()), minus(velocities[1], velocities[0])]
        .map(|vector| seen_from(axis, vector));
    let after = |time: Value<'a>| [0, 1].map(|part| drift[part].mul_add(time, start[part]));
    let limits = core.map(|core| [-core, core]);
    let nearest_to = |point: Vector<'a>| [0, 1].map(|part| point[part].between(limits[part]));

    // The circle meets the point of the core that is nearest when it enters the box round the rounded core.
    let apart = rounding + radius;
    let reach = apart - GRAZE;
    let [x, y] = [0, 1].map(|part| {
        (start[part].abs() - (core[part] + reach)).ratio(drift[part] * start[part].below(0.0).pick(1.0, -1.0))
    });
    let target = scaled(minus(nearest_to(after(x.max(0.0).max(y))), start), EIGHTH);
    // That is at the first root of |drift * time - target| = reach.
    let (path, reach) = (scaled(drift, EIGHTH), reach * EIGHTH);
    let (a, b, c) = (dot(path, path), dot(path, target), dot(target, target) - reach * reach);
    let centre = after((b - cross([b, a], [c, b]).max(0.0).sqrt()).ratio(a).max(0.0));

    // A centre that is inside the owner, or very near it, gives no reliable direction, so it leaves by the nearest face.
    let (nearest, beyond) = (nearest_to(centre), [0, 1].map(|part| centre[part].abs() - core[part]));
    let outward = minus(centre, nearest);
    let (length, by_height) = (length(outward), beyond[0].below(beyond[1]));
    let face = [by_height.pick(0.0, centre[0].sign()), by_height.pick(centre[1].sign(), 0.0)];
    let way = [0, 1].map(|part| length.below(1.0).pick(face[part], outward[part].ratio(length)));
    let out = dot(way, centre) - length.below(1.0).pick(beyond[0].max(beyond[1]), length);
    let normal = turned(way, axis);
    set(touch.normal, normal);
    set(touch.speeds, velocities.map(|velocity| dot(normal, velocity)));
    touch.slant.set(way[0].abs().min(way[1].abs()));

    // The second point is one that nothing reaches.
    let (first_out, aside, back) = (is_round.pick(rounding, out), cross(way, nearest), -radius);
    let zero = radius * 0.0;
    for (point, gap) in touch.points.into_iter().zip([dot(way, start) - apart - out, zero + WIDEST_GAP]) {
        set(point, [gap, first_out, aside, back, zero]);
    }
}
