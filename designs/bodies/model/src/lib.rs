//! The golden model of the rigid bodies. `designs/bodies/README.md` gives the method and the number formats.
//!
//! [`World`] is the physics alone. [`Bodies`] adds the keyboard, the editor and the self-test, as the board has them.

mod body;
mod contact;
mod editor;
mod floor;
mod joint;
mod pairs;
mod picture;
mod real;
mod settle;
mod solver;
mod speeds;
mod touch;
mod world;

use bodies_facts::SELF_TEST_FRAMES;
use bodies_facts::editor::Command;
use sandgate_base::{Input, KeyEvent, Lights, ScanCodes, SelfTest};

pub use self::body::Body;
pub use self::contact::Impulse;
pub use self::editor::Editor;
pub use self::joint::Joint;
pub use self::pairs::Pair;
pub use self::picture::picture;
pub use self::real::{Fixed, Real};
pub use self::world::World;

/// The state of the whole design between two frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Bodies {
    /// The bodies and the settings of the physics.
    pub world: World,
    /// The pause, and the state of the keys that edit the world.
    pub editor: Editor,
    /// A body that joins the world in the next frame, if there is room for it.
    pub newcomer: Option<Body>,
    /// A joint that is [made](World::join) in the next frame, after that body has joined.
    pub new_joint: Option<Joint>,
    /// The decoder of the keyboard's scan codes, which may be partway through a key.
    pub decoder: ScanCodes,
    /// The self-test's progress and signature.
    pub self_test: SelfTest,
    /// What the lights show: the number of bodies, the pause and the crowded flag, as the previous frame left them.
    shown: (usize, bool, bool),
}

impl Bodies {
    /// Returns the state after a reset, in which a heavy ball is flying at the pyramid.
    pub fn power_up() -> Self {
        let (mut world, mut editor) = (World::default(), Editor::default());
        for command in [Command::Pause, Command::Pyramid, Command::Ball, Command::Resume] {
            editor.obey(command, &mut world);
        }
        Self {
            world,
            editor,
            newcomer: None,
            new_joint: None,
            decoder: ScanCodes::default(),
            self_test: SelfTest::lasting(SELF_TEST_FRAMES),
            shown: (0, false, false),
        }
    }

    /// Runs one frame: admits the newcomer and the new joint, obeys the keys, and steps the physics unless any part of the frame was
    /// paused.
    pub fn advance(&mut self, input: &Input) {
        let events: Vec<KeyEvent> =
            input.bytes.iter().filter_map(|byte| self.decoder.receive(*byte)).collect();
        self.shown = (self.world.bodies.len(), self.editor.is_paused, self.world.is_crowded);
        if self.self_test.advance(input.buttons) {
            *self = Self {
                decoder: self.decoder,
                self_test: self.self_test.clone(),
                shown: self.shown,
                ..Self::power_up()
            };
            return;
        }
        self.newcomer.take().into_iter().for_each(|body| self.editor.add(body, false, &mut self.world));
        self.new_joint.take().into_iter().for_each(|joint| self.world.join(joint));
        // In one frame the hardware has time for the editor's longest commands or for a step, but not for both.
        let mut has_paused = self.editor.is_paused || self.self_test.is_over();
        for event in events.into_iter().filter(|_| !self.self_test.has_begun()) {
            if let KeyEvent::Down(key) = event {
                self.editor.press(key, &mut self.world);
                has_paused |= self.editor.is_paused;
            }
        }
        if !has_paused {
            self.world.step();
        }
        if self.self_test.is_running() {
            self.self_test.absorb(self.world.bodies.iter().flat_map(Body::fields).flat_map(Fixed::words));
        }
    }

    /// Returns what the board's lights show. The displays count the bodies, and LEDR0 is lit if the world is crowded.
    pub fn lights(&self) -> Lights {
        let (count, is_paused, is_crowded) = self.shown;
        Lights { leds: is_crowded.into(), ..self.self_test.lights(count, is_paused) }
    }
}
