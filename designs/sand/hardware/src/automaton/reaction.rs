mod rule;

use sand_facts::RuleSet;
use sand_facts::rule::Origin;
use sandgate_hdl::kit::*;

use self::rule::{CountConstants, Line, RuleConstants, banks, watched_sets};
use super::visit::{Neighbour, OldColumnIn, WindowIn};
use crate::elements::{Set, set};

const ORIGINS: usize = Origin::NAMES.len();

/// Finds the first rule that matches the visited cell and wins its chance. Each rule is known by its line in the rule
/// file.
///
/// Rules ask only whether a neighbour was in some set of elements in the previous frame. So the window over that frame
/// holds no elements, but nine bits for each such set: three columns from behind to ahead, each from above to below.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Reaction<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High when the window moves on by a column, and takes in the previous frame's next three cells.
    pub slide: Signal<In, Bit>,
    /// The previous frame's cells in the column that is about to enter the window.
    pub old: OldColumnIn<W>,
    /// High in the first cycle of a visit, when the inputs below are read. The outputs answer in the next cycle, and
    /// only then.
    pub decide: Signal<In, Bit>,
    /// The visited cell and its neighbours, as they are now.
    pub window: WindowIn<W>,
    /// The visit's random numbers, which decide the rules' chances.
    pub draws: Vec<Signal<In, Bits<4>>>,
    /// The neighbour that this visit touches, picked at random: 0 is above, 1 below, 2 behind and 3 ahead.
    pub side: Signal<In, Bits<2>>,
    /// High while the row is walked from right to left.
    pub reverse: Signal<In, Bit>,
    /// High if a rule fired.
    pub fired: Signal<Out, Bit>,
    /// The element that the visited cell becomes.
    pub product: Signal<Out, Bits<W>>,
    /// The neighbour that the rule uses up, or 0 if it uses none.
    pub target: Signal<Out, Neighbour>,
    /// The element that the rule leaves in that neighbour's place.
    pub left: Signal<Out, Bits<W>>,
    rule: Vec<RuleConstants<W>>,
    /// Each rule's counts of neighbours. Every list is padded to the length of the longest.
    count: Vec<Vec<CountConstants>>,
    any_rule_touches: Const<Bit>,
    any_rule_aims: Const<Bit>,
    /// The sets of elements that some rule looks for in the previous frame.
    watched: Vec<Set>,
    /// For each set that rules look for, the places in the window where a member lay in the previous frame.
    seen: Vec<Reg<Bits<9>>>,
    /// One priority chain through every rule would be too slow, so the rules are tried in banks, side by side. The
    /// highest bank has the first rules, and outranks the others.
    bank_fired: Vec<Reg<Bit>>,
    bank_product: Vec<Scratch<Bits<W>>>,
    bank_uses_up: Vec<Scratch<Bit>>,
    bank_left: Vec<Scratch<Bits<W>>>,
    bank_aims_behind: Vec<Scratch<Bit>>,
    bank_aims_ahead: Vec<Scratch<Bit>>,
    touched_side: Scratch<Neighbour>,
    /// The line of the rule that fired, or 0. Only waveforms and reports read it.
    rule_line: Reg<Line>,
    first_rule_line: Signal<Local, Line>,
    touched: Signal<Local, Bits<W>>,
    opposite: Signal<Local, Bits<W>>,
    to_left: Signal<Local, Bits<W>>,
    to_right: Signal<Local, Bits<W>>,
    copied: Signal<Local, Bits<W>>,
    /// The places that the rule looks at, and where a member of its set lay.
    counted: Signal<Local, Bits<9>>,
    /// How many such places there are.
    crowd: Signal<Local, Bits<4>>,
    applies: Signal<Local, Bit>,
    wins: Signal<Local, Bit>,
    found: Signal<Local, Bit>,
    becomes: Signal<Local, Bits<W>>,
    uses_up: Signal<Local, Bit>,
    leaves: Signal<Local, Bits<W>>,
    aims_behind: Signal<Local, Bit>,
    aims_ahead: Signal<Local, Bit>,
}
module!(Reaction<W> as "Particle_Reaction", ORIGINS);

