//! Implements [`Design`] for the rigid bodies.

use std::io::{Write, stderr};
use std::path::Path;
use std::sync::Arc;

use bodies_facts::SELF_TEST_FRAMES;
use sandgate::document::{InputError, Table};
use sandgate::hdl::Block;
use sandgate::{Design, Layout, Model, Target, random_trials, scenes};

use crate::golden::Stage;
use crate::layout::Records;
use crate::random::random_scene;
use crate::scene::FIELDS;

/// The rigid bodies' design. It has no variants.
pub struct Bodies;

impl Design for Bodies {
    fn name(&self) -> &'static str {
        "bodies"
    }

    fn summary(&self) -> &'static str {
        "A rigid-body engine for 128 boxes and circles and 32 joints, with no processor"
    }

    /// In projects from before edition 3, bodies could strike what they did not touch, and there were no joints.
    fn corrected_in(&self) -> u32 {
        3
    }

    fn core(&self, target: &Target) -> Box<dyn Block> {
        bodies_hardware::core(target)
    }

    fn model(&self, scene: &Table, _: &Path) -> Result<Box<dyn Model>, InputError> {
        Ok(Box::new(Stage::read(scene)?))
    }

    fn fields(&self) -> &'static [&'static str] {
        &FIELDS
    }

    fn layout(&self) -> Arc<dyn Layout> {
        Arc::new(Records)
    }

    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        scenes![
            "pyramid",
            "dominoes",
            "ball-pit",
            "ramp",
            "squares",
            "cradle",
            "bridge",
            "wrecking-ball",
            "chain-reaction"
        ]
    }

    fn checks(&self) -> &'static [(&'static str, &'static str)] {
        scenes!["bodies-keys", "bodies-crowd", "bodies-joints", "bodies-self-test"]
    }

    fn resume(&self, file: &Path) -> Option<Result<Box<dyn Model>, InputError>> {
        Some(Stage::from_table(file)?.map(|(stage, has_sizes)| {
            if !has_sizes {
                let guess = "so every body moves, and has the size of a box or of the ball at power-up";
                _ = writeln!(
                    stderr(),
                    "note: {} has no `width`, `height` or `fixed`, {guess}",
                    file.display()
                );
            }
            Box::new(stage) as _
        }))
    }

    fn trials(&self, seed: u16, frames: u32) -> Vec<(String, String)> {
        random_trials(seed, frames, random_scene)
    }

    fn self_test(&self) -> Option<(u32, &'static str)> {
        Some((SELF_TEST_FRAMES, "throws its ball at the pyramid, adds up every body in every frame"))
    }

    fn controls(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("b", "heavy ball"),
            ("space", "pause to edit"),
            ("enter", "resume"),
            ("esc", "remove all"),
            ("p", "pyramid"),
            ("r", "random speeds"),
            ("n c", "box, circle"),
            ("arrows", "move it"),
            ("- = [ ]", "size it"),
            (", .", "turn it"),
            ("0-9 a d", "speed, aim"),
            ("f", "fix it"),
            ("j l", "pin, rod"),
        ]
    }

    fn drastic_keys(&self) -> &'static [&'static str] {
        &["esc", "p", "r"]
    }

    fn notes(&self) -> String {
        "\
Only `b` and Space work outside a pause. The displays count the bodies, and LEDR0 is lit while there are too many contacts.
".to_owned()
    }
}
