//! Where two bodies touch, or will first if they come together.

use bodies_facts::memory::Field;
use bodies_facts::{GRAZE, GRAZE_SPEED, PREFERENCE, SEAM};

use super::geometry::{Vector, extent, minus, seen_from};
use super::records::Record;
use crate::microcode::{Assembler, Test, Value, cross, dot};

/// A gap that is beyond any reach.
const NO_POINT: f64 = 1000.0;
/// Lengths are scaled by this before they are squared, since the square of a whole one might not fit.
const EIGHTH: f64 = 1.0 / 8.0;

/// A point of contact. First comes the gap. Then comes the way from the centre of the normal's owner to the point on
/// its surface, along the normal and across it, and then the same for the other body.
pub type Point<'a> = [Value<'a>; 5];

/// The variables that describe how a pair touches, whether it is two boxes or has a circle.
pub struct Touch<'a> {
    /// The body whose face gives the normal, called its owner, and then the other.
    pub bodies: [Record<'a>; 2],
    pub normal: Vector<'a>,
    pub points: [Point<'a>; 2],
}

#[derive(Clone, Copy)]
struct Shape<'a> {
    axis: Vector<'a>,
    half: Vector<'a>,
}

pub fn touch<'a>(code: &'a Assembler, pair: [Record<'a>; 2]) -> Touch<'a> {
    let fresh = |_| code.variable(NO_POINT);
    let touch = Touch {
        bodies: pair.map(|body| Record(code.variable(body.0))),
        normal: std::array::from_fn(fresh),
        points: [(); 2].map(|()| std::array::from_fn(fresh)),
    };
    let circles = pair.map(|body| body.get(Field::IsCircle));
    code.choose(
        (circles[0] + circles[1]).is_set(),
        || with_circle(&touch, pair, circles),
        || boxes(&touch, pair),
    );
    touch
}

fn set<'a, const N: usize>(variables: [Value<'a>; N], values: [Value<'a>; N]) {
    variables.into_iter().zip(values).for_each(|(variable, value)| variable.set(value));
}

/// Finds two boxes' points. The face with the widest gap gives the normal. The points are the ends of the other box's
/// facing edge, clipped to the length of that face. Coordinates are along the normal and across it.
fn boxes<'a>(touch: &Touch<'a>, pair: [Record<'a>; 2]) {
    let [first, second] = pair.map(|body| Shape { axis: body.axis(), half: body.half() });
    let (at, turn) =
        (pair.map(Record::at), [seen_from(first.axis, second.axis), seen_from(second.axis, first.axis)]);
    let [forth, back] = [(0, first, second), (1, second, first)].map(|(side, owner, other)| {
        let apart = minus(at[1 - side], at[side]);
        let (offset, shadow) = (seen_from(owner.axis, apart), extent(turn[side], other.half));
        let gaps = [0, 1].map(|axis| offset[axis].abs() - owner.half[axis] - shadow[axis]);
        let (by_height, [cos, sin]) = (gaps[0].below(gaps[1]), owner.axis);
        let sign = by_height.pick(offset[1].sign(), offset[0].sign());
        let normal = [by_height.pick(-sin, cos) * sign, by_height.pick(cos, sin) * sign];
        let [depth, length] = [0, 1].map(|axis| by_height.pick(owner.half[1 - axis], owner.half[axis]));
        (
            gaps[0].max(gaps[1]),
            [normal, [depth, length], apart, other.axis, other.half, [pair[side].0, pair[1 - side].0]],
        )
    });
    let is_swapped = (forth.0 + PREFERENCE).below(back.0);
    let [normal, [depth, length], apart, axis, half, records] = std::array::from_fn(|pair| {
        [0, 1].map(|part| is_swapped.pick(back.1[pair][part], forth.1[pair][part]))
    });
    set(touch.normal, normal);
    set(touch.bodies.map(|body| body.0), records);

    // Of the other box's two axes, `away` is the one more nearly along the normal.
    let (centre, [along, across]) = (seen_from(normal, apart), seen_from(normal, axis));
    let by_height = along.abs().below(across.abs());
    let away =
        [along.abs().max(across.abs()), by_height.pick(along * (-across).sign(), across * along.sign())];
    let [thickness, width] = [0, 1].map(|axis| by_height.pick(half[1 - axis], half[axis]));
    let middle = [0, 1].map(|part| centre[part] - away[part] * thickness);
    let (rise, run) = (away[1] * width, away[0] * width);

    let [owner, other] = records.map(|record| Record(record).velocity());
    let sideways = cross(normal, minus(owner, other)) * centre[1].sign();
    let shadow = dot([across.abs(), along.abs()], half);
    let shares_the_face = (centre[1].abs() - length - shadow + SEAM).below(sideways.max(0.0));
    // The points keep their order if the other box becomes the owner, so that each still finds its last impulse.
    let (ends, edge) = ([is_swapped.pick(1.0, -1.0), is_swapped.pick(-1.0, 1.0)], [-length, length]);
    for (point, end) in touch.points.into_iter().zip(ends) {
        let share = (end * length - middle[1]).ratio(run);
        let (out, aside) = (middle[0] - share * rise, share.mul_add(run, middle[1]));
        set(
            point,
            [
                shares_the_face.pick(out - depth, NO_POINT),
                depth,
                aside.between(edge),
                out - centre[0],
                aside - centre[1],
            ],
        );
    }
}

