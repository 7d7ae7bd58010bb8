use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use super::cell::{Cell, IN_ROW, KEPT, MARK, SHOVED, SKY, SURPLUS, border};
use super::intent::TurnIn;
use super::meeting::Meeting;
use super::row_delay::RowDelay;
use super::side_pairs::SidePairs;

/// One of the steps in which a frame's cells move. Each arriving cell meets those on either side, and then the one
/// below it. The lower place is then done with moving, so its cell leaves.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Step {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High while the cells come from right to left.
    pub reverse: Signal<In, Bit>,
    pub turn: TurnIn,
    /// High if the arriving row is on the screen.
    pub has_upper: Signal<In, Bit>,
    /// High if the row below that, which leaves in this line, is on the screen.
    pub has_lower: Signal<In, Bit>,
    /// The next cell. It is read with `slide`.
    pub arriving: Signal<In, Cell>,
    /// A cell of the row below, after this step. It is valid with `slide`.
    pub leaving: Signal<Out, Cell>,
    border: Const<Cell>,
    upper: Reg<Cell>,
    lower: RowDelay<KEPT>,
    meeting: Meeting,
    sides: [SidePairs; 2],
}
module!(Step as "Move_Step", KEPT, SURPLUS, MARK, IN_ROW, SHOVED, SKY);

impl Step {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self {
            border: border(rules),
            lower: RowDelay::new(),
            meeting: Meeting::new(rules, momentum),
            sides: std::array::from_fn(|_| SidePairs::new(rules, momentum)),
            ..Self::default()
        }
    }
}

impl Logic for Step {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, lower, meeting);
        for i in 0..2 {
            self.sides[i].clock.next = self.clock.val();
            self.sides[i].slide.next = self.slide.val();
            self.sides[i].reverse.next = self.reverse.val();
            self.sides[i].spreads.next = i == 0;
            TurnIn::link(&mut self.turn, &mut self.sides[i].turn);
        }
        self.sides[0].shifted.next = self.reverse.val();
        self.sides[1].shifted.next = !self.reverse.val();
        self.sides[0].arriving.next = self.arriving.val();
        self.sides[1].arriving.next = self.sides[0].leaving.val();

        if self.slide.val() {
            self.upper.d.next = self.sides[1].leaving.val().replace_bit(MARK, false);
            if !self.has_upper.val() {
                self.upper.d.next = self.sides[1].leaving.val() & SKY;
            }
        }
        self.lower.slide.next = self.slide.val();
        self.lower.reverse.next = self.reverse.val();
        self.lower.read.next = self.sides[1].leaving.val().get_bit(IN_ROW);
        self.lower.write.next = self.upper.q.val().get_bit(IN_ROW);
        self.lower.write_data.next = self.meeting.after[0].val().get_bits::<KEPT>(0);

        self.meeting.weigh.next = !self.slide.val() && self.upper.q.val().get_bit(IN_ROW);
        self.meeting.vertical.next = true;
        self.meeting.mirrored.next = false;
        self.meeting.spreads.next = true;
        TurnIn::link(&mut self.turn, &mut self.meeting.turn);
        self.meeting.pair[0].next = self.upper.q.val();
        self.meeting.pair[1].next = SKY.into();
        if self.has_lower.val() {
            self.meeting.pair[1].next = self.lower.data.val().get_bits::<19>(0).replace_bit(IN_ROW, true);
        }

        if !self.upper.q.val().get_bit(IN_ROW) {
            self.leaving.next = self.border.val();
        } else if self.meeting.after[1].val().get_bits::<2>(SURPLUS) == SHOVED {
            self.leaving.next = self.meeting.after[1]
                .val()
                .replace_bit(MARK, false)
                .replace_bit(SURPLUS, false)
                .replace_bit(SURPLUS + 1, false);
        } else {
            self.leaving.next = self.meeting.after[1].val().replace_bit(MARK, false);
        }
    }
}
