//! Placing, throwing, joining and grabbing bodies with the mouse.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bodies_facts::look::{FIXED, JOINT, MOVING, color};
use bodies_facts::memory::Kind;
use bodies_facts::{MAX_JOINTS, TOP_SPEED, TOP_TORQUE, WALLS};
use bodies_model::{Bodies, Body, Fixed, Joint, Real, World};
use sandgate::document::InputError;
use sandgate::editor::{Editor, Panel, Swatch};
use sandgate::{Key, Model};

use super::golden::{Arrival, Stage, Start};
use super::joints::{grab, on_screen};
use super::scene::{lists_to_toml, to_toml};

#[derive(Clone, Copy)]
enum Tool {
    /// It makes a body with this half width and half height in pixels, which is a circle if the flag is set.
    Shape([f64; 2], bool),
    Join(Kind),
}

const PALETTE: [(&str, Tool); 9] = [
    ("box", Tool::Shape([14.0, 14.0], false)),
    ("plank", Tool::Shape([48.0, 6.0], false)),
    ("crate", Tool::Shape([32.0, 32.0], false)),
    ("marble", Tool::Shape([7.0, 7.0], true)),
    ("ball", Tool::Shape([16.0, 16.0], true)),
    ("boulder", Tool::Shape([40.0, 40.0], true)),
    ("pin", Tool::Join(Kind::Pin)),
    ("rod", Tool::Join(Kind::Rod)),
    ("grab", Tool::Join(Kind::Grab)),
];
/// A thrown body gets the velocity that would cover the length of the drag in this many frames.
const THROW_FRAMES: f64 = 8.0;
/// The speed of the right button's motor, in degrees a frame, and the stiffness of its spring, as a [`Joint`] has it.
const MOTOR: f64 = 4.0;
const SPRING: f64 = 0.125;

/// The mouse's state: the palette entry that it has chosen, and the drag under way.
#[derive(Clone, Default)]
pub struct Hand {
    tool: usize,
    /// The drag's first and last points so far, and whether it is with the right button.
    drag: Option<([i64; 4], bool)>,
    /// The record of the body that it holds, and the point of that body.
    hold: Option<(usize, [Fixed; 2])>,
}

impl Stage {
    /// Changes what arrives in the frame after this one.
    fn bring(&mut self, frame: u32, change: impl FnOnce(&mut Arrival)) {
        change(Arc::make_mut(&mut self.arrivals).entry(frame + 1).or_default());
        self.edit(frame);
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
fn shape([width, height]: [f64; 2], is_circle: bool, line: [i64; 4], is_fixed: bool) -> Body {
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

/// A pin joins the two bodies where the drag ends, and a rod those at its two ends. With one body, either holds it to the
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

    fn panel(&self) -> Panel {
        let swatch = |(number, (label, tool)): (usize, &(&str, Tool))| Swatch {
            color: color(match tool {
                Tool::Join(_) => JOINT,
                _ if self.hand.drag.is_some_and(|(_, is_right)| is_right) => FIXED,
                _ => MOVING + 2 * number as u8,
            }),
            label: label.to_string(),
            is_chosen: number == self.hand.tool,
        };
        let Bodies { world, editor, .. } = &self.bodies;
        let status =
            format!("{} bodies{}", world.bodies.len(), if world.is_crowded { ", crowded" } else { "" });
        Panel {
            is_paused: editor.is_paused,
            status,
            palette: PALETTE.iter().enumerate().map(swatch).collect(),
            brush: None,
        }
    }

    fn press(&mut self, _: Key) {}

    fn choose(&mut self, swatch: usize) {
        self.hand.tool = swatch;
    }

    fn drag(&mut self, frame: u32, line @ [_, _, x, y]: [i64; 4], is_left: bool) {
        let ([from_x, from_y, ..], _) = self.hand.drag.unwrap_or((line, false));
        let was = self.hand.drag.replace(([from_x, from_y, x, y], !is_left));
        if was.is_none() && matches!(PALETTE[self.hand.tool].1, Tool::Join(Kind::Grab)) {
            let from = point(from_x, from_y);
            let held = under(&self.bodies.world, from).find(|(_, body)| !body.is_fixed);
            self.hand.hold = held.map(|(record, body)| (record, body.local(from)));
        }
        if let Some((record, by)) = self.hand.hold.filter(|_| was != self.hand.drag) {
            self.bring(frame, |arrival| arrival.grab = Some(Some(grab(record, by, point(x, y)))));
        }
    }

    /// A frame takes one body and one joint, so a second waits for the next.
    fn lift(&mut self, frame: u32) {
        if self.hand.hold.take().is_some() {
            self.bring(frame, |arrival| arrival.grab = Some(None));
        }
        let is_full =
            self.arrivals.get(&(frame + 1)).is_some_and(|it| it.body.is_some() || it.joint.is_some());
        let Some((line, is_right)) = self.hand.drag.take_if(|_| !is_full) else { return };
        match PALETTE[self.hand.tool].1 {
            Tool::Shape(half, is_circle) => {
                self.bring(frame, |arrival| arrival.body = Some(shape(half, is_circle, line, is_right)))
            }
            Tool::Join(Kind::Grab) => {}
            Tool::Join(kind) => {
                if let Some(joint) = joint(&self.bodies.world, kind, line, is_right) {
                    self.bring(frame, |arrival| arrival.joint = Some(joint));
                }
            }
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
