//! Applies a frame's input from the keyboard, the mouse, the terminal and the buttons, in that order.

use sandgate_base::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};
use sandgate_base::{Input, KeyEvent, ScanCodes};
use waterfall_facts::controls::{
    BOUNCE_STEP, Command, FLOW_STEP, GRAVITY_STEP, KEYS, MAX_FLOW, MAX_GRAVITY, MOVE_STEP, SIZE_STEP,
};
use waterfall_facts::{Rect, Settings, WHOLE};

use super::obstacles::SCREEN;

/// The settings, and what the design remembers of its input between frames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Controls {
    /// The settings as the scene and the keys have left them.
    pub settings: Settings,
    /// Whether the player has paused the waterfall.
    pub is_paused: bool,
    /// The decoder of the keyboard's scan codes, which may be partway through a key.
    pub decoder: ScanCodes,
    /// A bit for each of the four keys that move the bar, set while it is down. The bits are numbered like the board's
    /// buttons.
    pub held: u8,
}

/// The commands that apply to one frame only, and so are not kept in the settings.
#[derive(Default)]
pub(super) struct Requests {
    pub restart: bool,
    pub build: bool,
    pub report: bool,
}

impl Controls {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, is_paused: false, decoder: ScanCodes::default(), held: 0 }
    }

    pub(super) fn take(&mut self, input: &Input) -> Requests {
        let (mut requests, mut struck) = (Requests::default(), 0);
        for byte in &input.bytes {
            match self.decoder.receive(*byte) {
                Some(KeyEvent::Down(key)) => match command(key.name()) {
                    Some(command) if way(command) != 0 => {
                        (self.held, struck) = (self.held | way(command), struck | way(command));
                    }
                    command => command.into_iter().for_each(|command| self.obey(command, &mut requests)),
                },
                Some(KeyEvent::Up(key)) => self.held &= !command(key.name()).map_or(0, way),
                Some(KeyEvent::AllUp) => self.held = 0,
                None => {}
            }
        }
        if input.mouse != [0, 0] {
            (self.decoder, self.held) = (ScanCodes::default(), 0);
            self.move_bar(input.mouse.map(i32::from));
        }
        for letter in input.serial.iter().map(|byte| char::from(byte.to_ascii_lowercase())) {
            command(&letter.to_string()).into_iter().for_each(|command| self.obey(command, &mut requests));
        }
        self.step_bar(self.held | struck | input.buttons);
        requests
    }

    pub(super) fn restore(&mut self, restart: bool) -> Requests {
        (self.settings, self.is_paused) = (Settings::DEFAULT, false);
        Requests { restart, ..Requests::default() }
    }

    fn obey(&mut self, command: Command, requests: &mut Requests) {
        let Settings { flow, gravity, bounce, bar, .. } = &mut self.settings;
        let turn = |dial: &mut i32, by: i32, most: i32| *dial = (*dial + by).clamp(0, most);
        let resize = |first: i32, last: i32, by: i32, room: i32| (last + by).clamp(first, first + room - 1);
        match command {
            Command::Left | Command::Right | Command::Up | Command::Down => self.step_bar(way(command)),
            Command::LessFlow => turn(flow, -FLOW_STEP, MAX_FLOW),
            Command::MoreFlow => turn(flow, FLOW_STEP, MAX_FLOW),
            Command::LessGravity => turn(gravity, -GRAVITY_STEP, MAX_GRAVITY),
            Command::MoreGravity => turn(gravity, GRAVITY_STEP, MAX_GRAVITY),
            Command::LessBounce => bounce.iter_mut().for_each(|share| turn(share, -BOUNCE_STEP, WHOLE)),
            Command::MoreBounce => bounce.iter_mut().for_each(|share| turn(share, BOUNCE_STEP, WHOLE)),
            Command::Narrower => bar.right = resize(bar.left, bar.right, -SIZE_STEP, SCREEN[0]),
            Command::Wider => bar.right = resize(bar.left, bar.right, SIZE_STEP, SCREEN[0]),
            Command::Thinner => bar.bottom = resize(bar.top, bar.bottom, -SIZE_STEP, SCREEN[1]),
            Command::Thicker => bar.bottom = resize(bar.top, bar.bottom, SIZE_STEP, SCREEN[1]),
            Command::Build => requests.build = true,
            Command::Pause => self.is_paused ^= true,
            Command::Reset => *requests = self.restore(true),
            Command::Report => requests.report = true,
        }
    }

    fn step_bar(&mut self, ways: u8) {
        let step = |way: usize| i32::from(ways >> way & 1) * MOVE_STEP;
        self.move_bar([step(KEY_RIGHT) - step(KEY_LEFT), step(KEY_DOWN) - step(KEY_UP)]);
    }

    /// Moves the bar, keeping it on the screen. This also brings back a bar that has grown past an edge.
    fn move_bar(&mut self, [dx, dy]: [i32; 2]) {
        let Rect { left, top, right, bottom } = self.settings.bar;
        let (dx, dy) = (dx.clamp(-left, SCREEN[0] - 1 - right), dy.clamp(-top, SCREEN[1] - 1 - bottom));
        self.settings.bar = Rect { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy };
    }
}

fn command(key: &str) -> Option<Command> {
    KEYS.iter().find(|(letter, _)| key.chars().eq([*letter])).map(|(_, command)| *command)
}

/// Returns the bit of the button that moves the bar the same way as `command`, or 0 if the command is not a move.
fn way(command: Command) -> u8 {
    match command {
        Command::Left => 1 << KEY_LEFT,
        Command::Right => 1 << KEY_RIGHT,
        Command::Up => 1 << KEY_UP,
        Command::Down => 1 << KEY_DOWN,
        _ => 0,
    }
}
