use sand_facts::RuleSet;
use sand_facts::controls::SELF_TEST_FRAMES;
use sandgate_base::geometry::WIDTH;
use sandgate_hdl::Target;
use sandgate_hdl::cores::vga::{H_VISIBLE, V_VISIBLE};
use sandgate_hdl::cores::*;
use sandgate_hdl::kit::*;

use crate::automaton::controller::CaController;
use crate::automaton::row_reader::RowReader;
use crate::control::commands::{CommandsOut, KeysOut};
use crate::control::input::InputController;
use crate::control::keyboard::KeyboardController;
use crate::control::lights::StatusLights;
use crate::display::color_selector::ColorSelector;
use crate::display::troll::TrollController;
use crate::rows::RowsOut;
use crate::sdram::SdramRows;
use crate::sram::SramController;

/// The whole game.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Game<const W: usize, const B: usize> {
    about: About<Self>,
    /// The system clock, at 50.4 MHz.
    pub clock: Signal<In, Clock>,
    /// The board's pins, which the shell drives and reads.
    pub pins: Pins,
    /// The red LEDs. An LED lights on 1.
    pub leds: Signal<Out, Bits<18>>,
    /// Each display's segments, starting with the rightmost display. A segment lights on 0.
    pub displays: [Signal<Out, Bits<7>>; 8],
    shell: Shell,
    /// Keeps the worlds in the SRAM, if the board has one.
    memory: Optional<SramController<B>>,
    /// Keeps them in the SDRAM, if it has not.
    rows: Optional<SdramRows<B>>,
    keyboard: KeyboardController<W>,
    controls: InputController<W>,
    automaton: CaController<W, B>,
    shown_row: RowReader<W, B>,
    troll: TrollController,
    colors: ColorSelector<W>,
    lights: StatusLights<W>,
    visible: Signal<Local, Bit>,
    /// `visible`, one and two pixels ago. The cell that is being shown belongs to the second.
    was_visible: Reg<Bits<2>>,
}
module!(Game<W, B> as "Sand_Game", H_VISIBLE, V_VISIBLE);

impl<const W: usize, const B: usize> Game<W, B> {
    pub fn new(target: &Target, rules: &RuleSet) -> Self {
        let (has_momentum, has_sram, blocks) = (rules.momentum().is_some(), target.has_sram(), WIDTH * W / B);
        let shell = Shell::new(target).with_switches().with_self_test(SELF_TEST_FRAMES);
        let shell = match (has_sram, SramController::<B>::HAS_LATE_STROBE) {
            (true, true) => shell.with_sram_port(SramPort::at_pins().with_late_strobe()),
            (true, false) => shell.with_sram_port(SramPort::at_pins()),
            (false, _) => shell.with_sram_pages(),
        };
        // The SDRAM holds the velocities and the pressures under momentum, and the worlds on a board that has no SRAM.
        let shell = if has_momentum || !has_sram { shell.with_early_sdram() } else { shell };
        Self {
            pins: shell.pins(),
            shell,
            memory: has_sram.then(|| SramController::new(blocks)).into(),
            rows: (!has_sram).then(|| SdramRows::new(blocks, has_momentum)).into(),
            keyboard: KeyboardController::new(rules),
            controls: InputController::new(rules),
            automaton: CaController::new(rules),
            shown_row: RowReader::new(),
            troll: TrollController::new(),
            colors: ColorSelector::new(rules),
            lights: StatusLights::new(),
            ..Self::default()
        }
    }
}

