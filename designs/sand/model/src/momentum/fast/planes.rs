//! The world's parcels as arrays of bytes, which vector instructions can load.

use sand_facts::Element;

use crate::fast::CHUNK;
use crate::momentum::moves::Parcel;
use crate::momentum::{Cell, Physics};

/// The bits of a cell's tags. All but the last are fields of its [`Parcel`].
pub(super) const SURPLUS: u8 = 0b11;
pub(super) const PRESSED: u8 = 1 << 2;
pub(super) const MOVED: u8 = 1 << 3;
pub(super) const SHOVED: u8 = 1 << 4;
pub(super) const LIQUID: u8 = 1 << 5;

/// Four arrays with a byte for each cell. A grip is a code's push in the high four bits, and its resistance in the low
/// four.
pub(super) struct Planes<'a> {
    pub codes: &'a mut [u8],
    pub states: &'a mut [u8],
    pub grips: &'a mut [u8],
    pub tags: &'a mut [u8],
}

#[inline(always)]
pub(super) fn tags_of(physics: &Physics, parcel: Parcel) -> u8 {
    let flags = [
        (PRESSED, parcel.is_pressed),
        (MOVED, parcel.has_moved),
        (SHOVED, parcel.is_shoved),
        (LIQUID, physics.is_liquid(parcel.cell.element)),
    ];
    flags.into_iter().fold(parcel.surplus, |tags, (bit, is_set)| tags | (bit * u8::from(is_set)))
}

impl Planes<'_> {
    #[inline(always)]
    pub(super) fn parcel(&self, at: usize) -> Parcel {
        let tags = self.tags[at];
        Parcel {
            cell: Cell { element: Element(self.codes[at]), state: self.states[at] },
            surplus: tags & SURPLUS,
            is_pressed: tags & PRESSED != 0,
            has_moved: tags & MOVED != 0,
            is_shoved: tags & SHOVED != 0,
        }
    }

    pub(super) fn put(&mut self, physics: &Physics, at: usize, parcel: Parcel) {
        let Cell { element, state } = parcel.cell;
        (self.codes[at], self.states[at]) = (element.0, state);
        (self.grips[at], self.tags[at]) = (physics.grip(element), tags_of(physics, parcel));
    }

    #[inline(always)]
    pub(super) fn forget_moves(&mut self, chunk: usize) {
        self.tags[chunk..][..CHUNK].iter_mut().for_each(|tags| *tags &= !(MOVED | SHOVED));
    }

    /// Ends the update for the chunk that starts at this cell, as [`Parcel::packed`] does.
    #[inline(always)]
    pub(super) fn pack(&mut self, chunk: usize) {
        if self.tags[chunk..][..CHUNK].iter().fold(0, |all, tags| all | tags) & SURPLUS != 0 {
            (chunk..chunk + CHUNK).for_each(|at| self.states[at] = self.parcel(at).packed().state);
        }
        let cells = self.states[chunk..][..CHUNK].iter_mut().zip(&self.codes[chunk..][..CHUNK]);
        cells.for_each(|(state, code)| *state = if *code == 0 { 0 } else { *state });
        self.tags[chunk..][..CHUNK].iter_mut().for_each(|tags| *tags &= LIQUID);
    }
}
