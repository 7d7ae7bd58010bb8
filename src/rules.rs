//! `sandgate rules`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sandgate_rules::sand::chance::Chance;
use sandgate_rules::sand::{BUILT_IN, Brush, ElementSet, ElementSpec, Places, Rule, RuleSet, Trigger};

use crate::Outcome;
use crate::output::{note, say};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sandgate rules starter --source > mine.toml
  sandgate rules mine.toml")]
pub struct Args {
    /// A built-in rule set or a rule file. Without one, the built-in sets are listed
    #[arg(value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Print the file itself, to start from
    #[arg(long, requires = "rules")]
    source: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let Some(path) = &args.rules else {
        for (name, text) in BUILT_IN {
            say!("{name:10}{}", summary(&RuleSet::parse(name, text)?));
        }
        return Ok(Outcome::Passed);
    };
    let rules = RuleSet::open(path, Path::new(""))?;
    if args.source {
        say!("{}", rules.source.trim_end());
    } else {
        print_table(&rules);
    }
    for rule in rules.dead_rules() {
        let why = match rule.trigger {
            _ if rule.cells.is_empty() => "it matches no cell",
            Trigger::Near { elements, at } | Trigger::Touching { elements, at, .. }
                if elements.is_empty() || at == Places::default() =>
            {
                "its list of neighbours or places is empty"
            }
            _ => "earlier rules take every cell that it matches",
        };
        note!("warning: {}:{}: this rule can never fire: {why}", path.display(), rule.line);
    }
    Ok(Outcome::Passed)
}

fn summary(rules: &RuleSet) -> String {
    format!(
        "{} elements, {} rules, {}-bit cells",
        rules.elements.len(),
        rules.rules.len(),
        rules.cell_width().bits()
    )
}

fn print_table(rules: &RuleSet) {
    let width = rules.elements.iter().map(|spec| spec.name.chars().count()).fold("element".len(), usize::max);
    say!("{}\n\ncode  {:width$}  colour   key    behaviour", summary(rules), "element");
    for (element, spec) in rules.iter() {
        let key = spec.key.map_or("", |key| key.name());
        say!("{:4}  {:width$}  {}  {key:5}  {}", element.0, spec.name, spec.color, behaviour(rules, spec));
    }
    say!("\nline  rule");
    for rule in &rules.rules {
        say!("{:4}  {}", rule.line, sentence(rules, rule));
    }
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
