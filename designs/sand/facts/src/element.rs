//! What a cell can hold.

use sandgate_base::{Color, Key};

use crate::chance::Chance;

/// An element's code: its position in the rule file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(pub u8);

impl Element {
    /// Empty space.
    pub const BLANK: Self = Self(0);
    /// The number of codes that the widest cell can hold. Every code is less than this.
    pub const LIMIT: usize = 64;

    /// Returns the code as an index into a table of elements.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of elements. Bit n stands for code n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ElementSet(pub u64);

impl ElementSet {
    /// Returns whether `element` is in the set.
    pub const fn contains(self, element: Element) -> bool {
        self.0 >> element.0 & 1 == 1
    }

    /// Returns whether the set has no members.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns whether the two sets have a member in common.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Returns the union of the two sets.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns the members of this set that are not in `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Returns the members in the order of their codes.
    pub fn iter(self) -> impl Iterator<Item = Element> {
        (0..Element::LIMIT as u8).map(Element).filter(move |element| self.contains(*element))
    }
}

impl FromIterator<Element> for ElementSet {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        Self(elements.into_iter().fold(0, |bits, element| bits | 1 << element.0))
    }
}

/// The colour of the cursor, which no element may have.
pub const CURSOR_COLOR: Color = Color([0xff, 0, 0xff]);

/// How an element moves. `designs/sand/docs/rules.md` defines each motion exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Moves like a powder, and can also be pushed a step sideways.
    Grain,
    /// Falls, and slides down a diagonal when it cannot fall, so it forms heaps.
    Powder,
    /// Falls, slides down a diagonal, or else runs along its row.
    Liquid,
    /// Rises and wanders sideways.
    Gas,
}

impl Motion {
    /// Each motion's word in a rule file, in the order of the variants.
    pub const NAMES: [(&str, Self); 4] =
        [("grain", Self::Grain), ("powder", Self::Powder), ("liquid", Self::Liquid), ("gas", Self::Gas)];

    /// Returns the motion's word in a rule file.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// Which cells under the brush get the element. The others become blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Brush {
    /// Every cell gets the element.
    #[default]
    Solid,
    /// Each cell gets the element with this chance, which is a whole number of sixteenths.
    Share(Chance),
    /// The cells of even rows get the element. This suits elements that work on the cells above and below them.
    Stripes,
}

/// One entry of a rule file's `element` list. The default describes an unused code: black and inert.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ElementSpec {
    /// The name as the file spells it, of 1 to 40 characters. It is matched in any letter case.
    pub name: String,
    /// The element's colour. No two elements share one, so that a world can be saved as a picture.
    pub color: Color,
    /// The key that selects the element, if it has one.
    pub key: Option<Key>,
    /// The element that a second press of `key` selects.
    pub source: Option<Element>,
    /// The pattern in which the brush paints the element.
    pub brush: Brush,
    /// How the element moves in a visit, or `None` if it is fixed. Under momentum this is always `None`, and
    /// [`Matter::motion`](crate::momentum::Matter::motion) has the motion.
    pub motion: Option<Motion>,
    /// The elements that this one sinks through. For a powder or a liquid, they include every gas. Under momentum the
    /// set is empty, and weights decide what sinks.
    pub sinks_in: ElementSet,
    /// What this fixed element passes from below it to above it.
    pub lifts: ElementSet,
    /// What this fixed element passes from above it to below it.
    pub drops: ElementSet,
}
