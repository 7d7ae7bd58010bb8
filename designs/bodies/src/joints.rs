//! Reads and writes a scene's joints and the mouse's grabs. `designs/bodies/README.md` has the format.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bodies_facts::memory::Kind;
use bodies_facts::{MASS_UNIT, MAX_BODIES, MAX_JOINTS, TOP_MOTOR, TOP_TORQUE, TORQUE_UNIT, WALLS};
use bodies_model::{Body, Fixed, Joint, Real, World};
use sandgate::document::{InputError, Table, Value};
use sandgate::geometry::{HEIGHT, WIDTH};

use super::golden::Arrival;
use super::scene::frame;

const SCREEN: [f64; 2] = [WIDTH as f64, HEIGHT as f64];
const LENGTHS: RangeInclusive<f64> = 1.0..=800.0;
const STIFFNESSES: RangeInclusive<f64> = 1.0 / 128.0..=100_000.0;
const TORQUES: RangeInclusive<f64> = 1.0..=TOP_TORQUE * TORQUE_UNIT;
/// How far from a body's centre it can be grabbed, along its width and its height.
const GRIP: RangeInclusive<f64> = -64.0..=64.0;

/// The bodies that a scene's joints can name.
pub struct Roll {
    /// The frame in which each body of the scene's list joins the world, and its place there.
    listed: Vec<(u32, usize)>,
    /// Whether the list is all that there will be. Keys and a saved state can bring more bodies and joints, or remove them.
    is_whole: bool,
}

impl Roll {
    pub fn new(frames: &[u32], is_whole: bool) -> Self {
        let mut order = Vec::from_iter(0..frames.len());
        order.sort_by_key(|body| frames[*body]);
        let mut listed = vec![(0, 0); frames.len()];
        order.into_iter().enumerate().for_each(|(place, body)| listed[body] = (frames[body], place));
        Self { listed, is_whole }
    }

    /// Returns the record of the body that a value names in this frame.
    fn record(&self, value: Value, frame: u32) -> Result<usize, InputError> {
        let (body, count) = (value.integer(0..=MAX_BODIES - 1)?, self.listed.len());
        let is_checked = frame == 0 || self.is_whole;
        match self.listed.get(body) {
            Some((joins, _)) if is_checked && *joins > frame => {
                Err(value.error(format!("body {body} does not join the world until frame {joins}")))
            }
            None if is_checked => {
                Err(value.error(format!("there is no body {body}: the scene has {count}, numbered from 0")))
            }
            listed => Ok(WALLS.len() + listed.map_or(body, |(_, place)| *place).min(MAX_BODIES)),
        }
    }
}

/// Returns the joints of frame 0, and adds the later ones and the grabs to the `arrivals`.
pub fn read(
    scene: &Table,
    roll: &Roll,
    arrivals: &mut BTreeMap<u32, Arrival>,
) -> Result<Vec<Joint>, InputError> {
    let mut joints = Vec::new();
    for (number, item) in scene.items("joint").into_iter().enumerate() {
        let table =
            item.table(&["pin", "at", "motor", "torque", "rod", "to", "length", "stiffness", "frame"])?;
        let (frame, joint) = (frame(&table)?, joint(&table, roll)?);
        if roll.is_whole && number == MAX_JOINTS || frame == 0 && joints.len() == MAX_JOINTS {
            return Err(item.error(format!("there may be at most {MAX_JOINTS} joints")));
        } else if frame == 0 {
            joints.push(joint);
        } else if arrivals.entry(frame).or_default().joint.replace(joint).is_some() {
            return Err(item.error(format!("only one joint can be made in frame {frame}")));
        }
    }
    for item in scene.items("grab") {
        let table = item.table(&["body", "by", "to", "frame"])?;
        let frame = frame(&table)?.max(1);
        let by =
            table.read("by", |by| by.array(|part| part.number(GRIP)))?.unwrap_or_default().map(Fixed::of);
        let hold = match table.get("body").or(table.get("to")).or(table.get("by")) {
            Some(_) => {
                Some(grab(roll.record(table.require("body")?, frame)?, by, point(table.require("to")?)?))
            }
            None => None,
        };
        if arrivals.entry(frame).or_default().grab.replace(hold).is_some() {
            return Err(item.error(format!("there can be only one grab in frame {frame}")));
        }
    }
    Ok(joints)
}

