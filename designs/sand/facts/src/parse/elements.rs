//! A rule file's `element` list.

use sandgate_base::Color;
use sandgate_base::document::{InputError, Table, Value};

use super::fraction::fraction;
use super::matter;
use super::names::Names;
use crate::chance::Chance;
use crate::controls::Control;
use crate::element::{Brush, CURSOR_COLOR, Element, ElementSet, ElementSpec, Motion};
use crate::momentum::Momentum;
use crate::rule::Belt;

const FIELDS: [&str; 12] = [
    "name", "color", "key", "source", "brush", "motion", "sinks_in", "lifts", "drops", "carries", "toward",
    "tags",
];

pub(super) struct Elements {
    pub specs: Vec<ElementSpec>,
    pub belts: Vec<Belt>,
    pub momentum: Option<Momentum>,
    pub lines: Vec<usize>,
    pub names: Names,
}

/// Reads and checks the elements. `update` is the file's `update` field if that chooses momentum, and otherwise `None`.
pub(super) fn parse(list: Value, format: i64, update: Option<Value>) -> Result<Elements, InputError> {
    let items = list.items();
    if !(2..=Element::LIMIT).contains(&items.len()) {
        return Err(list.error(format!(
            "a rule set has 2 to {} elements, not {}",
            Element::LIMIT,
            items.len()
        )));
    }
    let fields = [&FIELDS[..], &matter::FIELDS.map(|(field, _)| field)].concat();
    let tables = items.into_iter().map(|item| item.table(&fields)).collect::<Result<Vec<_>, _>>()?;

    let mut names = Names::new(format);
    for table in &tables {
        names.add_element(table.require("name")?)?;
    }
    for (code, table) in (0..).zip(&tables) {
        table.items("tags").into_iter().try_for_each(|tag| names.add_tag(tag, Element(code)))?;
    }

    let mut specs: Vec<ElementSpec> = Vec::new();
    for table in &tables {
        let spec = element(table, &names)?;
        check(&spec, &specs).map_err(|cause| table.whole.error(format!("`{}` {cause}", spec.name)))?;
        specs.push(spec);
    }
    let gases =
        (0..).zip(&specs).filter(|(_, spec)| spec.motion == Some(Motion::Gas)).map(|(code, _)| Element(code));
    let gases: ElementSet = gases.collect();
    for spec in specs.iter_mut().filter(|spec| matches!(spec.motion, Some(Motion::Powder | Motion::Liquid))) {
        spec.sinks_in = spec.sinks_in.with(gases);
    }
    let movers =
        (0..).zip(&specs).filter(|(_, spec)| spec.motion.is_some()).map(|(code, _)| Element(code)).collect();
    let belts =
        (0..).zip(&tables).filter_map(|(code, table)| belt(table, Element(code), movers, &names).transpose());
    let (belts, lines) =
        (belts.collect::<Result<_, _>>()?, tables.iter().map(|table| table.whole.line()).collect());
    let momentum = matter::parse(update, &tables, &mut specs, &names)?;
    Ok(Elements { specs, belts, momentum, lines, names })
}

fn belt(
    table: &Table,
    element: Element,
    movers: ElementSet,
    names: &Names,
) -> Result<Option<Belt>, InputError> {
    let Some(field) = table.get("carries").or(table.get("toward")) else { return Ok(None) };
    names.needs_format_2(field, "`carries`")?;
    let carries = table.require("carries")?;
    let cargo = ElementSet(names.set(carries)?.0 & movers.0);
    if element == Element::BLANK || movers.contains(element) {
        return Err(carries.error("only a fixed element other than the first can have `carries`"));
    }
    if cargo.is_empty() {
        return Err(carries.must_be("a set with an element that has a motion, as fixed ones are not carried"));
    }
    let toward = table.require("toward")?.word("side", &[("left", -1), ("right", 1)])?;
    Ok(Some(Belt { element, cargo, toward }))
}

fn element(table: &Table, names: &Names) -> Result<ElementSpec, InputError> {
    let set = |field| Ok(table.read(field, |value| names.set(value))?.unwrap_or_default());
    Ok(ElementSpec {
        name: table.require("name")?.text()?.to_owned(),
        color: color(table.require("color")?)?,
        key: table.read("key", Value::key)?,
        source: table.read("source", |value| names.element(value))?,
        brush: table.read("brush", brush)?.unwrap_or_default(),
        motion: table.read("motion", motion)?.flatten(),
        sinks_in: set("sinks_in")?,
        lifts: set("lifts")?,
        drops: set("drops")?,
    })
}

fn check(spec: &ElementSpec, earlier: &[ElementSpec]) -> Result<(), String> {
    let carries = !spec.lifts.with(spec.drops).is_empty();
    let falls = spec.motion.is_some_and(|motion| motion != Motion::Gas);
    let cause = if let Some(twin) = earlier.iter().find(|other| other.color == spec.color) {
        &format!("has the same colour as `{}`, so a saved world could not tell them apart", twin.name)
    } else if let Some(twin) = earlier.iter().find(|other| other.key.is_some() && other.key == spec.key) {
        &format!("has the same key as `{}`", twin.name)
    } else if let Some(key) = spec.key.filter(|key| Control::of(*key).is_some()) {
        &format!("has the key `{}`, which is one of the game's controls", key.name())
    } else if spec.color == CURSOR_COLOR {
        "has the colour #ff00ff, which is the cursor's"
    } else if earlier.is_empty() && (spec.motion.is_some() || carries) {
        "is the first element, which is empty space and moves nothing"
    } else if !spec.sinks_in.is_empty() && !falls {
        "has `sinks_in` but no motion that falls"
    } else if carries && spec.motion.is_some() {
        "has a motion, but only a fixed element can have `lifts` or `drops`"
    } else if spec.lifts.with(spec.drops).contains(Element::BLANK) {
        "cannot lift or drop empty space"
    } else if spec.source.is_some() && spec.key.is_none() {
        "has a `source` but no `key` to select it with"
    } else {
        return Ok(());
    };
    Err(cause.to_owned())
}

pub(super) fn color(value: Value) -> Result<Color, InputError> {
    let digits = value.text().ok().map(|text| text.strip_prefix('#').unwrap_or(text));
    let digits =
        digits.filter(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let packed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    packed.map(Color::unpack).ok_or_else(|| value.must_be("six hex digits in quotes, such as \"#eecc80\""))
}

fn motion(value: Value) -> Result<Option<Motion>, InputError> {
    let moving = Motion::NAMES.map(|(name, motion)| (name, Some(motion)));
    value.word("motion", &[&moving[..], &[("fixed", None)]].concat())
}

fn brush(value: Value) -> Result<Brush, InputError> {
    if value.text().is_ok_and(|text| text.eq_ignore_ascii_case("stripes")) {
        return Ok(Brush::Stripes);
    }
    value
        .share()
        .map_err(|_| value.must_be("from 0 to 1 in steps of 1/16, such as \"3/4\", or \"stripes\""))?;
    let share = fraction(value, 16)?;
    Ok(if share == Chance::ALWAYS { Brush::Solid } else { Brush::Share(share) })
}
