//! The goals of coverage, which are the rules and motions that a run can exercise.

use sand_facts::rule::{Product, Rule};
use sand_facts::{Element, ElementSet, Motion, RuleSet};
use sand_model::story::Tally;
use sandgate::coverage::{Goal, Reached};

/// One thing that a run should make happen.
#[derive(Clone, Copy)]
pub enum Aim {
    /// The reaction of this index fires, by winning its chance (`true`) or by losing it (`false`).
    Rule(usize, bool),
    Moves(Element),
    Sinks(Element),
    Lifts(Element),
    Drops(Element),
    /// The element is thrown, loses its support, pours a clone, or begins or ceases to glow.
    Acts(Element),
    /// A current moves the element.
    Carried(Element),
}

/// Lists a rule set's aims, in the same order as [`goals`].
pub fn aims(rules: &RuleSet) -> Vec<Aim> {
    let reactions = rules.reactions().into_iter().enumerate().flat_map(|(number, rule)| {
        [Some(Aim::Rule(number, true)), rule.otherwise.map(|_| Aim::Rule(number, false))]
    });
    let motions = rules.iter().flat_map(|(element, spec)| {
        let unless_empty = |set: ElementSet, aim| (!set.is_empty()).then_some(aim);
        let matter = rules.momentum().map(|momentum| momentum.of(element)).unwrap_or_default();
        [
            spec.motion.or(matter.motion).map(|_| Aim::Moves(element)),
            unless_empty(sinks_in(rules, element), Aim::Sinks(element)),
            unless_empty(spec.lifts, Aim::Lifts(element)),
            unless_empty(spec.drops, Aim::Drops(element)),
            act(rules, element).map(|_| Aim::Acts(element)),
            (matter.motion == Some(Motion::Liquid)).then_some(Aim::Carried(element)),
        ]
    });
    reactions.chain(motions).flatten().collect()
}

pub fn sinks_in(rules: &RuleSet, element: Element) -> ElementSet {
    let Some(momentum) = rules.momentum() else {
        return rules.elements[element.index()].sinks_in.without(ElementSet::from_iter([Element::BLANK]));
    };
    let own = momentum.of(element);
    momentum.select(|it| {
        it.motion == Some(Motion::Liquid) && own.motion != Some(Motion::Gas) && it.weight < own.weight
    })
}

/// Returns the words for an element's special act under momentum, if it has one. Being thrown counts only if a rule can
/// make the element.
fn act(rules: &RuleSet, element: Element) -> Option<&'static str> {
    let matter = rules.momentum()?.of(element);
    let makes = |rule: &Rule| rule.products().any(|product| product == Product::Element(element));
    let acts = [
        (matter.thrown > 0 && rules.reactions().iter().any(makes), "is thrown"),
        (matter.support.is_some(), "loses its support"),
        (!matter.clones.is_empty(), "pours"),
        (matter.conducts.is_some_and(|it| it.forms[0] == element), "begins to glow"),
        (matter.conducts.is_some(), "cools"),
    ];
    acts.into_iter().find_map(|(applies, verb)| applies.then_some(verb))
}

pub fn goals(rules: &RuleSet) -> Vec<Goal> {
    let (reactions, dead) = (rules.reactions(), rules.why_dead());
    let motion = |element: Element, verb: &str| {
        let is_taken = reactions.iter().any(|rule| {
            rule.cells.contains(element)
                && rule.ends_search()
                && (rule.counts.is_empty() && rule.touch.is_none() && rule.copy.is_none())
        });
        let impossible =
            (is_taken && rules.momentum().is_none()).then_some("a rule always takes the cell first");
        Goal {
            kind: "motion",
            line: rules.line(element),
            text: format!("{} {verb}", rules.name(element)),
            impossible,
        }
    };
    let goal = |aim| match aim {
        Aim::Rule(number, wins) => {
            let rule = &reactions[number];
            let ending = if wins { "" } else { ", losing its chance" };
            let kind = if rule.belt.is_some() { "motion" } else { "rule" };
            Goal { kind, line: rule.line, text: rules.wording(rule) + ending, impossible: dead[number] }
        }
        Aim::Moves(element) => motion(element, "moves"),
        Aim::Sinks(element) => motion(element, "sinks"),
        Aim::Lifts(element) => motion(element, "lifts"),
        Aim::Drops(element) => motion(element, "drops"),
        Aim::Acts(element) => motion(element, act(rules, element).unwrap_or_default()),
        Aim::Carried(element) => motion(element, "is carried by a current"),
    };
    aims(rules).into_iter().map(goal).collect()
}

pub fn reached(aims: &[Aim], tally: &Tally) -> Reached {
    let has = |aim: &Aim| match *aim {
        Aim::Rule(number, wins) => tally.fired[number][usize::from(wins)],
        Aim::Moves(element) => tally.moved.contains(element),
        Aim::Sinks(element) => tally.sank.contains(element),
        Aim::Lifts(element) => tally.lifted.contains(element),
        Aim::Drops(element) => tally.dropped.contains(element),
        Aim::Acts(element) => tally.acted.contains(element),
        Aim::Carried(element) => tally.carried.contains(element),
    };
    aims.iter().map(has).collect()
}
