//! The golden model of the waterfall. `designs/waterfall/README.md` gives its rules in words.

mod controls;
mod density;
mod motion;
mod obstacles;
mod source;

use sandgate_base::{Input, Lights, Picture, SelfTest};
use waterfall_facts::controls::{NUMBER, REPORT};
use waterfall_facts::{Rect, SEED, SELF_TEST_FRAMES, SLOTS, Settings};

pub use self::controls::Controls;
pub use self::density::Density;
use self::motion::Frame;
use self::source::Source;

/// One live particle. Particles meet the bar and the solids, but never each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Particle {
    /// Its x and y on the screen, in 64ths of a pixel. y grows downward.
    pub at: [i32; 2],
    /// Its velocity to the right and down, in 512ths of a pixel a frame. Each part is from -16,384 to 16,383.
    pub velocity: [i32; 2],
    /// Whether it is blue and not white. It changes colour in each frame in which it bounces.
    pub is_blue: bool,
}

/// The state of the whole design between two frames.
#[derive(Clone)]
pub struct Waterfall {
    /// The [`SLOTS`] slots, each of which is empty or holds a live particle.
    pub slots: Vec<Option<Particle>>,
    /// The settings, and the state of the keys that change them.
    pub controls: Controls,
    /// The self-test's progress and signature.
    pub self_test: SelfTest,
    /// The xorshift generator's state. It takes one step for each slot in each frame, whatever the slot holds.
    pub random: u32,
    /// Whether an odd number of frames has run. It says which of the SRAM's two banks holds this frame's picture.
    pub is_odd_frame: bool,
    /// The line of [`REPORT`] that this frame sent, counted from 1, or 0 if it sent none.
    pub report_line: usize,
    /// The number of particles that the previous frame left alive. The lights and the report use it, because the
    /// hardware knows a frame's count only when the next frame begins.
    live_before: usize,
}

impl Waterfall {
    /// Creates the waterfall at frame 0, with the `placed` particles in its first slots. There must be no more of them
    /// than `settings.placed`.
    pub fn new(settings: Settings, placed: &[Particle]) -> Self {
        Self {
            slots: (0..SLOTS).map(|slot| placed.get(slot).copied()).collect(),
            controls: Controls::new(settings),
            self_test: SelfTest::lasting(SELF_TEST_FRAMES),
            random: SEED,
            is_odd_frame: false,
            report_line: 0,
            live_before: 0,
        }
    }

    /// Runs one frame: obeys the input, and then updates every slot.
    pub fn advance(&mut self, input: &Input) {
        let was_bar = self.controls.settings.bar;
        let mut requests = self.controls.take(input);
        let chord_restarts = self.self_test.advance(input.buttons);
        if chord_restarts || self.self_test.has_begun() {
            requests = self.controls.restore(chord_restarts);
        }
        if self.self_test.is_running() {
            self.self_test.absorb(Density::of(&self.slots).words());
        }
        (self.live_before, self.is_odd_frame) = (self.live(), !self.is_odd_frame);
        self.report_line = match self.report_line {
            _ if requests.report => 1,
            0 => 0,
            line => (line + 1) % (REPORT.len() + 1),
        };

        if requests.restart {
            self.slots.fill(None);
            self.random = SEED;
        }
        self.update(was_bar, !requests.restart);
        let Settings { solids, bar, .. } = &mut self.controls.settings;
        if requests.build && !requests.restart {
            solids.rotate_right(1);
            solids[0] = *bar;
        }
    }

    fn update(&mut self, was_bar: Rect, may_flow: bool) {
        let (settings, is_paused) = (&self.controls.settings, self.is_paused());
        let frame = Frame::new(settings, was_bar);
        let mut source = Source::new(settings, may_flow && !is_paused, self.self_test.is_running());
        let mut random = self.random;
        for (number, slot) in self.slots.iter_mut().enumerate() {
            random = xorshift(random);
            *slot = match *slot {
                Some(particle) if is_paused => frame.pushed(particle),
                Some(particle) => frame.moved(particle, random),
                None => source.bear(number, random).and_then(|particle| frame.pushed(particle)),
            };
        }
        self.random = random;
    }

    /// Returns whether the particles stand still, because the player has paused or the self-test is over.
    pub fn is_paused(&self) -> bool {
        self.controls.is_paused || self.self_test.is_over()
    }

    /// Counts the live particles.
    pub fn live(&self) -> usize {
        self.slots.iter().flatten().count()
    }

    /// Draws the screen: the particles, the solids and the bar.
    pub fn picture(&self) -> Picture {
        Density::of(&self.slots).picture(&self.controls.settings)
    }

    /// Returns what the board's lights show. The displays count the particles that the previous frame left alive.
    pub fn lights(&self) -> Lights {
        self.self_test.lights(self.live_before, self.is_paused())
    }

    /// Returns the text that this frame sent to the terminal, which is one line of the report or nothing.
    pub fn report(&self) -> String {
        let Some(line) = self.report_line.checked_sub(1) else { return String::new() };
        let Settings { flow, gravity, bounce: [upright, level], bar, .. } = self.controls.settings;
        let numbers = [
            flow,
            gravity,
            upright,
            level,
            bar.left,
            bar.top,
            bar.right,
            bar.bottom,
            self.live_before as i32,
        ];
        numbers
            .iter()
            .fold(REPORT[line].to_owned(), |text, number| text.replacen(NUMBER, &number.to_string(), 1))
    }
}

/// Takes one step of Marsaglia's 32-bit xorshift generator.
fn xorshift(state: u32) -> u32 {
    let state = state ^ state << 13;
    let state = state ^ state >> 17;
    state ^ state << 5
}

/// Extracts `count` bits of `random`, starting at bit `lowest`.
fn draw(random: u32, lowest: u32, count: u32) -> i32 {
    (random >> lowest & ((1 << count) - 1)) as i32
}
