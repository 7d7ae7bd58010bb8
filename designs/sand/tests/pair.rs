//! The simulated `classic` design beside the model. The design gets a waveform and the model gets what should be left
//! of it, and the two must agree in every frame.

use sandgate_base::{Input, Key, Picture};
use sandgate_gen::project::Project;
use sandgate_sand::facts::RuleSet;
use sandgate_sand::model::Game;
use sandgate_sand::{Cells, Stage};
use sandgate_sim::engine::{Simulation, Simulator};
use sandgate_sim::pins::Waveform;
use sandgate_sim::pins::keyboard::{Keyboard, send};
use sandgate_sim::testbench::{INPUT_START, Observation, Request};

use crate::common::{project, simulator};
use crate::sand::draft::Draft;

pub const SLOWEST_HZ: u32 = 10_000;
pub const FASTEST_HZ: u32 = 16_700;

/// What a damaged byte must count as, because it may have been a key's release.
pub const OVERRUN: u8 = 0x00;
pub const PLUGGED_IN: u8 = 0xAA;
pub const EXTENDED: u8 = 0xE0;
pub const RELEASED: u8 = 0xF0;

pub fn press(name: &str) -> Vec<u8> {
    Key::named(name).unwrap().press()
}

pub fn release(name: &str) -> Vec<u8> {
    Key::named(name).unwrap().release()
}

pub fn tap(name: &str) -> Vec<u8> {
    [press(name), release(name)].concat()
}

pub fn typed(bytes: &[u8]) -> Input {
    Input::default().with_bytes(bytes)
}

/// A project of the classic game, just powered up.
pub fn start(project: &Project, keyboard: Keyboard) -> Simulation {
    let simulator = Simulator { keyboard, ..simulator(project) };
    let scene = blank().scene();
    simulator.start(&scene, &scene.power_up).unwrap()
}

fn blank() -> Draft {
    Draft::new(0, Stage::blank(RuleSet::default()))
}

pub struct Pair {
    rules: RuleSet,
    rtl: Simulation,
    pub game: Game,
    /// What arrived in the last frame, for the model's next update.
    pub heard: Input,
}

impl Pair {
    pub fn power_up() -> Self {
        Self::of(project("classic", "de2"), Keyboard::Ordinary)
    }

    pub fn of(project: Project, keyboard: Keyboard) -> Self {
        let rtl = start(&project, keyboard);
        let game = blank().game_at(0);
        let mut pair = Self { rules: RuleSet::default(), rtl, game, heard: Input::default() };
        pair.restarts(Waveform::new());
        pair
    }

    /// Powers up with a key that draws and one that moves the cursor held down, so that losing either shows.
    pub fn drawing() -> Self {
        let mut pair = Self::power_up();
        pair.plays_cleanly(typed(&[press("space"), press("left")].concat()));
        pair
    }

    #[track_caller]
    pub fn observe(&mut self, waveform: Waveform) -> Observation {
        self.rtl.request(Request { waveform, ..Request::default() });
        self.rtl.observe().unwrap().unwrap()
    }

    #[track_caller]
    fn compare(&self, seen: &Observation, picture: &Picture) {
        let frame = self.game.controls().frame;
        assert_eq!(seen.lights, self.game.lights(), "the lights differ in frame {frame}");
        assert!(
            Cells(self.rules.clone()).world(&seen.state) == *self.game.world(),
            "the cells differ in frame {frame}"
        );
        assert!(seen.picture == *picture, "the pictures differ in frame {frame}");
    }

    /// The frame must be black, and leave a new game.
    #[track_caller]
    pub fn restarts(&mut self, waveform: Waveform) {
        let seen = self.observe(waveform);
        (self.game, self.heard) = (blank().game_at(0), Input::default());
        self.compare(&seen, &Picture::default());
    }

    /// The design gets `waveform`, which must have the effect of `heard`.
    #[track_caller]
    pub fn plays(&mut self, waveform: Waveform, heard: Input) {
        let seen = self.observe(waveform);
        self.follows(&seen, heard);
    }

    #[track_caller]
    pub fn follows(&mut self, seen: &Observation, heard: Input) {
        let picture = self.game.picture();
        self.game.advance(&std::mem::replace(&mut self.heard, heard));
        self.compare(seen, &picture);
    }

    #[track_caller]
    pub fn plays_cleanly(&mut self, inputs: Input) {
        self.plays(Request::delivering(&inputs, 0).waveform, inputs);
    }

    #[track_caller]
    pub fn hears(&mut self, sent: &[u8], heard: &[u8]) {
        self.plays(send(sent, INPUT_START, FASTEST_HZ), typed(heard));
    }

    #[track_caller]
    pub fn takes_a_clean_key(mut self) {
        self.plays_cleanly(typed(&tap("g")));
        self.plays_cleanly(Input::default());
        assert_eq!(self.rules.name(self.game.controls().element), "sand");
    }
}
