use sand_facts::RuleSet;
use sand_facts::controls::switch::{SW_BOARD, SW_DRAW};
use sand_facts::controls::{SELF_TEST_NOISE_FRAMES, START_CURSOR};
use sandgate_base::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};
use sandgate_base::geometry::{HEIGHT, WIDTH};
use sandgate_hdl::kit::*;

use super::commands::{CommandsOut, DOWN, DRAW, KeysIn, LEFT, RIGHT, UP};
use super::settings::Settings;

const START_X: u64 = START_CURSOR.x as u64;
const START_Y: u64 = START_CURSOR.y as u64;
const LAST_X: u64 = WIDTH as u64 - 1;
const LAST_Y: u64 = HEIGHT as u64 - 1;
const NOISE_FRAMES: u64 = SELF_TEST_NOISE_FRAMES as u64;

/// Latches each frame's commands, so that each applies to a whole update or to none of it. That takes three cycles. The
/// first, with `new_frame`, samples the board and moves the cursor. The second may restore the default settings, and
/// the third copies the settings.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct InputController<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High in the last cycle of the last visible line.
    pub new_frame: Signal<In, Bit>,
    /// The game's keys.
    pub keys: KeysIn<W>,
    /// A bit is 1 while its switch is up.
    pub switches: Signal<In, Bits<18>>,
    /// A bit is 1 while its button is pressed.
    pub buttons: Signal<In, Bits<4>>,
    /// High if the frame that begins next must restart the game, because of a reset or a chord of buttons.
    pub will_restart: Signal<In, Bit>,
    /// High while the self-test is running or is over. The controls are then ignored.
    pub test_has_begun: Signal<In, Bit>,
    /// High once the self-test has ended. The game is then paused.
    pub test_is_over: Signal<In, Bit>,
    /// High for one cycle, three after `new_frame`, when all the commands are new.
    pub latched: Signal<Out, Bit>,
    /// What this update is to do.
    pub commands: CommandsOut<W>,
    /// The width of each faucet's stream in this update, in units of four cells.
    pub faucet_sizes: [Signal<Out, Bits<3>>; 4],
    settings: Settings<W>,
    sampled: Reg<Bit>,
    restoring: Reg<Bit>,
    copying: Reg<Bit>,
    copied: Reg<Bit>,
    frame: Reg<Bits<23>>,
    seed: Reg<Bits<23>>,
    cursor_x: Reg<Bits<10>>,
    cursor_y: Reg<Bits<10>>,
    radius: Reg<Bits<4>>,
    element: Reg<Bits<W>>,
    sizes: [Reg<Bits<3>>; 4],
    draw: Reg<Bit>,
    paused: Reg<Bit>,
    fill: Reg<Bit>,
    restart: Reg<Bit>,
    noise: Reg<Bit>,
    invert: Reg<Bit>,
    summon_troll: Reg<Bit>,
    board_mode: Reg<Bit>,
    sample: Signal<Local, Bit>,
    /// A reset and the self-test hold every control at its power-up value.
    locked_out: Signal<Local, Bit>,
    on_board: Signal<Local, Bit>,
    goes_left: Signal<Local, Bit>,
    goes_right: Signal<Local, Bit>,
    goes_up: Signal<Local, Bit>,
    goes_down: Signal<Local, Bit>,
    writes_noise: Signal<Local, Bit>,
}
module!(InputController<W> as "Input_Controller", START_X, START_Y, LAST_X, LAST_Y, NOISE_FRAMES,
    LEFT, RIGHT, UP, DOWN, DRAW, KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN, SW_BOARD, SW_DRAW);

impl<const W: usize> InputController<W> {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            settings: Settings::new(rules),
            frame: Reg::holding("frame"),
            cursor_x: Reg::holding("cursor x"),
            cursor_y: Reg::holding("cursor y"),
            radius: Reg::holding("radius"),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for InputController<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.latched.next = self.copied.q.val();
        self.commands.seed.next = self.seed.q.val();
        self.commands.cursor_x.next = self.cursor_x.q.val();
        self.commands.cursor_y.next = self.cursor_y.q.val();
        self.commands.radius.next = self.radius.q.val();
        self.commands.element.next = self.element.q.val();
        self.commands.draw.next = self.draw.q.val();
        self.commands.paused.next = self.paused.q.val();
        self.commands.fill.next = self.fill.q.val();
        self.commands.restart.next = self.restart.q.val();
        self.commands.noise.next = self.noise.q.val();
        self.commands.invert.next = self.invert.q.val();
        self.commands.summon_troll.next = self.summon_troll.q.val();
        self.commands.board_mode.next = self.board_mode.q.val();
        for i in 0..4 {
            self.faucet_sizes[i].next = self.sizes[i].q.val();
        }

