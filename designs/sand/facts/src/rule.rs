//! A rule, in the form that the model and the hardware are built from.

use crate::chance::Chance;
use crate::element::{Element, ElementSet};
use crate::places::Places;

/// One reaction: the conditions under which a visited cell changes, and what it becomes.
///
/// A rule *matches* if all its conditions hold. It *fires* if it also wins its chance, or loses it and has `otherwise`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The elements that the rule applies to.
    pub cells: ElementSet,
    /// The conditions on the previous frame's neighbours, all of which must hold. The file's `near`, `count` and
    /// `packed` all become counts.
    pub counts: Vec<Count>,
    /// The condition on the touched neighbour, from the file's `touching`.
    pub touch: Option<Touch>,
    /// The neighbour that [`Product::Copy`] stands for, and the condition on it.
    pub copy: Option<Copying>,
    /// The chance that a matching cell turns into `becomes`.
    pub chance: Chance,
    /// The index of the first draw that decides `chance`. It is 0, and unused, if the chance is a certainty.
    pub draw: usize,
    /// What a matching cell becomes when it wins the chance.
    pub becomes: Product,
    /// What a matching cell becomes when it loses the chance. Without it, later rules are tried.
    pub otherwise: Option<Product>,
    /// The belt whose `carries` this rule was made from, or `None` for a rule that the file lists.
    pub belt: Option<Element>,
    /// The line of the file that defines the rule or its belt, counted from 1.
    pub line: usize,
}

/// The condition that from `least` to `most` of the places `at` held one of `elements` in the previous frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// The elements that are counted.
    pub elements: ElementSet,
    /// The places in which they are counted.
    pub at: Places,
    /// The lowest count that matches, from 0 to `most`.
    pub least: u8,
    /// The highest count that matches, up to the number of places.
    pub most: u8,
}

/// The condition that the side which this visit touches is among `at`, and holds one of `elements` now. Each visit
/// touches one of the cell's four sides at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The elements that the touched neighbour may hold.
    pub elements: ElementSet,
    /// The sides that count. Corners are never touched.
    pub at: Places,
    /// Whether every visit touches `at` in place of a random side. Only a belt's rule is aimed, to the left or right.
    pub is_aimed: bool,
    /// What the touched neighbour becomes when the rule fires, or `None` if it is left alone.
    pub leaves: Option<Product>,
}

/// The condition that the neighbour `from` holds one of `elements` now. The rule can then make a copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copying {
    /// The neighbour to copy.
    pub from: Origin,
    /// The elements that may be copied.
    pub elements: ElementSet,
}

/// The neighbour that a rule copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The cell directly above.
    Above,
    /// The cell directly below.
    Below,
    /// The cell to the left on the screen, whichever way the row is visited.
    Left,
    /// The cell to the right on the screen, whichever way the row is visited.
    Right,
    /// The side that this visit touches.
    Touched,
    /// The side opposite the one that this visit touches.
    Opposite,
}

/// What a rule puts in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// An element that the rule names.
    Element(Element),
    /// The element that the visited cell holds, which a file calls `"self"`.
    Own,
    /// The element that the rule's [`Copying`] found, which a file calls `"copy"`.
    Copy,
}

/// A conveyor belt, made from an element's `carries` and `toward`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Belt {
    /// The fixed element that acts as the belt.
    pub element: Element,
    /// The elements that it moves along its top, each of which has a motion.
    pub cargo: ElementSet,
    /// The direction in which it moves them: +1 for right, or -1 for left.
    pub toward: isize,
}

impl Origin {
    /// Each origin's word in a rule file, in the order of the variants.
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
    /// Creates a count with a lower limit and no upper one.
    pub const fn at_least(least: u8, elements: ElementSet, at: Places) -> Self {
        Self { elements, at, least, most: at.size() }
    }

    /// Returns whether the count asks only for at least one such neighbour, as a file's `near` does.
    pub const fn is_any(self) -> bool {
        self.least == 1 && !self.has_ceiling()
    }

    /// Returns whether too many neighbours can make the count fail.
    pub const fn has_ceiling(self) -> bool {
        self.most < self.at.size()
    }
}

impl Rule {
    /// Creates a rule over `cells` that has no conditions and changes nothing.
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

    /// Returns what the touched neighbour becomes, or `None` if the rule changes no neighbour.
    pub fn leaves(&self) -> Option<Product> {
        self.touch?.leaves
    }

    /// Returns everything that the rule can put in a cell: `becomes`, and any `otherwise` and `leaves`.
    pub fn products(&self) -> impl Iterator<Item = Product> {
        [Some(self.becomes), self.otherwise, self.leaves()].into_iter().flatten()
    }
}

impl Belt {
    /// Expresses the belt as two rules. The first moves the cargo. The second catches cargo that could not move, and
    /// keeps it from its own motion.
    ///
    /// Cargo moves only from a place that held cargo in the previous frame, and only into one that was blank then. So
    /// it moves once in an update, and a train of cargo is as quick with the row's direction as against it.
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
