//! A rule, as the model and the hardware take it.

use crate::chance::Chance;
use crate::element::{Element, ElementSet};
use crate::places::Places;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub cells: ElementSet,
    /// All must hold.
    pub counts: Vec<Count>,
    pub touch: Option<Touch>,
    pub copy: Option<Copying>,
    pub chance: Chance,
    /// The first of the draws that decide `chance`.
    pub draw: usize,
    pub becomes: Product,
    /// What a matching cell becomes when it loses the chance. Without it, later rules are tried.
    pub otherwise: Option<Product>,
    /// The element whose `carries` this stands for.
    pub belt: Option<Element>,
    /// Where it stands in its file.
    pub line: usize,
}

/// From `least` to `most` of these places held one of `elements` in the previous frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub elements: ElementSet,
    pub at: Places,
    pub least: u8,
    pub most: u8,
}

/// The side that this visit touches is among `at`, and holds one of `elements` now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    pub elements: ElementSet,
    pub at: Places,
    /// `at` is left or right, and is touched in every visit.
    pub is_aimed: bool,
    /// Nothing, if the neighbour is left alone.
    pub leaves: Option<Product>,
}

/// This neighbour holds one of `elements` now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copying {
    pub from: Origin,
    pub elements: ElementSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Above,
    Below,
    Left,
    Right,
    Touched,
    /// Across the cell from the touched side.
    Opposite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Element(Element),
    /// What the visited cell holds.
    Own,
    /// What the rule's [`Copying`] found.
    Copy,
}

/// An element's `carries` and `toward`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Belt {
    pub element: Element,
    pub cargo: ElementSet,
    /// +1 for the right, or -1.
    pub toward: isize,
}

impl Origin {
    pub const NAMES: [(&str, Self); 6] = [
        ("above", Self::Above),
        ("below", Self::Below),
        ("left", Self::Left),
        ("right", Self::Right),
        ("touched", Self::Touched),
        ("opposite", Self::Opposite),
    ];
}

impl Count {
    pub const fn at_least(least: u8, elements: ElementSet, at: Places) -> Self {
        Self { elements, at, least, most: at.size() }
    }

    /// Whether it is a `near`.
    pub const fn is_any(self) -> bool {
        self.least == 1 && !self.has_ceiling()
    }

    pub const fn has_ceiling(self) -> bool {
        self.most < self.at.size()
    }
}

impl Rule {
    /// One with no conditions, that changes nothing.
    pub(crate) fn of(cells: ElementSet, line: usize) -> Self {
        Self {
            cells,
            counts: Vec::new(),
            touch: None,
            copy: None,
            chance: Chance::ALWAYS,
            draw: 0,
            becomes: Product::Own,
            otherwise: None,
            belt: None,
            line,
        }
    }

    /// Whether a cell that matches this rule never reaches a later one.
    pub fn ends_search(&self) -> bool {
        self.chance == Chance::ALWAYS || self.otherwise.is_some()
    }

    pub fn leaves(&self) -> Option<Product> {
        self.touch?.leaves
    }

    pub fn products(&self) -> impl Iterator<Item = Product> {
        [Some(self.becomes), self.otherwise, self.leaves()].into_iter().flatten()
    }
}

impl Belt {
    /// The first moves the cargo, and the second keeps it from its own motion. A cell moves only from where it stood in
    /// the previous frame to where nothing did, so it moves once, and a train is as quick with the scan as against it.
    pub(crate) fn reactions(self, line: usize) -> [Rule; 2] {
        let (blank, side) = (ElementSet::from_iter([Element::BLANK]), Places::at(self.toward, 0));
        let rides = Count::at_least(1, ElementSet::from_iter([self.element]), Places::at(0, 1));
        let holds = Rule { counts: vec![rides], belt: Some(self.element), ..Rule::of(self.cargo, line) };
        let moves = Rule {
            counts: vec![
                rides,
                Count::at_least(1, blank, side),
                Count::at_least(1, self.cargo, Places::at(0, 0)),
            ],
            touch: Some(Touch { elements: blank, at: side, is_aimed: true, leaves: Some(Product::Own) }),
            becomes: Product::Element(Element::BLANK),
            ..holds.clone()
        };
        [moves, holds]
    }
}
