use sandgate_rules::sand::{Element, RuleSet};

use super::visit::{OldColumnOut, OutcomeIn, Target, WindowOut};
use crate::kit::*;
use crate::sand::elements::element;

/// A register window three rows high. Each slide carries out a visit's outcome and moves one cell ahead.
///
/// Columns are numbered as they pass: 4 is about to enter, 3 is ahead, 2 is the centre, 1 is behind and 0 has
/// left. They arrive in the row's own direction, so right-to-left rows need no mirroring.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct TempRegion<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub slide: Signal<In, Bit>,
    /// Above the top row and below the bottom row lies blank, whatever is put there.
    pub top_row: Signal<In, Bit>,
    pub bottom_row: Signal<In, Bit>,
    /// The arriving column is on the screen. Beyond the borders lies the edge element.
    pub on_screen: Signal<In, Bit>,
    /// No visit has reached the row above, so it is also the previous frame's.
    pub next_above: Signal<In, Bits<W>>,
    pub next_level: Signal<In, Bits<W>>,
    pub next_below: Signal<In, Bits<W>>,
    pub next_old_level: Signal<In, Bits<W>>,
    pub next_old_below: Signal<In, Bits<W>>,
    /// Risen marks: bit 0 for the level row, bit 1 for the row below.
    pub next_risen: Signal<In, Bits<2>>,
    pub window: WindowOut<W>,
    pub old: OldColumnOut<W>,
    pub outcome: OutcomeIn<W>,
    pub left_above: Signal<Out, Bits<W>>,
    pub left_level: Signal<Out, Bits<W>>,
    /// No later visit can change this cell.
    pub left_below: Signal<Out, Bits<W>>,
    /// Risen marks: bit 0 for the row above, bit 1 for the level row.
    pub left_risen: Signal<Out, Bits<2>>,
    blank: Const<Bits<W>>,
    border: Const<Bits<W>>,
    above: [Reg<Bits<W>>; 5],
    level: [Reg<Bits<W>>; 5],
    below: [Reg<Bits<W>>; 5],
    old_level: Reg<Bits<W>>,
    old_below: Reg<Bits<W>>,
    above_risen: Reg<Bits<5>>,
    level_risen: Reg<Bits<5>>,
    below_risen: Reg<Bits<5>>,
    upward: Signal<Local, Bits<W>>,
    downward: Signal<Local, Bits<W>>,
    above_marks: Signal<Local, Bits<5>>,
    sank: Signal<Local, Bit>,
}
module!(TempRegion<W> as "TempRegion_Controller");

impl<const W: usize> TempRegion<W> {
    pub fn new(rules: &RuleSet) -> Self {
        Self { blank: element(rules, Element::BLANK), border: element(rules, rules.edge), ..Self::default() }
    }
}

