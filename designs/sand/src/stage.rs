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

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub rules: RuleSet,
    /// Frame 0, before its paint.
    pub image: World,
    pub faucets: [u8; 4],
    /// The game's frame counter at frame 0. Chances depend on it.
    pub start_frame: u32,
    /// By the frame whose world they change, once its update is over.
    pub paints: BTreeMap<u32, Vec<Paint>>,
}

impl Stage {
    pub const FIELDS: [&str; 5] = ["image", "snap", "faucets", "start_frame", "paint"];

    pub fn blank(rules: RuleSet) -> Self {
        Self {
            image: World::blank(rules.edge),
            faucets: [START_FAUCET_SIZE; 4],
            start_frame: 0,
            paints: BTreeMap::new(),
            rules,
        }
    }

    /// Paths in the `scene` are relative to `folder`.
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

    /// The cells painted in this frame, each once.
    pub fn paint_at(&self, frame: u32) -> Vec<(Point, Element)> {
        self.paints.get(&frame).map_or_else(Vec::new, |paints| visible_cells(paints))
    }

    pub fn into_model(self) -> Box<dyn Model> {
        Box::new(Sandbox::new(self))
    }
}
