use sand_facts::{Element, ElementSet, ElementSpec, Motion, RuleSet};
use sandgate_hdl::kit::*;

use super::visit::{Neighbour, WindowIn};
use crate::elements::{Set, element, set};

/// The elements (`actors`) that sink in, lift or drop the same set of `others`.
#[derive(LogicInterface)]
struct Pairing {
    actors: Set,
    others: Set,
}

fn pairings(rules: &RuleSet, others_of: fn(&ElementSpec) -> ElementSet) -> Vec<Pairing> {
    let mut distinct: Vec<ElementSet> =
        rules.elements.iter().map(others_of).filter(|set| !set.is_empty()).collect();
    distinct.sort_by_key(|set| set.0);
    distinct.dedup();
    let pairing = |others| Pairing {
        actors: set(rules, rules.select(|spec| others_of(spec) == others)),
        others: set(rules, others),
    };
    distinct.into_iter().map(pairing).collect()
}

/// Decides where the visited cell would move if no rule fired.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Movement<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the first cycle of a visit, when the inputs are read. The outputs answer in the next cycle, and only
    /// then.
    pub decide: Signal<In, Bit>,
    /// The visited cell and its neighbours.
    pub window: WindowIn<W>,
    /// A random number that chooses among the directions in which the cell could move.
    pub move_draw: Signal<In, Bits<4>>,
    /// A random bit. If it is set, the cell may swap with an element that it sinks in.
    pub may_sink: Signal<In, Bit>,
    /// A random bit that breaks a tie between the two sides.
    pub prefer_ahead: Signal<In, Bit>,
    /// The neighbour that the cell swaps places with, or 0 if it stays.
    pub target: Signal<Out, Neighbour>,
    /// High if whatever the cell displaces from the row below counts as having risen.
    pub marks: Signal<Out, Bit>,
    blank: Const<Bits<W>>,
    grains: Set,
    powders: Set,
    liquids: Set,
    gases: Set,
    sinks: Vec<Pairing>,
    lifts: Vec<Pairing>,
    drops: Vec<Pairing>,
    choice: Reg<Neighbour>,
    marking: Reg<Bit>,
    /// Which of the three cells below can be entered: bit 0 is behind and bit 2 ahead.
    open: Signal<Local, Bits<3>>,
    /// Which of those three hold something that the cell sinks in.
    yielding: Signal<Local, Bits<3>>,
    slide_behind: Signal<Local, Bit>,
    slide_ahead: Signal<Local, Bit>,
    step_behind: Signal<Local, Bit>,
    step_ahead: Signal<Local, Bit>,
    pushed_behind: Signal<Local, Bit>,
    pushed_ahead: Signal<Local, Bit>,
}
module!(Movement<W> as "Particle_Movement");

