//! The names of elements and tags, which share one namespace.

use std::collections::BTreeMap;

use sandgate_base::document::{InputError, Value};

use crate::element::{Element, ElementSet};
use crate::rule::Product;

const MAX_NAME_CHARS: usize = 40;
const ANY: &str = "any";
/// The products that format 2 adds.
const WORDS: [(&str, Product); 2] = [("self", Product::Own), ("copy", Product::Copy)];

pub(super) struct Names {
    format: i64,
    elements: Vec<String>,
    tags: BTreeMap<String, ElementSet>,
}

impl Names {
    pub(super) fn new(format: i64) -> Self {
        Self { format, elements: Vec::new(), tags: BTreeMap::new() }
    }

    /// Fails if the file is of format 1. The error points at `value`, and says that `what` needs format 2.
    pub(super) fn needs_format_2(&self, value: Value, what: &str) -> Result<(), InputError> {
        if self.format >= 2 {
            Ok(())
        } else {
            Err(value.error(format!("{what} needs `format = 2` at the top of the file")))
        }
    }

    /// Reads a product, which is an element's name, `self` or `copy`.
    pub(super) fn product(&self, value: Value) -> Result<Product, InputError> {
        let name = value.text()?.to_lowercase();
        match WORDS.iter().find(|(word, _)| *word == name && self.find(word).is_none()) {
            Some((word, product)) => self.needs_format_2(value, &format!("`{word}`")).map(|()| *product),
            None => self.element(value).map(Product::Element),
        }
    }

    pub(super) fn add_element(&mut self, value: Value) -> Result<(), InputError> {
        let name = new_name(value)?;
        if self.elements.contains(&name) {
            return Err(value.error(format!("two elements are named `{name}`")));
        }
        if self.format >= 2 && WORDS.iter().any(|(word, _)| *word == name) {
            return Err(value.error(format!("`{name}` is a word of format 2; choose another name")));
        }
        self.elements.push(name);
        Ok(())
    }

    /// Gives `element` a tag. Call it only after every element has been added, so that a clash of names is found.
    pub(super) fn add_tag(&mut self, value: Value, element: Element) -> Result<(), InputError> {
        let (name, member) = (new_name(value)?, ElementSet::from_iter([element]));
        if self.elements.contains(&name) {
            return Err(value.error(format!("the tag `{name}` is also an element's name")));
        }
        let members = self.tags.entry(name).or_default();
        *members = members.with(member);
        Ok(())
    }

    /// Reads the name of exactly one element. A tag or `any` is an error.
    pub(super) fn element(&self, value: Value) -> Result<Element, InputError> {
        let name = value.text()?.to_lowercase();
        self.find(&name).ok_or_else(|| match self.group(&name) {
            Some(_) => value.must_be(format!("one element, but `{name}` names a group")),
            None => value.unknown("element", self.elements.iter().map(String::as_str)),
        })
    }

    /// Reads a set, which is an element, a tag, `any`, or a list of those.
    pub(super) fn set(&self, value: Value) -> Result<ElementSet, InputError> {
        value.items().into_iter().try_fold(ElementSet::default(), |set, item| {
            let name = item.text()?.to_lowercase();
            let members = self
                .find(&name)
                .map(|element| ElementSet::from_iter([element]))
                .or_else(|| self.group(&name));
            let known = self.elements.iter().chain(self.tags.keys()).map(String::as_str);
            Ok(set.with(members.ok_or_else(|| item.unknown("element or tag", known.chain([ANY])))?))
        })
    }

    fn find(&self, name: &str) -> Option<Element> {
        self.elements.iter().position(|known| known == name).map(|code| Element(code as u8))
    }

    fn group(&self, name: &str) -> Option<ElementSet> {
        if name == ANY {
            return Some((0..self.elements.len() as u8).map(Element).collect());
        }
        self.tags.get(name).copied()
    }
}

fn new_name(value: Value) -> Result<String, InputError> {
    let name = value.text()?;
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS || name.chars().any(char::is_control) {
        return Err(value.must_be(format!("1 to {MAX_NAME_CHARS} printable characters")));
    }
    if name.eq_ignore_ascii_case(ANY) {
        return Err(value.error("`any` already stands for every element; choose another name"));
    }
    Ok(name.to_lowercase())
}
