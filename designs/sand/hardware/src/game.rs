use sand_facts::RuleSet;
use sandgate_base::geometry::WIDTH;
use sandgate_hdl::Target;
use sandgate_hdl::cores::page_stream::PageStream;
use sandgate_hdl::cores::signature::Signature;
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
use crate::momentum::PAGES;
use crate::rows::RowsOut;
use crate::sdram::SdramRows;
use crate::sram::SramController;

/// The whole game.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Game<const W: usize, const B: usize> {
    about: About<Self>,
    /// 50.4 MHz.
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub switches: Signal<In, Bits<18>>,
    pub buttons_n: Signal<In, Bits<4>>,
    /// Open drain: these two are only ever pulled low.
    pub ps2_clk: Signal<InOut, Bit>,
    pub ps2_dat: Signal<InOut, Bit>,
    pub uart_rx: Signal<In, Bit>,
    pub uart_tx: Signal<Out, Bit>,
    pub leds: Signal<Out, Bits<18>>,
    pub displays: [Signal<Out, Bits<7>>; 8],
    pub vga_clk: Signal<Out, Bit>,
    pub vga_hs_n: Signal<Out, Bit>,
    pub vga_vs_n: Signal<Out, Bit>,
    pub vga_blank_n: Signal<Out, Bit>,
    /// 0xRRGGBB.
    pub vga_rgb: Signal<Out, Bits<24>>,
    pub sram: Optional<SramPins>,
    /// The SDRAM holds each cell's velocity under momentum, and the worlds on a board that has no SRAM.
    pub sdram: Optional<SdramPins>,
    power: ResetDelay,
    video: VgaController,
    link: Link,
    memory: Optional<SramController<B>>,
    sram_port: Optional<SramPort>,
    rows: Optional<SdramRows<B>>,
    states: Optional<PageStream>,
    sdram_port: Optional<SdramPort>,
    clk_line: TristateBuffer<Bit>,
    dat_line: TristateBuffer<Bit>,
    keyboard: KeyboardController<W>,
    controls: InputController<W>,
    automaton: CaController<W, B>,
    shown_row: RowReader<W, B>,
    troll: TrollController,
    colors: ColorSelector<W>,
    /// It takes the display's reads, because the automaton would get the right cells even if both banks were one.
    self_test: Signature<16>,
    lights: StatusLights<W>,
    visible: Signal<Local, Bit>,
    /// The shown cell is two pixels behind `visible`.
    was_visible: Reg<Bits<2>>,
}
module!(Game<W, B> as "Sand_Game", H_VISIBLE, V_VISIBLE);

impl<const W: usize, const B: usize> Game<W, B> {
    pub fn new(target: &Target, rules: &RuleSet) -> Self {
        let (has_momentum, has_sram, blocks) = (rules.momentum().is_some(), target.has_sram(), WIDTH * W / B);
        let has_sdram = has_momentum || !has_sram;
        let link = Link::new(target).with_buttons().with_switches().with_sram();
        let sram_port = SramPort::at_pins();
        let sram_port =
            if SramController::<B>::HAS_LATE_STROBE { sram_port.with_late_strobe() } else { sram_port };
        Self {
            sram: Optional::present_if(has_sram),
            sdram: Optional::present_if(has_sdram),
            power: ResetDelay::new(),
            link: if has_sdram { link.with_sdram() } else { link },
            memory: has_sram.then(|| SramController::new(blocks).with_peeks(has_momentum)).into(),
            sram_port: has_sram.then_some(sram_port).into(),
            rows: (!has_sram).then(|| SdramRows::new(blocks, has_momentum)).into(),
            states: has_momentum.then(|| PageStream::new(PAGES)).into(),
            sdram_port: has_sdram.then(SdramPort::new).into(),
            keyboard: KeyboardController::new(rules),
            controls: InputController::new(rules),
            automaton: CaController::new(rules),
            shown_row: RowReader::new(),
            troll: TrollController::new(),
            colors: ColorSelector::new(rules),
            lights: StatusLights::new(),
            self_test: Signature::of_self_test(),
            ..Self::default()
        }
    }
}

