//! The elements as the window's palette shows them. Their groups and tooltips are made from the rules.

use sand_facts::rule::Rule;
use sand_facts::{Element, ElementSet, Motion, RuleSet};
use sandgate::editor::Swatch;

use super::table::behaviour;

/// More rules than this would push a tooltip off the screen.
const MOST_RULES: usize = 10;

pub fn swatches(rules: &RuleSet, elements: Vec<Element>) -> Vec<Swatch> {
    let swatch = |element: Element| {
        let spec = &rules.elements[element.index()];
        let keys = rules.key_for(element).map(|(key, presses)| key.name().repeat(presses));
        Swatch {
            name: spec.name.clone(),
            color: spec.color,
            group: group(rules, element),
            keys: keys.unwrap_or_default(),
            help: help(rules, element),
        }
    };
    elements.into_iter().map(swatch).collect()
}

fn group(rules: &RuleSet, element: Element) -> &'static str {
    let motion = rules.elements[element.index()].motion;
    match motion.or(rules.momentum().and_then(|momentum| momentum.of(element).motion)) {
        _ if element == Element::BLANK => "Eraser",
        _ if rules.elements.iter().any(|spec| spec.source == Some(element)) => "Sources",
        Some(Motion::Grain | Motion::Powder) => "Powders",
        Some(Motion::Liquid) => "Liquids",
        Some(Motion::Gas) => "Gases",
        None => "Fixed",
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
    lines.extend(told.iter().take(MOST_RULES).map(|rule| format!("• {}", rules.wording(rule))));
    let rest = told.len().saturating_sub(MOST_RULES);
    lines.extend((rest > 0).then(|| format!("and {rest} more, which `sandgate rules` lists")));
    lines.join("\n")
}
