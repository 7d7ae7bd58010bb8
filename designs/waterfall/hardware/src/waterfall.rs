use sandgate_hdl::Target;
use sandgate_hdl::cores::page_stream::PageStream;
use sandgate_hdl::cores::pages::PAGE_WORDS;
use sandgate_hdl::cores::readout::Readout;
use sandgate_hdl::cores::self_test::SelfTest;
use sandgate_hdl::cores::*;
use sandgate_hdl::kit::*;
use waterfall_facts::{SELF_TEST_FRAMES, SLOTS};

use super::beat::Beat;
use super::buses::{BeatOut, RectOut, ScanOut, SettingsOut};
use super::control::input::InputController;
use super::control::reporter::Reporter;
use super::display::canvas::{Canvas, PICTURES};
use super::display::scenery::Scenery;
use super::display::screen::Screen;
use super::physics::pipeline::Pipeline;
use super::solids::Solids;

const PARTICLE_WORDS: usize = 4;

/// The whole waterfall.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Waterfall {
    about: About<Self>,
    /// 50.4 MHz.
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub buttons_n: Signal<In, Bits<4>>,
    /// Open drain: these two are only ever pulled low.
    pub ps2_clk: Signal<InOut, Bit>,
    pub ps2_dat: Signal<InOut, Bit>,
    pub uart_rx: Signal<In, Bit>,
    pub uart_tx: Signal<Out, Bit>,
    pub displays: [Signal<Out, Bits<7>>; 8],
    pub vga_clk: Signal<Out, Bit>,
    pub vga_hs_n: Signal<Out, Bit>,
    pub vga_vs_n: Signal<Out, Bit>,
    pub vga_blank_n: Signal<Out, Bit>,
    /// 0xRRGGBB.
    pub vga_rgb: Signal<Out, Bits<24>>,
    pub sram: Optional<SramPins>,
    pub sdram: Optional<SdramPins>,
    power: ResetDelay,
    video: VgaController,
    socket: Keyboard,
    link: Link,
    self_test: SelfTest,
    controls: InputController,
    tempo: Beat,
    solids: Solids,
    sram_port: SramPort,
    sdram_port: SdramPort,
    stream: PageStream,
    pipeline: Pipeline,
    canvas: Canvas,
    scenery: Scenery,
    screen: Screen,
    reporter: Reporter,
    readout: Readout,
    shows_word: Signal<Local, Bit>,
}
module!(Waterfall as "Waterfall");

impl Waterfall {
    pub fn new(target: &Target) -> Self {
        Self {
            sram: Optional::present_if(target.has_sram()),
            sram_port: SramPort::new(target, PICTURES).with_late_strobe(),
            sdram: Optional::present_if(true),
            sdram_port: SdramPort::new(),
            link: Link::new(target).with_buttons().with_sram().with_sdram().with_terminal(),
            power: ResetDelay::new(),
            socket: Keyboard::or_mouse(),
            self_test: SelfTest::lasting(SELF_TEST_FRAMES),
            controls: InputController::new(),
            solids: Solids::new(),
            stream: PageStream::new(SLOTS * PARTICLE_WORDS / PAGE_WORDS as usize),
            pipeline: Pipeline::new(),
            canvas: Canvas::new(),
            screen: Screen::new(),
            reporter: Reporter::new(),
            readout: Readout::new(),
            ..Self::default()
        }
    }
}

