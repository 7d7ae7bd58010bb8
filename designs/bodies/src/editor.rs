//! Placing and throwing bodies with the mouse.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bodies_facts::TOP_SPEED;
use bodies_facts::look::{FIXED, MOVING, color};
use bodies_model::{Bodies, Body, Fixed, Real, World};
use sandgate::document::InputError;
use sandgate::editor::{Editor, Panel, Swatch};
use sandgate::{Key, Model};

use super::golden::Stage;
use super::scene::{list_to_toml, to_toml};

/// The palette. Each entry has a label, a half width and half height in pixels, and whether it is a circle.
const KINDS: [(&str, [f64; 2], bool); 6] = [
    ("box", [14.0, 14.0], false),
    ("plank", [48.0, 6.0], false),
    ("crate", [32.0, 32.0], false),
    ("marble", [7.0, 7.0], true),
    ("ball", [16.0, 16.0], true),
    ("boulder", [40.0, 40.0], true),
];
/// A thrown body gets the velocity that would cover the length of the drag in this many frames.
const THROW_FRAMES: f64 = 8.0;

/// The mouse's state: the palette entry that it has chosen, and the drag under way.
#[derive(Clone, Default)]
pub struct Hand {
    kind: usize,
    /// The drag's first and last points so far, and whether it places a fixed body.
    drag: Option<([i64; 4], bool)>,
}

impl Editor for Stage {
    fn begin(&mut self) {}

    fn panel(&self) -> Panel {
        let swatch = |(number, (label, ..)): (usize, &(&str, _, _))| Swatch {
            color: color(if self.hand.drag.is_some_and(|(_, is_fixed)| is_fixed) {
                FIXED
            } else {
                MOVING + 2 * number as u8
            }),
            label: label.to_string(),
            is_chosen: number == self.hand.kind,
        };
        let Bodies { world, editor, .. } = &self.bodies;
        let status =
            format!("{} bodies{}", world.bodies.len(), if world.is_crowded { ", crowded" } else { "" });
        Panel {
            is_paused: editor.is_paused,
            status,
            palette: KINDS.iter().enumerate().map(swatch).collect(),
            brush: None,
        }
    }

    fn press(&mut self, _: Key) {}

    fn choose(&mut self, swatch: usize) {
        self.hand.kind = swatch;
    }

    fn drag(&mut self, _: u32, line @ [_, _, x, y]: [i64; 4], is_left: bool) {
        let ([from_x, from_y, ..], _) = self.hand.drag.unwrap_or((line, false));
        self.hand.drag = Some(([from_x, from_y, x, y], !is_left));
    }

    /// The left button throws the body along the drag. The right one fixes it, turned that way.
    fn lift(&mut self, frame: u32) {
        let Some((line, is_fixed)) = self.hand.drag.take_if(|_| !self.arrivals.contains_key(&(frame + 1)))
        else {
            return;
        };
        let ([x, y, to_x, to_y], (_, [width, height], is_circle)) =
            (line.map(|pixel| pixel as f64), KINDS[self.hand.kind]);
        let (way, mut body) =
            ([to_x - x, to_y - y], Body { is_circle, is_fixed, ..Body::new([x, y, width, height]) });
        if is_fixed {
            body.angle = Fixed::of(way[1].atan2(way[0]).to_degrees().round().rem_euclid(360.0));
        } else {
            body.velocity =
                way.map(|distance| Fixed::of((distance / THROW_FRAMES).clamp(-TOP_SPEED, TOP_SPEED)));
        }
        Arc::make_mut(&mut self.arrivals).insert(frame + 1, body.inside_walls());
        self.edit(frame);
    }

    fn edits(&self) -> usize {
        self.arrivals.len()
    }

    fn record(&self, frame: u32) -> String {
        to_toml(&self.start, self.arrivals.range(..=frame).map(|(frame, body)| (*frame, *body)))
    }

    fn changes(&self, frames: RangeInclusive<u32>, earlier_by: u32) -> String {
        let arrivals = self.arrivals.iter().filter(|(frame, _)| frames.contains(frame));
        list_to_toml(arrivals.map(|(frame, body)| (frame - earlier_by, *body)))
    }

    fn continued(&self, _: Option<&str>) -> Result<Box<dyn Model>, InputError> {
        let world = &self.bodies.world;
        let bodies =
            world.bodies.iter().map(|body| if body.is_fixed { *body } else { body.inside_walls() }).collect();
        let world = World { bodies, impulses: Vec::new(), is_crowded: false, ..*world };
        let mut start = Bodies::power_up();
        start.world = world;
        Ok(Box::new(Self::new(start, BTreeMap::new())))
    }
}
