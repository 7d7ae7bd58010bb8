use sand_facts::RuleSet;
use sand_facts::momentum::{FORCE_DRAWS, Momentum, PACES, STEPS};
use sandgate_base::geometry::HEIGHT;
use sandgate_hdl::cores::PagesOut;
use sandgate_hdl::kit::*;

use super::entry::Entry;
use super::exit::Exit;
use super::field::{CurrentOut, PressureField};
use super::force_window::ForceWindow;
use super::step::Step;
use super::streams::{Streams, WordsOut};
use crate::automaton::chances::ChanceSource;

const ROWS: u64 = HEIGHT as u64;
/// How many rows are in the pipeline, from the visited one that enters to the one whose states leave.
const DEPTH: usize = STEPS + 3;
const LAST_ROW: usize = DEPTH - 1;
const LAST_STEP: usize = STEPS - 1;

/// The speed that a cell must exceed to move in one step, in even frames and in odd ones.
#[derive(LogicInterface, Default)]
struct Paces {
    even: Const<Bits<3>>,
    odd: Const<Bits<3>>,
}

/// Takes each row from its visits, through the forces and then the steps that move its cells. Each stage works one row
/// behind the stage before. The pressure field measures the rows as they leave, for the next frame's forces.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Pipeline {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High in the last cycle of each VGA line.
    pub line_end: Signal<In, Bit>,
    /// The frame's number, which sets the random numbers, the pull of gravity and the speeds that move in each step.
    pub frame: Signal<In, Bits<23>>,
    /// High throughout an update in which nothing moves.
    pub paused: Signal<In, Bit>,
    /// High throughout an update that overwrites every cell.
    pub fill: Signal<In, Bit>,
    /// The row that is being visited in this line.
    pub y: Signal<In, Bits<10>>,
    /// High in the first cycle of a line that has a walk.
    pub starting: Signal<In, Bit>,
    /// High at each of the walk's slides.
    pub walks: Signal<In, Bit>,
    /// What a place in the row below `y` held in the previous frame. It comes with `walks`, four slides before the same
    /// place's `visited`.
    pub old: Signal<In, Bits<6>>,
    /// High for one cycle when a cell of the row below `y` comes out of the visits.
    pub saves: Signal<In, Bit>,
    /// That cell's column.
    pub saved_x: Signal<In, Bits<10>>,
    /// That cell's element.
    pub visited: Signal<In, Bits<6>>,
    /// High for one cycle when a finished cell is ready for the SRAM.
    pub write: Signal<Out, Bit>,
    /// The finished cell's column.
    pub x: Signal<Out, Bits<10>>,
    /// The finished cell, as the SRAM holds it.
    pub code: Signal<Out, Bits<6>>,
    /// High for one cycle as an update begins, once `frame`, `paused` and `fill` are new.
    pub latched: Signal<In, Bit>,
    /// The requests for pages of the cells' states and of the pressure field.
    pub sdram: Optional<PagesOut>,
    paces: [Paces; STEPS],
    entry: Entry,
    chances: ChanceSource,
    forces: ForceWindow,
    steps: [Step; STEPS],
    finish: Exit,
    field: PressureField,
    streams: Streams,
    /// Bit n is set if row y + 1 + n is on the screen.
    on_screen: Reg<Bits<DEPTH>>,
    still: Reg<Bit>,
    reverse: Signal<Local, Bit>,
}
module!(Pipeline as "Momentum_Pipeline", ROWS, STEPS, FORCE_DRAWS, LAST_ROW, LAST_STEP);

impl Pipeline {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let paces =
            |step| Paces { even: Const::number(PACES[step]), odd: Const::number(PACES[STEPS + step]) };
        Self {
            paces: std::array::from_fn(paces),
            entry: Entry::new(rules, momentum),
            chances: ChanceSource::apart(FORCE_DRAWS),
            forces: ForceWindow::new(rules, momentum),
            steps: std::array::from_fn(|_| Step::new(rules, momentum)),
            finish: Exit::new(rules, momentum),
            field: PressureField::new(rules, momentum),
            streams: Streams::new(),
            sdram: Optional::present(),
            ..Self::default()
        }
    }
}

