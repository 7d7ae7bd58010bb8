use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use super::cell::{Cell, IN_ROW};
use super::intent::TurnIn;
use super::meeting::Meeting;

/// Lets a row's cells meet two by two. A cell comes out two slides after it went in.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SidePairs {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High while the cells come from right to left.
    pub reverse: Signal<In, Bit>,
    pub turn: TurnIn,
    /// High if a surplus spreads by itself in this round.
    pub spreads: Signal<In, Bit>,
    /// High to pair the row's first cell with the border, and low to pair it with the second cell.
    pub shifted: Signal<In, Bit>,
    /// The next cell. It is read with `slide`.
    pub arriving: Signal<In, Cell>,
    /// What a place holds after its meeting. It is valid with `slide`.
    pub leaving: Signal<Out, Cell>,
    meeting: Meeting,
    ahead: Reg<Cell>,
    behind: Reg<Cell>,
    are_a_pair: Reg<Bit>,
}
module!(SidePairs as "Side_Pairs", IN_ROW);

impl SidePairs {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { meeting: Meeting::new(rules, momentum), ..Self::default() }
    }
}

impl Logic for SidePairs {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, meeting);
        self.meeting.weigh.next = !self.slide.val() && self.are_a_pair.q.val();
        self.meeting.vertical.next = false;
        self.meeting.mirrored.next = self.reverse.val();
        self.meeting.spreads.next = self.spreads.val();
        TurnIn::link(&mut self.turn, &mut self.meeting.turn);
        self.meeting.pair[0].next = self.behind.q.val();
        self.meeting.pair[1].next = self.ahead.q.val();
        self.leaving.next = self.behind.q.val();
        if self.are_a_pair.q.val() {
            self.leaving.next = self.meeting.after[0].val();
        }

        if self.slide.val() {
            self.ahead.d.next = self.arriving.val();
            self.behind.d.next = self.ahead.q.val();
            if self.are_a_pair.q.val() {
                self.behind.d.next = self.meeting.after[1].val();
            }
            self.are_a_pair.d.next = self.shifted.val() && self.arriving.val().get_bit(IN_ROW);
            if self.ahead.q.val().get_bit(IN_ROW) {
                self.are_a_pair.d.next = !self.are_a_pair.q.val();
            }
        }
    }
}
