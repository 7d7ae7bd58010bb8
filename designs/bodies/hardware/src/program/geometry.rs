//! Angles and vectors.

use bodies_facts::SINE;

use crate::microcode::{Operand, Value, cross, dot};

pub type Vector<'a> = [Value<'a>; 2];

/// The cosine and sine of an angle from 0 to 360 degrees. Each is the sine of an angle within a quarter turn of zero.
pub fn heading(angle: Value) -> Vector {
    let for_sine = angle.below(270.0).pick((angle - 90.0).abs().mul_add(-1.0, 90.0), angle - 360.0);
    [(angle - 180.0).abs() - 90.0, for_sine].map(|degrees| {
        let quarters = degrees.ratio(90.0);
        let square = quarters * quarters;
        square.mul_add(SINE[3], SINE[2]).mul_add(square, SINE[1]).mul_add(square, SINE[0]) * quarters
    })
}

/// Brings back an angle that is less than a turn outside 0 to 360.
pub fn wrapped(angle: Value) -> Value {
    angle + angle.below(0.0).pick(360.0, angle.below(360.0).pick(0.0, -360.0))
}

/// The axis that a body collides with, given its heading. A circle's is always along x, since it collides alike at any angle.
pub fn axis<'a>([cos, sin]: Vector<'a>, is_circle: Value<'a>) -> Vector<'a> {
    [is_circle.is_set().pick(1.0, cos), is_circle.is_set().pick(0.0, sin)]
}

/// Half the width and height of the upright box round a box with this axis.
pub fn extent<'a>(axis: Vector<'a>, half: Vector<'a>) -> Vector<'a> {
    let [cos, sin] = axis.map(Value::abs);
    [dot([cos, sin], half), dot([sin, cos], half)]
}

/// A vector's parts along a unit `axis`, and a quarter turn on from it.
pub fn seen_from<'a>(axis: Vector<'a>, vector: Vector<'a>) -> Vector<'a> {
    [dot(axis, vector), cross(axis, vector)]
}

pub fn minus<'a>([ax, ay]: Vector<'a>, [bx, by]: Vector<'a>) -> Vector<'a> {
    [ax - bx, ay - by]
}

pub fn plus<'a>([ax, ay]: Vector<'a>, [bx, by]: Vector<'a>) -> Vector<'a> {
    [ax + bx, ay + by]
}

pub fn scaled<'a>(vector: Vector<'a>, factor: impl Operand<'a>) -> Vector<'a> {
    vector.map(|part| part * factor)
}

/// Turns a vector clockwise by the angle that has this cosine and sine.
pub fn turned<'a>([x, y]: Vector<'a>, [cos, sin]: Vector<'a>) -> Vector<'a> {
    [cross([cos, sin], [y, x]), dot([cos, sin], [y, x])]
}

/// Lengths are scaled by this before they are squared, since the square of a whole one might not fit.
pub const EIGHTH: f64 = 1.0 / 8.0;

pub fn length(vector: Vector) -> Value {
    let eighths = scaled(vector, EIGHTH);
    dot(eighths, eighths).sqrt() * 8.0
}

/// Changes each of some variables.
pub fn set<'a, const N: usize>(variables: [Value<'a>; N], values: [Value<'a>; N]) {
    variables.into_iter().zip(values).for_each(|(variable, value)| variable.set(value));
}
