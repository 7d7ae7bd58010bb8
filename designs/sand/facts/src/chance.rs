//! Chances, and which of a visit's random numbers decides each.
//!
//! A *visit* is one cell's turn in an update. It has a list of *draws*, each of four random bits, whose values
//! `designs/sand/docs/chances.md` defines. Which draw decides what is part of the rule-file format, because changing it
//! would change the frames of every saved scene.

use crate::element::{Element, ElementSet};

/// The draw that chooses among a motion's directions.
pub const MOVE_DRAW: usize = 0;
/// The draw whose bits are used as coins. Bit 0 lets a moving cell sink, bits 2:1 pick the side that the visit touches,
/// and bit 3 breaks a tie between two sides.
pub const COIN_DRAW: usize = 1;
/// The draw that thins the brush or lights the troll's flame. The two can share it, because the brush hides the flame.
pub const PAINT_DRAW: usize = 2;
const FIRST_RULE_DRAW: usize = 3;
/// The most draws that a visit may have. The hardware has time to seed this many between two rows.
pub const MAX_DRAWS: usize = 32;

/// A probability above 0, in steps of 1/256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance(u16);

impl Chance {
    /// A probability of one, which needs no draw.
    pub const ALWAYS: Self = Self(256);

    /// Returns the chance `numerator / denominator`, or `None` unless that is a multiple of 1/256 from 1/256 to 1.
    pub fn new(numerator: u32, denominator: u32) -> Option<Self> {
        let (scaled, denominator) = (u64::from(numerator) * 256, u64::from(denominator));
        let steps = scaled.checked_div(denominator)?;
        (scaled % denominator == 0 && (1..=256).contains(&steps)).then_some(Self(steps as u16))
    }

    /// Returns the chance as a number from 1/256 to 1.
    pub fn probability(self) -> f64 {
        f64::from(self.0) / 256.0
    }

    /// Returns how many draws decide the chance: none for a certainty, one for sixteenths, and two for finer steps.
    pub fn draws(self) -> usize {
        match self.0 {
            256 => 0,
            steps if steps % 16 == 0 => 1,
            _ => 2,
        }
    }

    /// Returns the number that the chance's draws must be below for it to be won. Two draws are read as one byte, with
    /// the first as its low half.
    pub fn threshold(self) -> u8 {
        (self.0 >> (8 - 4 * self.draws())) as u8
    }
}

impl std::fmt::Display for Chance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let common = self.0.trailing_zeros();
        write!(f, "{}/{}", self.0 >> common, 256 >> common)
    }
}

/// Hands out draws in rule order, so that chances which can meet in one visit never share one.
pub(crate) struct Allocator {
    next_free: [usize; Element::LIMIT],
}

impl Allocator {
    pub(crate) fn new() -> Self {
        Self { next_free: [FIRST_RULE_DRAW; Element::LIMIT] }
    }

    /// Returns the first draw for a rule over `cells`. A rule that ends the search whether it wins or loses can never
    /// meet a later one, so it leaves its draws free.
    pub(crate) fn allocate(&mut self, cells: ElementSet, chance: Chance, ends_search: bool) -> usize {
        let first = cells.iter().map(|cell| self.next_free[cell.index()]).max().unwrap_or(FIRST_RULE_DRAW);
        if !ends_search {
            cells.iter().for_each(|cell| self.next_free[cell.index()] = first + chance.draws());
        }
        first
    }
}
