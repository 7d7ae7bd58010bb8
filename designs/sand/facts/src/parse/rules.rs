//! A rule file's `rule` list.

use sandgate_base::document::{InputError, Table, Value};

use super::fraction::fraction;
use super::names::Names;
use crate::chance::{Allocator, Chance};
use crate::places::Places;
use crate::rule::{Copying, Count, Origin, Product, Rule, Touch};

const MAX_RULES: usize = 512;
const MAX_COUNTS: usize = 4;
const FIELDS: [&str; 10] =
    ["cell", "except", "near", "touching", "at", "leaves", "packed", "chance", "becomes", "otherwise"];
const LATER_FIELDS: [&str; 4] = ["near_at", "touching_at", "count", "copy"];

pub(super) fn parse(items: &[Value], names: &Names, most_draws: usize) -> Result<Vec<Rule>, InputError> {
    if let Some(extra) = items.get(MAX_RULES) {
        return Err(extra.error(format!("{} rules are more than the limit of {MAX_RULES}", items.len())));
    }
    let (mut draws, fields) = (Allocator::new(), [&FIELDS[..], &LATER_FIELDS].concat());
    items.iter().map(|item| rule(&item.table(&fields)?, names, &mut draws, most_draws)).collect()
}

fn rule(table: &Table, names: &Names, draws: &mut Allocator, most_draws: usize) -> Result<Rule, InputError> {
    check_fields(table, names)?;
    let except = table.read("except", |value| names.set(value))?.unwrap_or_default();
    let cells = names.set(table.require("cell")?)?.without(except);
    let packed = table.read("packed", |value| value.integer(1..=8))?;
    let mut counts = counts(table, names)?;
    counts.extend(packed.map(|least| Count::at_least(least, cells, Places::AROUND)));
    let mut rule = Rule {
        counts,
        touch: table.read("touching", |touching| touch(touching, table, names))?,
        copy: table.read("copy", |copy| copying(copy, table, names))?,
        chance: table.read("chance", |value| fraction(value, 256))?.unwrap_or(Chance::ALWAYS),
        becomes: table.read("becomes", |value| names.product(value))?.unwrap_or(Product::Own),
        otherwise: table.read("otherwise", |value| names.product(value))?,
        ..Rule::of(cells, table.whole.line())
    };
    match (rule.copy.is_some(), rule.products().any(|product| product == Product::Copy)) {
        (true, false) => {
            Err(table.whole.error("`copy` needs \"copy\" in `becomes`, `otherwise` or `leaves`"))
        }
        (false, true) => {
            Err(table.whole.error("\"copy\" needs the field `copy`, to say which neighbour it is"))
        }
        _ => Ok(()),
    }?;
    if rule.chance != Chance::ALWAYS {
        rule.draw = draws.allocate(rule.cells, rule.chance, rule.ends_search());
    } else if let Some(otherwise) = table.get("otherwise") {
        return Err(otherwise.error("`otherwise` needs a `chance` that can be lost"));
    }
    if rule.draw + rule.chance.draws() > most_draws {
        return Err(table.whole.error(format!(
            "too many chances can meet in one visit: the limit is {most_draws} draws of four random bits"
        )));
    }
    Ok(rule)
}

/// Refuses fields that do not go together, or that the file's format lacks.
fn check_fields(table: &Table, names: &Names) -> Result<(), InputError> {
    let has = |field| table.get(field).is_some();
    for (field, value) in LATER_FIELDS.iter().filter_map(|field| Some((field, table.get(field)?))) {
        names.needs_format_2(value, &format!("`{field}`"))?;
    }
    let cause = if has("leaves") && !has("touching") {
        "`leaves` needs `touching`, to say which neighbour it replaces"
    } else if has("at") && has("count") && !has("near") && !has("touching") {
        "a count's `at` goes inside its braces"
    } else if has("at") && !has("near") && !has("touching") {
        "`at` needs `near` or `touching`"
    } else if has("near_at") && !has("near") {
        "`near_at` needs `near`"
    } else if has("touching_at") && !has("touching") {
        "`touching_at` needs `touching`"
    } else if has("near") && has("touching") && names.needs_format_2(table.whole, "").is_err() {
        return names.needs_format_2(table.whole, "a rule with both `near` and `touching`");
    } else if has("at") && (has("near_at") || has("touching_at") || has("near") && has("touching")) {
        "`at` could mean either of `near_at` and `touching_at` here; use those"
    } else if !has("becomes") && !has("leaves") {
        "`becomes` is missing"
    } else if !has("becomes") {
        return names.needs_format_2(table.whole, "`becomes` is missing, and to leave it out");
    } else {
        return Ok(());
    };
    Err(table.whole.error(cause))
}

