//! Where particles come from.

use std::ops::Range;

use waterfall_facts::{PER_PIXEL, Settings};

use super::{Particle, draw};

/// One frame's births.
pub struct Source<'a> {
    settings: &'a Settings,
    slots: Range<usize>,
    births_left: i32,
    /// For the self-test, which must reach all of both memories.
    fills_the_screen: bool,
}

impl<'a> Source<'a> {
    pub fn new(settings: &'a Settings, is_open: bool, fills_the_screen: bool) -> Self {
        let slots = settings.placed as usize..(settings.placed + settings.particles) as usize;
        let flow = if fills_the_screen { settings.particles } else { settings.flow };
        Self { settings, slots, births_left: if is_open { flow } else { 0 }, fills_the_screen }
    }

    /// A particle for this empty slot, if one is due.
    pub fn bear(&mut self, slot: usize, random: u32) -> Option<Particle> {
        if self.births_left == 0 || !self.slots.contains(&slot) {
            return None;
        }
        self.births_left -= 1;
        let Settings { source: [x, y], launch: [vx, vy], .. } = *self.settings;
        let in_spout = |corner: i32, quarters: i32| corner * PER_PIXEL + quarters * PER_PIXEL / 4;
        let at = if self.fills_the_screen {
            [draw(random, 0, 16), draw(random, 16, 15)]
        } else {
            [in_spout(x, draw(random, 0, 6)), in_spout(y, draw(random, 6, 7))]
        };
        // Two pixels a frame either way along x, and one along y.
        let velocity = [vx + 2 * draw(random, 13, 10) - 1024, vy + 2 * draw(random, 23, 9) - 512];
        Some(Particle { at, velocity, is_blue: true })
    }
}
