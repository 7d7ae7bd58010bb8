use bodies_facts::SELF_TEST_FRAMES;
use sandgate_hdl::Target;
use sandgate_hdl::cores::readout::Readout;
use sandgate_hdl::cores::self_test::SelfTest;
use sandgate_hdl::cores::*;
use sandgate_hdl::kit::*;

use super::answers::Answers;
use super::display::screen::Screen;
use super::display::spans::Spans;
use super::engine::Engine;
use super::keys::Keys;
use super::pairs::PairFinder;
use super::ports::{PUT_CHECKED, PUT_COUNT, PUT_CROWDED, PUT_PAUSED, PutOut};
use super::solver::Solver;

/// All that the engine can address.
const NUMBERS: SramUse = SramUse::rows(128, 256);

/// The whole physics engine.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Bodies {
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
    /// The lowest is lit while there are too many contacts.
    pub leds: Signal<Out, Bits<18>>,
    pub displays: [Signal<Out, Bits<7>>; 8],
    pub vga_clk: Signal<Out, Bit>,
    pub vga_hs_n: Signal<Out, Bit>,
    pub vga_vs_n: Signal<Out, Bit>,
    pub vga_blank_n: Signal<Out, Bit>,
    /// 0xRRGGBB.
    pub vga_rgb: Signal<Out, Bits<24>>,
    pub sram: Optional<SramPins>,
    power: ResetDelay,
    video: VgaController,
    keyboard: Keyboard,
    link: Link,
    sram_port: SramPort,
    self_test: SelfTest,
    keys: Keys,
    engine: Engine,
    finder: PairFinder,
    solver: Solver,
    answers: Answers,
    spans: Spans,
    screen: Screen,
    readout: Readout,
    /// The cycle after a frame's last, and every cycle of a reset.
    start: Reg<Bit>,
    /// The frame after a reset.
    fresh: Reg<Bit>,
    count: Reg<Bits<8>>,
    paused: Reg<Bit>,
    crowded: Reg<Bits<1>>,
    /// The upper word of a number follows the lower into the signature.
    checks_upper: Reg<Bit>,
}
module!(Bodies as "Rigid_Bodies", PUT_COUNT, PUT_PAUSED, PUT_CROWDED, PUT_CHECKED);

impl Bodies {
    pub fn new(target: &Target, microcode: &[u64]) -> Self {
        Self {
            sram: Optional::present_if(target.has_sram()),
            sram_port: SramPort::new(target, NUMBERS).with_late_strobe(),
            link: Link::new(target).with_buttons().with_sram(),
            power: ResetDelay::new(),
            keyboard: Keyboard::new(),
            self_test: SelfTest::lasting(SELF_TEST_FRAMES),
            keys: Keys::new(),
            engine: Engine::new(microcode),
            finder: PairFinder::new(),
            solver: Solver::new(),
            spans: Spans::new(),
            screen: Screen::new(),
            readout: Readout::new(),
            ..Self::default()
        }
    }
}

