use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, IN_ROW, MARK, RUN, SPARE};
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
    /// The cell for the pipeline, valid with `slide`. Its low byte is its state, and bits 13 to 8 are its element. Bits
    /// 15 and 14 count a liquid's surplus, bit 17 is set if the visit changed it, and bit 18 is clear between two rows.
    pub leaving: Signal<Out, Cell>,
    loose: Set,
    liquids: Set,
    /// The self-test's noise can include the codes of foam, which the pipeline must not see.
    defoamer: CodeToElement,
    olds: Reg<Bits<24>>,
    slides: Reg<Bit>,
    arrived: Reg<Bit>,
    element: Reg<Bits<6>>,
    is_new: Reg<Bit>,
    keeps_state: Reg<Bit>,
    takes_high: Reg<Bit>,
    /// The liquid that the place held before its visit, or 0 if it held none.
    old_liquid: Reg<Bits<6>>,
    is_liquid: Reg<Bit>,
    was: Signal<Local, Bits<6>>,
    stored: Signal<Local, Bits<8>>,
    state: Signal<Local, Bits<8>>,
    surplus: Signal<Local, Bits<2>>,
    joined: Signal<Local, Cell>,
}
module!(Entry as "Momentum_Entry", RUN, FALL, ELEMENT, MARK, IN_ROW, SPARE);

impl Entry {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let loose = set(rules, momentum.select(|matter| matter.motion.is_some()));
        Self {
            loose,
            liquids: set(rules, momentum.liquids()),
            defoamer: CodeToElement::new(rules, momentum),
            ..Self::default()
        }
    }
}

impl Logic for Entry {
    #[hdl_gen]
    fn update(&mut self) {
        self.slide.next = self.slides.q.val();
        self.pop.next = self.saves.val() && self.has_row.val() && !self.is_odd.val();
        self.defoamer.code.next = self.visited.val();
        self.stored.next = self.popped.val().get_bits::<8>(0);
        if self.takes_high.q.val() {
            self.stored.next = self.popped.val().get_bits::<8>(8);
        }
        self.state.next = self.stored.val();
        self.surplus.next = 0.into();
        if self.old_liquid.q.val() != 0 && self.stored.val().get_bits::<4>(FALL) == SPARE {
            self.state.next = self.stored.val() & 0x0F;
            self.surplus.next = 1.into();
        } else if self.old_liquid.q.val() != 0 && self.stored.val().get_bits::<4>(RUN) == SPARE {
            self.state.next = self.stored.val() & 0xF0;
            self.surplus.next = 2.into();
        }

        self.joined.next = bits_of(bits::<19>(0))
            .replace_bit(ELEMENT, self.element.q.val())
            .replace_bit(MARK, self.is_new.q.val());
        if self.element.q.val() == 0 && self.surplus.val() != 0 {
            comment!("A visit that empties a cell takes only one unit.");
            self.joined.next = bit_cast::<19, 2>(self.surplus.val() - 1) << 14
                | bit_cast::<19, 6>(self.old_liquid.q.val()) << 8
                | bit_cast::<19, 4>(self.state.val().get_bits::<4>(RUN));
        } else if self.keeps_state.q.val() && self.surplus.val() != 0 && !self.is_liquid.q.val() {
            comment!("A liquid does not become a powder or a gas until its surplus has gone.");
            self.joined.next = bit_cast::<19, 2>(self.surplus.val()) << 14
                | bit_cast::<19, 6>(self.old_liquid.q.val()) << 8
                | bit_cast::<19, 8>(self.state.val());
        } else if self.keeps_state.q.val() {
            self.joined.next = (bit_cast::<19, 2>(self.surplus.val()) << 14
                | bit_cast::<19, 6>(self.element.q.val()) << 8
                | bit_cast::<19, 8>(self.state.val()))
            .replace_bit(MARK, self.is_new.q.val());
        }
        self.leaving.next = self.joined.val().replace_bit(IN_ROW, self.arrived.q.val());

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
            self.is_liquid.d.next = self.liquids.val().get_bit(self.visited.val().index());
            self.old_liquid.d.next = 0.into();
            if !self.fill.val() && self.liquids.val().get_bit(self.was.val().index()) {
                self.old_liquid.d.next = self.was.val();
            }
            self.takes_high.d.next = self.is_odd.val();
        }
    }
}