impl Logic for Waterfall {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, power, video, socket, link, self_test, controls, tempo, solids);
        clock!(self, clock, sram_port, sdram_port);
        clock!(self, clock, stream, pipeline, canvas, scenery, screen, reporter, readout);
        self.power.locked.next = self.locked.val();
        self.shows_word.next = self.tempo.beat.settle.val() && self.canvas.shows.val();

        Signal::<InOut, Bit>::link(&mut self.ps2_clk, &mut self.socket.ps2_clk);
        Signal::<InOut, Bit>::link(&mut self.ps2_dat, &mut self.socket.ps2_dat);
        self.socket.reset.next = self.power.reset.val();
        self.link.reset.next = self.power.reset.val();
        self.link.rx.next = self.uart_rx.val();
        self.uart_tx.next = self.link.tx.val();
        FramesOut::join(&mut self.video.link, &mut self.link.video);
        Ps2Out::join(&mut self.link.keyboard, &mut self.socket.link);
        self.link.board_buttons_n.next = self.buttons_n.val();
        self.self_test.reset.next = self.power.reset.val();
        self.self_test.new_frame.next = self.video.new_frame.val();
        self.self_test.buttons_n.next = self.link.buttons_n.val();
        self.self_test.valid.next = self.shows_word.val();
        self.self_test.word.next = self.canvas.counts.val();
        self.controls.reset.next = self.power.reset.val();
        self.controls.new_frame.next = self.video.new_frame.val();
        self.controls.pressed.next = self.socket.pressed.val();
        self.controls.released.next = self.socket.released.val();
        self.controls.all_up.next = self.socket.all_up.val();
        self.controls.key.next = self.socket.key.val();
        self.controls.mouse_moved.next = self.socket.moved.val();
        self.controls.mouse_dx.next = self.socket.dx.val();
        self.controls.mouse_dy.next = self.socket.dy.val();
        self.controls.received.next = self.link.terminal.received.val();
        self.controls.letter.next = self.link.terminal.letter.val();
        self.controls.buttons.next = self.self_test.buttons.val();
        self.controls.chord_restarts.next = self.self_test.restarts.val();
        self.controls.test_has_begun.next = self.self_test.has_begun.val();
        self.controls.test_is_running.next = self.self_test.is_running.val();
        self.controls.test_is_over.next = self.self_test.is_over.val();

        self.tempo.reset.next = self.power.reset.val();
        self.tempo.is_long.next = self.canvas.shows.val();
        BeatOut::join(&mut self.tempo.beat, &mut self.solids.beat);
        RectOut::join(&mut self.controls.bar, &mut self.solids.bar);
        RectOut::join(&mut self.controls.was_bar, &mut self.solids.built);
        self.solids.reset.next = self.power.reset.val();
        self.solids.restore.next = self.controls.restore_solids.val();
        self.solids.build.next = self.controls.build_solid.val();

        PagesOut::join(&mut self.stream.sdram, &mut self.sdram_port.own);
        PagesOut::join(&mut self.link.sdram, &mut self.sdram_port.link);
        SdramPins::link(&mut self.sdram, &mut self.sdram_port.pins);
        self.sdram_port.reset.next = self.power.reset.val();
        self.stream.reset.next = self.power.reset.val();
        self.stream.start.next = self.controls.start.val();
        self.stream.fresh.next = self.controls.settings.fresh.val();
        self.stream.pop.next = self.pipeline.pop.val();
        self.stream.push.next = self.pipeline.push.val();
        self.stream.pushed.next = self.pipeline.pushed.val();

        BeatOut::join(&mut self.tempo.beat, &mut self.pipeline.beat);
        SettingsOut::join(&mut self.controls.settings, &mut self.pipeline.settings);
        RectOut::join(&mut self.controls.was_bar, &mut self.pipeline.was_bar);
        RectOut::join(&mut self.controls.bar, &mut self.pipeline.bar);
        ScanOut::join(&mut self.solids.group, &mut self.pipeline.group);
        self.pipeline.reset.next = self.power.reset.val();
        self.pipeline.start.next = self.controls.start.val();
        self.pipeline.has_particle.next = self.stream.has_record.val();
        self.pipeline.popped.next = self.stream.popped.val();

        BeatOut::join(&mut self.tempo.beat, &mut self.canvas.beat);
        self.canvas.reset.next = self.power.reset.val();
        self.canvas.start.next = self.controls.start.val();
        self.canvas.fresh.next = self.controls.settings.fresh.val();
        self.canvas.plots.next = self.pipeline.plots.val();
        self.canvas.column.next = self.pipeline.column.val();
        self.canvas.row.next = self.pipeline.row.val();
        self.canvas.is_blue.next = self.pipeline.is_blue.val();
        self.canvas.screen_has_room.next = self.screen.has_room.val();
        SramOut::join(&mut self.canvas.sram, &mut self.sram_port.access);
        PagesOut::join(&mut self.link.sram, &mut self.sram_port.link);
        self.sram_port.reset.next = self.power.reset.val();
        for _pins in 0..self.sram.count() {
            SramPins::link(&mut self.sram, &mut self.sram_port.pins);
        }
        BeatOut::join(&mut self.tempo.beat, &mut self.scenery.beat);
        ScanOut::join(&mut self.solids.group, &mut self.scenery.group);
        self.scenery.row.next = self.canvas.shown_row.val();
        self.scenery.word.next = self.canvas.shown_word.val();
        RectOut::join(&mut self.controls.was_bar, &mut self.screen.bar);
        self.screen.reset.next = self.power.reset.val();
        self.screen.fresh.next = self.controls.settings.fresh.val();
        self.screen.push.next = self.shows_word.val();
        self.screen.counts.next = self.canvas.counts.val();
        self.screen.solid.next = self.scenery.solid.val();
        self.screen.pixel.next = self.video.pixel.val();
        self.screen.x.next = self.video.x.val();
        self.screen.y.next = self.video.y.val();
        self.video.reset.next = self.power.reset.val();
        self.video.color.next = self.screen.color.val();
        self.vga_clk.next = self.video.vga_clk.val();
        self.vga_hs_n.next = self.video.hs_n.val();
        self.vga_vs_n.next = self.video.vs_n.val();
        self.vga_blank_n.next = self.video.blank_n.val();
        self.vga_rgb.next = self.video.rgb.val();

        SettingsOut::join(&mut self.controls.settings, &mut self.reporter.settings);
        RectOut::join(&mut self.controls.bar, &mut self.reporter.bar);
        self.reporter.reset.next = self.power.reset.val();
        self.reporter.start.next = self.controls.start.val();
        self.reporter.asked.next = self.controls.reports.val();
        self.reporter.live_count.next = self.pipeline.live_count.val();
        self.reporter.ready.next = self.link.terminal.ready.val();
        self.link.terminal.send.next = self.reporter.send.val();
        self.link.terminal.sent.next = self.reporter.letter.val();
        self.readout.refresh.next = self.video.line_end.val() || self.power.reset.val();
        self.readout.count.next = self.pipeline.live_count.val();
        self.readout.paused.next = self.controls.settings.paused.val();
        self.readout.test_has_begun.next = self.self_test.has_begun.val();
        self.readout.test_is_over.next = self.self_test.is_over.val();
        self.readout.signature.next = self.self_test.signature.val();
        for i in 0..8 {
            self.displays[i].next = self.readout.displays[i].val();
        }
    }
}
