//! What an update did: in sum, for coverage, and visit by visit, to find the cause of a mismatch.

use sand_facts::{Element, ElementSet};
use sandgate_base::geometry::Point;

/// What a visit did, before any paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// The game is paused, the brush holds the cell, or it has risen.
    Skipped,
    Stayed,
    /// `rule` is its place among the reactions.
    Fired {
        rule: usize,
        won: bool,
    },
    /// By `dx` to the right and `dy` down, into a blank or else by sinking.
    Moved {
        dx: isize,
        dy: isize,
        sank: bool,
    },
    Lifted,
    Dropped,
}

/// The rules and motions that one update used.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// For each reaction, whether it fired by losing its chance, and by winning it.
    pub fired: Vec<[bool; 2]>,
    pub moved: ElementSet,
    pub sank: ElementSet,
    pub lifted: ElementSet,
    pub dropped: ElementSet,
    /// Under momentum, those that were thrown, lost their support or poured.
    pub acted: ElementSet,
    pub levelled: bool,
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

/// One visit in full.
#[derive(Clone, Debug)]
pub struct Story {
    pub point: Point,
    /// +1 if its row runs to the right, or -1.
    pub ahead: isize,
    /// In the previous frame, which is what counts look at.
    pub old: Window,
    pub before: Window,
    pub after: Window,
    pub deed: Deed,
    /// The `dx` and `dy` of the side that it touches.
    pub touched: (isize, isize),
    pub draws: Vec<u8>,
}