impl<const W: usize, const B: usize> Logic for Game<W, B> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, shell, keyboard, controls, automaton, shown_row, troll, colors, lights);
        Pins::link(&mut self.pins, &mut self.shell.pins);

        KeyEventsOut::join(&mut self.shell.keys, &mut self.keyboard.events);
        KeysOut::<W>::join(&mut self.keyboard.keys, &mut self.controls.keys);
        self.controls.reset.next = self.shell.reset.val();
        self.controls.new_frame.next = self.shell.beam.new_frame.val();
        self.controls.switches.next = self.shell.switches.val();
        self.controls.buttons.next = self.shell.buttons.val();
        self.controls.will_restart.next = self.shell.test.will_restart.val();
        self.controls.test_has_begun.next = self.shell.test.has_begun.val();
        self.controls.test_is_over.next = self.shell.test.is_over.val();

        CommandsOut::<W>::join(&mut self.controls.commands, &mut self.automaton.commands);
        CommandsOut::<W>::join(&mut self.controls.commands, &mut self.lights.commands);
        for i in 0..4 {
            self.automaton.faucet_sizes[i].next = self.controls.faucet_sizes[i].val();
            self.lights.faucet_sizes[i].next = self.controls.faucet_sizes[i].val();
        }
        self.automaton.reset.next = self.shell.reset.val();
        self.automaton.line_end.next = self.shell.beam.line_end.val();
        self.automaton.new_frame.next = self.shell.beam.new_frame.val();
        self.automaton.flames.next = self.troll.flames.val();
        self.automaton.latched.next = self.controls.latched.val();

        for _in_sram in 0..self.memory.count() {
            self.memory.clock.next = self.clock.val();
            self.memory.reset.next = self.shell.reset.val();
            self.memory.new_frame.next = self.shell.beam.new_frame.val();
            self.memory.show_row.next = self.shell.beam.next_y.val();
            RowsOut::<B>::join(&mut self.automaton.rows, &mut self.memory.rows);
            self.shown_row.write.next = self.memory.shown.val();
            self.shown_row.block.next = self.memory.rows.block.val();
            self.shown_row.block_data.next = self.memory.rows.read_data.val();
            SramOut::join(&mut self.memory.sram, &mut self.shell.sram);
        }
        for _in_sdram in 0..self.rows.count() {
            self.rows.clock.next = self.clock.val();
            self.rows.reset.next = self.shell.reset.val();
            self.rows.new_frame.next = self.shell.beam.new_frame.val();
            self.rows.show_row.next = self.shell.beam.next_y.val();
            RowsOut::<B>::join(&mut self.automaton.rows, &mut self.rows.rows);
            self.shown_row.write.next = self.rows.shown.val();
            self.shown_row.block.next = self.rows.rows.block.val();
            self.shown_row.block_data.next = self.rows.rows.read_data.val();
            self.rows.line_end.next = self.shell.beam.line_end.val();
            PagesOut::join(&mut self.shell.sram_pages, &mut self.rows.link);
            PagesOut::join(&mut self.rows.sdram, &mut self.shell.sdram);
        }
        for _momentum in 0..self.automaton.sdram.count() {
            for _alone in 0..self.memory.count() {
                PagesOut::join(&mut self.automaton.sdram, &mut self.shell.sdram);
            }
            for _sharing in 0..self.rows.count() {
                PagesOut::join(&mut self.automaton.sdram, &mut self.rows.states);
            }
        }

        self.visible.next = self.shell.beam.x.val() < H_VISIBLE && self.shell.beam.y.val() < V_VISIBLE;
        self.shown_row.half.next = !self.shell.beam.next_y.val().get_bit(0);
        self.shown_row.step.next = self.shell.beam.pixel.val();
        self.shown_row.x.next = self.shell.beam.x.val();
        self.shown_row.x_valid.next = self.visible.val();

        BeamOut::join(&mut self.shell.beam, &mut self.troll.beam);
        self.troll.latched.next = self.controls.latched.val();
        self.troll.summon.next = self.controls.commands.summon_troll.val();
        self.troll.paused.next = self.controls.commands.paused.val();
        self.troll.restart.next = self.controls.commands.restart.val();
        self.troll.visible.next = self.visible.val();

        self.colors.reset.next = self.shell.reset.val();
        BeamOut::join(&mut self.shell.beam, &mut self.colors.beam);
        self.colors.cursor_x.next = self.controls.commands.cursor_x.val();
        self.colors.cursor_y.next = self.controls.commands.cursor_y.val();
        self.colors.radius.next = self.controls.commands.radius.val();
        self.colors.element.next = self.shown_row.element.val();
        self.colors.ink.next = self.troll.ink.val();

        self.shell.color.next = self.colors.color.val();

        if self.shell.beam.pixel.val() {
            self.was_visible.d.next = (self.was_visible.q.val() << 1).replace_bit(0, self.visible.val());
        }
        comment!(
            "The self-test takes the display's reads, because the automaton would get the right cells even if both banks were one."
        );
        self.shell.test.valid.next = self.shell.beam.pixel.val() && self.was_visible.q.val().get_bit(1);
        self.shell.test.word.next = bit_cast::<16, W>(self.shown_row.element.val());
        self.lights.refresh.next = self.shell.beam.line_end.val() || self.shell.reset.val();
        self.lights.test_has_begun.next = self.shell.test.has_begun.val();
        self.lights.test_is_over.next = self.shell.test.is_over.val();
        self.lights.signature.next = self.shell.test.signature.val();
        self.leds.next = self.lights.leds.val();
        for i in 0..8 {
            self.displays[i].next = self.lights.displays[i].val();
        }
    }
}
