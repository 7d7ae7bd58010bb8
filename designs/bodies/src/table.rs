//! Reads and writes `bodies.csv`.

use std::collections::BTreeMap;
use std::path::Path;

use bodies_facts::editor::{BALL, PYRAMID_SIDE};
use bodies_facts::{INSIDE, MAX_BODIES, SIZES, TOP_SPEED};
use bodies_model::{Body, Fixed, Real, World};
use sandgate::csv::{self, Record, Sheet};
use sandgate::document::InputError;

use super::golden::{Stage, Start};
use super::scene::{LARGEST_FIXED, TOP_SPIN, density_range, turned_by};

const SHAPES: [(&str, bool); 2] = [("box", false), ("circle", true)];
const FLAGS: [(&str, bool); 4] = [("false", false), ("true", true), ("0", false), ("1", true)];
const SIZE_COLUMNS: [&str; 3] = ["width", "height", "fixed"];

pub fn write(bodies: &[Body]) -> Vec<u8> {
    let rows = bodies.iter().enumerate().map(|(id, body)| {
        let [x, y, angle, vx, vy, spin] = motion(*body);
        let [width, height] = body.half.map(|half| decimal(2.0 * half.exact()));
        [
            id.to_string(),
            shape(*body).into(),
            x,
            y,
            angle,
            vx,
            vy,
            spin,
            width,
            height,
            body.is_fixed.to_string(),
            decimal(body.density.exact()),
        ]
    });
    csv::table(
        ["id", "shape", "x", "y", "angle", "vx", "vy", "spin", "width", "height", "fixed", "density"],
        rows,
    )
}

pub fn shape(body: Body) -> &'static str {
    SHAPES[usize::from(body.is_circle)].0
}

/// Formats a body's x, y, angle (from -180 to 180), vx, vy and spin.
pub fn motion(body: Body) -> [String; 6] {
    let ([x, y], angle, [vx, vy]) =
        (body.at.map(Fixed::exact), body.angle.exact(), body.velocity.map(Fixed::exact));
    [x, y, if angle > 180.0 { angle - 360.0 } else { angle }, vx, vy, body.spin()].map(decimal)
}

/// Rounds to five decimal places, which are enough to tell any two [`Fixed`] numbers apart.
fn decimal(number: f64) -> String {
    ((number * 1e5).round() / 1e5 + 0.0).to_string()
}

impl Stage {
    /// Reads a table of bodies, and also returns whether it gave their sizes. Returns `None` if `file` is not such a
    /// table.
    pub fn from_table(file: &Path) -> Option<Result<(Self, bool), InputError>> {
        Some(Sheet::open(file, "shape")?.and_then(|sheet| {
            let has_sizes = SIZE_COLUMNS.iter().any(|column| sheet.has(column));
            let records = sheet.records(MAX_BODIES, "bodies")?;
            let bodies = records
                .map(|record| body(record, has_sizes, sheet.has("density")))
                .collect::<Result<_, _>>()?;
            let start = Start { world: World { bodies, ..World::default() }, joints: Vec::new() };
            Ok((Self::new(start, BTreeMap::new()), has_sizes))
        }))
    }
}

/// Reads one row. A saved body may have been pressed some way into a wall, so only its centre has to be inside the
/// walls.
fn body(record: Record, has_sizes: bool, has_density: bool) -> Result<Body, InputError> {
    let is_circle = record.word("shape", &SHAPES)?;
    let is_fixed = has_sizes && record.word("fixed", &FLAGS)?;
    let sizes = SIZES[0]..=if is_fixed { LARGEST_FIXED[usize::from(is_circle)] } else { SIZES[1] };
    let [width, height] = match has_sizes {
        true => [record.number("width", sizes.clone())?, record.number("height", sizes)?],
        false => [if is_circle { 2.0 * BALL[2] } else { PYRAMID_SIDE }; 2],
    };
    if is_circle && width != height {
        return Err(record.error("a circle's `width` and `height` must be equal"));
    }
    let [x, y] =
        [("x", INSIDE[0]), ("y", INSIDE[1])].map(|(axis, [from, to])| record.number(axis, from..=to));
    let [vx, vy] = ["vx", "vy"].map(|axis| record.number(axis, -TOP_SPEED..=TOP_SPEED));
    let (velocity, spin) = ([vx?, vy?], record.number("spin", -TOP_SPIN..=TOP_SPIN)?);
    if is_fixed && (velocity != [0.0; 2] || spin != 0.0) {
        return Err(record.error("a fixed body cannot have a velocity or a spin"));
    }
    let (angle, velocity) = (turned_by(record.number("angle", -360.0..=360.0)?), velocity.map(Fixed::of));
    let density = Fixed::of(if has_density { record.number("density", density_range())? } else { 1.0 });
    let body = Body {
        angle,
        velocity,
        is_circle,
        is_fixed,
        density,
        ..Body::new([x?, y?, width / 2.0, height / 2.0])
    };
    Ok(if is_fixed { body } else { body.spinning(spin) })
}
