use sandgate_hdl::Target;
use sandgate_hdl::cores::page_stream::PageStream;
use sandgate_hdl::cores::pages::PAGE_WORDS;
use sandgate_hdl::cores::readout::Readout;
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
    /// The system clock, at 50.4 MHz.
    pub clock: Signal<In, Clock>,
    /// The board's pins, which the shell drives and reads.
    pub pins: Pins,
    /// Each display's segments, starting with the rightmost display. A segment lights on 0.
    pub displays: [Signal<Out, Bits<7>>; 8],
    shell: Shell,
    controls: InputController,
    tempo: Beat,
    solids: Solids,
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
        let shell = Shell::new(target).with_mouse().with_terminal().with_self_test(SELF_TEST_FRAMES);
        let shell = shell.with_sram(target, PICTURES).with_sdram();
        Self {
            pins: shell.pins(),
            shell,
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
        clock!(self, clock, shell, controls, tempo, solids, stream, pipeline, canvas, scenery, screen);
        clock!(self, clock, reporter, readout);
        Pins::link(&mut self.pins, &mut self.shell.pins);
        self.shows_word.next = self.tempo.beat.settle.val() && self.canvas.shows.val();

        self.shell.test.valid.next = self.shows_word.val();
        self.shell.test.word.next = self.canvas.counts.val();
        self.controls.reset.next = self.shell.reset.val();
        BeamOut::join(&mut self.shell.beam, &mut self.controls.beam);
        KeyEventsOut::join(&mut self.shell.keys, &mut self.controls.keys);
        MouseOut::join(&mut self.shell.mouse, &mut self.controls.mouse);
        FlowOut::<8>::join(&mut self.shell.terminal_rx, &mut self.controls.letter);
        self.controls.buttons.next = self.shell.test.buttons.val();
        self.controls.chord_restarts.next = self.shell.test.restarts.val();
        self.controls.test_has_begun.next = self.shell.test.has_begun.val();
        self.controls.test_is_running.next = self.shell.test.is_running.val();
        self.controls.test_is_over.next = self.shell.test.is_over.val();

        self.tempo.reset.next = self.shell.reset.val();
        self.tempo.is_long.next = self.canvas.shows.val();
        BeatOut::join(&mut self.tempo.beat, &mut self.solids.beat);
        RectOut::join(&mut self.controls.bar, &mut self.solids.bar);
        RectOut::join(&mut self.controls.was_bar, &mut self.solids.built);
        self.solids.reset.next = self.shell.reset.val();
        self.solids.restore.next = self.controls.restore_solids.val();
        self.solids.build.next = self.controls.build_solid.val();

        PagesOut::join(&mut self.stream.sdram, &mut self.shell.sdram);
        self.stream.reset.next = self.shell.reset.val();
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
        self.pipeline.reset.next = self.shell.reset.val();
        self.pipeline.start.next = self.controls.start.val();
        self.pipeline.has_particle.next = self.stream.has_record.val();
        self.pipeline.popped.next = self.stream.popped.val();

        BeatOut::join(&mut self.tempo.beat, &mut self.canvas.beat);
        self.canvas.reset.next = self.shell.reset.val();
        self.canvas.start.next = self.controls.start.val();
        self.canvas.fresh.next = self.controls.settings.fresh.val();
        self.canvas.plots.next = self.pipeline.plots.val();
        self.canvas.column.next = self.pipeline.column.val();
        self.canvas.row.next = self.pipeline.row.val();
        self.canvas.is_blue.next = self.pipeline.is_blue.val();
        self.canvas.screen_has_room.next = self.screen.has_room.val();
        SramOut::join(&mut self.canvas.sram, &mut self.shell.sram);
        BeatOut::join(&mut self.tempo.beat, &mut self.scenery.beat);
        ScanOut::join(&mut self.solids.group, &mut self.scenery.group);
        self.scenery.row.next = self.canvas.shown_row.val();
        self.scenery.word.next = self.canvas.shown_word.val();
        RectOut::join(&mut self.controls.was_bar, &mut self.screen.bar);
        self.screen.reset.next = self.shell.reset.val();
        self.screen.fresh.next = self.controls.settings.fresh.val();
        self.screen.push.next = self.shows_word.val();
        self.screen.counts.next = self.canvas.counts.val();
        self.screen.solid.next = self.scenery.solid.val();
        BeamOut::join(&mut self.shell.beam, &mut self.screen.beam);
        self.shell.color.next = self.screen.color.val();

        SettingsOut::join(&mut self.controls.settings, &mut self.reporter.settings);
        RectOut::join(&mut self.controls.bar, &mut self.reporter.bar);
        self.reporter.reset.next = self.shell.reset.val();
        self.reporter.start.next = self.controls.start.val();
        self.reporter.asked.next = self.controls.reports.val();
        self.reporter.live_count.next = self.pipeline.live_count.val();
        StreamOut::<8>::join(&mut self.reporter.letter, &mut self.shell.terminal_tx);
        self.readout.refresh.next = self.shell.beam.line_end.val() || self.shell.reset.val();
        self.readout.count.next = self.pipeline.live_count.val();
        self.readout.paused.next = self.controls.settings.paused.val();
        self.readout.test_has_begun.next = self.shell.test.has_begun.val();
        self.readout.test_is_over.next = self.shell.test.is_over.val();
        self.readout.signature.next = self.shell.test.signature.val();
        for i in 0..8 {
            self.displays[i].next = self.readout.displays[i].val();
        }
    }
}
