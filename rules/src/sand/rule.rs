//! One reaction.

use crate::sand::chance::Chance;
use crate::sand::element::{Element, ElementSet};

/// Where a neighbour lies. No place tells left from right, so rules work the same in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Above,
    Below,
    Beside,
    AboveCorners,
    BelowCorners,
}

impl Place {
    pub const ALL: [Self; 5] =
        [Self::Above, Self::Below, Self::Beside, Self::AboveCorners, Self::BelowCorners];
}

/// A set of places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places(u8);

impl Places {
    pub const SIDES: Self = Self(0b00111);
    pub const AROUND: Self = Self(0b11111);

    /// The words a rule file can use, widest first.
    pub const NAMES: [(&str, Self); 8] = [
        ("around", Self::AROUND),
        ("sides", Self::SIDES),
        ("corners", Self(0b11000)),
        ("above", Self::only(Place::Above)),
        ("below", Self::only(Place::Below)),
        ("beside", Self::only(Place::Beside)),
        ("above_corners", Self::only(Place::AboveCorners)),
        ("below_corners", Self::only(Place::BelowCorners)),
    ];

    const fn only(place: Place) -> Self {
        Self(1 << place as u8)
    }

    pub const fn contains(self, place: Place) -> bool {
        self.covers(Self::only(place))
    }

    pub const fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The fewest words that name this set.
    pub fn words(self) -> Vec<&'static str> {
        let mut named = Self::default();
        let mut words = Vec::new();
        for (word, places) in Self::NAMES {
            if self.covers(places) && !named.covers(places) {
                named = named.with(places);
                words.push(word);
            }
        }
        words
    }
}

/// What a rule needs of the cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Always,
    /// One of `elements` lay at one of these places in the previous frame.
    Near {
        elements: ElementSet,
        at: Places,
    },
    /// The side that this visit touches is one of these and holds one of `elements` now. It becomes
    /// `leaves`, so the neighbour is used up exactly once.
    Touching {
        elements: ElementSet,
        at: Places,
        leaves: Element,
    },
}

/// One entry of a rule file's `rule` list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub cells: ElementSet,
    pub trigger: Trigger,
    /// At least this many of the eight neighbours were in `cells` in the previous frame.
    pub packed: u8,
    pub chance: Chance,
    /// The first of the draws that decide `chance`.
    pub draw: usize,
    pub becomes: Element,
    /// What a matching cell becomes when it loses the chance. Without it, later rules are tried.
    pub otherwise: Option<Element>,
    /// Where the rule stands in its file.
    pub line: usize,
}

impl Rule {
    /// Whether a cell that matches this rule never reaches a later one.
    pub(crate) fn ends_search(&self) -> bool {
        self.chance == Chance::ALWAYS || self.otherwise.is_some()
    }

    /// Whether `earlier` rules take every cell that this one would.
    pub(crate) fn is_shadowed_by(&self, earlier: &[Self]) -> bool {
        let as_packed =
            |rule: &Self| rule.packed == 0 || (rule.packed <= self.packed && rule.cells == self.cells);
        self.cells.iter().all(|cell| {
            let rivals = earlier
                .iter()
                .filter(|rule| rule.ends_search() && rule.cells.contains(cell) && as_packed(rule));
            self.trigger.is_covered_by(&rivals.map(|rule| rule.trigger).collect::<Vec<_>>())
        })
    }
}

impl Trigger {
    fn neighbours(self) -> Option<(ElementSet, Places)> {
        match self {
            Self::Always => None,
            Self::Near { elements, at } | Self::Touching { elements, at, .. } => Some((elements, at)),
        }
    }

    /// Whether one of `rivals` holds whenever this trigger does.
    fn is_covered_by(self, rivals: &[Self]) -> bool {
        let alike =
            rivals.iter().filter(|rival| std::mem::discriminant(*rival) == std::mem::discriminant(&self));
        let taken_at = |place: Place| {
            let there =
                alike.clone().filter_map(|rival| rival.neighbours()).filter(|(_, at)| at.contains(place));
            there.fold(ElementSet::default(), |taken, (elements, _)| taken.with(elements))
        };
        rivals.contains(&Self::Always)
            || self.neighbours().is_some_and(|(elements, at)| {
                Place::ALL
                    .into_iter()
                    .all(|place| !at.contains(place) || elements.without(taken_at(place)).is_empty())
            })
    }
}
