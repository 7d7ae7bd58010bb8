//! Placing, throwing, joining and grabbing bodies with the mouse.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bodies_facts::look::{MOVING, color};
use bodies_facts::memory::Kind;
use bodies_facts::{MAX_BODIES, MAX_JOINTS, TOP_SPEED, TOP_TORQUE, WALLS};
use bodies_model::{Bodies, Body, Fixed, Joint, Real, World};
use sandgate::Model;
use sandgate::document::InputError;
use sandgate::editor::{Editor, Effect, Gesture, Panel, Swatch, Tool};

use super::golden::{Arrival, Stage, Start};
use super::joints::{grab, on_screen};
use super::scene::{lists_to_toml, to_toml};

/// Each shape's name, its half width and half height in pixels, and whether it is a circle.
const SHAPES: [(&str, [f64; 2], bool); 6] = [
    ("box", [14.0, 14.0], false),
    ("plank", [48.0, 6.0], false),
    ("crate", [32.0, 32.0], false),
    ("marble", [7.0, 7.0], true),
    ("ball", [16.0, 16.0], true),
    ("boulder", [40.0, 40.0], true),
];

const fn tool(name: &'static str, gesture: Gesture, uses_palette: bool, help: &'static str) -> Tool {
    Tool { name, help, gesture, effect: Effect::NextFrame, uses_palette }
}

const TOOLS: [Tool; 4] = [
    tool(
        "Place",
        Gesture::Line,
        true,
        "Click to drop a body, or drag to throw it. The right button fixes it, turned along the drag.",
    ),
    tool(
        "Pin",
        Gesture::Click,
        false,
        "Pins the two bodies under the pointer together, or one to the world. The right button adds a motor.",
    ),
    tool(
        "Rod",
        Gesture::Line,
        false,
        "Drag from a body to another, or to a point. The right button makes a spring.",
    ),
    tool("Grab", Gesture::Stroke, false, "Drag a body about."),
];
/// The joint that each tool makes.
const JOINTS: [Option<Kind>; 4] = [None, Some(Kind::Pin), Some(Kind::Rod), Some(Kind::Grab)];
/// A thrown body gets the velocity that would cover the length of the drag in this many frames.
const THROW_FRAMES: f64 = 8.0;
/// The speed of the right button's motor, in degrees a frame, and the stiffness of its spring, as a [`Joint`] has it.
const MOTOR: f64 = 4.0;
const SPRING: f64 = 0.125;

/// The mouse's state: the shape that it has chosen, and the grab under way.
#[derive(Clone, Default)]
pub struct Hand {
    shape: usize,
    /// Where the grab has been dragged to, while its button is down.
    at: Option<[Fixed; 2]>,
    /// The record of the body that it holds, and the point of that body.
    hold: Option<(usize, [Fixed; 2])>,
}

impl Stage {
    /// Changes what arrives in the frame after this one.
    pub(super) fn bring(&mut self, frame: u32, change: impl FnOnce(&mut Arrival)) {
        change(Arc::make_mut(&mut self.arrivals).entry(frame + 1).or_default());
        self.edit(frame);
    }

    /// Adds a body or a joint. A frame takes only one of each, so it waits for the first frame that has room.
    fn add(&mut self, frame: u32, body: Option<Body>, joint: Option<Joint>) {
        let is_full = |it: &Arrival| it.body.and(body).is_some() || it.joint.and(joint).is_some();
        let free = (frame + 1..).find(|at| !self.arrivals.get(at).is_some_and(is_full)).unwrap_or(frame + 1);
        let arrival = Arc::make_mut(&mut self.arrivals).entry(free).or_default();
        (arrival.body, arrival.joint) = (arrival.body.or(body), arrival.joint.or(joint));
        self.edit(frame);
    }

    fn pull(&mut self, frame: u32, to: [Fixed; 2]) {
        let was = self.hand.at.replace(to);
        if was.is_none() {
            let held = under(&self.bodies.world, to).find(|(_, body)| !body.is_fixed);
            self.hand.hold = held.map(|(record, body)| (record, body.local(to)));
        }
        if let Some((record, by)) = self.hand.hold.filter(|_| was != Some(to)) {
            self.bring(frame, |arrival| arrival.grab = Some(Some(grab(record, by, to))));
        }
    }
}

fn point(x: i64, y: i64) -> [Fixed; 2] {
    on_screen([x, y].map(|pixel| Fixed::of(pixel as f64)))
}

/// Returns the bodies at a point with their records, the last first.
fn under(world: &World, point: [Fixed; 2]) -> impl Iterator<Item = (usize, &Body)> {
    let bodies = world.bodies.iter().enumerate().rev().filter(move |(_, body)| body.covers(point));
    bodies.map(|(number, body)| (WALLS.len() + number, body))
}

