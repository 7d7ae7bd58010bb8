//! The elements as the window's palette shows them. Their groups and tooltips are made from the rules.

use sand_facts::rule::Rule;
use sand_facts::{Element, ElementSet, Motion, RuleSet};
use sandgate::editor::Swatch;

use super::table::behaviour;

/// More rules than this would push a tooltip off the screen.
const MOST_RULES: usize = 10;
const MOST_NAMES: usize = 3;

pub fn swatches(rules: &RuleSet, elements: &[Element]) -> Vec<Swatch> {
    let swatch = |element: Element| {
        let spec = &rules.elements[element.index()];
        let keys = rules.key_for(element).map(|(key, presses)| key.name().repeat(presses));
        Swatch {
            name: spec.name.clone(),
            color: spec.color,
            group: group(rules, element).1,
            keys: keys.unwrap_or_default(),
            help: help(rules, element),
        }
    };
    elements.iter().copied().map(swatch).collect()
}

/// Returns the elements that the palette offers, group by group.
pub fn elements(rules: &RuleSet) -> Vec<Element> {
    let mut elements = Vec::from_iter(rules.select(|_| true).without(rules.internal_states()).iter());
    elements.sort_by_key(|element| group(rules, *element));
    elements
}

/// Returns the place of the element's group in the palette, and its heading.
fn group(rules: &RuleSet, element: Element) -> (u8, &'static str) {
    let motion = rules.elements[element.index()].motion;
    match motion.or(rules.momentum().and_then(|momentum| momentum.of(element).motion)) {
        _ if element == Element::BLANK => (0, "Eraser"),
        _ if rules.elements.iter().any(|spec| spec.source == Some(element)) => (6, "Sources"),
        // In `classic` even water is a grain.
        Some(Motion::Grain) => (1, "Falling"),
        Some(Motion::Powder) => (2, "Powders"),
        Some(Motion::Liquid) => (3, "Liquids"),
        Some(Motion::Gas) => (4, "Gases"),
        None => (5, "Fixed"),
    }
}

/// Says how the element moves, what it turns into, and then what it does to its neighbours.
fn help(rules: &RuleSet, element: Element) -> String {
    // A set of most of the elements says nothing about any one of them.
    let names =
        |set: ElementSet| set.contains(element) && set.iter().count() <= rules.elements.len().div_ceil(2);
    let is_cause = |rule: &&Rule| {
        let neighbours = rule.counts.iter().map(|count| count.elements);
        neighbours.chain(rule.touch.map(|touch| touch.elements)).any(names)
    };
    let (own, others): (Vec<&Rule>, Vec<&Rule>) = rules.rules.iter().partition(|rule| names(rule.cells));
    let told = Vec::from_iter(own.into_iter().chain(others.into_iter().filter(is_cause)));

    let mut lines = vec![behaviour(rules, element, &rules.elements[element.index()])];
    lines.extend(
        told.iter()
            .take(MOST_RULES)
            .map(|rule| format!("• {}", abridged(&rules.wording(rule), &rules.name(element)))),
    );
    let rest = told.len().saturating_sub(MOST_RULES);
    lines.extend((rest > 0).then(|| format!("and {rest} more, which `sandgate rules` lists")));
    lines.join("\n")
}

/// Cuts each long list of elements in a rule's wording down to a few. It keeps the one that the tooltip is about.
fn abridged(wording: &str, own: &str) -> String {
    let word = |word: &str| {
        let mut names = Vec::from_iter(word.split('/'));
        if names.len() <= MOST_NAMES + 1 {
            return word.to_owned();
        }
        names.sort_by_key(|name| *name != own);
        format!("{} or {} more", names[..MOST_NAMES].join("/"), names.len() - MOST_NAMES)
    };
    Vec::from_iter(wording.split(' ').map(word)).join(" ")
}
