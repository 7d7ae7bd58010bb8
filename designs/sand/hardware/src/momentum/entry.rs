use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use super::cell::{Cell, IN_ROW, MARK};
use super::codes::CodeToElement;
use crate::elements::{Set, set};

/// The start of the momentum pipeline. It joins each visited element to its state from the SDRAM, and keeps the
/// pipeline's slides in step with the walk's.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Entry {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High throughout an update that overwrites every cell. No state is kept then.
    pub fill: Signal<In, Bit>,
    /// High if the row that comes out of the visits in this line is on the screen.
    pub has_row: Signal<In, Bit>,
    /// High at each of the walk's slides.
    pub walks: Signal<In, Bit>,
    /// What a place in that row held in the previous frame. It comes with `walks`, four slides before the same place's
    /// `visited`.
    pub old: Signal<In, Bits<6>>,
    /// High for one cycle when a cell comes out of the visits.
    pub saves: Signal<In, Bit>,
    /// That cell's element.
    pub visited: Signal<In, Bits<6>>,
    /// High if that cell's state is the second of the two in its word.
    pub is_odd: Signal<In, Bit>,
    /// Takes the next word of states from the SDRAM's queue.
    pub pop: Signal<Out, Bit>,
    /// The states of two cells, from the cycle after `pop`.
    pub popped: Signal<In, Bits<16>>,
    /// High in every second cycle, and always in the cycle after `saves`. Each cell in the pipeline then moves on.
    pub slide: Signal<Out, Bit>,
    /// The cell for the pipeline, valid with `slide`. Its low byte is its state, and bits 13 to 8 are its element. Bit
    /// 14 is set if the visit changed it, and bit 15 is clear between two rows.
    pub leaving: Signal<Out, Cell>,
    loose: Set,
    /// The self-test's noise can include the codes of foam, which the pipeline must not see.
    defoamer: CodeToElement,
    olds: Reg<Bits<24>>,
    slides: Reg<Bit>,
    arrived: Reg<Bit>,
    element: Reg<Bits<6>>,
    is_new: Reg<Bit>,
    keeps_state: Reg<Bit>,
    takes_high: Reg<Bit>,
    was: Signal<Local, Bits<6>>,
    state: Signal<Local, Bits<8>>,
}
module!(Entry as "Momentum_Entry", MARK, IN_ROW);

impl Entry {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let loose = set(rules, momentum.select(|matter| matter.motion.is_some()));
        Self { loose, defoamer: CodeToElement::new(rules, momentum), ..Self::default() }
    }
}

impl Logic for Entry {
    #[hdl_gen]
    fn update(&mut self) {
        self.slide.next = self.slides.q.val();
        self.pop.next = self.saves.val() && self.has_row.val() && !self.is_odd.val();
        self.defoamer.code.next = self.visited.val();
        if !self.keeps_state.q.val() {
            self.state.next = 0.into();
        } else if self.takes_high.q.val() {
            self.state.next = self.popped.val().get_bits::<8>(8);
        } else {
            self.state.next = self.popped.val().get_bits::<8>(0);
        }
        self.leaving.next = (bit_cast::<16, 6>(self.element.q.val()) << 8
            | bit_cast::<16, 8>(self.state.val()))
        .replace_bit(MARK, self.is_new.q.val())
        .replace_bit(IN_ROW, self.arrived.q.val());

        self.slides.d.next = self.reset.val() || self.saves.val() || !self.slide.val();
        self.arrived.d.next = self.saves.val();
        if self.walks.val() {
            self.olds.d.next = self.olds.q.val() << 6 | bit_cast::<24, 6>(self.old.val());
        }
        if self.saves.val() {
            comment!("A cell that its visit changed keeps its velocity only if it was loose and still is.");
            self.was.next = self.olds.q.val().get_bits::<6>(18);
            self.element.d.next = self.defoamer.element.val();
            self.is_new.d.next = !self.fill.val() && self.visited.val() != self.was.val();
            self.keeps_state.d.next = !self.fill.val()
                && self.visited.val() != 0
                && (self.visited.val() == self.was.val()
                    || (self.loose.val().get_bit(self.visited.val().index())
                        && self.loose.val().get_bit(self.was.val().index())));
            self.takes_high.d.next = self.is_odd.val();
        }
    }
}