        self.sample.next = self.new_frame.val() || self.reset.val();
        KeysIn::<W>::link(&mut self.keys, &mut self.settings.keys);
        self.settings.clock.next = self.clock.val();
        self.settings.defaults.next = self.restoring.q.val();
        self.settings.sample.next = self.sample.val();
        self.settings.switches.next = self.switches.val();
        self.settings.taken.next = self.copying.q.val();

        self.sampled.d.next = self.sample.val();
        self.restoring.d.next = false;
        self.copying.d.next = self.sampled.q.val();
        self.copied.d.next = self.copying.q.val();

        if self.sample.val() {
            self.locked_out.next = self.will_restart.val() || self.test_has_begun.val();
            self.restoring.d.next = self.locked_out.val();
            self.on_board.next = self.switches.val().get_bit(SW_BOARD);
            self.board_mode.d.next = self.on_board.val();
            self.draw.d.next = self.keys.held.val().get_bit(DRAW)
                || (self.on_board.val() && self.switches.val().get_bit(SW_DRAW));
            self.goes_left.next = self.keys.held.val().get_bit(LEFT)
                || (self.on_board.val() && self.buttons.val().get_bit(KEY_LEFT));
            self.goes_right.next = self.keys.held.val().get_bit(RIGHT)
                || (self.on_board.val() && self.buttons.val().get_bit(KEY_RIGHT));
            self.goes_up.next = self.keys.held.val().get_bit(UP)
                || (self.on_board.val() && self.buttons.val().get_bit(KEY_UP));
            self.goes_down.next = self.keys.held.val().get_bit(DOWN)
                || (self.on_board.val() && self.buttons.val().get_bit(KEY_DOWN));
            if self.goes_left.val() && !self.goes_right.val() && self.cursor_x.q.val() != 0 {
                self.cursor_x.d.next = self.cursor_x.q.val() - 1;
            }
            if self.goes_right.val() && !self.goes_left.val() && self.cursor_x.q.val() != LAST_X {
                self.cursor_x.d.next = self.cursor_x.q.val() + 1;
            }
            if self.goes_up.val() && !self.goes_down.val() && self.cursor_y.q.val() != 0 {
                self.cursor_y.d.next = self.cursor_y.q.val() - 1;
            }
            if self.goes_down.val() && !self.goes_up.val() && self.cursor_y.q.val() != LAST_Y {
                self.cursor_y.d.next = self.cursor_y.q.val() + 1;
            }
            if self.locked_out.val() {
                self.cursor_x.d.next = START_X.into();
                self.cursor_y.d.next = START_Y.into();
                self.draw.d.next = false;
            }

            self.restart.d.next = self.will_restart.val();
            self.frame.d.next = self.frame.q.val() + 1;
            if self.will_restart.val() {
                self.frame.d.next = 0.into();
            }
        }

        if self.copying.q.val() {
            self.writes_noise.next =
                self.test_has_begun.val() && !self.test_is_over.val() && self.frame.q.val() <= NOISE_FRAMES;
            self.noise.d.next = self.writes_noise.val();
            self.invert.d.next = self.frame.q.val().get_bit(1);
            self.seed.d.next = self.frame.q.val();
            if self.writes_noise.val() {
                comment!("Each bank gets one pattern and its complement, so every bit is tried both ways.");
                self.seed.d.next = self.frame.q.val() & 1;
            }
            self.fill.d.next = self.settings.fill.val() || self.restart.q.val() || self.writes_noise.val();
            self.paused.d.next = self.settings.paused.val() || self.test_is_over.val();
            self.summon_troll.d.next = self.settings.troll.val() && !self.settings.paused.val();
            self.element.d.next = self.settings.element.val();
            self.radius.d.next = self.settings.radius.val();
            for i in 0..4 {
                self.sizes[i].d.next = self.settings.faucet_sizes[i].val();
            }
        }
    }
}
