//! Makes new joints, for a scene and for the editor's keys.

use bodies_facts::memory::{
    FIRST_BODY, Field, GRAB, Global, JOINT_FIELDS, JointField, Kind, NEW_JOINT, RECORD, SPARE,
};
use bodies_facts::{INSIDE, Limit, MAX_BODIES, MAX_JOINTS};

use super::geometry::{EIGHTH, Vector, heading, minus, scaled, seen_from};
use super::joints::is;
use super::records::{Joint, Record, after, each, global, note, set_global};
use crate::microcode::{Assembler, Value, dot};

/// Moves the joint that is waiting into the list, and turns its point of the world into a point of each body. If a body is
/// missing or the list is full, the joint goes to the spare record, and so is lost.
pub fn admit(code: &Assembler) {
    let (waiting, count, zero) =
        (Joint(code.constant(NEW_JOINT as f64)), global(code, Global::Joints), code.constant(0.0));
    let [first, second] = waiting.bodies();
    let has_bodies = first.0.max(second.0).below(after(global(code, Global::Bodies)).0);
    let fits = has_bodies.pick(count.below(MAX_JOINTS as f64).pick(1.0, 0.0), 0.0);
    let joint = Joint(fits.is_set().pick(count.mul_add(RECORD as f64, (GRAB + RECORD) as f64), SPARE as f64));
    set_global(code, Global::Joints, count + fits);
    let reached = global(code, Global::Reached);
    note(reached, Limit::LostJoint, !fits.is_set());
    set_global(code, Global::Reached, reached);
    each(code, [zero, code.constant(JOINT_FIELDS as f64)], 1, JOINT_FIELDS, |field| {
        (joint.0 + field).store(0, field.load(NEW_JOINT));
        field.store(NEW_JOINT, 0.0);
    });
    each(code, [zero, code.constant(2.0)], 1, 2, |side| {
        let body = Record((joint.0 + side).load(JointField::First as usize) * RECORD as f64);
        let anchor = Joint(side.mul_add(2.0, joint.0));
        // A rod holds a body by its centre.
        let holds_the_point = is(joint.get(JointField::Kind), Kind::Pin, 1.0, body.0.is_set().pick(0.0, 1.0));
        anchor.put(
            JointField::FirstX as usize,
            scaled(local(body, anchor.pair(JointField::FirstX as usize)), holds_the_point),
        );
    });
}

fn local<'a>(body: Record<'a>, point: Vector<'a>) -> Vector<'a> {
    seen_from(heading(body.get(Field::Angle)), minus(point, body.at()))
}

/// Asks for a pin at the last body's centre, to the last other body that is there. If `is_pin` is not set, asks for a rod to
/// the body before it. With no such body, a pin goes to the world, and a rod to the ceiling.
pub fn the_last_body<'a>(code: &'a Assembler, is_pin: Value<'a>) {
    let last = after(global(code, Global::Bodies) - 1.0);
    let (at, other) = (last.at(), code.variable(0.0));
    each(code, [code.constant(FIRST_BODY as f64), last.0], RECORD, MAX_BODIES - 1, |address| {
        let body = Record(address);
        let (local, half) = (local(body, at), body.half());
        let (eighths, radius) = (scaled(local, EIGHTH), half[0] * EIGHTH);
        let outside_box = (local[0].abs() - half[0]).max(local[1].abs() - half[1]);
        let outside =
            body.get(Field::IsCircle).is_set().pick(dot(eighths, eighths) - radius * radius, outside_box);
        other.set(is_pin.is_set().pick(outside, -1.0).below(0.0).pick(address, other));
    });
    let (y, kind) = (
        is_pin.is_set().pick(at[1], INSIDE[1][0]),
        is_pin.is_set().pick(f64::from(Kind::Pin as u8), f64::from(Kind::Rod as u8)),
    );
    let [first, second] = scaled([other, last.0], 1.0 / RECORD as f64);
    Joint(code.constant(0.0)).put(NEW_JOINT, [kind, first, second, at[0], y, at[0], y]);
}