impl Logic for Pipeline {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, entry, chances, forces, finish, field, streams);
        self.reverse.next = self.y.val().get_bit(0);
        self.still.d.next = self.paused.val() || self.fill.val();
        if self.reset.val() {
            self.on_screen.d.next = 0.into();
        } else if self.line_end.val() {
            self.on_screen.d.next = (self.on_screen.q.val() << 1).replace_bit(0, self.y.val() < ROWS);
        }

        self.entry.reset.next = self.reset.val();
        self.entry.fill.next = self.fill.val();
        self.entry.has_row.next = self.on_screen.q.val().get_bit(0);
        self.entry.walks.next = self.walks.val();
        self.entry.old.next = self.old.val();
        self.entry.saves.next = self.saves.val();
        self.entry.visited.next = self.visited.val();
        self.entry.is_odd.next = self.saved_x.val().get_bit(0) != self.reverse.val();
        self.entry.popped.next = self.streams.states.popped.val();

        self.chances.reset.next = self.reset.val();
        self.chances.start.next = self.starting.val();
        self.chances.frame.next = !self.frame.val();
        self.chances.row.next = self.y.val().get_bits::<9>(0) + 2;
        self.chances.step.next = self.forces.step.val();
        self.forces.slide.next = self.entry.slide.val();
        self.forces.reverse.next = self.reverse.val();
        self.forces.still.next = self.still.q.val();
        self.forces.pulls.next = self.frame.val().get_bits::<2>(0) == 0;
        self.forces.has_above.next = self.on_screen.q.val().get_bit(0);
        self.forces.has_below.next = self.on_screen.q.val().get_bit(2);
        self.forces.arriving.next = self.entry.leaving.val();
        for d in 0..FORCE_DRAWS {
            self.forces.draws[d].next = self.chances.draws[d].val();
        }

        self.steps[0].arriving.next = self.forces.leaving.val();
        for i in 1..STEPS {
            self.steps[i].arriving.next = self.steps[i - 1].leaving.val();
        }
        for i in 0..STEPS {
            self.steps[i].clock.next = self.clock.val();
            self.steps[i].slide.next = self.entry.slide.val();
            self.steps[i].reverse.next = self.reverse.val();
            self.steps[i].has_upper.next = self.on_screen.q.val().get_bit(i + 1);
            self.steps[i].has_lower.next = self.on_screen.q.val().get_bit(i + 2);
            self.steps[i].turn.still.next = self.still.q.val();
            self.steps[i].turn.hands_on.next = self.frame.val().get_bit(1);
            self.steps[i].turn.pace.next = self.paces[i].even.val();
            if self.frame.val().get_bit(0) {
                self.steps[i].turn.pace.next = self.paces[i].odd.val();
            }
        }

        self.finish.slide.next = self.entry.slide.val();
        self.finish.reverse.next = self.reverse.val();
        self.finish.has_lower.next = self.on_screen.q.val().get_bit(LAST_ROW);
        self.finish.arriving.next = self.steps[LAST_STEP].leaving.val();
        self.write.next = self.finish.write.val();
        self.x.next = self.finish.x.val();
        self.code.next = self.finish.code.val();

        self.field.start.next = self.latched.val() || self.reset.val();
        self.field.still.next = self.still.q.val();
        self.field.frame.next = self.frame.val().get_bits::<7>(0);
        self.field.y.next = self.y.val();
        self.field.starting.next = self.starting.val();
        self.field.slide.next = self.entry.slide.val();
        self.field.entering.next = self.entry.leaving.val();
        self.field.finished.next = self.finish.leaving.val();
        CurrentOut::join(&mut self.field.current, &mut self.forces.current);

        self.streams.reset.next = self.reset.val();
        self.streams.start.next = self.latched.val();
        self.streams.paused.next = self.paused.val();
        self.streams.fill.next = self.fill.val();
        self.streams.states.pop.next = self.entry.pop.val();
        self.streams.states.push.next = self.finish.push.val();
        self.streams.states.pushed.next = self.finish.pushed.val();
        WordsOut::join(&mut self.field.words, &mut self.streams.field);
        PagesOut::link(&mut self.sdram, &mut self.streams.sdram);
    }
}
