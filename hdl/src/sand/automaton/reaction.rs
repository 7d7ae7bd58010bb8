use sandgate_rules::sand::{ElementSet, Place, Places, Rule, RuleSet, Trigger};

use super::visit::{OldColumnIn, Target, WindowIn};
use crate::kit::*;
use crate::sand::elements::{Set, element, set};

/// A priority chain through every rule would set the clock's limit. So each bank finds its own first rule in
/// the visit's first cycle, and the first bank that found one wins in the second.
const RULES_PER_BANK: usize = 10;
/// The eight neighbours among a window's nine bits.
const NEIGHBOURS: u64 = 0b111_101_111;

/// One rule as constants. The back end folds away every part that the rule does not use.
#[derive(LogicInterface)]
struct Constants<const W: usize> {
    bank: Const<Bits<8>>,
    opens_bank: Const<Bit>,
    cells: Set,
    /// Which watched set must be `near`, and at which of the window's nine bits. None, if there is no `near`.
    near_set: Const<Bits<16>>,
    near_at: Const<Bits<9>>,
    /// Which watched set is `cells` itself, and how many neighbours must be in it.
    packed_set: Const<Bits<16>>,
    packed: Const<Bits<4>>,
    touches: Const<Bit>,
    touching: Set,
    /// One bit for each value of `side`.
    touching_at: Const<Bits<4>>,
    leaves: Const<Bits<W>>,
    draw: Const<Bits<8>>,
    draws: Const<Bits<2>>,
    threshold: Const<Bits<8>>,
    becomes: Const<Bits<W>>,
    has_otherwise: Const<Bit>,
    otherwise: Const<Bits<W>>,
}

impl<const W: usize> Constants<W> {
    fn new(rules: &RuleSet, index: usize, watched: &[ElementSet]) -> Self {
        let rule = &rules.rules[index];
        let nothing = (ElementSet::default(), Places::default());
        let ((near, near_at), (touching, touching_at), leaves) = match rule.trigger {
            Trigger::Always => (nothing, nothing, None),
            Trigger::Near { elements, at } => ((elements, at), nothing, None),
            Trigger::Touching { elements, at, leaves } => (nothing, (elements, at), Some(leaves)),
        };
        let watch = |used: bool, set| {
            watched.iter().position(|watched| used && *watched == set).unwrap_or(watched.len())
        };
        let mask = |at: Places, bits: [u64; 5]| -> u64 {
            Place::ALL
                .into_iter()
                .zip(bits)
                .filter(|(place, _)| at.contains(*place))
                .map(|(_, bits)| bits)
                .sum()
        };
        Self {
            bank: Const::number(index / RULES_PER_BANK),
            opens_bank: Const::new(index.is_multiple_of(RULES_PER_BANK)),
            cells: set(rules, rule.cells),
            near_set: Const::number(watch(matches!(rule.trigger, Trigger::Near { .. }), near)),
            near_at: Const::number(mask(near_at, [0o010, 0o040, 0o202, 0o101, 0o404])),
            packed_set: Const::number(watch(rule.packed > 0, rule.cells)),
            packed: Const::number(rule.packed),
            touches: Const::new(leaves.is_some()),
            touching: set(rules, touching),
            touching_at: Const::number(mask(touching_at, [0b0001, 0b0010, 0b1100, 0, 0])),
            leaves: element(rules, leaves.unwrap_or_default()),
            draw: Const::number(rule.draw),
            draws: Const::number(rule.chance.draws()),
            threshold: Const::number(rule.chance.threshold()),
            becomes: element(rules, rule.becomes),
            has_otherwise: Const::new(rule.otherwise.is_some()),
            otherwise: element(rules, rule.otherwise.unwrap_or_default()),
        }
    }
}

/// The distinct sets of elements that rules look for in the previous frame.
fn watched_sets(rules: &[Rule]) -> Vec<ElementSet> {
    let near = rules.iter().filter_map(|rule| match rule.trigger {
        Trigger::Near { elements, .. } => Some(elements),
        _ => None,
    });
    let mut sets: Vec<ElementSet> =
        near.chain(rules.iter().filter(|rule| rule.packed > 0).map(|rule| rule.cells)).collect();
    sets.sort_by_key(|set| set.0);
    sets.dedup();
    sets
}

/// Finds the first rule that matches the visited cell and wins its chance.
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
    rule: Vec<Constants<W>>,
    watched: Vec<Set>,
    seen: Vec<Reg<Bits<9>>>,
    bank_fired: Vec<Reg<Bit>>,
    bank_product: Vec<Reg<Bits<W>>>,
    bank_touched: Vec<Reg<Bit>>,
    bank_left: Vec<Reg<Bits<W>>>,
    /// Bank numbers from last to first, so that the first is assigned last and wins.
    backwards: Vec<Const<Bits<8>>>,
    touched_side: Reg<Target>,
    touched: Signal<Local, Bits<W>>,
    found: Signal<Local, Bit>,
    applies: Signal<Local, Bit>,
    wins: Signal<Local, Bit>,
    /// Bit n is set if at least n neighbours are packed.
    crowd: Signal<Local, Bits<9>>,
}
module!(Reaction<W> as "Particle_Reaction", NEIGHBOURS);

