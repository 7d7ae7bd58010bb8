//! A rule set in words.

use sandgate::Description;
use sandgate_rules::sand::chance::Chance;
use sandgate_rules::sand::{Brush, ElementSet, ElementSpec, Places, Rule, RuleSet, Trigger};

pub fn describe(rules: &RuleSet) -> Description {
    let warnings =
        rules.dead_rules().map(|rule| (rule.line, format!("this rule can never fire: {}", why_dead(rule))));
    Description { summary: summary(rules), table: table(rules), warnings: warnings.collect() }
}

fn why_dead(rule: &Rule) -> &'static str {
    match rule.trigger {
        _ if rule.cells.is_empty() => "it matches no cell",
        Trigger::Near { elements, at } | Trigger::Touching { elements, at, .. }
            if elements.is_empty() || at == Places::default() =>
        {
            "its list of neighbours or places is empty"
        }
        _ => "earlier rules take every cell that it matches",
    }
}

fn summary(rules: &RuleSet) -> String {
    format!(
        "{} elements, {} rules, {}-bit cells",
        rules.elements.len(),
        rules.rules.len(),
        rules.cell_width().bits()
    )
}

fn table(rules: &RuleSet) -> String {
    let width = rules.elements.iter().map(|spec| spec.name.chars().count()).fold("element".len(), usize::max);
    let mut lines = vec![format!("code  {:width$}  colour   key    behaviour", "element")];
    lines.extend(rules.iter().map(|(element, spec)| {
        let key = spec.key.map_or("", |key| key.name());
        format!("{:4}  {:width$}  {}  {key:5}  {}", element.0, spec.name, spec.color, behaviour(rules, spec))
    }));
    lines.push("\nline  rule".to_owned());
    lines.extend(rules.rules.iter().map(|rule| format!("{:4}  {}", rule.line, sentence(rules, rule))));
    lines.join("\n")
}

fn behaviour(rules: &RuleSet, spec: &ElementSpec) -> String {
    let mut parts = vec![spec.motion.map_or("fixed", |motion| motion.name()).to_owned()];
    let sets = [("sinks in", spec.sinks_in), ("lifts", spec.lifts), ("drops", spec.drops)];
    parts.extend(
        sets.iter()
            .filter(|(_, set)| !set.is_empty())
            .map(|(verb, set)| format!("{verb} {}", list(rules, *set))),
    );
    parts.extend(spec.source.map(|source| format!("source {}", rules.name(source))));
    parts.extend(match spec.brush {
        Brush::Solid => None,
        Brush::Share(share) => Some(format!("brush {share}")),
        Brush::Stripes => Some("brush in stripes".to_owned()),
    });
    parts.join("; ")
}

fn sentence(rules: &RuleSet, rule: &Rule) -> String {
    let mut words = vec![list(rules, rule.cells)];
    let mut effect = format!("-> {}", rules.name(rule.becomes));
    match rule.trigger {
        Trigger::Always => {}
        Trigger::Near { elements, at } => {
            words.push(format!("near {} ({})", list(rules, elements), at.words().join(", ")))
        }
        Trigger::Touching { elements, at, leaves } => {
            words.push(format!("touching {} ({})", list(rules, elements), at.words().join(", ")));
            effect += &format!(", leaving {}", rules.name(leaves));
        }
    }
    let crowd = format!("with at least {} of its 8 neighbours {}", rule.packed, list(rules, rule.cells));
    words.extend((rule.packed > 0).then_some(crowd));
    words.push(effect);
    words.extend((rule.chance != Chance::ALWAYS).then(|| format!("with chance {}", rule.chance)));
    words.extend(rule.otherwise.map(|otherwise| format!("or else {}", rules.name(otherwise))));
    words.join(" ")
}

/// Names a set, or what it leaves out if that is much shorter.
fn list(rules: &RuleSet, set: ElementSet) -> String {
    let names = |set: ElementSet| set.iter().map(|element| rules.name(element)).collect::<Vec<_>>().join("/");
    let rest = rules.select(|_| true).without(set);
    match (set.iter().count(), rest.iter().count()) {
        (0, _) => "nothing".to_owned(),
        (_, 0) => "any".to_owned(),
        (members, others) if members > 2 * others => format!("any but {}", names(rest)),
        _ => names(set),
    }
}
