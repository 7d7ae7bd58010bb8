use sand_facts::{Element, RuleSet};
use sandgate_hdl::kit::*;

use super::visit::{Neighbour, OldColumnOut, OutcomeIn, WindowOut};
use crate::elements::element;

/// Each column's bit in a row of risen marks. A mark says that something has risen into that place in this update.
const ENTERING: usize = 4;
const CENTRE: usize = 2;
const BEHIND: usize = 1;
const LEAVING: usize = 0;

/// A window of registers, three rows high. Each slide carries out a visit's outcome and moves the window one cell
/// ahead.
///
/// It holds a column in each of five stages: enter, ahead, visit, behind and save. The columns arrive in the row's own
/// direction, so rows that run from right to left need no mirroring.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct TempRegion<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle of a walk. The inputs are read then, and every column moves on by a stage.
    pub slide: Signal<In, Bit>,
    /// High while the top row is visited. Above it lies blank, whatever is put there.
    pub top_row: Signal<In, Bit>,
    /// High while the bottom row is visited. Below it lies blank too.
    pub bottom_row: Signal<In, Bit>,
    /// High if the arriving column is on the screen. Beyond the left and right borders lies the edge element.
    pub on_screen: Signal<In, Bit>,
    /// The arriving column's cell in the row above. No visit has reached that row, so this is also the previous
    /// frame's.
    pub next_above: Signal<In, Bits<W>>,
    /// Its cell in the visited row.
    pub next_level: Signal<In, Bits<W>>,
    /// Its cell in the row below.
    pub next_below: Signal<In, Bits<W>>,
    /// What its place in the visited row held in the previous frame.
    pub next_old_level: Signal<In, Bits<W>>,
    /// What its place in the row below held in the previous frame.
    pub next_old_below: Signal<In, Bits<W>>,
    /// Whether something has risen into its places in this update: bit 0 for the visited row, bit 1 for the row below.
    pub next_risen: Signal<In, Bits<2>>,
    /// The visited cell and its neighbours.
    pub window: WindowOut<W>,
    /// The previous frame's cells in the column that has just entered.
    pub old: OldColumnOut<W>,
    /// What the visit changes. It is read with `slide`.
    pub outcome: OutcomeIn<W>,
    /// The leaving column's cell in the row above.
    pub left_above: Signal<Out, Bits<W>>,
    /// Its cell in the visited row.
    pub left_level: Signal<Out, Bits<W>>,
    /// Its cell in the row below, which no later visit can change.
    pub left_below: Signal<Out, Bits<W>>,
    /// Whether something has risen into its places: bit 0 for the row above, bit 1 for the visited row.
    pub left_risen: Signal<Out, Bits<2>>,
    blank: Const<Bits<W>>,
    border: Const<Bits<W>>,
    entering_above: Reg<Bits<W>>,
    entering_level: Reg<Bits<W>>,
    entering_below: Reg<Bits<W>>,
    above_ahead: Reg<Bits<W>>,
    ahead: Reg<Bits<W>>,
    below_ahead: Reg<Bits<W>>,
    above: Reg<Bits<W>>,
    centre: Reg<Bits<W>>,
    below: Reg<Bits<W>>,
    above_behind: Reg<Bits<W>>,
    behind: Reg<Bits<W>>,
    below_behind: Reg<Bits<W>>,
    leaving_above: Reg<Bits<W>>,
    leaving_level: Reg<Bits<W>>,
    leaving_below: Reg<Bits<W>>,
    old_level: Reg<Bits<W>>,
    old_below: Reg<Bits<W>>,
    above_risen: Reg<Bits<5>>,
    level_risen: Reg<Bits<5>>,
    below_risen: Reg<Bits<5>>,
    /// What the visited place holds after the visit.
    visited: Signal<Local, Bits<W>>,
    upward: Signal<Local, Bits<W>>,
    downward: Signal<Local, Bits<W>>,
    above_marks: Signal<Local, Bits<5>>,
    sank: Signal<Local, Bit>,
}
module!(TempRegion<W> as "TempRegion_Controller", ENTERING, CENTRE, BEHIND, LEAVING);

impl<const W: usize> TempRegion<W> {
    pub fn new(rules: &RuleSet) -> Self {
        Self { blank: element(rules, Element::BLANK), border: element(rules, rules.edge), ..Self::default() }
    }
}

