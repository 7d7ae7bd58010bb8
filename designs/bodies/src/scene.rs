//! Reads and writes the bodies' fields of a scene. `designs/bodies/README.md` has the format.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bodies_facts::{DENSITIES, INSIDE, MAX_BODIES, SIZES, TOP_SPEED};
use bodies_model::{Bodies, Body, Fixed, Real, World};
use sandgate::MAX_FRAMES;
use sandgate::document::{InputError, Table, Value};

use super::golden::{Arrival, Stage, Start};
use super::joints::{self, Roll};

pub const FIELDS: [&str; 7] = ["gravity", "bounce", "friction", "body", "joint", "grab", "change"];
/// The name of each of the world's settings, and its highest value.
pub const SETTINGS: [(&str, f64); 3] = [("gravity", 2.0), ("bounce", 1.0), ("friction", 2.0)];

/// The longest side of a fixed box, and the largest diameter of a fixed circle, in pixels.
pub const LARGEST_FIXED: [f64; 2] = [640.0, 464.0];
/// The largest spin that a file may give, in degrees a frame.
pub const TOP_SPIN: f64 = 360.0;
/// How far a body may start inside a wall, in pixels. A saved body at rest has sunk a little into what it stands on.
const WALL_TOLERANCE: f64 = 0.5;

impl Stage {
    pub fn read(scene: &Table) -> Result<Self, InputError> {
        let mut world = Bodies::power_up().world;
        let World { gravity, bounce, friction, bodies, .. } = &mut world;
        for (setting, value) in [gravity, bounce, friction].into_iter().zip(settings(scene)?) {
            *setting = value.unwrap_or(*setting);
        }
        let mut arrivals = BTreeMap::<u32, Arrival>::new();
        for item in scene.items("change") {
            let table = item.table(&["frame", "gravity", "bounce", "friction"])?;
            let arrival = arrivals.entry(table.require("frame")?.integer(1..=MAX_FRAMES)?).or_default();
            for (setting, value) in arrival.settings.iter_mut().zip(settings(&table)?) {
                *setting = value.or(*setting);
            }
        }
        if scene.get("body").is_some() {
            bodies.clear();
        }
        let mut frames = vec![0; bodies.len()];
        for item in scene.items("body") {
            let table =
                item.table(&["box", "circle", "angle", "velocity", "spin", "fixed", "density", "frame"])?;
            frames.push(frame(&table)?);
            match frame(&table)? {
                0 if bodies.len() == MAX_BODIES => {
                    return Err(item.error(format!("there may be at most {MAX_BODIES} bodies")));
                }
                0 => bodies.push(body(&table)?),
                frame if arrivals.entry(frame).or_default().body.replace(body(&table)?).is_some() => {
                    return Err(item.error(format!("only one body can join in frame {frame}")));
                }
                _ => {}
            }
        }
        let roll = Roll::new(&frames, scene.get("input").or(scene.get("saved")).is_none());
        let joints = joints::read(scene, &roll, &mut arrivals)?;
        Ok(Self::new(Start { world, joints }, arrivals))
    }
}

fn settings(table: &Table) -> Result<[Option<Fixed>; 3], InputError> {
    let [gravity, bounce, friction] =
        SETTINGS.map(|(field, most)| table.read(field, |value| value.number(0.0..=most).map(Fixed::of)));
    Ok([gravity?, bounce?, friction?])
}

pub fn frame(table: &Table) -> Result<u32, InputError> {
    Ok(table.read("frame", |value| value.integer(0..=MAX_FRAMES))?.unwrap_or(0))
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
    let density = Fixed::of(table.read("density", |value| value.number(density_range()))?.unwrap_or(1.0));
    let body = Body {
        angle,
        velocity,
        is_circle,
        is_fixed,
        density,
        ..Body::new([x, y, width / 2.0, height / 2.0])
    };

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

pub fn density_range() -> RangeInclusive<f64> {
    DENSITIES[0]..=DENSITIES[1]
}

/// Converts any angle to one from 0 to under 360 degrees.
pub fn turned_by(degrees: f64) -> Fixed {
    Some(Fixed::of(degrees.rem_euclid(360.0))).filter(|angle| *angle < Fixed::of(360.0)).unwrap_or_default()
}

/// Writes the fields of a scene that begins at `start`, and brings each of the `arrivals` in its frame. Every number is
/// written exactly.
pub fn to_toml(start: &Start, arrivals: impl IntoIterator<Item = (u32, Arrival)>) -> String {
    let Start { world, joints } = start;
    let [gravity, bounce, friction] = [world.gravity, world.bounce, world.friction].map(Fixed::exact);
    let bodies = world.bodies.iter().map(|body| Arrival { body: Some(*body), ..Arrival::default() });
    let joints = joints.iter().map(|joint| Arrival { joint: Some(*joint), ..Arrival::default() });
    let lists = lists_to_toml(bodies.chain(joints).map(|arrival| (0, arrival)).chain(arrivals));
    format!("gravity = {gravity}\nbounce = {bounce}\nfriction = {friction}\n{lists}")
}

/// Writes the fields `body`, `joint`, `grab` and `change`, from each arrival and its frame.
pub fn lists_to_toml(arrivals: impl Iterator<Item = (u32, Arrival)>) -> String {
    let mut lists = ["body", "joint", "grab", "change"].map(|name| (name, String::new()));
    for (frame, Arrival { body, joint, grab, settings }) in arrivals {
        let tables = [
            body.map(body_fields),
            joint.map(joints::fields),
            grab.map(joints::grab_fields),
            change_fields(settings),
        ];
        for ((_, list), fields) in
            lists.iter_mut().zip(tables).filter_map(|(list, fields)| Some((list, fields?)))
        {
            let fields = fields.into_iter().chain([(frame > 0).then(|| format!("frame = {frame}"))]);
            *list += &format!("    {{ {} }},\n", Vec::from_iter(fields.flatten()).join(", "));
        }
    }
    // A scene with no `body` would have the pyramid.
    let needed = lists.into_iter().filter(|(name, list)| *name == "body" || !list.is_empty());
    needed.map(|(name, list)| format!("{name} = [\n{list}]\n")).collect()
}

fn change_fields(settings: [Option<Fixed>; 3]) -> Option<Vec<Option<String>>> {
    let fields =
        SETTINGS.iter().zip(settings).map(|((name, _), value)| Some(format!("{name} = {}", value?.exact())));
    settings.iter().any(Option::is_some).then(|| fields.collect())
}

/// Returns each field of a body's table, or `None` for one that has its default.
fn body_fields(body: Body) -> Vec<Option<String>> {
    let ([x, y], [width, height]) = (body.at.map(Fixed::exact), body.half.map(|half| 2.0 * half.exact()));
    let (angle, velocity, spin) = (body.angle.exact(), body.velocity.map(Fixed::exact), body.spin());
    vec![
        body.is_circle.then(|| format!("circle = {:?}", [x, y, width / 2.0])),
        (!body.is_circle).then(|| format!("box = {:?}", [x, y, width, height])),
        (angle != 0.0).then(|| format!("angle = {angle}")),
        (velocity != [0.0; 2]).then(|| format!("velocity = {velocity:?}")),
        (spin != 0.0).then(|| format!("spin = {spin}")),
        body.is_fixed.then(|| "fixed = true".to_owned()),
        (body.density != Fixed::of(1.0)).then(|| format!("density = {}", body.density.exact())),
    ]
}