/// The left button throws the body along the drag. The right one fixes it, turned that way.
fn shape((_, [width, height], is_circle): (&str, [f64; 2], bool), line: [i64; 4], is_fixed: bool) -> Body {
    let [x, y, to_x, to_y] = line.map(|pixel| pixel as f64);
    let (way, mut body) =
        ([to_x - x, to_y - y], Body { is_circle, is_fixed, ..Body::new([x, y, width, height]) });
    if is_fixed {
        body.angle = Fixed::of(way[1].atan2(way[0]).to_degrees().round().rem_euclid(360.0));
    } else {
        body.velocity = way.map(|distance| Fixed::of((distance / THROW_FRAMES).clamp(-TOP_SPEED, TOP_SPEED)));
    }
    body.inside_walls()
}

/// A pin joins the two bodies under the pointer, and a rod those at a drag's two ends. With one body, either holds it to the
/// world. The right button gives a pin a motor, and makes a rod a spring.
fn joint(world: &World, kind: Kind, [x, y, to_x, to_y]: [i64; 4], is_right: bool) -> Option<Joint> {
    let ends = [point(x, y), point(to_x, to_y)];
    let record = |end: usize, nth: usize| under(world, ends[end]).nth(nth).map(|(record, _)| record);
    let (bodies, at) = match (kind, record(0, 0), record(1, 0)) {
        (Kind::Pin, _, top) => ([record(1, 1).unwrap_or(0), top?], ends[1]),
        (_, Some(only), None) => ([0, only], ends[1]),
        (_, first, second) => ([first.unwrap_or(0), second?], ends[0]),
    };
    let joint = match (Joint::new(kind, bodies, at), is_right) {
        (pin, true) if kind == Kind::Pin => {
            Joint { motor: Fixed::of(MOTOR), torque: Fixed::of(TOP_TORQUE), ..pin }
        }
        (rod, true) => Joint { stiffness: Fixed::of(SPRING), ..rod },
        (joint, false) => joint,
    };
    // A scene gives no point for a rod between two bodies.
    let joint = if kind == Kind::Rod && bodies[0] != 0 {
        Joint { anchors: Default::default(), ..joint }
    } else {
        joint
    };
    (bodies[0] != bodies[1] && world.joints.len() < MAX_JOINTS).then_some(joint)
}

impl Editor for Stage {
    fn begin(&mut self) {}

    fn tools(&self) -> &'static [Tool] {
        &TOOLS
    }

    fn palette(&self) -> Vec<Swatch> {
        let swatch = |(number, (name, half, is_circle)): (u8, (&str, [f64; 2], bool))| {
            let [width, height] = half.map(|half| 2.0 * half);
            let (group, help) = match is_circle {
                true => ("Circles", format!("A circle {width} pixels across.")),
                false => ("Boxes", format!("A box of {width} by {height} pixels.")),
            };
            Swatch {
                name: name.to_owned(),
                color: color(MOVING + 2 * number),
                group,
                keys: String::new(),
                help,
            }
        };
        (0..).zip(SHAPES).map(swatch).collect()
    }

    fn panel(&self) -> Panel {
        let Bodies { world, editor, .. } = &self.bodies;
        let notes =
            [(world.bodies.len() == MAX_BODIES, ", with no room for more"), (world.is_crowded, ", crowded")];
        let notes = String::from_iter(notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)));
        let status = format!("{} bodies{notes}", world.bodies.len());
        Panel { is_paused: editor.is_paused, status, chosen: Some(self.hand.shape), brush: None }
    }

    fn choose(&mut self, swatch: usize) {
        self.hand.shape = swatch;
    }

    fn apply(&mut self, frame: u32, tool: usize, line @ [_, _, x, y]: [i64; 4], is_left: bool) {
        match JOINTS[tool] {
            None => self.add(frame, Some(shape(SHAPES[self.hand.shape], line, !is_left)), None),
            Some(Kind::Grab) => self.pull(frame, point(x, y)),
            Some(kind) => self.add(frame, None, joint(&self.bodies.world, kind, line, !is_left)),
        }
    }

    fn lift(&mut self, frame: u32) {
        self.hand.at = None;
        if self.hand.hold.take().is_some() {
            self.bring(frame, |arrival| arrival.grab = Some(None));
        }
    }

    fn edits(&self) -> usize {
        self.arrivals.len()
    }

    fn record(&self, frame: u32) -> String {
        to_toml(&self.start, self.arrivals.range(..=frame).map(|(frame, arrival)| (*frame, *arrival)))
    }

    fn changes(&self, frames: RangeInclusive<u32>, earlier_by: u32) -> String {
        let arrivals = self.arrivals.iter().filter(|(frame, _)| frames.contains(frame));
        lists_to_toml(arrivals.map(|(frame, arrival)| (frame - earlier_by, *arrival)))
    }

    fn continued(&self, _: Option<&str>) -> Result<Box<dyn Model>, InputError> {
        let mut start = Start::like(&self.bodies.world);
        start
            .world
            .bodies
            .iter_mut()
            .filter(|body| !body.is_fixed)
            .for_each(|body| *body = body.inside_walls());
        Ok(Box::new(Self::new(start, BTreeMap::new())))
    }
}
