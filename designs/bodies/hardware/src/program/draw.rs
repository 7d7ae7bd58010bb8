//! Gives the renderer a shape for each body as the last frame left it, one for the editor's pointer, and one for each joint.

use bodies_facts::look::{
    FIXED, JOINT, LINE_HALF_WIDTH, MOVING, PIN_RADIUS, POINTER, POINTER_FRAMES, SELECTED, SHADES,
};
use bodies_facts::memory::{FIRST_BODY, Field, Global, JointField, Kind, RECORD, SPARE};
use bodies_facts::{INSIDE, MAX_BODIES};

use super::geometry::{Vector, heading, length, minus, plus, turned};
use super::joints::is;
use super::records::{Derived, Joint, Record, after, each, each_joint, global, joints};
use crate::display::shapes::{IS_CIRCLE, SIZE_BITS, UNIT_BITS};
use crate::microcode::{Assembler, Value};
use crate::ports::PUT_SHAPE;

/// The renderer keeps each word in eighths, so an integer is multiplied by this to arrive as itself.
const WORD: f64 = 1.0 / 8.0;

pub fn draw(code: &Assembler) {
    let (end, has_selected) = (after(global(code, Global::Bodies)).0, global(code, Global::HasSelected));
    let (last, pointer) = (Record(end - RECORD as f64), Record(code.constant(SPARE as f64)));
    aim(code, pointer, last);
    let range = [code.constant(FIRST_BODY as f64), has_selected.mul_add(RECORD as f64, end)];
    each(code, range, RECORD, MAX_BODIES + 1, |address| {
        let body = Record(address.if_same(end, pointer.0, address));
        let (is_selected, is_fixed) = (address.if_same(last.0, has_selected, 0.0), body.get(Field::IsFixed));
        let special = is_selected.mul_add(f64::from(SELECTED), is_fixed * f64::from(FIXED));
        let turn =
            ((address - FIRST_BODY as f64) * (2.0 / RECORD as f64)).and(f64::from(SHADES - MOVING - 1));
        let shade = special.is_set().pick(special, turn + f64::from(MOVING));
        let axis = heading(body.get(Field::Angle));
        shape(
            code,
            [body.at(), axis, body.half()],
            body.get(Field::IsCircle),
            address.if_same(end, f64::from(POINTER), shade),
        );
        [Derived::Cos, Derived::Sin].into_iter().zip(axis).for_each(|(which, part)| body.derive(which, part));
    });
    // The floor stands for the world.
    [(Derived::Cos, 1.0), (Derived::Sin, 0.0)]
        .into_iter()
        .for_each(|(which, part)| Record(code.constant(0.0)).derive(which, part));
    each_joint(code, joints(code), |joint| draw_joint(code, joint));
}

/// A pin is a dot, and so is any line that is too short to have a direction.
fn draw_joint<'a>(code: &'a Assembler, joint: Joint<'a>) {
    let (bodies, anchors) = (joint.bodies(), joint.anchors());
    let [from, to] =
        [0, 1].map(|side| plus(bodies[side].at(), turned(anchors[side], bodies[side].heading())));
    let way = minus(to, from);
    let (at, length) =
        ([0, 1].map(|axis| way[axis].mul_add(0.5, from[axis]).between(INSIDE[axis])), length(way));
    let is_dot = is(joint.get(JointField::Kind), Kind::Pin, 0.0, length).below(PIN_RADIUS);
    let axis = [is_dot.pick(1.0, way[0].ratio(length)), is_dot.pick(0.0, way[1].ratio(length))];
    let half = [is_dot.pick(PIN_RADIUS, length * 0.5), is_dot.pick(PIN_RADIUS, LINE_HALF_WIDTH)];
    shape(code, [at, axis, half], is_dot.pick(1.0, 0.0), code.constant(f64::from(JOINT)));
}

/// Makes the pointer: a thin box from the body's centre along its velocity.
fn aim<'a>(code: &'a Assembler, pointer: Record<'a>, body: Record<'a>) {
    let (zero, at, velocity) = (code.constant(0.0), body.at(), body.velocity());
    let [x, y] = [0, 1].map(|axis| velocity[axis].mul_add(POINTER_FRAMES, at[axis]));
    let length = body.get(Field::IsFixed).is_set().pick(0.0, global(code, Global::Speed) * POINTER_FRAMES);
    let (angle, width) = (global(code, Global::Aim), code.constant(LINE_HALF_WIDTH));
    for (field, value) in [
        (Field::X, x),
        (Field::Y, y),
        (Field::Angle, angle),
        (Field::HalfWidth, length),
        (Field::HalfHeight, width),
        (Field::IsCircle, zero),
        (Field::IsFixed, zero),
    ] {
        pointer.set(field, value);
    }
}

/// Puts a shape. The renderer needs both of a box's axes to point rightward, and a circle's one axis too, so the
/// shape is turned by quarters until they do.
fn shape<'a>(
    code: &'a Assembler,
    [[x, y], axis, [width, height]]: [Vector<'a>; 3],
    is_circle: Value<'a>,
    shade: Value<'a>,
) {
    let unit = f64::from(1 << UNIT_BITS);
    let [cos, sin] = axis.map(|part| (part.abs().and(-1.0 / unit) * 8.0) * (unit * WORD / 8.0));
    let is_back = cos.is_set().pick(axis[0].below(0.0).pick(1.0, 0.0), 0.0);
    let slope = is_back.mul_add(-2.0, 1.0) * axis[1].sign();
    let turned = is_circle.is_set().pick(1.0, slope).below(0.0);

    let axis = [turned.pick(sin, cos), turned.pick(cos, sin * slope)];
    let half = [turned.pick(height, width), turned.pick(width, height)];
    // The look's four low bits go above the width, and the rest above the height.
    let (look, above) =
        (is_circle.mul_add(is_back + f64::from(1 << IS_CIRCLE), shade), f64::from(1 << SIZE_BITS) * WORD);
    let sizes = [look.and(15.0).mul_add(above, half[0]), look.and(112.0).mul_add(above / 16.0, half[1])];
    [x, y].into_iter().chain(axis).chain(sizes).for_each(|word| code.put(PUT_SHAPE, word));
}
