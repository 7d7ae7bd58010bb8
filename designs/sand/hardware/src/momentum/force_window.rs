use sand_facts::RuleSet;
use sand_facts::momentum::{FORCE_DRAWS, Momentum};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, IN_ROW, KEPT, MARK, PRESSED, SKY, border};
use super::field::CurrentIn;
use super::fixed_forces::FixedForces;
use super::heat_forces::HeatForces;
use super::loose_forces::LooseForces;
use super::row_delay::RowDelay;

/// Slides a window along the row below the arriving one, and applies the forces to each of its cells. That changes
/// velocities and states, but moves nothing.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ForceWindow {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High while the cells come from right to left.
    pub reverse: Signal<In, Bit>,
    /// High in an update in which cells must pass unchanged.
    pub still: Signal<In, Bit>,
    /// High in every fourth frame, in which gravity speeds up what is already falling.
    pub pulls: Signal<In, Bit>,
    /// High if the arriving row, which is above the one being worked on, is on the screen.
    pub has_above: Signal<In, Bit>,
    /// High if the row below the one being worked on is on the screen.
    pub has_below: Signal<In, Bit>,
    /// A cell from the visits. It is read with `slide`.
    pub arriving: Signal<In, Cell>,
    /// A cell of the row below that, with its forces applied. It is valid with `slide`.
    pub leaving: Signal<Out, Cell>,
    /// High for one cycle to ask for the next cell's draws.
    pub step: Signal<Out, Bit>,
    /// That cell's four random numbers, from the cycle after `step`.
    pub draws: [Signal<In, Bits<4>>; FORCE_DRAWS],
    /// The current at a cell's place, during the two cycles that start two slides after the cell above it has arrived.
    pub current: CurrentIn,
    border: Const<Cell>,
    level_row: RowDelay<KEPT>,
    lower_row: RowDelay<14>,
    loose: LooseForces,
    standing: FixedForces,
    heat: HeatForces,
    entering: Reg<Cell>,
    above_ahead: Reg<Cell>,
    ahead: Reg<Cell>,
    below_ahead: Reg<Cell>,
    above: Reg<Cell>,
    centre: Reg<Cell>,
    below: Reg<Cell>,
    behind: Reg<Cell>,
    below_behind: Reg<Bits<6>>,
    forced: Reg<Cell>,
    left: Signal<Local, Cell>,
    right: Signal<Local, Cell>,
    sides: [Signal<Local, Cell>; 4],
    weighs: Signal<Local, Bit>,
}
module!(ForceWindow as "Force_Window", KEPT, ELEMENT, PRESSED, MARK, IN_ROW, SKY);

impl ForceWindow {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self {
            border: border(rules),
            level_row: RowDelay::new(),
            lower_row: RowDelay::new(),
            loose: LooseForces::new(rules, momentum),
            standing: FixedForces::new(rules, momentum),
            heat: HeatForces::new(rules, momentum),
            ..Self::default()
        }
    }
}

