//! What the player has done that the board has not had time for yet.

use std::collections::VecDeque;

use sandgate_base::{Input, SelfTest};
use sandgate_sim::Devices;

#[derive(Clone, Default)]
pub struct Pending {
    /// The keyboard's bytes that are still to be sent.
    pub typed: VecDeque<u8>,
    /// How far the mouse has moved since it last reported.
    moved: [i64; 2],
    pub resets: bool,
}

impl Pending {
    pub fn move_mouse(&mut self, [dx, dy]: [i64; 2]) {
        self.moved = [self.moved[0] + dx, self.moved[1] + dy];
    }

    /// Adds the scene's own `input` for a frame to what is waiting, and returns as much of the whole as one frame can carry.
    pub fn take(&mut self, mut input: Input, devices: Devices) -> Input {
        self.typed.extend(&input.bytes);
        self.move_mouse(input.mouse.map(i64::from));
        // The mouse shares the keyboard's socket and must not cut a key's bytes in two, so it waits until they all fit.
        let has_turn = devices.mouse && self.typed.len() <= devices.bytes_per_frame(true);
        let reach = if has_turn { Devices::MAX_MOVE.into() } else { 0 };
        input.mouse = self.moved.map(|distance| distance.clamp(-reach, reach) as i16);
        self.move_mouse(input.mouse.map(|distance| -i64::from(distance)));
        input.bytes = self.typed.drain(..self.typed.len().min(devices.bytes_per_frame(false))).collect();
        input.buttons |= if std::mem::take(&mut self.resets) { SelfTest::RESET_CHORD } else { 0 };
        input
    }

    /// Whether anything is still waiting that a design with these `devices` would receive.
    pub fn waits(&self, devices: Devices) -> bool {
        self.resets || !self.typed.is_empty() || (devices.mouse && self.moved != [0, 0])
    }
}
