//! Reads and writes the bodies' fields of a scene. `designs/bodies/README.md` has the format.

use std::collections::BTreeMap;
use std::fmt::Write;

use bodies_facts::{INSIDE, MAX_BODIES, SIZES, TOP_SPEED};
use bodies_model::{Bodies, Body, Fixed, Real, World};
use sandgate::MAX_FRAMES;
use sandgate::document::{InputError, Table, Value};

use super::golden::Stage;

pub const FIELDS: [&str; 4] = ["gravity", "bounce", "friction", "body"];

/// The longest side of a fixed box, and the largest diameter of a fixed circle, in pixels.
pub const LARGEST_FIXED: [f64; 2] = [640.0, 464.0];
/// The largest spin that a file may give, in degrees a frame.
pub const TOP_SPIN: f64 = 360.0;
/// How far a body may start inside a wall, in pixels. A saved body at rest has sunk a little into what it stands on.
const WALL_TOLERANCE: f64 = 0.5;

impl Stage {
    pub fn read(scene: &Table) -> Result<Self, InputError> {
        let mut start = Bodies::power_up();
        let World { gravity, bounce, friction, bodies, .. } = &mut start.world;
        for (field, setting, most) in
            [("gravity", gravity, 2.0), ("bounce", bounce, 1.0), ("friction", friction, 2.0)]
        {
            *setting = scene.read(field, |value| value.number(0.0..=most))?.map_or(*setting, Fixed::of);
        }
        let mut arrivals = BTreeMap::new();
        if scene.get("body").is_some() {
            bodies.clear();
        }
        for item in scene.items("body") {
            let table = item.table(&["box", "circle", "angle", "velocity", "spin", "fixed", "frame"])?;
            match table.read("frame", |value| value.integer(0..=MAX_FRAMES))?.unwrap_or(0) {
                0 if bodies.len() == MAX_BODIES => {
                    return Err(item.error(format!("there may be at most {MAX_BODIES} bodies")));
                }
                0 => bodies.push(body(&table)?),
                frame if arrivals.insert(frame, body(&table)?).is_some() => {
                    return Err(item.error(format!("only one body can join in frame {frame}")));
                }
                _ => {}
            }
        }
        Ok(Self::new(start, arrivals))
    }
}

fn body(table: &Table) -> Result<Body, InputError> {
    let is_fixed = table.read("fixed", Value::flag)?.unwrap_or(false);
    let any = |value: Value| value.number(-30_000.0..=30_000.0);
    let (shape, is_circle, [x, y, width, height]) = match (table.get("box"), table.get("circle")) {
        (Some(shape), None) => (shape, false, shape.array(any)?),
        (None, Some(shape)) => {
            (shape, true, shape.array(any).map(|[x, y, radius]| [x, y, 2.0 * radius, 2.0 * radius])?)
        }
        _ => return Err(table.whole.error("a body needs either `box` or `circle`")),
    };
    let (least, most) = (SIZES[0], if is_fixed { LARGEST_FIXED[usize::from(is_circle)] } else { SIZES[1] });
    if ![width, height].iter().all(|size| (least..=most).contains(size)) {
        let (kind, what) = (
            if is_fixed { "fixed" } else { "moving" },
            if is_circle { "circle's diameter" } else { "box's sides" },
        );
        return Err(shape.error(format!("a {kind} {what} must be from {least} to {most}")));
    }

    let angle = turned_by(table.read("angle", any)?.unwrap_or(0.0));
    let velocity =
        table.read("velocity", |value| value.array(|speed| speed.number(-TOP_SPEED..=TOP_SPEED)))?;
    let spin = table.read("spin", |value| value.number(-TOP_SPIN..=TOP_SPIN))?.unwrap_or(0.0);
    if is_fixed && (velocity.is_some_and(|velocity| velocity != [0.0; 2]) || spin != 0.0) {
        return Err(table.whole.error("a fixed body cannot have a velocity or a spin"));
    }
    let velocity = velocity.unwrap_or_default().map(Fixed::of);
    let body = Body { angle, velocity, is_circle, is_fixed, ..Body::new([x, y, width / 2.0, height / 2.0]) };

    let nearest = if is_fixed {
        [0, 1].map(|axis| body.at[axis].between(INSIDE[axis].map(Fixed::of)))
    } else {
        body.inside_walls().at
    };
    if [0, 1].into_iter().any(|axis| (nearest[axis] - body.at[axis]).abs().exact() > WALL_TOLERANCE) {
        let ([[left, right], [top, bottom]], what) = (INSIDE, if is_fixed { "centre" } else { "whole" });
        return Err(shape.error(format!(
            "the {what} of this body must be inside the walls: x from {left} to {right}, and y from {top} to {bottom}"
        )));
    }
    Ok(if is_fixed { body } else { body.spinning(spin) })
}

/// Converts any angle to one from 0 to under 360 degrees.
pub fn turned_by(degrees: f64) -> Fixed {
    Some(Fixed::of(degrees.rem_euclid(360.0))).filter(|angle| *angle < Fixed::of(360.0)).unwrap_or_default()
}

/// Writes the fields of a scene that starts with `world`, and adds each of the `arrivals` in its frame. Every number is
/// written exactly.
pub fn to_toml(world: &World, arrivals: impl Iterator<Item = (u32, Body)>) -> String {
    let [gravity, bounce, friction] = [world.gravity, world.bounce, world.friction].map(Fixed::exact);
    let list = list_to_toml(world.bodies.iter().map(|body| (0, *body)).chain(arrivals));
    format!("gravity = {gravity}\nbounce = {bounce}\nfriction = {friction}\n{list}")
}

/// Writes the field `body`, from each body and the frame in which it joins.
pub fn list_to_toml(bodies: impl Iterator<Item = (u32, Body)>) -> String {
    let mut text = "body = [\n".to_owned();
    for (frame, body) in bodies {
        let ([x, y], [width, height]) = (body.at.map(Fixed::exact), body.half.map(|half| 2.0 * half.exact()));
        let shape = if body.is_circle {
            format!("circle = {:?}", [x, y, width / 2.0])
        } else {
            format!("box = {:?}", [x, y, width, height])
        };
        let (angle, velocity, spin) = (body.angle.exact(), body.velocity.map(Fixed::exact), body.spin());
        let extras = [
            (angle != 0.0).then(|| format!(", angle = {angle}")),
            (velocity != [0.0; 2]).then(|| format!(", velocity = {velocity:?}")),
            (spin != 0.0).then(|| format!(", spin = {spin}")),
            body.is_fixed.then(|| ", fixed = true".to_owned()),
            (frame > 0).then(|| format!(", frame = {frame}")),
        ];
        _ = writeln!(text, "    {{ {shape}{} }},", String::from_iter(extras.into_iter().flatten()));
    }
    text + "]\n"
}
