use sandgate_hdl::cores::fifo::{FIFO_WORDS, Fifo};
use sandgate_hdl::cores::vga::V_VISIBLE;
use sandgate_hdl::cores::{BeamIn, FlowIn, KeyEventsIn, MouseIn};
use sandgate_hdl::kit::*;
use waterfall_facts::controls::Command;
use waterfall_facts::{MAX_SOLIDS, Settings};

use super::commands::Commands;
use super::dials::Dials;
use crate::buses::{RectOut, SettingsOut};

const BUILD: usize = Command::Build as usize;
const PAUSE: usize = Command::Pause as usize;
const RESET: usize = Command::Reset as usize;
const REPORT: usize = Command::Report as usize;

/// The steps at the start of a frame. The first two repeat for each byte from the terminal.
const TAKE_BYTE: u64 = 0;
const DECODE: u64 = 1;
const NUDGE: u64 = 2;
const LOCK: u64 = NUDGE + 2;
const COPY: u64 = LOCK + 1;
const CHANGE_SOLIDS: u64 = COPY + 1;
const WAIT: u64 = CHANGE_SOLIDS + 1;
/// The update starts at this pixel of a frame's first line. A pixel lasts two cycles, as a byte from the terminal does, so
/// by then a full queue has been read and the solids have changed.
const START_X: u64 = 600;
const _: () = assert!(2 * START_X > 2 * (FIFO_WORDS + 1) + WAIT + MAX_SOLIDS as u64);

const PARTICLES: u64 = Settings::DEFAULT.particles as u64;
const SOURCE_X: u64 = Settings::DEFAULT.source[0] as u64;
const SOURCE_Y: u64 = Settings::DEFAULT.source[1] as u64;
const LAUNCH_X: i64 = Settings::DEFAULT.launch[0] as i64;
const LAUNCH_Y: i64 = Settings::DEFAULT.launch[1] as i64;
const KEEP_X: u64 = Settings::DEFAULT.keep[0] as u64;
const KEEP_Y: u64 = Settings::DEFAULT.keep[1] as u64;
const SCATTER: u64 = Settings::DEFAULT.scatter as u64;

/// Latches each frame's settings, so that each applies to a whole update or to none of it. The terminal's bytes are
/// queued until the frame's end, so that they always take effect after that frame's keys and mouse.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct InputController {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub beam: BeamIn,
    pub keys: KeyEventsIn,
    pub mouse: MouseIn,
    /// The bytes from the terminal.
    pub letter: FlowIn<8>,
    /// The board's buttons that were pressed as this frame began. They move the bar.
    pub buttons: Signal<In, Bits<4>>,
    /// High throughout a frame that must restart the design, because of a reset or a chord of buttons.
    pub chord_restarts: Signal<In, Bit>,
    /// High while the self-test is running or is over. The controls are then ignored.
    pub test_has_begun: Signal<In, Bit>,
    /// High in each frame of the self-test.
    pub test_is_running: Signal<In, Bit>,
    /// High once the self-test has ended. The design is then paused.
    pub test_is_over: Signal<In, Bit>,
    /// High for one cycle to begin the frame's update. No input moves it, so every frame keeps the same schedule.
    pub start: Signal<Out, Bit>,
    /// This frame's settings. They stand still from `start` to the frame's end.
    pub settings: SettingsOut,
    /// Where the bar is in this frame.
    pub bar: RectOut,
    /// Where it was in the frame before.
    pub was_bar: RectOut,
    /// High for one cycle to bring the stairs back. The solids change one frame after the command, since the screen
    /// shows each frame's particles one frame late.
    pub restore_solids: Signal<Out, Bit>,
    /// High for one cycle to build a solid where the bar was, one frame after the command.
    pub build_solid: Signal<Out, Bit>,
    /// High in a frame in which the report to the terminal must begin.
    pub reports: Signal<Out, Bit>,
    letters: Fifo<8>,
    commands: Commands,
    dials: Dials,
    step: Reg<Bits<5>>,
    starting: Reg<Bit>,
    restoring: Signal<Local, Bit>,
    wants_pause: Reg<Bit>,
    wants_restart: Reg<Bit>,
    wants_build: Reg<Bit>,
    wants_report: Reg<Bit>,
    fresh: Reg<Bit>,
    restart: Reg<Bit>,
    paused: Reg<Bit>,
    testing: Reg<Bit>,
    builds: Reg<Bit>,
    reporting: Reg<Bit>,
    /// The changes that the last frame's commands ask of the solids.
    owes_stairs: Scratch<Bit>,
    owes_solid: Scratch<Bit>,
    flow: Reg<Bits<13>>,
    gravity: Reg<Bits<13>>,
    bounce_x: Reg<Bits<13>>,
    bounce_y: Reg<Bits<13>>,
    left: Reg<Bits<10>>,
    right: Reg<Bits<10>>,
    top: Reg<Bits<10>>,
    bottom: Reg<Bits<10>>,
    was_left: Reg<Bits<10>>,
    was_right: Reg<Bits<10>>,
    was_top: Reg<Bits<10>>,
    was_bottom: Reg<Bits<10>>,
    /// No key changes this setting or those after it, but a scene can.
    first_slot: Reg<Bits<17>>,
    end_slot: Reg<Bits<17>>,
    source_x: Reg<Bits<10>>,
    source_y: Reg<Bits<9>>,
    launch_x: Reg<Signed<15>>,
    launch_y: Reg<Signed<15>>,
    keep_x: Reg<Bits<13>>,
    keep_y: Reg<Bits<13>>,
    scatter: Reg<Bits<13>>,
}
module!(InputController as "Input_Controller", BUILD, PAUSE, RESET, REPORT, TAKE_BYTE, DECODE, NUDGE, LOCK, COPY,
    CHANGE_SOLIDS, WAIT, START_X, V_VISIBLE, PARTICLES, SOURCE_X, SOURCE_Y, LAUNCH_X, LAUNCH_Y, KEEP_X, KEEP_Y, SCATTER);