impl Logic for ForceWindow {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, level_row, lower_row, loose, standing, heat);
        self.leaving.next = self.forced.q.val();
        self.step.next = self.slide.val() && self.ahead.q.val().get_bit(IN_ROW);
        self.level_row.slide.next = self.slide.val();
        self.level_row.reverse.next = self.reverse.val();
        self.level_row.read.next = self.arriving.val().get_bit(IN_ROW);
        self.level_row.write.next = self.entering.q.val().get_bit(IN_ROW);
        self.level_row.write_data.next = self.entering.q.val().get_bits::<KEPT>(0);
        self.lower_row.slide.next = self.slide.val();
        self.lower_row.reverse.next = self.reverse.val();
        self.lower_row.read.next = self.arriving.val().get_bit(IN_ROW);
        self.lower_row.write.next = self.leaving.val().get_bit(IN_ROW);
        self.lower_row.write_data.next = self.leaving.val().get_bits::<14>(0);

        if self.reverse.val() {
            self.left.next = self.ahead.q.val();
            self.right.next = self.behind.q.val();
            self.loose.below_left.next = self.below_ahead.q.val().get_bits::<6>(ELEMENT);
            self.loose.below_right.next = self.below_behind.q.val();
        } else {
            self.left.next = self.behind.q.val();
            self.right.next = self.ahead.q.val();
            self.loose.below_left.next = self.below_behind.q.val();
            self.loose.below_right.next = self.below_ahead.q.val().get_bits::<6>(ELEMENT);
        }
        self.weighs.next = !self.slide.val() && self.centre.q.val().get_bit(IN_ROW);
        self.loose.weigh.next = self.weighs.val();
        CurrentIn::link(&mut self.current, &mut self.loose.current);
        self.loose.pulls.next = self.pulls.val();
        self.loose.centre.next = self.centre.q.val();
        self.loose.above.next = self.above.q.val();
        self.loose.left.next = self.left.val();
        self.loose.right.next = self.right.val();
        self.loose.below.next = self.below.q.val();
        self.loose.gravity.next = self.draws[0].val();
        self.loose.drag.next = self.draws[1].val();
        self.loose.coins.next = self.draws[2].val();
        self.loose.spray.next = self.draws[3].val();
        self.sides[0].next = self.left.val();
        self.sides[1].next = self.right.val();
        self.sides[2].next = self.above.q.val();
        self.sides[3].next = self.below.q.val();
        for i in 0..4 {
            self.standing.sides[i].next = self.sides[i].val();
            self.heat.sides[i].next = self.sides[i].val();
        }
        self.heat.weigh.next = self.weighs.val();
        self.heat.centre.next = self.centre.q.val();
        self.standing.weigh.next = self.weighs.val();
        self.standing.centre.next = self.centre.q.val();
        self.standing.side.next = self.draws[2].val().get_bits::<2>(0);

        if self.slide.val() {
            self.entering.d.next = self.arriving.val();
            self.above_ahead.d.next = self.entering.q.val();
            self.ahead.d.next = self.level_row.data.val().get_bits::<19>(0).replace_bit(IN_ROW, true);
            self.below_ahead.d.next = self.lower_row.data.val().get_bits::<19>(0);
            if !self.has_above.val() {
                self.above_ahead.d.next = SKY.into();
            }
            if !self.has_below.val() {
                self.below_ahead.d.next = SKY.into();
            }
            if !self.entering.q.val().get_bit(IN_ROW) {
                self.ahead.d.next = self.border.val();
                self.below_ahead.d.next = self.border.val();
            }
            self.above.d.next = self.above_ahead.q.val();
            self.centre.d.next = self.ahead.q.val();
            self.below.d.next = self.below_ahead.q.val();
            self.behind.d.next = self.centre.q.val();
            self.below_behind.d.next = self.below.q.val().get_bits::<6>(ELEMENT);

            if self.still.val() || !self.centre.q.val().get_bit(IN_ROW) {
                self.forced.d.next = self.centre.q.val().replace_bit(MARK, false);
            } else if self.loose.is_loose.val() {
                self.forced.d.next = bits_of(self.centre.q.val())
                    .replace_bit(0, self.loose.velocity.val())
                    .replace_bit(PRESSED, self.loose.is_pressed.val())
                    .replace_bit(MARK, false);
            } else if self.heat.conducts.val() {
                self.forced.d.next = self.heat.result.val().get_bits::<19>(0).replace_bit(IN_ROW, true);
            } else {
                self.forced.d.next =
                    self.standing.result.val().get_bits::<19>(0).replace_bit(IN_ROW, true).replace_bit(
                        PRESSED,
                        self.current.is_pressed.val()
                            && self.standing.result.val().get_bits::<6>(ELEMENT) == 0,
                    );
            }
        }
    }
}
