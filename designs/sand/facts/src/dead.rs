//! Finds rules that can never fire. The analysis may miss a dead rule, but it never reports one that can fire.

use crate::element::{Element, ElementSet};
use crate::places::Places;
use crate::rule::{Count, Origin, Rule};
use crate::rule_set::RuleSet;

/// The most combinations of totals that [`contradict`] tracks. Beyond this it gives up, and assumes that the counts can
/// all hold. A rule with only two counts never has so many.
const MOST_TALLIES: usize = 100;

impl RuleSet {
    /// Returns an entry for each of the [`reactions`](Self::reactions): the reason that it can never fire, or `None` if
    /// none was found.
    pub fn why_dead(&self) -> Vec<Option<&'static str>> {
        let (reactions, all) = (self.reactions(), self.select(|_| true));
        let why = |(number, rule): (usize, &Rule)| {
            let wanted =
                rule.counts.iter().filter(|count| count.least > 0).map(|count| (count.elements, count.at));
            let mut wanted = wanted
                .chain(rule.touch.map(|touch| (touch.elements, touch.at)))
                .chain(rule.copy.map(|copy| (copy.elements, Places::SIDES)));
            if rule.cells.is_empty() {
                Some("it matches no cell")
            } else if wanted.any(|(elements, at)| elements.is_empty() || at == Places::default()) {
                Some("its list of neighbours or places is empty")
            } else if contradict(&rule.counts, all) {
                Some("its counts cannot all hold")
            } else if copies_what_it_cannot_touch(rule) {
                Some("the side that it copies is the one that it touches, and the two sets share nothing")
            } else if rule.cells.iter().all(|cell| is_shadowed(rule, cell, &reactions[..number])) {
                Some("earlier rules take every cell that it matches")
            } else {
                None
            }
        };
        reactions.iter().enumerate().map(why).collect()
    }
}

fn is_within(part: ElementSet, whole: ElementSet) -> bool {
    part.without(whole).is_empty()
}

fn copies_what_it_cannot_touch(rule: &Rule) -> bool {
    rule.touch.zip(rule.copy).is_some_and(|(touch, copy)| {
        let side = match copy.from {
            Origin::Above => Places::at(0, -1),
            Origin::Below => Places::at(0, 1),
            Origin::Left => Places::at(-1, 0),
            Origin::Right => Places::at(1, 0),
            Origin::Touched => touch.at,
            Origin::Opposite => return false,
        };
        side == touch.at && touch.elements.without(copy.elements) == touch.elements
    })
}

/// Returns whether the counts cannot all hold at once. It fills the window one place at a time in every way that the
/// counts can tell apart, and keeps the combinations of totals that are still possible.
fn contradict(counts: &[Count], all: ElementSet) -> bool {
    let mut tallies = vec![vec![0; counts.len()]];
    for (dx, dy) in Places::AROUND.with(Places::at(0, 0)).offsets() {
        let adds = |element| {
            Vec::from_iter(
                counts
                    .iter()
                    .map(|it| u8::from(it.at.covers(Places::at(dx, dy)) && it.elements.contains(element))),
            )
        };
        let ways = std::collections::BTreeSet::from_iter(all.iter().map(adds));
        let sum = |tally: &Vec<u8>, way: &Vec<u8>| {
            let sums =
                tally.iter().zip(way).zip(counts).map(|((before, added), count)| match before + added {
                    sum if count.has_ceiling() => (sum <= count.most).then_some(sum),
                    sum => Some(sum.min(count.least)),
                });
            sums.collect::<Option<Vec<u8>>>()
        };
        tallies = tallies.iter().flat_map(|tally| ways.iter().filter_map(|way| sum(tally, way))).collect();
        tallies.sort();
        tallies.dedup();
        if tallies.len() > MOST_TALLIES {
            return false;
        }
    }
    !tallies.iter().any(|tally| tally.iter().zip(counts).all(|(sum, count)| *sum >= count.least))
}

/// Whether `count` holds whenever `known` does.
fn follows(count: Count, known: Count) -> bool {
    let has_enough = count.least == 0
        || known.least >= count.least
            && is_within(known.elements, count.elements)
            && count.at.covers(known.at);
    let has_few = !count.has_ceiling()
        || known.most <= count.most && is_within(count.elements, known.elements) && known.at.covers(count.at);
    has_enough && has_few
}

/// Whether `rival` matches wherever `rule` does.
fn outdoes(rival: &Rule, rule: &Rule) -> bool {
    let touches = rival.touch.is_none_or(|touch| {
        rule.touch.is_some_and(|own| {
            own.is_aimed == touch.is_aimed
                && touch.at.covers(own.at)
                && is_within(own.elements, touch.elements)
        })
    });
    let copies = rival.copy.is_none_or(|copy| {
        rule.copy.is_some_and(|own| own.from == copy.from && is_within(own.elements, copy.elements))
    });
    let nothing = Count::at_least(0, ElementSet::default(), Places::default());
    let holds = |count: &Count| rule.counts.iter().chain([&nothing]).any(|known| follows(*count, *known));
    touches && copies && rival.counts.iter().all(holds)
}

/// Returns whether the `earlier` rules take `cell` whenever `rule` would. No single rule has to do so: the neighbour
/// that `rule` is near or touches is split into cases by element and place, and each case may fall to a different rule.
fn is_shadowed(rule: &Rule, cell: Element, earlier: &[Rule]) -> bool {
    let rivals =
        Vec::from_iter(earlier.iter().filter(|rival| rival.ends_search() && rival.cells.contains(cell)));
    let is_taken = |case: &Rule| rivals.iter().any(|rival| outdoes(rival, case));
    let cases = |elements: ElementSet, at: Places| {
        at.offsets().flat_map(move |(dx, dy)| {
            elements.iter().map(move |it| (ElementSet::from_iter([it]), Places::at(dx, dy)))
        })
    };
    let by_near = || {
        rule.counts.first().filter(|count| count.is_any()).is_some_and(|near| {
            let counts = |(elements, at)| [&[Count::at_least(1, elements, at)], &rule.counts[..]].concat();
            cases(near.elements, near.at).all(|case| is_taken(&Rule { counts: counts(case), ..rule.clone() }))
        })
    };
    let by_touch = || {
        rule.touch.is_some_and(|mut touch| {
            cases(touch.elements, touch.at).all(|case| {
                (touch.elements, touch.at) = case;
                is_taken(&Rule { touch: Some(touch), ..rule.clone() })
            })
        })
    };
    is_taken(rule) || by_near() || by_touch()
}