impl Logic for Bodies {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, start, fresh, count, paused, crowded, checks_upper);
        clock!(
            self, clock, power, video, keyboard, self_test, keys, engine, finder, solver, spans, screen,
            readout
        );
        clock!(self, clock, link, sram_port);
        self.power.locked.next = self.locked.val();

        Signal::<InOut, Bit>::link(&mut self.ps2_clk, &mut self.keyboard.ps2_clk);
        Signal::<InOut, Bit>::link(&mut self.ps2_dat, &mut self.keyboard.ps2_dat);
        self.keyboard.reset.next = self.power.reset.val();
        self.link.reset.next = self.power.reset.val();
        self.link.rx.next = self.uart_rx.val();
        self.uart_tx.next = self.link.tx.val();
        FramesOut::join(&mut self.video.link, &mut self.link.video);
        Ps2Out::join(&mut self.link.keyboard, &mut self.keyboard.link);
        self.link.board_buttons_n.next = self.buttons_n.val();
        self.self_test.reset.next = self.power.reset.val();
        self.self_test.new_frame.next = self.video.new_frame.val();
        self.self_test.buttons_n.next = self.link.buttons_n.val();
        self.self_test.valid.next = self.engine.put.port.val() == PUT_CHECKED || self.checks_upper.q.val();
        self.self_test.word.next = self.engine.put.value.val().get_bits::<16>(0);
        if self.checks_upper.q.val() {
            self.self_test.word.next = self.engine.put.value.val().get_bits::<16>(16);
        }
        PutOut::join(&mut self.engine.put, &mut self.keys.put);
        self.keys.start.next = self.start.q.val();
        self.keys.ignore.next = self.self_test.restarts.val() || self.self_test.has_begun.val();
        self.keys.pressed.next = self.keyboard.pressed.val();
        self.keys.key.next = self.keyboard.key.val();

        self.engine.reset.next = self.power.reset.val();
        self.engine.start.next = self.start.q.val();
        self.engine.got.next = self.answers.got.val();
        SramOut::join(&mut self.engine.sram, &mut self.sram_port.access);
        PagesOut::join(&mut self.link.sram, &mut self.sram_port.link);
        self.sram_port.reset.next = self.power.reset.val();
        for _pins in 0..self.sram.count() {
            SramPins::link(&mut self.sram, &mut self.sram_port.pins);
        }
        PutOut::join(&mut self.engine.put, &mut self.finder.put);
        self.finder.start.next = self.start.q.val();
        PutOut::join(&mut self.engine.put, &mut self.solver.put);
        self.solver.reset.next = self.power.reset.val();
        self.solver.start.next = self.start.q.val();
        self.answers.port.next = self.engine.get_port.val();
        self.answers.fresh.next = self.fresh.q.val();
        self.answers.restarts.next = self.self_test.restarts.val();
        self.answers.test_runs.next = self.self_test.is_running.val();
        self.answers.test_is_over.next = self.self_test.is_over.val();
        self.answers.command.next = self.keys.command.val();
        self.answers.seeking.next = self.finder.seeking.val();
        self.answers.pair.next = self.finder.pair.val();
        self.answers.solving.next = self.solver.is_busy.val();
        self.answers.speed.next = self.solver.speed.val();
        self.answers.travel.next = self.solver.travel.val();
        self.answers.normal_impulse.next = self.solver.normal_impulse.val();
        self.answers.tangent_impulse.next = self.solver.tangent_impulse.val();

        PutOut::join(&mut self.engine.put, &mut self.spans.put);
        self.spans.start.next = self.start.q.val();
        self.spans.line_end.next = self.video.line_end.val() || self.power.reset.val();
        self.spans.line.next = self.video.next_y.val();
        self.screen.fresh.next = self.fresh.q.val();
        self.screen.has_span.next = self.spans.has_span.val();
        self.screen.first.next = self.spans.first.val();
        self.screen.beyond.next = self.spans.beyond.val();
        self.screen.shade.next = self.spans.shade.val();
        self.screen.pixel.next = self.video.pixel.val();
        self.screen.x.next = self.video.x.val();
        self.screen.y.next = self.video.y.val();
        self.screen.next_y.next = self.video.next_y.val();
        self.video.reset.next = self.power.reset.val();
        self.video.color.next = self.screen.color.val();
        self.vga_clk.next = self.video.vga_clk.val();
        self.vga_hs_n.next = self.video.hs_n.val();
        self.vga_vs_n.next = self.video.vs_n.val();
        self.vga_blank_n.next = self.video.blank_n.val();
        self.vga_rgb.next = self.video.rgb.val();

        self.readout.refresh.next = self.video.line_end.val() || self.power.reset.val();
        self.readout.count.next = bit_cast::<17, 8>(self.count.q.val());
        self.readout.paused.next = self.paused.q.val();
        self.readout.test_has_begun.next = self.self_test.has_begun.val();
        self.readout.test_is_over.next = self.self_test.is_over.val();
        self.readout.signature.next = self.self_test.signature.val();
        self.leds.next = bit_cast::<18, 1>(self.crowded.q.val());
        for i in 0..8 {
            self.displays[i].next = self.readout.displays[i].val();
        }

        self.start.d.next = self.video.new_frame.val() || self.power.reset.val();
        self.checks_upper.d.next = self.engine.put.port.val() == PUT_CHECKED;
        if self.power.reset.val() {
            self.fresh.d.next = true;
            self.count.d.next = 0.into();
            self.paused.d.next = false;
            self.crowded.d.next = 0.into();
        } else if self.video.new_frame.val() {
            self.fresh.d.next = false;
        } else if self.engine.put.port.val() == PUT_COUNT {
            self.count.d.next = self.engine.put.value.val().get_bits::<8>(16);
        } else if self.engine.put.port.val() == PUT_PAUSED {
            self.paused.d.next = self.engine.put.value.val().get_bit(16);
        } else if self.engine.put.port.val() == PUT_CROWDED {
            self.crowded.d.next = self.engine.put.value.val().get_bits::<1>(16);
        }
    }
}
