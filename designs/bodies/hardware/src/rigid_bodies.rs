use bodies_facts::SELF_TEST_FRAMES;
use sandgate_hdl::Target;
use sandgate_hdl::cores::readout::Readout;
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

/// The part of the SRAM that the engine can address.
const NUMBERS: SramUse = SramUse::rows(128, 256);

/// The whole physics engine.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Bodies {
    about: About<Self>,
    /// The system clock, at 50.4 MHz.
    pub clock: Signal<In, Clock>,
    /// The board's pins, which the shell drives and reads.
    pub pins: Pins,
    /// The red LEDs. The lowest is lit while there are more pairs or contacts than a frame can take, and the rest stay
    /// dark.
    pub leds: Signal<Out, Bits<18>>,
    /// Each display's segments, starting with the rightmost display. A segment lights on 0.
    pub displays: [Signal<Out, Bits<7>>; 8],
    shell: Shell,
    keys: Keys,
    engine: Engine,
    finder: PairFinder,
    solver: Solver,
    answers: Answers,
    spans: Spans,
    screen: Screen,
    readout: Readout,
    /// High in the first cycle of each frame, and throughout a reset.
    start: Reg<Bit>,
    /// High throughout the frame after a reset.
    fresh: Reg<Bit>,
    count: Reg<Bits<8>>,
    paused: Reg<Bit>,
    crowded: Reg<Bits<1>>,
    /// The signature takes a number as two words. This is set in the cycle of the second, the upper one.
    checks_upper: Reg<Bit>,
}
module!(Bodies as "Rigid_Bodies", PUT_COUNT, PUT_PAUSED, PUT_CROWDED, PUT_CHECKED);

impl Bodies {
    pub fn new(target: &Target, microcode: &[u64]) -> Self {
        let shell = Shell::new(target).with_self_test(SELF_TEST_FRAMES).with_sram(target, NUMBERS);
        Self {
            pins: shell.pins(),
            shell,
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
        clock!(self, clock, shell, keys, engine, finder, solver, spans, screen, readout);
        Pins::link(&mut self.pins, &mut self.shell.pins);

        self.shell.test.valid.next = self.engine.put.port.val() == PUT_CHECKED || self.checks_upper.q.val();
        self.shell.test.word.next = self.engine.put.value.val().get_bits::<16>(0);
        if self.checks_upper.q.val() {
            self.shell.test.word.next = self.engine.put.value.val().get_bits::<16>(16);
        }
        PutOut::join(&mut self.engine.put, &mut self.keys.put);
        self.keys.start.next = self.start.q.val();
        self.keys.ignore.next = self.shell.test.restarts.val() || self.shell.test.has_begun.val();
        KeyEventsOut::join(&mut self.shell.keys, &mut self.keys.events);

        self.engine.reset.next = self.shell.reset.val();
        self.engine.start.next = self.start.q.val();
        self.engine.got.next = self.answers.got.val();
        SramOut::join(&mut self.engine.sram, &mut self.shell.sram);
        PutOut::join(&mut self.engine.put, &mut self.finder.put);
        self.finder.start.next = self.start.q.val();
        PutOut::join(&mut self.engine.put, &mut self.solver.put);
        self.solver.reset.next = self.shell.reset.val();
        self.solver.start.next = self.start.q.val();
        self.answers.port.next = self.engine.get_port.val();
        self.answers.fresh.next = self.fresh.q.val();
        self.answers.restarts.next = self.shell.test.restarts.val();
        self.answers.test_runs.next = self.shell.test.is_running.val();
        self.answers.test_is_over.next = self.shell.test.is_over.val();
        self.answers.command.next = self.keys.command.val();
        self.answers.seeking.next = self.finder.seeking.val();
        self.answers.pair.next = self.finder.pair.val();
        self.answers.solving.next = self.solver.is_busy.val();
        self.answers.speed.next = self.solver.speed.val();
        self.answers.travel.next = self.solver.travel.val();
        self.answers.has_bounced.next = self.solver.has_bounced.val();
        self.answers.normal_impulses.next = self.solver.normal_impulses.val();
        self.answers.tangent_impulse.next = self.solver.tangent_impulse.val();

        PutOut::join(&mut self.engine.put, &mut self.spans.put);
        self.spans.start.next = self.start.q.val();
        self.spans.line_end.next = self.shell.beam.line_end.val() || self.shell.reset.val();
        self.spans.line.next = self.shell.beam.next_y.val();
        self.screen.fresh.next = self.fresh.q.val();
        self.screen.has_span.next = self.spans.has_span.val();
        self.screen.first.next = self.spans.first.val();
        self.screen.beyond.next = self.spans.beyond.val();
        self.screen.shade.next = self.spans.shade.val();
        BeamOut::join(&mut self.shell.beam, &mut self.screen.beam);
        self.shell.color.next = self.screen.color.val();

        self.readout.refresh.next = self.shell.beam.line_end.val() || self.shell.reset.val();
        self.readout.count.next = bit_cast::<17, 8>(self.count.q.val());
        self.readout.paused.next = self.paused.q.val();
        self.readout.test_has_begun.next = self.shell.test.has_begun.val();
        self.readout.test_is_over.next = self.shell.test.is_over.val();
        self.readout.signature.next = self.shell.test.signature.val();
        self.leds.next = bit_cast::<18, 1>(self.crowded.q.val());
        for i in 0..8 {
            self.displays[i].next = self.readout.displays[i].val();
        }

        self.start.d.next = self.shell.beam.new_frame.val() || self.shell.reset.val();
        self.checks_upper.d.next = self.engine.put.port.val() == PUT_CHECKED;
        if self.shell.reset.val() {
            self.fresh.d.next = true;
            self.count.d.next = 0.into();
            self.paused.d.next = false;
            self.crowded.d.next = 0.into();
        } else if self.shell.beam.new_frame.val() {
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
