//! Reads the waterfall's fields of a scene. `designs/waterfall/README.md` has the format.

use std::ops::RangeInclusive;

use sandgate::document::{InputError, Table, Value};
use sandgate::geometry::{HEIGHT, WIDTH};
use waterfall_facts::controls::{MAX_FLOW, MAX_GRAVITY};
use waterfall_facts::{
    MAX_SOLIDS, PER_PIXEL, PER_SCATTER, PER_SPEED, Rect, SLOTS, SPOUT, Settings, TOP_SPEED, WHOLE,
};
use waterfall_model::{Particle, Waterfall};

pub const FIELDS: [&str; 11] = [
    "particles",
    "flow",
    "gravity",
    "drag",
    "bounce",
    "scatter",
    "source",
    "launch",
    "bar",
    "solids",
    "particle",
];

const SCREEN: [i32; 2] = [WIDTH as i32, HEIGHT as i32];
/// The highest launch speed along an axis. It is below [`TOP_SPEED`] to leave room for the source's random spread.
pub const MAX_LAUNCH: i32 = 24 * PER_SPEED;

pub fn read(scene: &Table) -> Result<Waterfall, InputError> {
    let usual = Settings::DEFAULT;
    let particles =
        scene.read("particles", |value| value.integer(0..=usual.particles))?.unwrap_or(usual.particles);
    let placed = scene.items("particle");
    let room = SLOTS - particles as usize;
    if let Some(extra) = placed.get(room) {
        return Err(
            extra.error(format!("there is room to place {room} particles beside the source's {particles}"))
        );
    }
    let share = |value: Value| scaled(value, WHOLE, 0..=WHOLE);
    let settings = Settings {
        placed: placed.len() as i32,
        particles,
        flow: scene
            .read("flow", |value| value.integer(0..=MAX_FLOW))?
            .unwrap_or(Settings::steady_flow(particles)),
        gravity: scene
            .read("gravity", |value| scaled(value, PER_SPEED, 0..=MAX_GRAVITY))?
            .unwrap_or(usual.gravity),
        keep: scene.read("drag", |value| value.array(|drag| Ok(WHOLE - share(drag)?)))?.unwrap_or(usual.keep),
        bounce: scene.read("bounce", |value| value.array(share))?.unwrap_or(usual.bounce),
        scatter: scene
            .read("scatter", |value| scaled(value, PER_SCATTER, 0..=WHOLE))?
            .unwrap_or(usual.scatter),
        source: scene.read("source", source)?.unwrap_or(usual.source),
        launch: scene
            .read("launch", |value| value.array(|speed| scaled(speed, PER_SPEED, -MAX_LAUNCH..=MAX_LAUNCH)))?
            .unwrap_or(usual.launch),
        bar: scene.read("bar", rect)?.unwrap_or(usual.bar),
        solids: scene.read("solids", solids)?.unwrap_or(usual.solids),
    };
    let placed = placed.into_iter().map(particle).collect::<Result<Vec<_>, _>>()?;
    Ok(Waterfall::new(settings, &placed))
}

/// Reads a number as the nearest whole count of `1 / unit`, within `parts`. A number that is not zero never rounds to
/// zero.
fn scaled(value: Value, unit: i32, parts: RangeInclusive<i32>) -> Result<i32, InputError> {
    let [least, most] = [parts.start(), parts.end()].map(|end| (f64::from(*end) / f64::from(unit)).round());
    let exact = value.number(least..=most)? * f64::from(unit);
    let nearest = if exact != 0.0 && exact.abs() < 1.0 { exact.signum() } else { exact.round() };
    Ok((nearest as i32).clamp(*parts.start(), *parts.end()))
}

fn source(value: Value) -> Result<[i32; 2], InputError> {
    let corner @ [x, y] = value.array(|pixel| pixel.integer(0..=SCREEN[0]))?;
    on_screen(value, [x, y, SPOUT[0], SPOUT[1]]).map(|_| corner)
}

fn rect(value: Value) -> Result<Rect, InputError> {
    on_screen(value, value.array(|number| number.integer(0..=SCREEN[0]))?)
}

fn on_screen(value: Value, numbers @ [x, y, width, height]: [i32; 4]) -> Result<Rect, InputError> {
    if width == 0 || height == 0 {
        return Err(value.error("a rectangle must be at least one pixel wide and high"));
    }
    if x + width > SCREEN[0] || y + height > SCREEN[1] {
        return Err(
            value.error(format!("{width}x{height} pixels at ({x}, {y}) reach past the screen's 640x480"))
        );
    }
    Ok(Rect::new(numbers))
}

fn solids(value: Value) -> Result<[Rect; MAX_SOLIDS], InputError> {
    let (items, mut solids) = (value.items(), [Rect::EMPTY; MAX_SOLIDS]);
    if let Some(odd) = items.iter().find(|item| item.items().len() != 4) {
        return Err(odd.must_be("a list of rectangles, such as [[400, 300, 240, 20]]"));
    }
    if let Some(extra) = items.get(MAX_SOLIDS) {
        return Err(extra.error(format!("there are {} solids, and the limit is {MAX_SOLIDS}", items.len())));
    }
    for (solid, item) in solids.iter_mut().zip(items) {
        *solid = rect(item)?;
    }
    Ok(solids)
}

fn particle(value: Value) -> Result<Particle, InputError> {
    let table = value.table(&["at", "velocity", "color"])?;
    let place = table.require("at")?;
    let at: [i32; 2] = place.array(|pixel| scaled(pixel, PER_PIXEL, 0..=SCREEN[0] * PER_PIXEL))?;
    if at[0] >= SCREEN[0] * PER_PIXEL || at[1] >= SCREEN[1] * PER_PIXEL {
        return Err(place.must_be("on the screen, with x under 640 and y under 480"));
    }
    let velocity = table
        .read("velocity", |value| value.array(|speed| scaled(speed, PER_SPEED, -TOP_SPEED..=TOP_SPEED)))?;
    let is_blue = table.read("color", |value| value.word("color", &[("blue", true), ("white", false)]))?;
    Ok(Particle { at, velocity: velocity.unwrap_or_default(), is_blue: is_blue.unwrap_or(true) })
}
