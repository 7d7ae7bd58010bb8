//! Chances, and which of a visit's random numbers decides each.
//!
//! A visit has a list of *draws*, each four random bits. docs/chances.md defines their values. This
//! allocation is part of the rule-file format: changing it would change every saved scene's frames.

use crate::element::{Element, ElementSet};

/// Chooses among a motion's directions.
pub const MOVE_DRAW: usize = 0;
/// Bit 0 lets a mover sink, bits 2:1 pick the touched side, bit 3 breaks a tie between two sides.
pub const COIN_DRAW: usize = 1;
/// Thins the brush or lights the troll's flame. The brush hides the flame, so they never meet.
pub const PAINT_DRAW: usize = 2;
const FIRST_RULE_DRAW: usize = 3;
/// The hardware has time to seed this many draws between two rows.
pub const MAX_DRAWS: usize = 32;

/// A probability above 0, in steps of 1/256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance(u16);

impl Chance {
    pub const ALWAYS: Self = Self(256);

    /// The chance `numerator / denominator`, if that is a whole number of steps from 1/256 to 1.
    pub fn new(numerator: u32, denominator: u32) -> Option<Self> {
        let (scaled, denominator) = (u64::from(numerator) * 256, u64::from(denominator));
        let steps = scaled.checked_div(denominator)?;
        (scaled % denominator == 0 && (1..=256).contains(&steps)).then_some(Self(steps as u16))
    }

    pub fn probability(self) -> f64 {
        f64::from(self.0) / 256.0
    }

    /// How many draws decide it: none for a certainty, one for sixteenths, two for finer steps.
    pub fn draws(self) -> usize {
        match self.0 {
            256 => 0,
            steps if steps % 16 == 0 => 1,
            _ => 2,
        }
    }

    /// The chance is won if its draws, read as a number with the first lowest, are less than this.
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

    /// The first draw for a rule over `cells`. A rule that ends the search whether it wins or loses
    /// can never meet a later one, so it leaves its draws free.
    pub(crate) fn allocate(&mut self, cells: ElementSet, chance: Chance, ends_search: bool) -> usize {
        let first = cells.iter().map(|cell| self.next_free[cell.index()]).max().unwrap_or(FIRST_RULE_DRAW);
        if !ends_search {
            cells.iter().for_each(|cell| self.next_free[cell.index()] = first + chance.draws());
        }
        first
    }
}
