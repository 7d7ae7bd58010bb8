//! What a rule file with `update = "momentum"` adds. `designs/sand/docs/momentum.md` defines that update.

pub mod field;
pub mod look;

use self::look::Look;
use crate::element::{Element, ElementSet, Motion};

/// The highest speed along an axis, in half cells a frame.
pub const TOP_SPEED: u8 = 7;
/// A frame has this many steps, in each of which a cell can move one place each way.
pub const STEPS: usize = 4;
/// The pace of each of eight successive steps. A cell moves in a step if its speed exceeds the pace, so speed v moves
/// in v of every eight steps, and the order spreads those moves out.
pub const PACES: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
/// A liquid that rises or falls at least this fast, in half cells a frame, is foam.
pub const FOAM_SPEED: u8 = 5;
/// A liquid must rise at least this fast to leave its pool. A slower one only swells it.
pub const LEAVING_SPEED: u8 = 3;
/// The most units of liquid that a cell can hold beside its own. Swaps alone could not move a full pool.
pub const MOST_SURPLUS: u8 = 2;
/// The most draws that a visit may have under momentum. It is lower than
/// [`chance::MAX_DRAWS`](crate::chance::MAX_DRAWS), because each line must also leave time to drain the moves'
/// pipeline.
pub const MAX_DRAWS: usize = 28;
/// The number of draws that the forces on a cell take. They are separate from the visit's, being seeded from the
/// frame's number with every bit inverted.
pub const FORCE_DRAWS: usize = 4;

/// The highest weight that an element may have. The lowest is 1.
pub const HEAVIEST: u8 = 13;
/// The [resistance](Momentum::resistance) of a powder or a blast. It is above every weight, so only a blast gets into
/// one.
pub const PACKED: u8 = HEAVIEST + 1;
/// The [push](Momentum::push) of a blast, and the resistance of a fixed element, which nothing gets into.
pub const UTMOST: u8 = PACKED + 1;

/// The temperature from which a conductor glows. The highest is 255.
pub const GLOWING: u8 = 128;
/// The most that a conductor's temperature rises in a frame. It falls by at most 1.
pub const WARMING: u8 = 4;

/// The part of a rule set that only the update with momentum has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Momentum {
    /// The physical properties of each element, indexed by code.
    pub matter: Vec<Matter>,
    /// The line of the file that chooses this update.
    pub line: usize,
}

/// An element's physical properties under momentum. The default describes an unused code, which is fixed and black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matter {
    /// How the element moves, or `None` if it is fixed. An element with a motion is called *loose*.
    pub motion: Option<Motion>,
    /// Its weight, from 1 to [`HEAVIEST`], or 0 if it is fixed. It sinks in a lighter liquid or gas.
    pub weight: u8,
    /// Its drag, from 0 to 6. Its top speed is [`TOP_SPEED`] less this, and more drag takes its sideways speed sooner.
    pub drag: u8,
    /// The highest speed at which it flies off when a visit makes it, from 1 to [`TOP_SPEED`], or 0 if it is not
    /// thrown.
    pub thrown: u8,
    /// Whether it is a blast: a gas that flies straight, and hands its velocity to what it goes through.
    pub blasts: bool,
    /// What this fixed element needs to stay standing, or `None` if it needs nothing.
    pub support: Option<Support>,
    /// The elements that this one can clone. It remembers the first of them that touches it, and pours that into
    /// blanks.
    pub clones: ElementSet,
    /// How heat passes through this fixed element, or `None` if it does not.
    pub conducts: Option<Conduction>,
    /// Its colours and texture on the screen.
    pub look: Look,
}

/// What keeps a fixed element standing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    /// The elements that count as the ground.
    pub on: ElementSet,
    /// How far a cell may be from the ground, from 0 to 250. The path runs through cells of its own element. Each step
    /// sideways or up counts one, and steps down are free.
    pub span: u8,
    /// The element that a cell becomes when it is further from the ground than that.
    pub otherwise: Element,
}

/// How heat passes through a pair of fixed elements, which are one material when it is cold and when it glows. A cell's
/// state is its temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conduction {
    /// The elements that heat it. They count as having the highest temperature.
    pub from: ElementSet,
    /// How much cooler a cell stays than the neighbour that heats it. No loop can therefore keep itself warm.
    pub loss: u8,
    /// The element below [`GLOWING`], and the one from there up.
    pub forms: [Element; 2],
}

impl Momentum {
    /// Returns an element's properties, or the default for an unused code.
    pub fn of(&self, element: Element) -> Matter {
        self.matter.get(element.index()).copied().unwrap_or_default()
    }

    /// Returns the elements whose properties pass `test`.
    pub fn select(&self, test: impl Fn(&Matter) -> bool) -> ElementSet {
        (0..).map(Element).zip(&self.matter).filter(|(_, it)| test(it)).map(|(element, _)| element).collect()
    }

    /// Returns the elements whose motion is liquid.
    pub fn liquids(&self) -> ElementSet {
        self.select(|matter| matter.motion == Some(Motion::Liquid))
    }

    /// Returns each liquid, with the spare code that it has in the SRAM while it is foam. Foam needs a code of its own
    /// because the display reads only the SRAM, and cannot see velocities.
    pub fn foams(&self) -> impl Iterator<Item = (Element, Element)> + use<> {
        self.liquids().iter().zip((self.matter.len() as u8..).map(Element))
    }

    /// Returns how hard an element pushes, from 0 to [`UTMOST`]. A cell gets into a place whose
    /// [`resistance`](Self::resistance) is less than its push. The push is its weight unless it is a blast, so a fixed
    /// element has none.
    pub fn push(&self, element: Element) -> u8 {
        let matter = self.of(element);
        if matter.blasts { UTMOST } else { matter.weight }
    }

    /// Returns how hard an element is to get into: 0 for blank, the weight of a liquid or an ordinary gas, [`PACKED`]
    /// for a powder or a blast, and [`UTMOST`] for anything fixed.
    pub fn resistance(&self, element: Element) -> u8 {
        match self.of(element) {
            _ if element == Element::BLANK => 0,
            Matter { motion: None, .. } => UTMOST,
            Matter { motion: Some(Motion::Gas | Motion::Liquid), blasts: false, weight, .. } => weight,
            _ => PACKED,
        }
    }
}

/// Returns 32 equally likely velocities for a throw at `speed`, which is from 1 to [`TOP_SPEED`].
///
/// They cover one octant, with the larger component first, and a throw mirrors them at random into the other seven.
/// Together the octants fill a ring, so that a burst is round.
pub fn octant(speed: u8) -> [[u8; 2]; 32] {
    let (outer, inner) = (speed * speed + speed / 2, speed * speed / 4);
    let points = (1..=speed).flat_map(|long| (0..=long).map(move |short| [long, short]));
    let ring = points.filter(|[long, short]| (inner..=outer).contains(&(long * long + short * short)));
    // A point on the octant's border also belongs to the next octant, so it gets half as many tickets.
    let shares =
        |point @ [long, short]: [u8; 2]| vec![point; if short == 0 || short == long { 1 } else { 2 }];
    let tickets = Vec::from_iter(ring.flat_map(shares));
    std::array::from_fn(|ticket| tickets[(2 * ticket + 1) * tickets.len() / 64])
}