impl<const W: usize> Reaction<W> {
    pub fn new(rules: &RuleSet) -> Self {
        fn many<T: Default>(count: usize) -> Vec<T> {
            (0..count).map(|_| T::default()).collect()
        }
        let all = rules.reactions();
        let (watched, banks) = (watched_sets(&all), banks(&all));
        let rule = Vec::from_iter((0..all.len()).map(|index| RuleConstants::new(rules, &all, index)));
        let most_counts = all.iter().map(|rule| rule.counts.len()).max().unwrap_or(0);
        let count = all.iter().map(|rule| {
            let mut own =
                Vec::from_iter(rule.counts.iter().map(|count| CountConstants::new(*count, &watched)));
            own.resize_with(most_counts, CountConstants::default);
            own
        });
        Self {
            draws: many(rules.draws()),
            any_rule_touches: Const::new(rule.iter().any(|rule| rule.leaves.is_given.val())),
            any_rule_aims: Const::new(rule.iter().any(|rule| rule.aims.val())),
            count: count.collect(),
            rule_line: Reg::probe(),
            rule,
            watched: watched.iter().map(|members| set(rules, *members)).collect(),
            seen: many(watched.len()),
            bank_fired: many(banks),
            bank_product: many(banks),
            bank_uses_up: many(banks),
            bank_left: many(banks),
            bank_aims_behind: many(banks),
            bank_aims_ahead: many(banks),
            ..Self::default()
        }
    }

    fn most_counts(&self) -> usize {
        self.count.first().map_or(0, Vec::len)
    }
}

