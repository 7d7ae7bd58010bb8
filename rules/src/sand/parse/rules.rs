//! A rule file's `rule` list.

use super::fraction::fraction;
use super::names::Names;
use crate::document::{InputError, Table, Value};
use crate::sand::chance::{Allocator, Chance, MAX_DRAWS};
use crate::sand::rule::{Places, Rule, Trigger};

const MAX_RULES: usize = 512;
const FIELDS: [&str; 10] =
    ["cell", "except", "near", "touching", "at", "leaves", "packed", "chance", "becomes", "otherwise"];

pub(super) fn parse(items: &[Value], names: &Names) -> Result<Vec<Rule>, InputError> {
    if let Some(extra) = items.get(MAX_RULES) {
        return Err(extra.error(format!("{} rules are more than the limit of {MAX_RULES}", items.len())));
    }
    let mut draws = Allocator::new();
    items.iter().map(|item| rule(&item.table(&FIELDS)?, names, &mut draws)).collect()
}

fn rule(table: &Table, names: &Names, draws: &mut Allocator) -> Result<Rule, InputError> {
    let except = table.read("except", |value| names.set(value))?.unwrap_or_default();
    let mut rule = Rule {
        cells: names.set(table.require("cell")?)?.without(except),
        trigger: trigger(table, names)?,
        packed: table.read("packed", |value| value.integer(1..=8))?.unwrap_or(0),
        chance: table.read("chance", |value| fraction(value, 256))?.unwrap_or(Chance::ALWAYS),
        draw: 0,
        becomes: names.element(table.require("becomes")?)?,
        otherwise: table.read("otherwise", |value| names.element(value))?,
        line: table.whole.line(),
    };
    if rule.chance == Chance::ALWAYS {
        return match table.get("otherwise") {
            Some(otherwise) => Err(otherwise.error("`otherwise` needs a `chance` that can be lost")),
            None => Ok(rule),
        };
    }
    rule.draw = draws.allocate(rule.cells, rule.chance, rule.ends_search());
    if rule.draw + rule.chance.draws() > MAX_DRAWS {
        return Err(table.whole.error(format!(
            "too many chances can meet in one visit: the limit is {MAX_DRAWS} draws of four random bits"
        )));
    }
    Ok(rule)
}

fn trigger(table: &Table, names: &Names) -> Result<Trigger, InputError> {
    let at = table.read("at", places)?;
    match (table.get("near"), table.get("touching"), table.get("leaves")) {
        (Some(_), Some(touching), _) => Err(touching.error("a rule takes `near` or `touching`, not both")),
        (_, None, Some(leaves)) => {
            Err(leaves.error("`leaves` needs `touching`, to say which neighbour it replaces"))
        }
        (None, None, None) if at.is_some() => Err(table.whole.error("`at` needs `near` or `touching`")),
        (None, None, None) => Ok(Trigger::Always),
        (Some(near), None, None) => {
            Ok(Trigger::Near { elements: names.set(near)?, at: at.unwrap_or(Places::AROUND) })
        }
        (None, Some(touching), _) => {
            let at = at.unwrap_or(Places::SIDES);
            if !Places::SIDES.covers(at) {
                return Err(touching.error("`touching` works on sides only: above, below or beside"));
            }
            Ok(Trigger::Touching {
                elements: names.set(touching)?,
                at,
                leaves: names.element(table.require("leaves")?)?,
            })
        }
    }
}

fn places(value: Value) -> Result<Places, InputError> {
    let mut items = value.items().into_iter();
    items.try_fold(Places::default(), |places, item| Ok(places.with(item.word("place", &Places::NAMES)?)))
}
