//! What a rule file with `update = "momentum"` adds. docs/momentum.md defines that update.

pub mod look;

use self::look::Look;
use crate::element::{Element, ElementSet, Motion};

/// In half cells a frame.
pub const TOP_SPEED: u8 = 7;
/// A frame has this many steps, in each of which a cell can move one place each way.
pub const STEPS: usize = 4;
/// A speed moves in those of every eight steps whose pace it exceeds.
pub const PACES: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
/// A liquid that rises or falls this fast is foam.
pub const FOAM_SPEED: u8 = 2;
/// The visit's own draws may be this many, since a line must also drain the moves' pipeline.
pub const MAX_DRAWS: usize = 28;
/// The forces have draws of their own, from the frame's number with every bit inverted.
pub const FORCE_DRAWS: usize = 4;

pub const HEAVIEST: u8 = 13;
/// Above every weight: only a blast gets into a powder, or into another blast.
pub const PACKED: u8 = HEAVIEST + 1;
pub const UTMOST: u8 = PACKED + 1;

/// Levelling reads this many cells at most.
pub const LOOKS: usize = 6000;
/// Its search for a pool starts at the frame's number times these, as shares of 2^16 of the width and of 512 rows.
pub const SEARCH_START: [u16; 2] = [49471, 37345];
/// It reads every fourth row of a column, and then goes this far to the right.
pub const SEARCH_STEP: [usize; 2] = [397, 4];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Momentum {
    /// Of each element.
    pub matter: Vec<Matter>,
    /// Where the file chooses this update.
    pub line: usize,
}

/// The default describes an unused code: fixed and black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matter {
    pub motion: Option<Motion>,
    pub weight: u8,
    pub drag: u8,
    /// The speed at which it is thrown when it is made, or 0.
    pub thrown: u8,
    /// It flies straight, and hands its velocity to what it goes through.
    pub blasts: bool,
    pub support: Option<Support>,
    /// It pours the first of these that touches it.
    pub clones: ElementSet,
    pub look: Look,
}

/// What keeps a fixed element standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    pub on: ElementSet,
    /// How many steps sideways or down it may be from one of those.
    pub span: u8,
    pub otherwise: Element,
}

impl Momentum {
    pub fn of(&self, element: Element) -> Matter {
        self.matter.get(element.index()).copied().unwrap_or_default()
    }

    pub fn select(&self, test: impl Fn(&Matter) -> bool) -> ElementSet {
        (0..).map(Element).zip(&self.matter).filter(|(_, it)| test(it)).map(|(element, _)| element).collect()
    }

    pub fn liquids(&self) -> ElementSet {
        self.select(|matter| matter.motion == Some(Motion::Liquid))
    }

    /// Each liquid, with the spare code that it has in the SRAM while it is foam. The display and the levelling read
    /// only those codes.
    pub fn foams(&self) -> impl Iterator<Item = (Element, Element)> + use<> {
        self.liquids().iter().zip((self.matter.len() as u8..).map(Element))
    }

    /// A cell gets into a place whose resistance is less than its push. What is fixed has no push.
    pub fn push(&self, element: Element) -> u8 {
        let matter = self.of(element);
        if matter.blasts { UTMOST } else { matter.weight }
    }

    pub fn resistance(&self, element: Element) -> u8 {
        match self.of(element) {
            _ if element == Element::BLANK => 0,
            Matter { motion: None, .. } => UTMOST,
            Matter { motion: Some(Motion::Gas | Motion::Liquid), blasts: false, weight, .. } => weight,
            _ => PACKED,
        }
    }
}

/// An eighth of the velocities that a throw at `speed` picks among, the faster part first. They fill a ring, so a burst
/// is round.
pub fn octant(speed: u8) -> [[u8; 2]; 32] {
    let (outer, inner) = (speed * speed + speed / 2, speed * speed / 4);
    let points = (1..=speed).flat_map(|long| (0..=long).map(move |short| [long, short]));
    let ring = points.filter(|[long, short]| (inner..=outer).contains(&(long * long + short * short)));
    // A point on the octant's border is shared with the next one.
    let shares =
        |point @ [long, short]: [u8; 2]| vec![point; if short == 0 || short == long { 1 } else { 2 }];
    let tickets = Vec::from_iter(ring.flat_map(shares));
    std::array::from_fn(|ticket| tickets[(2 * ticket + 1) * tickets.len() / 64])
}