/// Finds the one point of a pair that has a circle. The normal's owner is a box, or another circle, which is treated as
/// a box of no size with a radius round it.
fn with_circle<'a>(touch: &Touch<'a>, pair: [Record<'a>; 2], circles: [Value<'a>; 2]) {
    let keeps_order = circles[1].is_set();
    let [owner, circle] = [0, 1].map(|side| Record(keeps_order.pick(pair[side].0, pair[1 - side].0)));
    set(touch.bodies.map(|body| body.0), [owner.0, circle.0]);
    let (is_round, axis, half) = ((circles[0] * circles[1]).is_set(), owner.axis(), owner.half());
    let (rounding, radius) = (is_round.pick(half[0], 0.0), circle.get(Field::HalfWidth));
    let centre = seen_from(axis, minus(circle.at(), owner.at()));
    let (core, signs) = (half.map(|half| is_round.pick(0.0, half)), centre.map(Value::sign));
    let mirrored = |vector: Vector<'a>| [0, 1].map(|part| vector[part] * signs[part]);
    let beyond = [0, 1].map(|part| centre[part].abs() - core[part]);
    let velocity = seen_from(axis, minus(circle.velocity(), owner.velocity()));
    let path = [0, 1].map(|part| velocity[part] * centre[part].below(0.0).pick(-EIGHTH, EIGHTH));
    let (passes, side) = passing(beyond, path, rounding + radius, is_round);
    let outward = [0, 1].map(|part| passes.pick(side[part] * 64.0, beyond[part].max(0.0)));
    let eighths = [0, 1].map(|part| passes.pick(side[part] * 8.0, beyond[part].max(0.0) * EIGHTH));
    let length = dot(eighths, eighths).sqrt() * 8.0;

    // A centre that is inside the owner, or very near it, gives no reliable direction, so it leaves by the nearest
    // face.
    let (is_near, by_height) = (length.below(1.0), beyond[0].below(beyond[1]));
    let face = [by_height.pick(0.0, 1.0), by_height.pick(1.0, 0.0)];
    let way = [0, 1].map(|part| is_near.pick(face[part], outward[part].ratio(length)));
    let distance = passes.pick(dot(way, beyond), is_near.pick(beyond[0].max(beyond[1]), length));
    let nearest = mirrored([0, 1].map(|part| passes.pick(core[part], centre[part].abs().min(core[part]))));
    let way = mirrored(way);
    set(touch.normal, seen_from([axis[0], -axis[1]], way));
    let out = is_round.pick(rounding, dot(way, centre) - distance);
    set(touch.points[0], [distance - (rounding + radius), out, cross(way, nearest), -radius, radius * 0.0]);
}

/// Whether a circle's `path`, in eighths, clears the corner that it is `beyond`, and the normal to use if it does. That
/// normal is of a plane along the path, because the usual one, which faces the circle, would stop it short.
fn passing<'a>(
    beyond: Vector<'a>,
    path: Vector<'a>,
    reach: Value<'a>,
    is_round: Test<'a>,
) -> (Test<'a>, Vector<'a>) {
    let place = beyond.map(|part| part * EIGHTH);
    let (miss, floor) = (cross(path, place), is_round.pick(-NO_POINT, 0.0));
    let side = [(-path[1], path[1]), (path[0], -path[0])]
        .map(|(left, right)| miss.below(0.0).pick(right.max(floor), left.max(floor)));
    let least = (reach - GRAZE) * EIGHTH;
    let (square, by) = (dot(side, side), dot(side, place));
    let is_on_a_face = beyond[0]
        .min(beyond[1])
        .below(floor)
        .pick(beyond[0].max(beyond[1]).below(reach + 1.0).pick(1.0, 0.0), 0.0);
    let may_pass =
        (least * least * dot(path, path)).below(miss * miss).pick(is_on_a_face.mul_add(-1.0, 1.0), 0.0);
    let is_fast = !square.below((GRAZE_SPEED * EIGHTH).powi(2));
    let clears = (least * least * square).below(by * by.abs());
    (clears.pick(is_fast.pick(may_pass, 0.0), 0.0).is_set(), side)
}
