//! Records of what an update did. A [`Tally`] sums it up for coverage, and a [`Story`] describes one visit, to help
//! find the cause of a mismatch.

use sand_facts::{Element, ElementSet};
use sandgate_base::geometry::Point;

/// What a visit did, before any paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// The cell was not updated, because the game is paused, the brush is erasing it, or it has just risen into this
    /// place.
    Skipped,
    /// No rule fired, and nothing moved.
    Stayed,
    /// A rule fired.
    Fired {
        /// The rule's index in [`RuleSet::reactions`](sand_facts::RuleSet::reactions).
        rule: usize,
        /// Whether the rule won its chance. If it lost, the cell became its `otherwise`.
        won: bool,
    },
    /// The cell changed places with a neighbour.
    Moved {
        /// The step to the right: -1, 0 or 1.
        dx: isize,
        /// The step down: -1, 0 or 1.
        dy: isize,
        /// Whether the cell sank through another element, and did not move into a blank.
        sank: bool,
    },
    /// The cell, which is fixed, passed the one below it to the blank above it.
    Lifted,
    /// The cell, which is fixed, passed the one above it to the blank below it.
    Dropped,
}

/// The rules and motions that one update used.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// For each reaction, whether it fired by losing its chance, and by winning it.
    pub fired: Vec<[bool; 2]>,
    /// The elements that moved into a blank. Under momentum, these are the ones that the forces left with a velocity.
    pub moved: ElementSet,
    /// The elements that sank through another.
    pub sank: ElementSet,
    /// The fixed elements that lifted a cell.
    pub lifted: ElementSet,
    /// The fixed elements that dropped a cell.
    pub dropped: ElementSet,
    /// The elements that were thrown, lost their support, began to glow or poured a clone. Only momentum has these.
    pub acted: ElementSet,
    /// The elements that a current moved, which happens only under momentum.
    pub carried: ElementSet,
}

impl Tally {
    pub(crate) fn new(reactions: usize) -> Self {
        Self { fired: vec![[false; 2]; reactions], ..Self::default() }
    }

    pub(crate) fn note(&mut self, cell: Element, deed: Deed) {
        let set = match deed {
            Deed::Skipped | Deed::Stayed => return,
            Deed::Fired { rule, won } => return self.fired[rule][usize::from(won)] = true,
            Deed::Moved { sank: false, .. } => &mut self.moved,
            Deed::Moved { sank: true, .. } => &mut self.sank,
            Deed::Lifted => &mut self.lifted,
            Deed::Dropped => &mut self.dropped,
        };
        set.0 |= 1 << cell.0;
    }
}

/// The 3x3 cells round a visit, as rows from the top left.
pub type Window = [[Element; 3]; 3];

/// Everything that one visit saw and did.
#[derive(Clone, Debug)]
pub struct Story {
    /// The position of the visited cell.
    pub point: Point,
    /// The direction of its row: +1 if the visits run to the right, or -1 if they run to the left.
    pub ahead: isize,
    /// The window in the previous frame, which is what a rule's counts look at.
    pub old: Window,
    /// The window as the visit found it, with the changes of earlier visits.
    pub before: Window,
    /// The window as the visit left it, including any paint.
    pub after: Window,
    /// What the visit did.
    pub deed: Deed,
    /// The `dx` and `dy` of the side that the visit touches.
    pub touched: (isize, isize),
    /// The visit's draws in order, each from 0 to 15.
    pub draws: Vec<u8>,
}
