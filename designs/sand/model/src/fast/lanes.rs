//! Byte operations on a whole chunk, with whatever vector instructions the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};
use sand_facts::{CellWidth, Element};

/// A byte for each element.
pub(super) type Table = [u8; Element::LIMIT];
/// A byte for each cell of a chunk.
pub(super) type Bytes<S> = u8x64<S>;

/// The vector operations for one instruction set. Every function that uses them must be inlined into `dispatch!`, or it
/// will not be compiled for the instructions of `S`.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S> {
    pub simd: S,
    pub width: CellWidth,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(super) fn zero(self) -> Bytes<S> {
        Bytes::splat(self.simd, 0)
    }

    /// The table's entry for each code of the chunk that starts at `at`.
    #[inline(always)]
    pub(super) fn look_up(self, table: &Table, codes: &[u8], at: usize) -> Bytes<S> {
        let codes = Bytes::from_slice(self.simd, &codes[at..][..Bytes::<S>::LEN]);
        match self.width {
            // Sixteen entries take a single shuffle.
            CellWidth::Four => Bytes::block_splat(u8x16::from_slice(self.simd, &table[..16]))
                .swizzle_dyn_within_blocks(codes),
            CellWidth::Six => Bytes::from_slice(self.simd, table).swizzle_dyn(codes),
        }
    }

    /// Returns a mask in which bit n is set if byte n is not zero.
    #[inline(always)]
    pub(super) fn nonzero(self, bytes: Bytes<S>) -> u64 {
        !bytes.simd_eq(self.zero()).to_bitmask()
    }
}