impl<const W: usize> Movement<W> {
    pub fn new(rules: &RuleSet) -> Self {
        let moving = |motion| set(rules, rules.select(|spec| spec.motion == Some(motion)));
        Self {
            blank: element(rules, Element::BLANK),
            grains: moving(Motion::Grain),
            powders: moving(Motion::Powder),
            liquids: moving(Motion::Liquid),
            gases: moving(Motion::Gas),
            sinks: pairings(rules, |spec| spec.sinks_in),
            lifts: pairings(rules, |spec| spec.lifts),
            drops: pairings(rules, |spec| spec.drops),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for Movement<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.target.next = self.choice.q.val();
        self.marks.next = self.marking.q.val();

        self.choice.d.next = Neighbour::Nowhere;
        self.marking.d.next = false;
        if self.decide.val() && self.window.centre.val() != self.blank.val() {
            self.step_behind.next = self.window.behind.val() == self.blank.val();
            self.step_ahead.next = self.window.ahead.val() == self.blank.val();
            self.yielding.next = 0.into();
            for i in 0..self.sinks.len() {
                if self.may_sink.val() && self.sinks[i].actors.val().get_bit(self.window.centre.val().index())
                {
                    self.yielding.next = self.yielding.val()
                        | bits::<3>(0)
                            .replace_bit(
                                0,
                                self.sinks[i].others.val().get_bit(self.window.below_behind.val().index()),
                            )
                            .replace_bit(
                                1,
                                self.sinks[i].others.val().get_bit(self.window.below.val().index()),
                            )
                            .replace_bit(
                                2,
                                self.sinks[i].others.val().get_bit(self.window.below_ahead.val().index()),
                            );
                }
            }
            self.open.next = self.yielding.val() & !self.window.below_risen.val()
                | bits::<3>(0)
                    .replace_bit(0, self.window.below_behind.val() == self.blank.val())
                    .replace_bit(1, self.window.below.val() == self.blank.val())
                    .replace_bit(2, self.window.below_ahead.val() == self.blank.val());
            self.slide_behind.next = self.open.val().get_bit(0);
            self.slide_ahead.next = self.open.val().get_bit(2);

            if self.grains.val().get_bit(self.window.centre.val().index())
                || self.powders.val().get_bit(self.window.centre.val().index())
            {
                comment!("A move to one side needs a push from above, below or the other side.");
                self.pushed_ahead.next = (self.window.above.val()
                    | self.window.below.val()
                    | self.window.above_behind.val()
                    | self.window.behind.val()
                    | self.window.below_behind.val())
                    != self.blank.val();
                self.pushed_behind.next = (self.window.above.val()
                    | self.window.below.val()
                    | self.window.above_ahead.val()
                    | self.window.ahead.val()
                    | self.window.below_ahead.val())
                    != self.blank.val();
                self.marking.d.next = self.powders.val().get_bit(self.window.centre.val().index());
                if self.open.val().get_bit(1) {
                    self.slide_behind.next = self.slide_behind.val() && self.pushed_behind.val();
                    self.slide_ahead.next = self.slide_ahead.val() && self.pushed_ahead.val();
                    if self.move_draw.val() == 0 && self.slide_behind.val() {
                        self.choice.d.next = Neighbour::BelowBehind;
                    } else if self.move_draw.val() == 1 && self.slide_ahead.val() {
                        self.choice.d.next = Neighbour::BelowAhead;
                    } else if self.move_draw.val() != 0 || self.slide_ahead.val() {
                        self.choice.d.next = Neighbour::Below;
                    }
                } else if self.slide_ahead.val() && (self.prefer_ahead.val() || !self.slide_behind.val()) {
                    comment!(
                        "From here on the cell below is closed, so it is not blank and pushes both ways."
                    );
                    self.choice.d.next = Neighbour::BelowAhead;
                } else if self.slide_behind.val() {
                    self.choice.d.next = Neighbour::BelowBehind;
                } else if self.grains.val().get_bit(self.window.centre.val().index()) {
                    if self.step_ahead.val() && (self.prefer_ahead.val() || !self.step_behind.val()) {
                        self.choice.d.next = Neighbour::Ahead;
                    } else if self.step_behind.val() {
                        self.choice.d.next = Neighbour::Behind;
                    }
                }
            }

            if self.liquids.val().get_bit(self.window.centre.val().index()) {
                self.marking.d.next = true;
                if self.open.val().get_bit(1) {
                    self.choice.d.next = Neighbour::Below;
                } else if self.slide_ahead.val() && (self.prefer_ahead.val() || !self.slide_behind.val()) {
                    self.choice.d.next = Neighbour::BelowAhead;
                } else if self.slide_behind.val() {
                    self.choice.d.next = Neighbour::BelowBehind;
                } else if self.step_ahead.val() {
                    self.choice.d.next = Neighbour::Ahead;
                } else if self.step_behind.val() && (self.move_draw.val() != 0 || self.prefer_ahead.val()) {
                    self.choice.d.next = Neighbour::Behind;
                }
            }

            if self.gases.val().get_bit(self.window.centre.val().index()) {
                if self.move_draw.val() >= 8 && self.window.above.val() == self.blank.val() {
                    self.choice.d.next = Neighbour::Above;
                } else if self.prefer_ahead.val() {
                    if self.move_draw.val() >= 2 && self.window.above_ahead.val() == self.blank.val() {
                        self.choice.d.next = Neighbour::AboveAhead;
                    } else if self.step_ahead.val() {
                        self.choice.d.next = Neighbour::Ahead;
                    }
                } else if self.move_draw.val() >= 2 && self.window.above_behind.val() == self.blank.val() {
                    self.choice.d.next = Neighbour::AboveBehind;
                } else if self.step_behind.val() {
                    self.choice.d.next = Neighbour::Behind;
                }
            }

            for i in 0..self.lifts.len() {
                if self.lifts[i].actors.val().get_bit(self.window.centre.val().index())
                    && self.lifts[i].others.val().get_bit(self.window.below.val().index())
                    && !self.window.below_risen.val().get_bit(1)
                    && self.window.above.val() == self.blank.val()
                {
                    self.choice.d.next = Neighbour::Through;
                }
            }
            for i in 0..self.drops.len() {
                if self.drops[i].actors.val().get_bit(self.window.centre.val().index())
                    && self.drops[i].others.val().get_bit(self.window.above.val().index())
                    && self.window.below.val() == self.blank.val()
                {
                    self.choice.d.next = Neighbour::Through;
                }
            }
        }
    }
}