impl<const W: usize> Reaction<W> {
    pub fn new(rules: &RuleSet) -> Self {
        fn many<T: Default>(count: usize) -> Vec<T> {
            (0..count).map(|_| T::default()).collect()
        }
        let watched = watched_sets(&rules.rules);
        let banks = rules.rules.len().div_ceil(RULES_PER_BANK);
        Self {
            draws: many(rules.draws()),
            rule: (0..rules.rules.len()).map(|index| Constants::new(rules, index, &watched)).collect(),
            watched: watched.iter().map(|members| set(rules, *members)).collect(),
            seen: many(watched.len()),
            bank_fired: many(banks),
            bank_product: many(banks),
            bank_touched: many(banks),
            bank_left: many(banks),
            backwards: (0..banks).rev().map(Const::number).collect(),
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
            self.bank_touched[b].clock.next = self.clock.val();
            self.bank_left[b].clock.next = self.clock.val();
            self.bank_fired[b].d.next = false;
            self.bank_product[b].d.next = 0.into();
            self.bank_touched[b].d.next = false;
            self.bank_left[b].d.next = 0.into();
        }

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
            for r in 0..self.rule.len() {
                if self.rule[r].opens_bank.val() {
                    self.found.next = false;
                }
                if self.rule[r].cells.val().get_bit(self.window.centre.val().index()) && !self.found.val() {
                    self.applies.next = true;
                    if self.rule[r].touches.val() {
                        self.applies.next = self.rule[r].touching.val().get_bit(self.touched.val().index())
                            && self.rule[r].touching_at.val().get_bit(self.side.val().index());
                    }
                    for s in 0..self.seen.len() {
                        if self.rule[r].near_set.val().index() == s {
                            self.applies.next = self.applies.val()
                                && (self.seen[s].q.val() & self.rule[r].near_at.val()).any();
                        }
                        if self.rule[r].packed_set.val().index() == s {
                            self.crowd.next = 1.into();
                            for n in 0..9 {
                                if bits::<9>(NEIGHBOURS).get_bit(n) && self.seen[s].q.val().get_bit(n) {
                                    self.crowd.next = (self.crowd.val() << 1).replace_bit(0, true);
                                }
                            }
                            self.applies.next = self.applies.val()
                                && self.crowd.val().get_bit(self.rule[r].packed.val().index());
                        }
                    }

                    self.wins.next = true;
                    for d in 0..self.draws.len() {
                        if self.rule[r].draws.val() == 1 && self.rule[r].draw.val().index() == d {
                            self.wins.next =
                                self.draws[d].val() < self.rule[r].threshold.val().get_bits::<4>(0);
                        }
                    }
                    for d in 1..self.draws.len() {
                        if self.rule[r].draws.val() == 2 && self.rule[r].draw.val().index() == d - 1 {
                            self.wins.next = (self.draws[d].val().get_bits::<8>(0) << 4
                                | self.draws[d - 1].val().get_bits::<8>(0))
                                < self.rule[r].threshold.val();
                        }
                    }

                    if self.applies.val() && (self.wins.val() || self.rule[r].has_otherwise.val()) {
                        self.found.next = true;
                        for b in 0..self.bank_fired.len() {
                            if self.rule[r].bank.val().index() == b {
                                self.bank_fired[b].d.next = true;
                                self.bank_product[b].d.next = self.rule[r].becomes.val();
                                if self.rule[r].has_otherwise.val() && !self.wins.val() {
                                    self.bank_product[b].d.next = self.rule[r].otherwise.val();
                                }
                                if self.rule[r].touches.val() {
                                    self.bank_touched[b].d.next = true;
                                    self.bank_left[b].d.next = self.rule[r].leaves.val();
                                }
                            }
                        }
                    }
                }
            }
        }

        if self.slide.val() {
            for s in 0..self.seen.len() {
                self.seen[s].d.next = (self.seen[s].q.val() >> 3)
                    .replace_bit(6, self.watched[s].val().get_bit(self.old.above.val().index()))
                    .replace_bit(7, self.watched[s].val().get_bit(self.old.level.val().index()))
                    .replace_bit(8, self.watched[s].val().get_bit(self.old.below.val().index()));
            }
        }

        self.fired.next = false;
        self.product.next = 0.into();
        self.target.next = Target::Nowhere;
        self.left.next = 0.into();
        for turn in 0..self.backwards.len() {
            for b in 0..self.bank_fired.len() {
                if self.backwards[turn].val().index() == b && self.bank_fired[b].q.val() {
                    self.fired.next = true;
                    self.product.next = self.bank_product[b].q.val();
                    self.left.next = self.bank_left[b].q.val();
                    self.target.next = Target::Nowhere;
                    if self.bank_touched[b].q.val() {
                        self.target.next = self.touched_side.q.val();
                    }
                }
            }
        }
    }
}