impl<const W: usize> Logic for TempRegion<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.old.above.next = self.entering_above.q.val();
        self.old.level.next = self.old_level.q.val();
        self.old.below.next = self.old_below.q.val();
        self.window.above_ahead.next = self.above_ahead.q.val();
        self.window.ahead.next = self.ahead.q.val();
        self.window.below_ahead.next = self.below_ahead.q.val();
        self.window.above.next = self.above.q.val();
        self.window.centre.next = self.centre.q.val();
        self.window.below.next = self.below.q.val();
        self.window.above_behind.next = self.above_behind.q.val();
        self.window.behind.next = self.behind.q.val();
        self.window.below_behind.next = self.below_behind.q.val();
        self.window.centre_risen.next = self.level_risen.q.val().get_bit(CENTRE);
        self.window.below_risen.next = self.below_risen.q.val().get_bits::<3>(BEHIND);
        self.left_above.next = self.leaving_above.q.val();
        self.left_level.next = self.leaving_level.q.val();
        self.left_below.next = self.leaving_below.q.val();
        self.left_risen.next = self
            .above_risen
            .q
            .val()
            .get_bits::<2>(LEAVING)
            .replace_bit(1, self.level_risen.q.val().get_bit(LEAVING));

        if self.slide.val() {
            self.leaving_above.d.next = self.above_behind.q.val();
            self.above_behind.d.next = self.above.q.val();
            self.above.d.next = self.above_ahead.q.val();
            self.above_ahead.d.next = self.entering_above.q.val();
            self.leaving_level.d.next = self.behind.q.val();
            self.centre.d.next = self.ahead.q.val();
            self.ahead.d.next = self.entering_level.q.val();
            self.leaving_below.d.next = self.below_behind.q.val();
            self.below_behind.d.next = self.below.q.val();
            self.below.d.next = self.below_ahead.q.val();
            self.below_ahead.d.next = self.entering_below.q.val();
            self.entering_above.d.next = self.next_above.val();
            self.entering_level.d.next = self.next_level.val();
            self.entering_below.d.next = self.next_below.val();
            self.old_level.d.next = self.next_old_level.val();
            self.old_below.d.next = self.next_old_below.val();
            self.upward.next = self.outcome.given.val();
            self.downward.next = self.outcome.given.val();
            if self.outcome.target.val() == Neighbour::Through {
                self.upward.next = self.below.q.val();
                self.downward.next = self.above.q.val();
            }
            if self.top_row.val() {
                self.entering_above.d.next = self.blank.val();
                self.upward.next = self.blank.val();
            }
            if self.bottom_row.val() {
                self.entering_below.d.next = self.blank.val();
                self.old_below.d.next = self.blank.val();
                self.downward.next = self.blank.val();
            }
            if !self.on_screen.val() {
                self.entering_above.d.next = self.border.val();
                self.entering_level.d.next = self.border.val();
                self.entering_below.d.next = self.border.val();
                self.old_level.d.next = self.border.val();
                self.old_below.d.next = self.border.val();
            }

            comment!(
                "The window slides at the same time, so each cell is written one column further behind."
            );
            self.visited.next = self.centre.q.val();
            self.above_marks.next = 0.into();
            self.sank.next = false;
            match self.outcome.target.val() {
                Neighbour::AboveBehind => {
                    self.visited.next = self.above_behind.q.val();
                    self.leaving_above.d.next = self.upward.val();
                    self.above_marks.next = 0b001.into();
                }
                Neighbour::Above => {
                    self.visited.next = self.above.q.val();
                    self.above_behind.d.next = self.upward.val();
                    self.above_marks.next = 0b010.into();
                }
                Neighbour::AboveAhead => {
                    self.visited.next = self.above_ahead.q.val();
                    self.above.d.next = self.upward.val();
                    self.above_marks.next = 0b100.into();
                }
                Neighbour::Behind => {
                    self.visited.next = self.behind.q.val();
                    self.leaving_level.d.next = self.outcome.given.val();
                }
                Neighbour::Ahead => {
                    self.visited.next = self.ahead.q.val();
                    self.centre.d.next = self.outcome.given.val();
                }
                Neighbour::BelowBehind => {
                    self.visited.next = self.below_behind.q.val();
                    self.leaving_below.d.next = self.downward.val();
                    self.sank.next = self.outcome.marks.val();
                }
                Neighbour::Below => {
                    self.visited.next = self.below.q.val();
                    self.below_behind.d.next = self.downward.val();
                    self.sank.next = self.outcome.marks.val();
                }
                Neighbour::BelowAhead => {
                    self.visited.next = self.below_ahead.q.val();
                    self.below.d.next = self.downward.val();
                    self.sank.next = self.outcome.marks.val();
                }
                Neighbour::Through => {
                    self.above_behind.d.next = self.upward.val();
                    self.below_behind.d.next = self.downward.val();
                    self.above_marks.next = 0b010.into();
                }
                Neighbour::Nowhere => {}
            }
            if self.outcome.replace.val() {
                self.visited.next = self.outcome.replacement.val();
            }
            self.behind.d.next = self.visited.val();

            self.above_risen.d.next = self.above_risen.q.val() >> 1 | self.above_marks.val();
            self.level_risen.d.next = (self.level_risen.q.val() >> 1)
                .replace_bit(ENTERING, self.next_risen.val().get_bit(0))
                .replace_bit(BEHIND, self.level_risen.q.val().get_bit(CENTRE) || self.sank.val());
            self.below_risen.d.next =
                (self.below_risen.q.val() >> 1).replace_bit(ENTERING, self.next_risen.val().get_bit(1));
        }
    }
}
