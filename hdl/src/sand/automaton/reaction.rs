mod rule;

use sandgate_rules::sand::RuleSet;

use self::rule::{RuleConstants, banks, watched_sets};
use super::visit::{OldColumnIn, Target, WindowIn};
use crate::kit::*;
use crate::sand::elements::{Set, set};

/// Finds the first rule that matches the visited cell and wins its chance. Rules go by their lines in the rule file.
///
/// Rules ask only whether an old neighbour was in some set, so the window over the previous frame holds nine
/// bits for each such set: three columns from behind to ahead, each from above to below.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Reaction<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Moves `old` into the window.
    pub slide: Signal<In, Bit>,
    pub old: OldColumnIn<W>,
    /// The outputs answer in the next cycle, and only then.
    pub decide: Signal<In, Bit>,
    pub window: WindowIn<W>,
    pub draws: Vec<Signal<In, Bits<4>>>,
    /// The side that this visit touches: above, below, behind or ahead.
    pub side: Signal<In, Bits<2>>,
    pub fired: Signal<Out, Bit>,
    pub product: Signal<Out, Bits<W>>,
    /// The neighbour that the rule uses up, and what it leaves there.
    pub target: Signal<Out, Target>,
    pub left: Signal<Out, Bits<W>>,
    rule: Vec<RuleConstants<W>>,
    any_rule_touches: Const<Bit>,
    watched: Vec<Set>,
    /// Where each watched set lay.
    seen: Vec<Reg<Bits<9>>>,
    /// Rules are tried in banks, side by side. The highest bank has the first rules, and outranks the others.
    bank_fired: Vec<Reg<Bit>>,
    bank_product: Vec<Reg<Bits<W>>>,
    bank_uses_up: Vec<Reg<Bit>>,
    bank_left: Vec<Reg<Bits<W>>>,
    touched_side: Reg<Target>,
    touched: Signal<Local, Bits<W>>,
    /// How many of the eight neighbours were in each watched set.
    crowd: Vec<Signal<Local, Bits<4>>>,
    applies: Signal<Local, Bit>,
    wins: Signal<Local, Bit>,
    found: Signal<Local, Bit>,
    becomes: Signal<Local, Bits<W>>,
    uses_up: Signal<Local, Bit>,
    leaves: Signal<Local, Bits<W>>,
}
module!(Reaction<W> as "Particle_Reaction");

