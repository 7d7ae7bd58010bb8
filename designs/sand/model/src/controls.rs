//! Keys, switches and buttons, and the settings that they change.

use sand_facts::controls::switch::*;
use sand_facts::controls::*;
use sand_facts::{Element, RuleSet, troll};
use sandgate_base::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};
use sandgate_base::{Input, Key, SelfTest};

use crate::keyboard::Keyboard;

/// The number of frames after which the 23-bit frame counter wraps. Chances then repeat, which takes 38 hours.
pub const FRAME_COUNT: u32 = 1 << 23;

/// All the state that one update hands to the next, apart from the cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Controls {
    /// The number of updates since the last reset, modulo [`FRAME_COUNT`]. Every chance depends on it.
    pub frame: u32,
    /// The self-test's progress and signature.
    pub self_test: SelfTest,
    /// The cell at the centre of the brush.
    pub cursor: Point,
    /// The brush's radius in cells, from 0 to [`MAX_RADIUS`].
    pub radius: u8,
    /// The selected element, which the brush and a fill paint.
    pub element: Element,
    /// Each faucet's size from left to right, from 0 (off) to [`MAX_FAUCET_SIZE`].
    pub faucets: [u8; 4],
    /// Whether the brush paints in this update.
    pub drawing: bool,
    /// Whether the player has paused the game.
    pub paused: bool,
    /// How many updates the troll has run for, which is less than [`troll::FRAMES`], or `None` while it is away.
    pub troll_age: Option<u8>,
    /// Whether the troll was asked for in a pause, and will start when the pause ends.
    pub troll_waits: bool,
    /// The slide switches in the last frame, with bit n set if switch n was up. They are kept to detect a switch being
    /// raised.
    pub switches: u32,
    /// The keys that are down, and any scan code that is partly received.
    pub keyboard: Keyboard,
}

/// What one update does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Clear,
    Fill,
    /// Writes the self-test's pattern into every cell.
    Noise,
    Visit {
        flames: bool,
    },
}

impl Controls {
    /// Returns the controls at power-up and after a reset. The selected element is the rule set's `edge`.
    pub fn at_power_up(rules: &RuleSet) -> Self {
        Self {
            frame: 0,
            self_test: SelfTest::lasting(SELF_TEST_FRAMES),
            cursor: START_CURSOR,
            radius: START_RADIUS,
            element: rules.edge,
            faucets: [START_FAUCET_SIZE; 4],
            drawing: false,
            paused: false,
            troll_age: None,
            troll_waits: false,
            switches: 0,
            keyboard: Keyboard::default(),
        }
    }

    pub(crate) fn stands_still(&self) -> bool {
        self.paused || self.self_test.is_over()
    }

    pub(crate) fn switch_is_up(&self, switch: usize) -> bool {
        self.switches >> switch & 1 == 1
    }

    /// Takes in one frame's inputs, and says what its update is to do.
    pub(crate) fn latch(&mut self, input: &Input, rules: &RuleSet) -> Task {
        let mut fill = false;
        for byte in &input.bytes {
            let selects_element = |key| rules.elements.iter().any(|spec| spec.key == Some(key));
            if let Some(key) = self.keyboard.receive(*byte, selects_element) {
                fill |= Control::of(key) == Some(Control::Fill);
                self.press(key, rules);
            }
        }
        let raised = input.switches & !std::mem::replace(&mut self.switches, input.switches);
        let on_board = self.switch_is_up(SW_BOARD);
        if on_board {
            fill |= raised >> SW_FILL & 1 == 1;
            self.obey_switches(raised, rules);
        }
        self.drawing = self.keyboard.holds(Control::Draw) || (on_board && self.switch_is_up(SW_DRAW));
        self.move_cursor(if on_board { input.buttons } else { 0 });
        self.frame = (self.frame + 1) % FRAME_COUNT;

        let restarts = self.self_test.advance(input.buttons);
        if restarts || self.self_test.has_begun() {
            let Self { frame, self_test, switches, keyboard, .. } = self.clone();
            let frame = if restarts { 0 } else { frame };
            *self = Self { frame, self_test, switches, keyboard, ..Self::at_power_up(rules) };
            return match () {
                () if restarts => Task::Clear,
                () if self.self_test.is_running() && frame <= SELF_TEST_NOISE_FRAMES => Task::Noise,
                () => Task::Visit { flames: false },
            };
        }
        let flames = !self.paused && self.advance_troll();
        if fill { Task::Fill } else { Task::Visit { flames } }
    }

    fn press(&mut self, key: Key, rules: &RuleSet) {
        match Control::of(key) {
            Some(Control::Shrink) => self.radius = self.radius.saturating_sub(1),
            Some(Control::Grow) => self.radius = MAX_RADIUS.min(self.radius + 1),
            Some(Control::Pause) => self.paused = !self.paused,
            Some(Control::Troll) => self.troll_waits = true,
            Some(Control::Faucet1) => self.step_faucet(0),
            Some(Control::Faucet2) => self.step_faucet(1),
            Some(Control::Faucet3) => self.step_faucet(2),
            Some(Control::Faucet4) => self.step_faucet(3),
            Some(_) => {}
            None => {
                if let Some((element, spec)) = rules.iter().find(|(_, spec)| spec.key == Some(key)) {
                    self.element = spec.source.filter(|_| self.element == element).unwrap_or(element);
                }
            }
        }
    }

    fn obey_switches(&mut self, raised: u32, rules: &RuleSet) {
        let field = |low: usize, bits: u32| (self.switches >> low & ((1 << bits) - 1)) as u8;
        let (code, radius, faucet) = (field(SW_ELEMENT, 6), field(SW_RADIUS, 4), field(SW_FAUCET, 2));
        self.element = if usize::from(code) < rules.elements.len() { Element(code) } else { Element::BLANK };
        self.radius = radius;
        self.paused = self.switch_is_up(SW_PAUSE);
        self.troll_waits |= raised >> SW_TROLL & 1 == 1;
        if raised >> SW_STEP & 1 == 1 {
            self.step_faucet(faucet.into());
        }
    }

    fn step_faucet(&mut self, faucet: usize) {
        self.faucets[faucet] = (self.faucets[faucet] + 1) % (MAX_FAUCET_SIZE + 1);
    }

    fn move_cursor(&mut self, buttons: u8) {
        let pull =
            |control, button: usize| isize::from(self.keyboard.holds(control) || buttons >> button & 1 == 1);
        let dx = pull(Control::Right, KEY_RIGHT) - pull(Control::Left, KEY_LEFT);
        let dy = pull(Control::Down, KEY_DOWN) - pull(Control::Up, KEY_UP);
        self.cursor.x = self.cursor.x.saturating_add_signed(dx).min(WIDTH - 1);
        self.cursor.y = self.cursor.y.saturating_add_signed(dy).min(HEIGHT - 1);
    }

    /// Ages the troll by one update. Returns whether a new picture appears, which is when the troll scatters flames.
    fn advance_troll(&mut self) -> bool {
        let older = self.troll_age.map(|age| age + 1).filter(|age| *age < troll::FRAMES);
        self.troll_age = if std::mem::take(&mut self.troll_waits) { Some(0) } else { older };
        self.troll_age.is_some_and(|age| age % troll::FRAMES_PER_PICTURE == 0)
    }
}
