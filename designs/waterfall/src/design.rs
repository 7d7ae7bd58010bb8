//! Implements [`Design`] for the waterfall.

use std::path::Path;
use std::sync::Arc;

use sandgate::document::{InputError, Table};
use sandgate::hdl::Block;
use sandgate::{Design, Devices, Layout, Model, Target, random_trials, scenes};
use waterfall_facts::SELF_TEST_FRAMES;

use crate::Particles;
use crate::golden::Golden;
use crate::record::random_scene;
use crate::scene::{FIELDS, read};
use crate::table::from_table;

/// The waterfall's design. It has no variants.
pub struct Waterfall;

impl Design for Waterfall {
    fn name(&self) -> &'static str {
        "waterfall"
    }

    fn summary(&self) -> &'static str {
        "A waterfall of 84,000 particles, with a bar to move through it"
    }

    /// Projects from before edition 1 kick a particle that lands straight down to the right more often than to the
    /// left.
    fn corrected_in(&self) -> u32 {
        1
    }

    fn core(&self, target: &Target) -> Box<dyn Block> {
        waterfall_hardware::core(target)
    }

    fn model(&self, scene: &Table, _: &Path) -> Result<Box<dyn Model>, InputError> {
        Ok(Box::new(Golden(read(scene)?)))
    }

    fn fields(&self) -> &'static [&'static str] {
        &FIELDS
    }

    fn devices(&self) -> Devices {
        Devices::default().with_mouse().with_terminal()
    }

    fn layout(&self) -> Arc<dyn Layout> {
        Arc::new(Particles)
    }

    fn gallery(&self) -> &'static [(&'static str, &'static str)] {
        scenes!["waterfall", "geyser", "pegboard", "weirs"]
    }

    fn checks(&self) -> &'static [(&'static str, &'static str)] {
        scenes!["waterfall-keys", "waterfall-walls", "waterfall-self-test"]
    }

    fn resume(&self, file: &Path) -> Option<Result<Box<dyn Model>, InputError>> {
        Some(from_table(file)?.map(|waterfall| Box::new(Golden(waterfall)) as _))
    }

    fn trials(&self, seed: u16, frames: u32) -> Vec<(String, String)> {
        random_trials(seed, frames, |random, frames| random_scene(random, frames, self.devices()))
    }

    fn self_test(&self) -> Option<(u32, &'static str)> {
        Some((SELF_TEST_FRAMES, "fills the screen with random particles, runs them through both memories"))
    }

    fn controls(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("mouse", "move the bar"),
            ("wasd", "move the bar"),
            ("- =", "its width"),
            ("[ ]", "its height"),
            ("b", "build a solid"),
            ("1 2", "flow"),
            ("3 4", "gravity"),
            ("5 6", "bounce"),
            ("p", "pause"),
            ("r", "reset"),
        ]
    }

    fn drastic_keys(&self) -> &'static [&'static str] {
        &["r", "b"]
    }

    fn notes(&self) -> String {
        "\
The keys work on a PS/2 keyboard, and on a terminal at 115,200 baud, 8N1, where `?` lists them with the settings. A PS/2
mouse can take the keyboard's place. KEY3, KEY0, KEY1 and KEY2 move the bar left, right, up and down. The displays count the
live particles.
".to_owned()
    }
}
