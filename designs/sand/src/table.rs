//! A rule set in words.

use sand_facts::{Brush, Element, ElementSpec, RuleSet};
use sandgate::Description;

pub fn describe(rules: &RuleSet) -> Description {
    let reactions = rules.reactions();
    let dead = reactions.iter().zip(rules.why_dead()).filter_map(|(rule, why)| {
        let subject =
            if rule.belt.is_some() { "this element can never carry" } else { "this rule can never fire" };
        Some((rule.line, format!("{subject}: {}", why?)))
    });
    let mut warnings = Vec::from_iter(dead);
    warnings.dedup();
    Description { summary: summary(rules), table: table(rules), warnings }
}

fn summary(rules: &RuleSet) -> String {
    format!(
        "{} elements, {} rules, {}-bit cells",
        rules.elements.len(),
        rules.reactions().iter().filter(|rule| rule.belt.is_none()).count(),
        rules.cell_width().bits()
    )
}

fn table(rules: &RuleSet) -> String {
    let width = rules.elements.iter().map(|spec| spec.name.chars().count()).fold("element".len(), usize::max);
    let mut lines = vec![format!("code  {:width$}  colour   key    behaviour", "element")];
    lines.extend(rules.iter().map(|(element, spec)| {
        let key = spec.key.map_or("", |key| key.name());
        format!(
            "{:4}  {:width$}  {}  {key:5}  {}",
            element.0,
            spec.name,
            spec.color,
            behaviour(rules, element, spec)
        )
    }));
    lines.push("\nline  rule".to_owned());
    let reactions = rules.reactions().into_iter().filter(|rule| rule.belt.is_none());
    lines.extend(reactions.map(|rule| format!("{:4}  {}", rule.line, rules.wording(&rule))));
    lines.join("\n")
}

pub fn behaviour(rules: &RuleSet, element: Element, spec: &ElementSpec) -> String {
    let matter = rules.momentum().map(|momentum| momentum.of(element)).unwrap_or_default();
    let mut parts = vec![spec.motion.or(matter.motion).map_or("fixed", |motion| motion.name()).to_owned()];
    let numbers = [("weight", matter.weight), ("drag", matter.drag), ("thrown at", matter.thrown)];
    parts.extend(
        numbers.iter().filter(|(_, number)| *number > 0).map(|(name, number)| format!("{name} {number}")),
    );
    parts.extend(matter.blasts.then(|| "blasts".to_owned()));
    parts.extend(matter.support.map(|it| {
        format!(
            "stands within {} of {}, or else becomes {}",
            it.span,
            rules.list(it.on),
            rules.name(it.otherwise)
        )
    }));
    parts.extend(matter.conducts.filter(|it| it.forms[0] == element).map(|it| {
        format!("conducts the heat of {}, and glows as {}", rules.list(it.from), rules.name(it.forms[1]))
    }));
    let sets = [
        ("sinks in", spec.sinks_in),
        ("lifts", spec.lifts),
        ("drops", spec.drops),
        ("clones", matter.clones),
    ];
    parts.extend(
        sets.iter()
            .filter(|(_, set)| !set.is_empty())
            .map(|(verb, set)| format!("{verb} {}", rules.list(*set))),
    );
    parts.extend(rules.belt(element).map(|belt| {
        format!(
            "carries {} to the {}",
            rules.list(belt.cargo),
            if belt.toward > 0 { "right" } else { "left" }
        )
    }));
    parts.extend(spec.source.map(|source| format!("source {}", rules.name(source))));
    parts.extend(match spec.brush {
        Brush::Solid => None,
        Brush::Share(share) => Some(format!("brush {share}")),
        Brush::Stripes => Some("brush in stripes".to_owned()),
    });
    parts.join("; ")
}