impl<const W: usize, const B: usize> Logic for Game<W, B> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, power, video, link, keyboard, controls, automaton, shown_row, troll, colors);
        clock!(self, clock, self_test, lights);
        dff_setup!(self, clock, was_visible);
        self.power.locked.next = self.locked.val();

        self.link.reset.next = self.power.reset.val();
        self.link.rx.next = self.uart_rx.val();
        self.uart_tx.next = self.link.tx.val();
        FramesOut::join(&mut self.video.link, &mut self.link.video);
        Ps2Out::join(&mut self.link.keyboard, &mut self.keyboard.link);
        self.link.board_buttons_n.next = self.buttons_n.val();
        self.link.board_switches.next = self.switches.val();

        Signal::<InOut, Bit>::link(&mut self.ps2_clk, &mut self.clk_line.bus);
        Signal::<InOut, Bit>::link(&mut self.ps2_dat, &mut self.dat_line.bus);
        self.clk_line.write_enable.next = self.keyboard.pull_clk.val();
        self.dat_line.write_enable.next = self.keyboard.pull_dat.val();
        self.clk_line.write_data.next = false;
        self.dat_line.write_data.next = false;
        self.keyboard.reset.next = self.power.reset.val();
        self.keyboard.ps2_clk.next = self.clk_line.read_data.val();
        self.keyboard.ps2_dat.next = self.dat_line.read_data.val();
        KeysOut::<W>::join(&mut self.keyboard.keys, &mut self.controls.keys);
        self.controls.reset.next = self.power.reset.val();
        self.controls.new_frame.next = self.video.new_frame.val();
        self.controls.switches.next = self.link.switches.val();
        self.controls.buttons_n.next = self.link.buttons_n.val();

        CommandsOut::<W>::join(&mut self.controls.commands, &mut self.automaton.commands);
        CommandsOut::<W>::join(&mut self.controls.commands, &mut self.lights.commands);
        for i in 0..4 {
            self.automaton.faucet_sizes[i].next = self.controls.faucet_sizes[i].val();
            self.lights.faucet_sizes[i].next = self.controls.faucet_sizes[i].val();
        }
        self.automaton.reset.next = self.power.reset.val();
        self.automaton.line_end.next = self.video.line_end.val();
        self.automaton.new_frame.next = self.video.new_frame.val();
        self.automaton.flames.next = self.troll.flames.val();
        self.automaton.latched.next = self.controls.latched.val();

        for _in_sram in 0..self.memory.count() {
            self.memory.clock.next = self.clock.val();
            self.memory.reset.next = self.power.reset.val();
            self.memory.new_frame.next = self.video.new_frame.val();
            self.memory.show_row.next = self.video.next_y.val();
            RowsOut::<B>::join(&mut self.automaton.rows, &mut self.memory.rows);
            self.shown_row.write.next = self.memory.shown.val();
            self.shown_row.block.next = self.memory.rows.block.val();
            self.shown_row.block_data.next = self.memory.rows.read_data.val();
            self.sram_port.clock.next = self.clock.val();
            self.sram_port.reset.next = self.power.reset.val();
            SramOut::join(&mut self.memory.sram, &mut self.sram_port.access);
            PagesOut::join(&mut self.link.sram, &mut self.sram_port.link);
            SramPins::link(&mut self.sram, &mut self.sram_port.pins);
        }
        for _in_sdram in 0..self.rows.count() {
            self.rows.clock.next = self.clock.val();
            self.rows.reset.next = self.power.reset.val();
            self.rows.new_frame.next = self.video.new_frame.val();
            self.rows.show_row.next = self.video.next_y.val();
            RowsOut::<B>::join(&mut self.automaton.rows, &mut self.rows.rows);
            self.shown_row.write.next = self.rows.shown.val();
            self.shown_row.block.next = self.rows.rows.block.val();
            self.shown_row.block_data.next = self.rows.rows.read_data.val();
            self.rows.line_end.next = self.video.line_end.val();
            PagesOut::join(&mut self.link.sram, &mut self.rows.link);
            PagesOut::join(&mut self.rows.sdram, &mut self.sdram_port.own);
        }
        self.automaton.popped.next = 0.into();
        for _momentum in 0..self.states.count() {
            self.states.clock.next = self.clock.val();
            self.states.reset.next = self.power.reset.val();
            self.states.start.next = self.controls.latched.val();
            self.states.fresh.next = false;
            self.states.pop.next = self.automaton.pop.val();
            self.states.push.next = self.automaton.push.val();
            self.states.pushed.next = self.automaton.pushed.val();
            self.automaton.popped.next = self.states.popped.val();
            for _alone in 0..self.memory.count() {
                PagesOut::join(&mut self.states.sdram, &mut self.sdram_port.own);
            }
            for _sharing in 0..self.rows.count() {
                PagesOut::join(&mut self.states.sdram, &mut self.rows.states);
            }
        }
        for _sdram in 0..self.sdram.count() {
            self.sdram_port.clock.next = self.clock.val();
            self.sdram_port.reset.next = self.power.short_reset.val();
            PagesOut::join(&mut self.link.sdram, &mut self.sdram_port.link);
            SdramPins::link(&mut self.sdram, &mut self.sdram_port.pins);
        }

        self.visible.next = self.video.x.val() < H_VISIBLE && self.video.y.val() < V_VISIBLE;
        self.shown_row.half.next = !self.video.next_y.val().get_bit(0);
        self.shown_row.step.next = self.video.pixel.val();
        self.shown_row.x.next = self.video.x.val();
        self.shown_row.x_valid.next = self.visible.val();

        self.troll.new_frame.next = self.video.new_frame.val();
        self.troll.latched.next = self.controls.latched.val();
        self.troll.summon.next = self.controls.commands.summon_troll.val();
        self.troll.paused.next = self.controls.commands.paused.val();
        self.troll.restart.next = self.controls.commands.restart.val();
        self.troll.pixel.next = self.video.pixel.val();
        self.troll.x.next = self.video.x.val();
        self.troll.y.next = self.video.y.val();
        self.troll.visible.next = self.visible.val();

        self.colors.reset.next = self.power.reset.val();
        self.colors.new_frame.next = self.video.new_frame.val();
        self.colors.cursor_x.next = self.controls.commands.cursor_x.val();
        self.colors.cursor_y.next = self.controls.commands.cursor_y.val();
        self.colors.radius.next = self.controls.commands.radius.val();
        self.colors.pixel.next = self.video.pixel.val();
        self.colors.x.next = self.video.x.val();
        self.colors.y.next = self.video.y.val();
        self.colors.element.next = self.shown_row.element.val();
        self.colors.ink.next = self.troll.ink.val();

        self.video.reset.next = self.power.reset.val();
        self.video.color.next = self.colors.color.val();
        self.vga_clk.next = self.video.vga_clk.val();
        self.vga_hs_n.next = self.video.hs_n.val();
        self.vga_vs_n.next = self.video.vs_n.val();
        self.vga_blank_n.next = self.video.blank_n.val();
        self.vga_rgb.next = self.video.rgb.val();

        self.self_test.clear.next = self.controls.latched.val() && self.controls.commands.restart.val();
        if self.video.pixel.val() {
            self.was_visible.d.next = (self.was_visible.q.val() << 1).replace_bit(0, self.visible.val());
        }
        self.self_test.absorb.next = self.controls.commands.testing.val()
            && !self.controls.commands.restart.val()
            && self.video.pixel.val()
            && self.was_visible.q.val().get_bit(1);
        self.self_test.word.next = bit_cast::<16, W>(self.shown_row.element.val());
        self.lights.refresh.next = self.video.line_end.val() || self.power.reset.val();
        self.lights.signature.next = self.self_test.value.val();
        self.leds.next = self.lights.leds.val();
        for i in 0..8 {
            self.displays[i].next = self.lights.displays[i].val();
        }
    }
}