impl InputController {
    pub fn new() -> Self {
        Self {
            letters: Fifo::new(),
            commands: Commands::new(),
            dials: Dials::new(),
            wants_pause: Reg::holding("paused"),
            left: Reg::holding("bar left"),
            right: Reg::holding("bar right"),
            top: Reg::holding("bar top"),
            bottom: Reg::holding("bar bottom"),
            first_slot: Reg::holding("first slot"),
            end_slot: Reg::holding("end slot"),
            source_x: Reg::holding("source x"),
            source_y: Reg::holding("source y"),
            launch_x: Reg::holding("launch x"),
            launch_y: Reg::holding("launch y"),
            keep_x: Reg::holding("keep x"),
            keep_y: Reg::holding("keep y"),
            scatter: Reg::holding("scatter"),
            ..Self::default()
        }
    }
}

impl Logic for InputController {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, letters, commands, dials);
        self.start.next = self.starting.q.val();
        self.reports.next = self.reporting.q.val();
        self.restore_solids.next = self.step.q.val() == CHANGE_SOLIDS && self.owes_stairs.q.val();
        self.build_solid.next = self.step.q.val() == CHANGE_SOLIDS && self.owes_solid.q.val();
        self.settings.fresh.next = self.fresh.q.val();
        self.settings.restart.next = self.restart.q.val();
        self.settings.paused.next = self.paused.q.val();
        self.settings.testing.next = self.testing.q.val();
        self.settings.first_slot.next = self.first_slot.q.val();
        self.settings.end_slot.next = self.end_slot.q.val();
        self.settings.flow.next = self.flow.q.val();
        self.settings.source_x.next = self.source_x.q.val();
        self.settings.source_y.next = self.source_y.q.val();
        self.settings.launch_x.next = self.launch_x.q.val();
        self.settings.launch_y.next = self.launch_y.q.val();
        self.settings.gravity.next = self.gravity.q.val();
        self.settings.keep_x.next = self.keep_x.q.val();
        self.settings.keep_y.next = self.keep_y.q.val();
        self.settings.bounce_x.next = self.bounce_x.q.val();
        self.settings.bounce_y.next = self.bounce_y.q.val();
        self.settings.scatter.next = self.scatter.q.val();
        self.bar.left.next = self.left.q.val();
        self.bar.right.next = self.right.q.val();
        self.bar.top.next = self.top.q.val();
        self.bar.bottom.next = self.bottom.q.val();
        self.was_bar.left.next = self.was_left.q.val();
        self.was_bar.right.next = self.was_right.q.val();
        self.was_bar.top.next = self.was_top.q.val();
        self.was_bar.bottom.next = self.was_bottom.q.val();

        self.letters.clear.next = self.reset.val();
        self.letters.push.next = self.letter.valid.val();
        self.letters.pushed.next = self.letter.data.val();
        self.letters.pop.next = self.step.q.val() == TAKE_BYTE && self.letters.count.val() != 0;
        KeyEventsIn::link(&mut self.keys, &mut self.commands.keys);
        self.commands.has_letter.next = self.step.q.val() == DECODE;
        self.commands.letter.next = self.letters.popped.val();
        self.commands.taken.next = self.step.q.val() == NUDGE || self.reset.val();
        self.restoring.next = self.commands.given.val().get_bit(RESET)
            || (self.step.q.val() == LOCK && (self.chord_restarts.val() || self.test_has_begun.val()));
        self.dials.restore.next = self.restoring.val();
        self.dials.given.next = self.commands.given.val();
        self.dials.nudge.next = self.step.q.val() == NUDGE;
        self.dials.ways.next = self.commands.ways.val() | self.buttons.val();
        self.dials.mouse_moved.next = self.mouse.moved.val();
        self.dials.mouse_dx.next = self.mouse.dx.val();
        self.dials.mouse_dy.next = self.mouse.dy.val();

        self.starting.d.next =
            self.beam.pixel.val() && self.beam.y.val() == V_VISIBLE && self.beam.x.val() == START_X;
        if self.beam.new_frame.val() {
            self.fresh.d.next = false;
            self.step.d.next = TAKE_BYTE.into();
        } else if self.step.q.val() == DECODE {
            self.step.d.next = TAKE_BYTE.into();
        } else if self.step.q.val() == TAKE_BYTE && self.letters.count.val() == 0 {
            self.step.d.next = NUDGE.into();
        } else if self.step.q.val() != WAIT {
            self.step.d.next = self.step.q.val() + 1;
        }

        if self.step.q.val() == COPY {
            self.wants_restart.d.next = false;
            self.wants_build.d.next = false;
            self.wants_report.d.next = false;
            comment!(
                "The frame after a reset brings its own stairs, and leaves the next frame none to bring."
            );
            self.owes_stairs.d.next = self.fresh.q.val() || self.restart.q.val();
            self.owes_solid.d.next = !self.fresh.q.val() && !self.restart.q.val() && self.builds.q.val();
            self.restart.d.next = self.wants_restart.q.val();
            self.builds.d.next = self.wants_build.q.val();
            self.reporting.d.next = self.wants_report.q.val();
            self.paused.d.next = self.wants_pause.q.val() || self.test_is_over.val();
            self.testing.d.next = self.test_is_running.val();
            self.flow.d.next = self.dials.flow.val();
            self.gravity.d.next = self.dials.gravity.val();
            self.bounce_x.d.next = self.dials.bounce_x.val();
            self.bounce_y.d.next = self.dials.bounce_y.val();
            self.left.d.next = self.dials.bar.left.val();
            self.right.d.next = self.dials.bar.right.val();
            self.top.d.next = self.dials.bar.top.val();
            self.bottom.d.next = self.dials.bar.bottom.val();
            self.was_left.d.next = self.left.q.val();
            self.was_right.d.next = self.right.q.val();
            self.was_top.d.next = self.top.q.val();
            self.was_bottom.d.next = self.bottom.q.val();
            if self.wants_restart.q.val() {
                self.first_slot.d.next = 0.into();
                self.end_slot.d.next = PARTICLES.into();
                self.source_x.d.next = SOURCE_X.into();
                self.source_y.d.next = SOURCE_Y.into();
                self.launch_x.d.next = LAUNCH_X.into();
                self.launch_y.d.next = LAUNCH_Y.into();
                self.keep_x.d.next = KEEP_X.into();
                self.keep_y.d.next = KEEP_Y.into();
                self.scatter.d.next = SCATTER.into();
            }
        }
        if self.starting.q.val() && self.fresh.q.val() {
            self.restart.d.next = false;
        }

        if self.restoring.val() {
            self.wants_restart.d.next = self.step.q.val() != LOCK || self.chord_restarts.val();
            self.wants_pause.d.next = false;
            self.wants_build.d.next = false;
            self.wants_report.d.next = false;
        } else if self.commands.given.val().get_bit(PAUSE) {
            self.wants_pause.d.next = !self.wants_pause.q.val();
        } else if self.commands.given.val().get_bit(BUILD) {
            self.wants_build.d.next = true;
        } else if self.commands.given.val().get_bit(REPORT) {
            self.wants_report.d.next = true;
        }

        if self.reset.val() {
            self.step.d.next = LOCK.into();
            self.fresh.d.next = true;
        }
    }
}
