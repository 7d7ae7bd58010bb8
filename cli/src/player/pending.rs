//! What the user has done to the board's inputs, and the part of that which the board has not had time for yet.

use std::collections::VecDeque;

use sandgate_base::geometry::Point;
use sandgate_base::{Input, SelfTest};
use sandgate_sim::Devices;
use sandgate_window::{Action, Stroke};

#[derive(Clone, Default)]
pub struct Pending {
    /// The keyboard's bytes that are still to be sent.
    pub typed: VecDeque<u8>,
    /// Where the mouse is on the picture. It is `None` while the mouse is off that, or lifted.
    on_table: Option<Point>,
    /// How far the mouse has moved since it last reported.
    moved: [i64; 2],
    /// The switches that the user has flipped from where the scene has them.
    flipped: u32,
    /// Whether a switch or a slider has moved since the last frame.
    pub has_news: bool,
    pub buttons: Buttons,
    pub mouse_buttons: Buttons,
}

/// A bit for each button.
#[derive(Clone, Copy, Default)]
pub struct Buttons {
    held: u8,
    /// Those that have gone down since the last frame. A tap that is shorter than a frame still counts for one.
    tapped: u8,
}

impl Buttons {
    pub fn hold(&mut self, held: u8) {
        *self = Self { held, tapped: self.tapped | held & !self.held };
    }

    fn take(&mut self) -> u8 {
        self.held | std::mem::take(&mut self.tapped)
    }
}

impl Pending {
    /// Follows an action on the keyboard, the switches or the buttons.
    pub fn follow(&mut self, action: Action) {
        match action {
            Action::Key(key, Stroke::Up) => self.typed.extend(key.release()),
            Action::Key(key, _) => self.typed.extend(key.press()),
            Action::Flip(switch) => (self.flipped, self.has_news) = (self.flipped ^ 1 << switch, true),
            Action::Buttons(held) => self.buttons.hold(held),
            Action::Reset => self.buttons.tapped |= SelfTest::RESET_CHORD,
            _ => {}
        }
    }

    pub fn point_at(&mut self, place: Option<Point>) {
        if let Some((from, to)) = std::mem::replace(&mut self.on_table, place).zip(place) {
            self.move_mouse([to.x as i64 - from.x as i64, to.y as i64 - from.y as i64]);
        }
    }

    fn move_mouse(&mut self, [dx, dy]: [i64; 2]) {
        self.moved = [self.moved[0] + dx, self.moved[1] + dy];
    }

    /// Goes back to an `earlier` state, but for where the user's hands are now.
    pub fn rewind(&mut self, earlier: Self) {
        *self = Self {
            on_table: self.on_table,
            buttons: Buttons { held: self.buttons.held, ..earlier.buttons },
            ..earlier
        };
    }

    /// Returns where the switches and the buttons are, given the scene's own `input`.
    pub fn levels(&self, input: &Input) -> (u32, u32) {
        (input.switches ^ self.flipped, (input.buttons | self.buttons.held).into())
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
        input.switches ^= self.flipped;
        self.has_news = false;
        input.buttons |= self.buttons.take();
        input.mouse_buttons |= self.mouse_buttons.take();
        input
    }

    /// Whether anything is still waiting that a design with these `devices` would receive.
    pub fn waits(&self, devices: Devices) -> bool {
        self.has_news
            || self.buttons.tapped != 0
            || !self.typed.is_empty()
            || (devices.mouse && self.moved != [0, 0])
    }
}