impl<const W: usize> Logic for TempRegion<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, old_level, old_below, above_risen, level_risen, below_risen);
        for i in 0..5 {
            self.above[i].clock.next = self.clock.val();
            self.level[i].clock.next = self.clock.val();
            self.below[i].clock.next = self.clock.val();
            self.above[i].d.next = self.above[i].q.val();
            self.level[i].d.next = self.level[i].q.val();
            self.below[i].d.next = self.below[i].q.val();
        }
        self.old.above.next = self.above[4].q.val();
        self.old.level.next = self.old_level.q.val();
        self.old.below.next = self.old_below.q.val();
        self.window.above_ahead.next = self.above[3].q.val();
        self.window.ahead.next = self.level[3].q.val();
        self.window.below_ahead.next = self.below[3].q.val();
        self.window.above.next = self.above[2].q.val();
        self.window.centre.next = self.level[2].q.val();
        self.window.below.next = self.below[2].q.val();
        self.window.above_behind.next = self.above[1].q.val();
        self.window.behind.next = self.level[1].q.val();
        self.window.below_behind.next = self.below[1].q.val();
        self.window.centre_risen.next = self.level_risen.q.val().get_bit(2);
        self.window.below_risen.next = self.below_risen.q.val().get_bits::<3>(1);
        self.left_above.next = self.above[0].q.val();
        self.left_level.next = self.level[0].q.val();
        self.left_below.next = self.below[0].q.val();
        self.left_risen.next =
            self.above_risen.q.val().get_bits::<2>(0).replace_bit(1, self.level_risen.q.val().get_bit(0));

        if self.slide.val() {
            for i in 0..4 {
                self.above[i].d.next = self.above[i + 1].q.val();
                self.level[i].d.next = self.level[i + 1].q.val();
                self.below[i].d.next = self.below[i + 1].q.val();
            }
            self.above[4].d.next = self.next_above.val();
            self.level[4].d.next = self.next_level.val();
            self.below[4].d.next = self.next_below.val();
            self.old_level.d.next = self.next_old_level.val();
            self.old_below.d.next = self.next_old_below.val();
            self.upward.next = self.outcome.given.val();
            self.downward.next = self.outcome.given.val();
            if self.outcome.target.val() == Target::Through {
                self.upward.next = self.below[2].q.val();
                self.downward.next = self.above[2].q.val();
            }
            if self.top_row.val() {
                self.above[4].d.next = self.blank.val();
                self.upward.next = self.blank.val();
            }
            if self.bottom_row.val() {
                self.below[4].d.next = self.blank.val();
                self.old_below.d.next = self.blank.val();
                self.downward.next = self.blank.val();
            }
            if !self.on_screen.val() {
                self.above[4].d.next = self.border.val();
                self.level[4].d.next = self.border.val();
                self.below[4].d.next = self.border.val();
                self.old_level.d.next = self.border.val();
                self.old_below.d.next = self.border.val();
            }

            comment!(
                "The window slides at the same time, so each cell is written one column further behind."
            );
            self.above_marks.next = 0.into();
            self.sank.next = false;
            match self.outcome.target.val() {
                Target::AboveBehind => {
                    self.level[1].d.next = self.above[1].q.val();
                    self.above[0].d.next = self.upward.val();
                    self.above_marks.next = 0b001.into();
                }
                Target::Above => {
                    self.level[1].d.next = self.above[2].q.val();
                    self.above[1].d.next = self.upward.val();
                    self.above_marks.next = 0b010.into();
                }
                Target::AboveAhead => {
                    self.level[1].d.next = self.above[3].q.val();
                    self.above[2].d.next = self.upward.val();
                    self.above_marks.next = 0b100.into();
                }
                Target::Behind => {
                    self.level[1].d.next = self.level[1].q.val();
                    self.level[0].d.next = self.outcome.given.val();
                }
                Target::Ahead => {
                    self.level[1].d.next = self.level[3].q.val();
                    self.level[2].d.next = self.outcome.given.val();
                }
                Target::BelowBehind => {
                    self.level[1].d.next = self.below[1].q.val();
                    self.below[0].d.next = self.downward.val();
                    self.sank.next = self.outcome.marks.val();
                }
                Target::Below => {
                    self.level[1].d.next = self.below[2].q.val();
                    self.below[1].d.next = self.downward.val();
                    self.sank.next = self.outcome.marks.val();
                }
                Target::BelowAhead => {
                    self.level[1].d.next = self.below[3].q.val();
                    self.below[2].d.next = self.downward.val();
                    self.sank.next = self.outcome.marks.val();
                }
                Target::Through => {
                    self.above[1].d.next = self.upward.val();
                    self.below[1].d.next = self.downward.val();
                    self.above_marks.next = 0b010.into();
                }
                Target::Nowhere => {}
            }
            if self.outcome.replace.val() {
                self.level[1].d.next = self.outcome.replacement.val();
            }

            self.above_risen.d.next = self.above_risen.q.val() >> 1 | self.above_marks.val();
            self.level_risen.d.next = (self.level_risen.q.val() >> 1)
                .replace_bit(4, self.next_risen.val().get_bit(0))
                .replace_bit(1, self.level_risen.q.val().get_bit(2) || self.sank.val());
            self.below_risen.d.next =
                (self.below_risen.q.val() >> 1).replace_bit(4, self.next_risen.val().get_bit(1));
        }
    }
}
