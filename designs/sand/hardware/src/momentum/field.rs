//! The pressure field. designs/sand/docs/water.md has its block diagram and its timetable.
//!
//! Blocks are numbered in the order in which they are finished and stored: bottom row first, and from left to right.

mod balance;
mod blend;
mod block_tally;
mod census;
mod currents;
mod divider;
mod estimate;
mod line_survey;
mod lines;
mod record;
mod scanner;
mod sideways_tally;
mod solver;
mod survey;
mod upright_tally;
mod window;

use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_base::geometry::HEIGHT;
use sandgate_hdl::kit::*;

use self::currents::Currents;
pub use self::currents::{CurrentIn, CurrentOut};
use self::solver::Solver;
use self::survey::{MeasuredOut, Survey};
use self::window::Window;
use super::ROWS_BEHIND;
use super::cell::{Cell, IN_ROW};
use super::streams::WordsOut;

const SCREEN_ROWS: u64 = HEIGHT as u64;
/// How far below the visited row the forces work, and how far below it the finished row is.
const FORCED_BELOW: u64 = 2;
const FINISHED_BELOW: u64 = 1 + ROWS_BEHIND as u64;

/// Gives each cell its current from the last frame's field, and works out the next field from the finished cells.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PressureField {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle as an update begins, and in a reset.
    pub start: Signal<In, Bit>,
    /// High in an update that leaves the field alone.
    pub still: Signal<In, Bit>,
    /// The low bits of the frame's number, which set how the currents are rounded.
    pub frame: Signal<In, Bits<7>>,
    /// The row that is being visited in this line.
    pub y: Signal<In, Bits<10>>,
    /// High in the first cycle of a line that has a walk.
    pub starting: Signal<In, Bit>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// The cell that is entering the forces' window. It is read with `slide`.
    pub entering: Signal<In, Cell>,
    /// The current at the place below that cell, two slides later.
    pub current: CurrentOut,
    /// A cell at the end of its moves. It is read with `slide`.
    pub finished: Signal<In, Cell>,
    /// The last frame's field as it comes from the SDRAM, and the new one as it goes back.
    pub words: WordsOut,
    window: Window,
    currents: Currents,
    survey: Survey,
    solver: Solver,
    finished_row: Reg<Bits<10>>,
}
module!(PressureField as "Pressure_Field", IN_ROW, SCREEN_ROWS, FORCED_BELOW, FINISHED_BELOW);

impl PressureField {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self {
            window: Window::new(),
            survey: Survey::new(rules, momentum),
            solver: Solver::new(),
            ..Self::default()
        }
    }
}

impl Logic for PressureField {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, window, currents, survey, solver);
        self.window.start.next = self.start.val();
        self.window.has_record.next = self.words.has_record.val();
        self.window.popped.next = self.words.popped.val();
        self.words.pop.next = self.window.pop.val();
        self.window.read.next = self.currents.read.val();
        self.window.block.next = self.currents.block.val();
        self.window.take.next = self.survey.take.val();

        self.currents.frame.next = self.frame.val();
        self.currents.y.next = (self.y.val() + FORCED_BELOW).get_bits::<9>(0);
        self.currents.starting.next = self.starting.val();
        self.currents.slide.next = self.slide.val();
        self.currents.in_row.next = self.entering.val().get_bit(IN_ROW);
        self.currents.record.next = self.window.record.val();
        CurrentOut::link(&mut self.current, &mut self.currents.current);

        self.finished_row.d.next = self.y.val() + FINISHED_BELOW;
        self.survey.start.next = self.start.val();
        self.survey.slide.next = self.slide.val();
        self.survey.y.next = self.finished_row.q.val().get_bits::<9>(0);
        self.survey.arriving.next = self.finished.val();
        self.survey.is_wanted.next = !self.still.val() && self.finished_row.q.val() < SCREEN_ROWS;
        self.survey.old.next = self.window.taken.val();

        MeasuredOut::join(&mut self.survey.measured, &mut self.solver.measured);
        self.solver.start.next = self.start.val();
        self.solver.has_room.next = self.words.has_room.val();
        self.words.push.next = self.solver.push.val();
        self.words.pushed.next = self.solver.pushed.val();
    }
}
