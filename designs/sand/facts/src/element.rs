//! What a cell can hold.

use sandgate_base::{Color, Key};

use crate::chance::Chance;

/// An element's code: its position in the rule file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(pub u8);

impl Element {
    /// Empty space.
    pub const BLANK: Self = Self(0);
    /// How many codes the widest cell has.
    pub const LIMIT: usize = 64;

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of elements. Bit n stands for code n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ElementSet(pub u64);

impl ElementSet {
    pub const fn contains(self, element: Element) -> bool {
        self.0 >> element.0 & 1 == 1
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Element> {
        (0..Element::LIMIT as u8).map(Element).filter(move |element| self.contains(*element))
    }
}

impl FromIterator<Element> for ElementSet {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        Self(elements.into_iter().fold(0, |bits, element| bits | 1 << element.0))
    }
}

/// No element may have this colour.
pub const CURSOR_COLOR: Color = Color([0xff, 0, 0xff]);

/// How an element moves. docs/rules.md defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Grain,
    Powder,
    Liquid,
    Gas,
}

impl Motion {
    pub const NAMES: [(&str, Self); 4] =
        [("grain", Self::Grain), ("powder", Self::Powder), ("liquid", Self::Liquid), ("gas", Self::Gas)];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// Which cells under the brush get the element. The others become blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Brush {
    #[default]
    Solid,
    /// Each cell, with this chance in sixteenths.
    Share(Chance),
    /// Even rows, for elements that work on the cells above and below them.
    Stripes,
}

/// One entry of a rule file's `element` list. The default describes an unused code: black and inert.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ElementSpec {
    pub name: String,
    pub color: Color,
    pub key: Option<Key>,
    /// What a second press of `key` selects.
    pub source: Option<Element>,
    pub brush: Brush,
    pub motion: Option<Motion>,
    /// For a powder or a liquid this includes every gas.
    pub sinks_in: ElementSet,
    /// What this fixed element passes from below it to above it.
    pub lifts: ElementSet,
    /// What this fixed element passes from above it to below it.
    pub drops: ElementSet,
}