impl<const W: usize> Reaction<W> {
    pub fn new(rules: &RuleSet) -> Self {
        fn many<T: Default>(count: usize) -> Vec<T> {
            (0..count).map(|_| T::default()).collect()
        }
        let (watched, banks) = (watched_sets(&rules.rules), banks(rules));
        let rule: Vec<_> =
            (0..rules.rules.len()).map(|index| RuleConstants::new(rules, index, &watched)).collect();
        Self {
            draws: many(rules.draws()),
            any_rule_touches: Const::new(rule.iter().any(|rule| rule.touches.val())),
            rule,
            watched: watched.iter().map(|members| set(rules, *members)).collect(),
            seen: many(watched.len()),
            crowd: many(watched.len()),
            bank_fired: many(banks),
            bank_product: many(banks),
            bank_uses_up: many(banks),
            bank_left: many(banks),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for Reaction<W> {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, touched_side);
        for s in 0..self.seen.len() {
            self.seen[s].clock.next = self.clock.val();
            self.seen[s].d.next = self.seen[s].q.val();
        }
        for b in 0..self.bank_fired.len() {
            self.bank_fired[b].clock.next = self.clock.val();
            self.bank_product[b].clock.next = self.clock.val();
            self.bank_uses_up[b].clock.next = self.clock.val();
            self.bank_left[b].clock.next = self.clock.val();
            self.bank_fired[b].d.next = false;
            self.bank_product[b].d.next = self.bank_product[b].q.val();
            self.bank_uses_up[b].d.next = self.bank_uses_up[b].q.val();
            self.bank_left[b].d.next = self.bank_left[b].q.val();
        }

        if self.slide.val() {
            for s in 0..self.seen.len() {
                self.seen[s].d.next = (self.seen[s].q.val() >> 3)
                    .replace_bit(6, self.watched[s].val().get_bit(self.old.above.val().index()))
                    .replace_bit(7, self.watched[s].val().get_bit(self.old.level.val().index()))
                    .replace_bit(8, self.watched[s].val().get_bit(self.old.below.val().index()));
            }
        }

        // The visit's first cycle: each bank finds its first rule.
        if self.decide.val() {
            match self.side.val().index() {
                0 => {
                    self.touched.next = self.window.above.val();
                    self.touched_side.d.next = Target::Above;
                }
                1 => {
                    self.touched.next = self.window.below.val();
                    self.touched_side.d.next = Target::Below;
                }
                2 => {
                    self.touched.next = self.window.behind.val();
                    self.touched_side.d.next = Target::Behind;
                }
                _ => {
                    self.touched.next = self.window.ahead.val();
                    self.touched_side.d.next = Target::Ahead;
                }
            }
            for s in 0..self.seen.len() {
                self.crowd[s].next = bits::<4>(0)
                    + self.seen[s].q.val().get_bit(0)
                    + self.seen[s].q.val().get_bit(1)
                    + self.seen[s].q.val().get_bit(2)
                    + self.seen[s].q.val().get_bit(3)
                    + self.seen[s].q.val().get_bit(5)
                    + self.seen[s].q.val().get_bit(6)
                    + self.seen[s].q.val().get_bit(7)
                    + self.seen[s].q.val().get_bit(8);
            }

            for r in 0..self.rule.len() {
                if self.rule[r].opens_bank.val() {
                    comment!("A bank begins.");
                    self.found.next = false;
                    self.becomes.next = 0.into();
                    self.uses_up.next = false;
                    self.leaves.next = 0.into();
                }

                comment!("{rule[r].text}");
                if self.rule[r].cells.val().get_bit(self.window.centre.val().index()) && !self.found.val() {
                    self.applies.next = !self.rule[r].touches.val()
                        || (self.rule[r].touching.val().get_bit(self.touched.val().index())
                            && self.rule[r].touching_at.val().get_bit(self.side.val().index()));
                    for s in 0..self.seen.len() {
                        if self.rule[r].near.val().index() == s {
                            self.applies.next = self.applies.val()
                                && (self.seen[s].q.val() & self.rule[r].near_at.val()).any();
                        }
                        if self.rule[r].packed_with.val().index() == s {
                            self.applies.next =
                                self.applies.val() && self.crowd[s].val() >= self.rule[r].packed.val();
                        }
                    }

                    self.wins.next = true;
                    for d in 1..self.draws.len() {
                        if self.rule[r].only_draw.val().index() == d {
                            self.wins.next =
                                self.draws[d].val() < self.rule[r].threshold.val().get_bits::<4>(0);
                        }
                        if self.rule[r].high_draw.val().index() == d {
                            self.wins.next = (self.draws[d].val().get_bits::<8>(0) << 4
                                | self.draws[d - 1].val().get_bits::<8>(0))
                                < self.rule[r].threshold.val();
                        }
                    }

                    if self.applies.val() && (self.wins.val() || self.rule[r].has_otherwise.val()) {
                        self.found.next = true;
                        self.becomes.next = self.rule[r].becomes.val();
                        if self.rule[r].has_otherwise.val() && !self.wins.val() {
                            self.becomes.next = self.rule[r].otherwise.val();
                        }
                        if self.rule[r].touches.val() {
                            self.uses_up.next = true;
                            self.leaves.next = self.rule[r].leaves.val();
                        }
                    }
                }

                for b in 0..self.bank_fired.len() {
                    if self.rule[r].closes_bank.val().index() == b {
                        self.bank_fired[b].d.next = self.found.val();
                        self.bank_product[b].d.next = self.becomes.val();
                        self.bank_uses_up[b].d.next = self.uses_up.val();
                        self.bank_left[b].d.next = self.leaves.val();
                    }
                }
            }
        }

        // Its second: the highest bank that fired is assigned last, and wins.
        self.fired.next = false;
        self.product.next = 0.into();
        self.target.next = Target::Nowhere;
        self.left.next = 0.into();
        for b in 0..self.bank_fired.len() {
            if self.bank_fired[b].q.val() {
                self.fired.next = true;
                self.product.next = self.bank_product[b].q.val();
            }
            if self.any_rule_touches.val() && self.bank_fired[b].q.val() {
                self.left.next = self.bank_left[b].q.val();
                self.target.next = Target::Nowhere;
                if self.bank_uses_up[b].q.val() {
                    self.target.next = self.touched_side.q.val();
                }
            }
        }
    }
}
