//! Where particles come from.

use std::ops::Range;

use waterfall_facts::{PER_PIXEL, Settings};

use super::{Particle, draw};

/// The source during one frame. It fills empty slots until the frame's flow is used up.
pub struct Source<'a> {
    settings: &'a Settings,
    slots: Range<usize>,
    births_left: i32,
    /// Whether particles are born all over the screen and with no limit on the flow, so that the self-test reaches all
    /// of both memories.
    fills_the_screen: bool,
}

impl<'a> Source<'a> {
    pub fn new(settings: &'a Settings, is_open: bool, fills_the_screen: bool) -> Self {
        let slots = settings.placed as usize..(settings.placed + settings.particles) as usize;
        let flow = if fills_the_screen { settings.particles } else { settings.flow };
        Self { settings, slots, births_left: if is_open { flow } else { 0 }, fills_the_screen }
    }

    /// Returns a new particle for this empty slot, or `None` if the slot is not the source's or the flow is used up.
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
        // The velocity varies by up to two pixels a frame either way along x, and by up to one along y.
        let velocity = [vx + 2 * draw(random, 13, 10) - 1024, vy + 2 * draw(random, 23, 9) - 512];
        Some(Particle { at, velocity, is_blue: true })
    }
}
