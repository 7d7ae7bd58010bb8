//! The fields that an element has under `update = "momentum"`.

use sandgate_base::Color;
use sandgate_base::document::{InputError, Table, Value};

use super::elements::color;
use super::names::Names;
use crate::element::{Element, ElementSet, ElementSpec, Motion};
use crate::momentum::look::{Look, Texture, blend};
use crate::momentum::{Conduction, GLOWING, HEAVIEST, Matter, Momentum, Support, TOP_SPEED};

/// A conductor loses a whole number of degrees in each cell, so a longer reach could be far from what was asked for.
const MOST_REACH: u8 = 16;

/// Each field's name, and the kind of element that may have it.
pub(super) const FIELDS: [(&str, Owner); 10] = [
    ("weight", Owner::Loose),
    ("drag", Owner::Loose),
    ("thrown", Owner::Loose),
    ("blasts", Owner::Gas),
    ("support", Owner::Fixed),
    ("clones", Owner::Fixed),
    ("conducts", Owner::Fixed),
    ("shade", Owner::Any),
    ("texture", Owner::Any),
    ("foam", Owner::Liquid),
];

#[derive(Clone, Copy)]
pub(super) enum Owner {
    Any,
    Fixed,
    Loose,
    Liquid,
    Gas,
}

/// Reads the elements' fields for momentum. `update` is the file's `update` field if that chooses momentum. Otherwise
/// it is `None`, and any of these fields is an error.
///
/// Under momentum a visit applies no motion, so the motions are moved out of `specs` and into the result.
pub(super) fn parse(
    update: Option<Value>,
    tables: &[Table],
    specs: &mut [ElementSpec],
    names: &Names,
) -> Result<Option<Momentum>, InputError> {
    let Some(update) = update else {
        let mut given =
            tables.iter().flat_map(|table| FIELDS.map(|(field, _)| Some((field, table.get(field)?))));
        return given.find_map(|it| it).map_or(Ok(None), |(field, value)| {
            Err(value.error(format!("`{field}` needs `update = \"momentum\"` at the top of the file")))
        });
    };
    names.needs_format_2(update, "momentum")?;
    let each = (0..).zip(tables).zip(&*specs).map(|((code, table), spec)| {
        check_owners(table, spec, Element(code)).and_then(|()| matter(table, spec, names))
    });
    let mut momentum = Momentum { matter: each.collect::<Result<_, _>>()?, line: update.line() };
    for (code, table) in (0..).zip(tables) {
        if let Some(value) = table.get("conducts") {
            conduct(value, Element(code), &mut momentum, names)?;
        }
    }
    // Two conductors would otherwise keep each other glowing.
    let conductors = momentum.select(|matter| matter.conducts.is_some());
    momentum
        .matter
        .iter_mut()
        .flat_map(|matter| &mut matter.conducts)
        .for_each(|it| it.from = it.from.without(conductors));
    let (elements, liquids) = (specs.len(), momentum.foams().count());
    if elements + liquids > Element::LIMIT {
        return Err(update.error(format!(
            "under momentum a liquid takes two of the {} codes, but there are {elements} elements and {liquids} are liquids",
            Element::LIMIT
        )));
    }
    specs.iter_mut().for_each(|spec| (spec.motion, spec.sinks_in) = (None, ElementSet::default()));
    Ok(Some(momentum))
}

fn check_owners(table: &Table, spec: &ElementSpec, element: Element) -> Result<(), InputError> {
    for (field, owner) in FIELDS {
        let (may, who) = match owner {
            Owner::Any => continue,
            Owner::Fixed => {
                (spec.motion.is_none() && element != Element::BLANK, "a fixed element other than the first")
            }
            Owner::Loose => (spec.motion.is_some(), "an element with a motion"),
            Owner::Liquid => (spec.motion == Some(Motion::Liquid), "a liquid"),
            Owner::Gas => (spec.motion == Some(Motion::Gas), "a gas"),
        };
        if let Some(value) = table.get(field).filter(|_| !may) {
            return Err(value.error(format!("only {who} can have `{field}`")));
        }
    }
    match (table.get("sinks_in"), table.get("support").and(table.get("clones"))) {
        (Some(value), _) => {
            Err(value.error("under momentum `weight` says what sinks, and there is no `sinks_in`"))
        }
        (_, Some(value)) => Err(value.error("an element cannot have both `support` and `clones`")),
        _ => Ok(()),
    }
}

fn matter(table: &Table, spec: &ElementSpec, names: &Names) -> Result<Matter, InputError> {
    let number = |field, range| table.read(field, |value| value.integer(range));
    let (weight, drag) = match spec.motion {
        None => (0, 0),
        Some(Motion::Gas) => (1, 4),
        Some(Motion::Liquid) => (6, 0),
        Some(Motion::Grain | Motion::Powder) => (10, 0),
    };
    let clones = table.read("clones", |value| names.set(value))?.unwrap_or_default();
    let itself = ElementSet::from_iter([Element::BLANK, names.element(table.require("name")?)?]);
    Ok(Matter {
        motion: spec.motion,
        weight: number("weight", 1..=HEAVIEST)?.unwrap_or(weight),
        drag: number("drag", 0..=TOP_SPEED - 1)?.unwrap_or(drag),
        thrown: number("thrown", 1..=TOP_SPEED)?.unwrap_or(0),
        blasts: table.read("blasts", Value::flag)?.unwrap_or(false),
        support: table.read("support", |value| support(value, names))?,
        clones: clones.without(itself),
        conducts: None,
        look: look(table, spec.color)?,
    })
}

fn support(value: Value, names: &Names) -> Result<Support, InputError> {
    let table = value.table(&["on", "span", "otherwise"])?;
    Ok(Support {
        on: names.set(table.require("on")?)?,
        span: table.require("span")?.integer(0..=250)?,
        otherwise: names.element(table.require("otherwise")?)?,
    })
}

/// Reads the `conducts` of the element `cold`, and gives it to both forms of that material.
fn conduct(value: Value, cold: Element, momentum: &mut Momentum, names: &Names) -> Result<(), InputError> {
    let table = value.table(&["from", "reach", "glows"])?;
    let (from, forms) = (names.set(table.require("from")?)?, [cold, names.element(table.require("glows")?)?]);
    let reach = table.require("reach")?.integer(1..=MOST_REACH)?;
    let loss = (u8::MAX - GLOWING) / reach;
    for form in forms {
        let matter = &mut momentum.matter[form.index()];
        let has_state = matter.support.is_some() || !matter.clones.is_empty() || matter.conducts.is_some();
        if has_state || matter.motion.is_some() || form == Element::BLANK {
            return Err(value.error(
                "a conductor and what it `glows` as must be two fixed elements, with no `support`, `clones` or other `conducts`",
            ));
        }
        matter.conducts = Some(Conduction { from, loss, forms });
    }
    Ok(())
}

fn look(table: &Table, own: Color) -> Result<Look, InputError> {
    let shade = table.read("shade", color)?.unwrap_or(blend([own, Color::BLACK], 1, 8));
    let foam = table.read("foam", color)?.unwrap_or(blend([own, Color::WHITE], 1, 2));
    let texture = table.read("texture", |value| value.word("texture", &Texture::NAMES))?;
    Ok(Look {
        calm: [own, shade],
        foam: [blend([own, foam], 1, 4), foam],
        texture: texture.unwrap_or_default(),
    })
}