impl<const W: usize> Logic for Reaction<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.rule_line.d.next = 0.into();
        for b in 0..self.bank_fired.len() {
            self.bank_fired[b].clock.next = self.clock.val();
            self.bank_product[b].clock.next = self.clock.val();
            self.bank_uses_up[b].clock.next = self.clock.val();
            self.bank_left[b].clock.next = self.clock.val();
            self.bank_aims_behind[b].clock.next = self.clock.val();
            self.bank_aims_ahead[b].clock.next = self.clock.val();
            self.bank_fired[b].d.next = false;
            self.bank_aims_behind[b].d.next = false;
            self.bank_aims_ahead[b].d.next = false;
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
                    self.opposite.next = self.window.below.val();
                    self.touched_side.d.next = Neighbour::Above;
                }
                1 => {
                    self.touched.next = self.window.below.val();
                    self.opposite.next = self.window.above.val();
                    self.touched_side.d.next = Neighbour::Below;
                }
                2 => {
                    self.touched.next = self.window.behind.val();
                    self.opposite.next = self.window.ahead.val();
                    self.touched_side.d.next = Neighbour::Behind;
                }
                _ => {
                    self.touched.next = self.window.ahead.val();
                    self.opposite.next = self.window.behind.val();
                    self.touched_side.d.next = Neighbour::Ahead;
                }
            }
            self.to_left.next = self.window.behind.val();
            self.to_right.next = self.window.ahead.val();
            if self.reverse.val() {
                self.to_left.next = self.window.ahead.val();
                self.to_right.next = self.window.behind.val();
            }
            self.first_rule_line.next = 0.into();

            for r in 0..self.rule.len() {
                if self.rule[r].opens_bank.val() {
                    comment!("A bank begins.");
                    self.found.next = false;
                    self.becomes.next = 0.into();
                    self.uses_up.next = false;
                    self.leaves.next = 0.into();
                    self.aims_behind.next = false;
                    self.aims_ahead.next = false;
                }

                comment!("{rule[r].text}");
                if self.rule[r].cells.val().get_bit(self.window.centre.val().index()) && !self.found.val() {
                    self.applies.next = true;
                    if self.rule[r].aims.val() && self.rule[r].aims_right.val() {
                        self.applies.next = self.rule[r].touching.val().get_bit(self.to_right.val().index());
                    } else if self.rule[r].aims.val() {
                        self.applies.next = self.rule[r].touching.val().get_bit(self.to_left.val().index());
                    } else if self.rule[r].is_sided.val() && self.reverse.val() {
                        self.applies.next = self.rule[r].touching.val().get_bit(self.touched.val().index())
                            && self.rule[r].touching_mirrored.val().get_bit(self.side.val().index());
                    } else if self.rule[r].touches.val() {
                        self.applies.next = self.rule[r].touching.val().get_bit(self.touched.val().index())
                            && self.rule[r].touching_at.val().get_bit(self.side.val().index());
                    }

                    for c in 0..self.most_counts() {
                        if self.count[r][c].is_given.val() {
                            self.counted.next = self.seen[self.count[r][c].set.val().index()].q.val()
                                & self.count[r][c].at.val();
                            if self.count[r][c].is_sided.val() && self.reverse.val() {
                                self.counted.next = self.seen[self.count[r][c].set.val().index()].q.val()
                                    & self.count[r][c].mirrored.val();
                            }
                            if self.count[r][c].is_any.val() {
                                self.applies.next = self.applies.val() && self.counted.val().any();
                            } else {
                                self.crowd.next = bits::<4>(0)
                                    + self.counted.val().get_bit(0)
                                    + self.counted.val().get_bit(1)
                                    + self.counted.val().get_bit(2)
                                    + self.counted.val().get_bit(3)
                                    + self.counted.val().get_bit(5)
                                    + self.counted.val().get_bit(6)
                                    + self.counted.val().get_bit(7)
                                    + self.counted.val().get_bit(8);
                                self.applies.next = self.applies.val()
                                    && (!self.count[r][c].has_floor.val()
                                        || self.crowd.val() >= self.count[r][c].least.val())
                                    && (!self.count[r][c].has_ceiling.val()
                                        || self.crowd.val() <= self.count[r][c].most.val());
                            }
                        }
                    }

                    if self.rule[r].copies_from.val().index() < ORIGINS {
                        match self.rule[r].copies_from.val().index() {
                            0 => self.copied.next = self.window.above.val(),
                            1 => self.copied.next = self.window.below.val(),
                            2 => self.copied.next = self.to_left.val(),
                            3 => self.copied.next = self.to_right.val(),
                            4 => self.copied.next = self.touched.val(),
                            _ => self.copied.next = self.opposite.val(),
                        }
                        self.applies.next = self.applies.val()
                            && self.rule[r].copies.val().get_bit(self.copied.val().index());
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

                    if self.applies.val() && (self.wins.val() || self.rule[r].otherwise.is_given.val()) {
                        self.found.next = true;
                        if self.first_rule_line.val() == 0 {
                            self.first_rule_line.next = self.rule[r].line.val();
                        }
                        self.becomes.next = self.rule[r].becomes.element.val();
                        if self.rule[r].becomes.is_own.val() {
                            self.becomes.next = self.window.centre.val();
                        } else if self.rule[r].becomes.is_copy.val() {
                            self.becomes.next = self.copied.val();
                        }
                        if self.rule[r].otherwise.is_given.val() && !self.wins.val() {
                            self.becomes.next = self.rule[r].otherwise.element.val();
                            if self.rule[r].otherwise.is_own.val() {
                                self.becomes.next = self.window.centre.val();
                            } else if self.rule[r].otherwise.is_copy.val() {
                                self.becomes.next = self.copied.val();
                            }
                        }
                        if self.rule[r].leaves.is_given.val() {
                            self.uses_up.next = true;
                            self.leaves.next = self.rule[r].leaves.element.val();
                            if self.rule[r].leaves.is_own.val() {
                                self.leaves.next = self.window.centre.val();
                            } else if self.rule[r].leaves.is_copy.val() {
                                self.leaves.next = self.copied.val();
                            }
                        }
                        if self.rule[r].aims.val() {
                            self.aims_behind.next = self.reverse.val() == self.rule[r].aims_right.val();
                            self.aims_ahead.next = !self.aims_behind.val();
                        }
                    }
                }

                if self.rule[r].closes_bank.val() {
                    self.bank_fired[self.rule[r].bank.val().index()].d.next = self.found.val();
                    self.bank_product[self.rule[r].bank.val().index()].d.next = self.becomes.val();
                    self.bank_uses_up[self.rule[r].bank.val().index()].d.next = self.uses_up.val();
                    self.bank_left[self.rule[r].bank.val().index()].d.next = self.leaves.val();
                    self.bank_aims_behind[self.rule[r].bank.val().index()].d.next = self.aims_behind.val();
                    self.bank_aims_ahead[self.rule[r].bank.val().index()].d.next = self.aims_ahead.val();
                }
            }
            self.rule_line.d.next = self.first_rule_line.val();
        }

        // The visit's second cycle: the highest bank that fired is assigned last, and so wins.
        self.fired.next = false;
        self.product.next = 0.into();
        self.target.next = Neighbour::Nowhere;
        self.left.next = 0.into();
        for b in 0..self.bank_fired.len() {
            if self.bank_fired[b].q.val() {
                self.fired.next = true;
                self.product.next = self.bank_product[b].q.val();
            }
            if self.any_rule_touches.val() && self.bank_fired[b].q.val() {
                self.left.next = self.bank_left[b].q.val();
                self.target.next = Neighbour::Nowhere;
                if self.bank_uses_up[b].q.val() {
                    self.target.next = self.touched_side.q.val();
                }
                if self.any_rule_aims.val() && self.bank_aims_behind[b].q.val() {
                    self.target.next = Neighbour::Behind;
                } else if self.any_rule_aims.val() && self.bank_aims_ahead[b].q.val() {
                    self.target.next = Neighbour::Ahead;
                }
            }
        }
    }
}
