//! Gives the renderer a shape for each body as the last frame left it, and one for the editor's pointer.

use bodies_facts::MAX_BODIES;
use bodies_facts::look::{FIXED, MOVING, POINTER, POINTER_FRAMES, POINTER_HALF_WIDTH, SELECTED, SHADES};
use bodies_facts::memory::{FIRST_BODY, Field, Global, NEWCOMER, RECORD};

use super::geometry::heading;
use super::records::{Record, after, each, global};
use crate::display::shapes::{IS_CIRCLE, UNIT_BITS};
use crate::microcode::{Assembler, Value};
use crate::ports::PUT_SHAPE;

/// The record after the newcomer's.
const POINTER_RECORD: usize = NEWCOMER + RECORD;
/// The renderer keeps each word in eighths, so an integer is multiplied by this to arrive as itself.
const WORD: f64 = 1.0 / 8.0;

pub fn draw(code: &Assembler) {
    let (end, has_selected) = (after(global(code, Global::Bodies)).0, global(code, Global::HasSelected));
    let (last, pointer) =
        (Record(end - RECORD as f64), Record(code.constant(POINTER_RECORD as f64 / 2.0) * 2.0));
    aim(code, pointer, last);
    let range = [code.constant(FIRST_BODY as f64), has_selected.mul_add(RECORD as f64, end)];
    each(code, range, RECORD, MAX_BODIES + 1, |address| {
        let body = Record(address.if_same(end, pointer.0, address));
        let (is_selected, is_fixed) = (address.if_same(last.0, has_selected, 0.0), body.get(Field::IsFixed));
        let special = is_selected.mul_add(f64::from(SELECTED), is_fixed * f64::from(FIXED));
        let turn =
            ((address - FIRST_BODY as f64) * (2.0 / RECORD as f64)).and(f64::from(SHADES - MOVING - 1));
        let shade = special.is_set().pick(special, turn + f64::from(MOVING));
        shape(code, body, address.if_same(end, f64::from(POINTER), shade));
    });
}

/// Makes the pointer: a thin box from the body's centre along its velocity.
fn aim<'a>(code: &'a Assembler, pointer: Record<'a>, body: Record<'a>) {
    let (zero, at, velocity) = (code.constant(0.0), body.at(), body.velocity());
    let [x, y] = [0, 1].map(|axis| velocity[axis].mul_add(POINTER_FRAMES, at[axis]));
    let length = body.get(Field::IsFixed).is_set().pick(0.0, global(code, Global::Speed) * POINTER_FRAMES);
    let width = code.constant(POINTER_HALF_WIDTH);
    pointer.write([x, y, global(code, Global::Aim), zero, zero, zero, length, width, zero, zero]);
}

/// Puts a body's shape. The renderer needs both of a box's axes to point rightward, and a circle's one axis too, so the
/// shape is turned by quarters until they do.
fn shape<'a>(code: &'a Assembler, body: Record<'a>, shade: Value<'a>) {
    let unit = f64::from(1 << UNIT_BITS);
    let axis = heading(body.get(Field::Angle));
    let [cos, sin] = axis.map(|part| (part.abs().and(-1.0 / unit) * 8.0) * (unit * WORD / 8.0));
    let is_back = cos.is_set().pick(axis[0].below(0.0).pick(1.0, 0.0), 0.0);
    let (slope, is_circle) = (is_back.mul_add(-2.0, 1.0) * axis[1].sign(), body.get(Field::IsCircle));
    let (turned, [width, height]) = (is_circle.is_set().pick(1.0, slope).below(0.0), body.half());

    let [x, y] = body.at();
    let axis = [turned.pick(sin, cos), turned.pick(cos, sin * slope)];
    let half = [turned.pick(height, width), turned.pick(width, height)];
    let look = is_circle.mul_add(is_back + f64::from(1 << IS_CIRCLE), shade) * WORD;
    [x, y, axis[0], axis[1], half[0], half[1], look].into_iter().for_each(|word| code.put(PUT_SHAPE, word));
}