/// Reads a rule's `near` and then each entry of its `count`, all as counts.
fn counts(table: &Table, names: &Names) -> Result<Vec<Count>, InputError> {
    let at = table.get("near_at").or(table.get("at").filter(|_| table.get("near").is_some()));
    let at = at.map_or(Ok(Places::AROUND), |at| places(at, names))?;
    let near = table.read("near", |near| Ok(Count::at_least(1, names.set(near)?, at)))?;
    let items = table.items("count");
    if let Some(extra) = items.get(MAX_COUNTS) {
        return Err(extra.error(format!("a rule has at most {MAX_COUNTS} counts")));
    }
    near.map(Ok).into_iter().chain(items.into_iter().map(|item| count(item, names))).collect()
}

fn count(item: Value, names: &Names) -> Result<Count, InputError> {
    let table = item.table(&["of", "at", "at_least", "at_most", "exactly"])?;
    let at = table.read("at", |at| places(at, names))?.unwrap_or(Places::AROUND);
    let number = |field| table.read(field, |value| value.integer(0..=at.size()));
    let (least, most) = match (number("at_least")?, number("at_most")?, number("exactly")?) {
        (None, None, Some(exactly)) => (exactly, exactly),
        (None, None, None) | (_, _, Some(_)) => {
            return Err(
                item.error("a count takes `exactly`, or else one or both of `at_least` and `at_most`")
            );
        }
        (least, most, None) => (least.unwrap_or(0), most.unwrap_or(at.size())),
    };
    if least > most {
        return Err(item.error("`at_least` is more than `at_most`"));
    }
    Ok(Count { elements: names.set(table.require("of")?)?, at, least, most })
}

fn touch(touching: Value, table: &Table, names: &Names) -> Result<Touch, InputError> {
    let at =
        table.get("touching_at").or(table.get("at")).map_or(Ok(Places::SIDES), |at| places(at, names))?;
    if !Places::SIDES.covers(at) {
        return Err(touching.error("`touching` works on sides only, and not on corners"));
    }
    let leaves = table.read("leaves", |value| names.product(value))?;
    if leaves.is_none() {
        names.needs_format_2(table.whole, "`leaves` is missing, and to leave it out")?;
    }
    Ok(Touch { elements: names.set(touching)?, at, is_aimed: false, leaves })
}

fn copying(copy: Value, rule: &Table, names: &Names) -> Result<Copying, InputError> {
    let table = copy.table(&["from", "of"])?;
    let from = table.require("from")?.word("place to copy", &Origin::NAMES)?;
    if matches!(from, Origin::Touched | Origin::Opposite) && rule.get("touching").is_none() {
        return Err(copy.error("a copy from the touched side, or the opposite one, needs `touching`"));
    }
    Ok(Copying { from, elements: names.set(table.require("of")?)? })
}

fn places(value: Value, names: &Names) -> Result<Places, InputError> {
    let words = [&Places::NAMES[..], &Places::SIDED_NAMES].concat();
    value.items().into_iter().try_fold(Places::default(), |places, item| {
        let named = item.word("place", &words)?;
        if named != named.mirrored() {
            names.needs_format_2(item, "a place to the left or right")?;
        }
        Ok(places.with(named))
    })
}