fn joint(table: &Table, roll: &Roll) -> Result<Joint, InputError> {
    let (kind, list, name, others) = match (table.get("pin"), table.get("rod")) {
        (Some(list), None) => (Kind::Pin, list, "pin", ["to", "length", "stiffness"]),
        (None, Some(list)) => (Kind::Rod, list, "rod", ["at", "motor", "torque"]),
        _ => return Err(table.whole.error("a joint needs either `pin` or `rod`")),
    };
    if let Some((field, value)) = others.into_iter().find_map(|field| Some((field, table.get(field)?))) {
        return Err(value.error(format!("a {name} has no `{field}`")));
    }
    let frame = frame(table)?;
    let bodies = match list.items()[..] {
        [only] => [0, roll.record(only, frame)?],
        [first, second] => [roll.record(first, frame)?, roll.record(second, frame)?],
        _ => return Err(list.must_be("a list of one body's number, or of two")),
    };
    if bodies[0] == bodies[1] {
        return Err(list.error("a joint cannot join a body to itself"));
    }
    let at = match (kind, table.get("to")) {
        (Kind::Pin, _) => point(table.require("at")?)?,
        _ if bodies[0] == 0 => point(table.require("to")?)?,
        (_, Some(to)) => return Err(to.error("a rod between two bodies has no `to`")),
        (_, None) => Default::default(),
    };
    let number = |field, range: RangeInclusive<f64>, unit: f64| {
        Ok::<_, InputError>(
            table.read(field, |value| value.number(range))?.map(|number| Fixed::of(number / unit)),
        )
    };
    let motor = number("motor", -TOP_MOTOR..=TOP_MOTOR, 1.0)?;
    if let (None, Some(torque)) = (motor, table.get("torque")) {
        return Err(torque.error("`torque` limits a `motor`. For a brake, give `motor = 0`"));
    }
    Ok(Joint {
        length: number("length", LENGTHS, 1.0)?.unwrap_or_default(),
        stiffness: number("stiffness", STIFFNESSES, MASS_UNIT)?.unwrap_or_default(),
        motor: motor.unwrap_or_default(),
        torque: number("torque", TORQUES, TORQUE_UNIT)?
            .or(motor.map(|_| Fixed::of(TOP_TORQUE)))
            .unwrap_or_default(),
        ..Joint::new(kind, bodies, at)
    })
}

fn point(value: Value) -> Result<[Fixed; 2], InputError> {
    let point = value.array(|part| part.number(-30_000.0..=30_000.0))?.map(Fixed::of);
    let [width, height] = SCREEN;
    (point == on_screen(point))
        .then_some(point)
        .ok_or_else(|| value.must_be(format!("on the screen: x from 0 to {width}, and y from 0 to {height}")))
}

/// Returns the nearest point that a scene can name.
pub fn on_screen(point: [Fixed; 2]) -> [Fixed; 2] {
    [0, 1].map(|axis| point[axis].between([0.0, SCREEN[axis]].map(Fixed::of)))
}

/// The floor stands for the world in a joint.
fn floor() -> Body {
    Body::new(WALLS[0])
}

/// Returns the mouse's hold on the body with this `record`, `by` a point of that body, which it pulls `to` one of the world.
pub fn grab(record: usize, by: [Fixed; 2], to: [Fixed; 2]) -> Joint {
    Joint { anchors: [floor().local(to), by], ..Joint::new(Kind::Grab, [0, record], to) }
}

/// Returns a joint that is still to be made, and would be like this one of the `world`.
pub fn to_remake(world: &World, joint: &Joint) -> Option<Joint> {
    let Joint { kind, bodies, length, stiffness, motor, torque, .. } = *joint;
    let at = on_screen(joint.ends(world.bodies_of(joint)?)[0]);
    Some(Joint { length, stiffness, motor, torque, ..Joint::new(kind, bodies, at) })
}

/// Returns each field of the table of a joint that is still to be made, or `None` for one that has its default.
pub fn fields(joint: Joint) -> Vec<Option<String>> {
    let bodies =
        Vec::from_iter(joint.bodies.into_iter().filter_map(|record| record.checked_sub(WALLS.len())));
    let (is_pin, at) = (joint.kind == Kind::Pin, joint.anchors[0].map(Fixed::exact));
    let number = |name: &str, number: Fixed, unit: f64| {
        (number != Fixed::zero()).then(|| format!("{name} = {}", number.exact() * unit))
    };
    vec![
        Some(if is_pin { format!("pin = {bodies:?}, at = {at:?}") } else { format!("rod = {bodies:?}") }),
        (!is_pin && bodies.len() == 1).then(|| format!("to = {at:?}")),
        number("length", joint.length, 1.0),
        number("stiffness", joint.stiffness, MASS_UNIT),
        (joint.torque != Fixed::zero()).then(|| format!("motor = {}", joint.motor.exact())),
        number("torque", joint.torque, TORQUE_UNIT).filter(|_| joint.torque != Fixed::of(TOP_TORQUE)),
    ]
}

/// The same for a grab. A table with no fields lets go.
pub fn grab_fields(grab: Option<Joint>) -> Vec<Option<String>> {
    vec![grab.map(|grab| {
        let [to, by] = [grab.ends([floor(); 2])[0], grab.anchors[1]].map(|point| point.map(Fixed::exact));
        format!("body = {}, by = {by:?}, to = {to:?}", grab.bodies[1] - WALLS.len())
    })]
}
