//! The sand game's part of a scene.

use std::collections::BTreeMap;
use std::path::Path;

use sand_facts::controls::{MAX_FAUCET_SIZE, START_FAUCET_SIZE};
use sand_facts::{Element, RuleSet};
use sand_model::{FRAME_COUNT, World};
use sandgate::Model;
use sandgate::document::{InputError, Table, Value};
use sandgate::geometry::Point;

use super::golden::Sandbox;
use crate::overlay::visible_cells;
use crate::{Paint, image};

const MAX_PAINTS: usize = 200_000;

/// The sand game's part of a scene: its rules, its first world, and the paints that change it later.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// The rules that the scene runs under.
    pub rules: RuleSet,
    /// The world at frame 0, before that frame's paints.
    pub image: World,
    /// Each faucet's size at frame 0 from left to right, from 0 (off) to [`MAX_FAUCET_SIZE`].
    pub faucets: [u8; 4],
    /// The game's frame counter at frame 0, which is less than [`FRAME_COUNT`]. Chances depend on it.
    pub start_frame: u32,
    /// The paints, keyed by frame. They are applied in order once that frame's update is over.
    pub paints: BTreeMap<u32, Vec<Paint>>,
}

impl Stage {
    /// The fields of a scene that [`read`](Self::read) looks at.
    pub const FIELDS: [&str; 5] = ["image", "snap", "faucets", "start_frame", "paint"];

    /// Creates a stage with an empty world, no paints, and the faucets at their power-up size.
    pub fn blank(rules: RuleSet) -> Self {
        Self {
            image: World::blank(rules.edge),
            faucets: [START_FAUCET_SIZE; 4],
            start_frame: 0,
            paints: BTreeMap::new(),
            rules,
        }
    }

    /// Reads the sand game's fields of a `scene`, whose paths are relative to `folder`. Fails if a field is invalid or
    /// the image cannot be opened.
    pub fn read(scene: &Table, folder: &Path, rules: RuleSet) -> Result<Self, InputError> {
        let mut stage = Self::blank(rules);
        stage.faucets = scene
            .read("faucets", |list| list.array(|size| size.integer(0..=MAX_FAUCET_SIZE)))?
            .unwrap_or(stage.faucets);
        stage.start_frame =
            scene.read("start_frame", |value| value.integer(0..=FRAME_COUNT - 1))?.unwrap_or(0);
        let snap = scene.read("snap", Value::flag)?.unwrap_or(false);
        if let Some(value) = scene.get("image") {
            stage.image =
                image::open(value.text()?, folder, &stage.rules, snap).map_err(|cause| value.error(cause))?;
        }

        let paints = scene.items("paint");
        if let Some(extra) = paints.get(MAX_PAINTS) {
            return Err(
                extra.error(format!("{} paints are more than the limit of {MAX_PAINTS}", paints.len()))
            );
        }
        for (position, item) in (0..).zip(paints) {
            let (frame, paint) = Paint::parse(item, position, &stage.rules)?;
            stage.paints.entry(frame).or_default().push(paint);
        }
        Ok(stage)
    }

    /// Returns each cell that is painted in `frame` once, with the element of the last paint that covers it.
    pub fn paint_at(&self, frame: u32) -> Vec<(Point, Element)> {
        self.paints.get(&frame).map_or_else(Vec::new, |paints| visible_cells(paints))
    }

    /// Starts the golden model on this stage, at frame 0 and before that frame's paints.
    pub fn into_model(self) -> Box<dyn Model> {
        Box::new(Sandbox::new(self))
    }
}
