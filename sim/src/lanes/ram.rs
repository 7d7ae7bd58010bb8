//! One memory of the circuit, for all lanes, in the forms that kernel.h and emit.rs expect.
//!
//! The bench reaches it 16 bits at a time. The first addresses are the lowest 16 bits of every word, the next are the
//! following 16 bits of every word, and so on.

use std::borrow::Cow;
use std::ops::Range;

use fastrand::Rng;
use memmap2::{MmapMut, MmapOptions};

use super::circuit::Memory;
use super::emit::parts;
use super::sharing::Storage;
use super::signature::{Signature, shorten};
use crate::tools::ToolError;

const BITS: usize = 16;

/// Maps zeroed memory, whose pages take room only once they are used.
pub fn zeroed(bytes: usize) -> Result<MmapMut, ToolError> {
    MmapOptions::new()
        .len(bytes)
        .no_reserve_swap()
        .map_anon()
        .map_err(ToolError::during("get memory for the lanes"))
}

pub struct Ram {
    bytes: MmapMut,
    storage: Storage,
    lanes: usize,
    width: usize,
    depth: usize,
    /// How many bytes one word takes, for all lanes together.
    stride: usize,
}

impl Ram {
    /// Makes a memory with its initial contents, and random bits where it has none. The SRAM and the SDRAM are left as
    /// zeros, because the bench fills them.
    pub fn power_up(
        memory: &Memory,
        storage: Storage,
        lanes: usize,
        random: &mut Rng,
    ) -> Result<Self, ToolError> {
        let (words, width) = (1 << memory.address_bits, memory.width);
        let word_bytes = parts(width).0 * parts(width).1;
        let stride = match storage {
            Storage::Shared => width * size_of::<u32>(),
            Storage::Sliced => width * lanes / 8,
            Storage::Words => word_bytes * lanes,
            Storage::Table => word_bytes,
        };
        let mut ram =
            Self { bytes: zeroed(words * stride)?, storage, lanes, width, depth: memory.depth, stride };
        if storage == Storage::Words {
            ram.expect_scattered_use();
        }
        if memory.is_chip {
            return Ok(ram);
        }
        let mut bits = Vec::from_iter((0..words * width).map(|_| random.bool()));
        memory.contents.iter().for_each(|(at, level)| bits[*at] = *level);
        for (bytes, bits) in ram.bytes.chunks_mut(stride).zip(bits.chunks(width)) {
            if matches!(storage, Storage::Shared | Storage::Sliced) {
                let copies = bytes.chunks_mut(stride / width);
                copies.zip(bits).for_each(|(copies, bit)| copies.fill(u8::from(*bit).wrapping_neg()));
            } else {
                let word =
                    bits.chunks(8).map(|byte| byte.iter().rfold(0, |byte, bit| byte << 1 | u8::from(*bit)));
                let word = Vec::from_iter(word.chain(std::iter::repeat(0)).take(word_bytes));
                bytes.chunks_mut(word_bytes).for_each(|copy| copy.copy_from_slice(&word));
            }
        }
        Ok(ram)
    }

    /// Asks for huge pages. Each lane's access falls in a different page, and the processor's TLB holds few small ones.
    fn expect_scattered_use(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.bytes.advise(memmap2::Advice::HugePage);
    }

    pub fn start(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr()
    }

    pub fn addresses(&self) -> usize {
        self.depth * self.width.div_ceil(BITS)
    }

    /// Returns the bytes of the word that an address is part of, which 16-bit part it is, and how many bits that part
    /// has.
    fn locate(&self, address: usize) -> (Range<usize>, usize, usize) {
        let (word, part) = (address % self.depth, address / self.depth);
        (word * self.stride..(word + 1) * self.stride, part, (self.width - BITS * part).min(BITS))
    }

    /// Returns the 16 bits at an address in every lane. [`transpose`](Self::transpose) turns them into words.
    fn row(&self, address: usize) -> Cow<'_, [u8]> {
        let (bytes, part, bits) = self.locate(address);
        let (bytes, row_bytes) = (&self.bytes[bytes], self.lanes * BITS / 8);
        let low_bits = |bytes: &[u8]| {
            let word = bytes[2 * part..][..bits.div_ceil(8)]
                .iter()
                .rfold(0, |word, byte| word << 8 | u16::from(*byte));
            (word & u16::MAX >> (BITS - bits)).to_ne_bytes()
        };
        match self.storage {
            Storage::Sliced | Storage::Words if self.width == BITS => bytes.into(),
            Storage::Sliced => {
                let mut row = bytes[part * row_bytes..][..bits * self.lanes / 8].to_vec();
                row.resize(row_bytes, 0);
                row.into()
            }
            Storage::Words => bytes.chunks(self.stride / self.lanes).flat_map(low_bits).collect(),
            Storage::Table => low_bits(bytes).repeat(self.lanes).into(),
            Storage::Shared => {
                let levels = bytes.chunks(size_of::<u32>()).skip(BITS * part).take(bits);
                levels
                    .rfold(0, |word, level| word << 1 | u16::from(level[0] & 1))
                    .to_ne_bytes()
                    .repeat(self.lanes)
                    .into()
            }
        }
    }

    /// Gives the word at `address` in every lane, each at its [`place`](Self::place).
    pub fn read(&self, address: usize, words: &mut [u16]) {
        bytemuck::cast_slice_mut(words).copy_from_slice(&self.row(address));
        self.transpose(words);
    }

    /// Like [`read`](Self::read), into a new list.
    pub fn words(&self, address: usize) -> Vec<u16> {
        let mut words = vec![0; self.lanes];
        self.read(address, &mut words);
        words
    }

    /// The signature of the `count` words at `addresses` in every lane, each at its place.
    pub fn signatures(&self, addresses: impl Iterator<Item = usize>, count: usize) -> Vec<Signature> {
        let bytes = self.lanes * BITS / 8;
        let rows = shorten(addresses.map(|address| self.row(address)), count, bytes);
        let mut signatures = vec![Signature::default(); self.lanes];
        for row in rows.chunks(bytes) {
            let mut words = bytemuck::pod_collect_to_vec(row);
            self.transpose(&mut words);
            signatures.iter_mut().zip(words).for_each(|(it, word)| *it = it.then(word.into(), u16::BITS));
        }
        signatures
    }

    /// Writes the word at `address` in every lane, and leaves `words` scrambled. The memory must be one that the bench
    /// sets lane by lane.
    pub fn write(&mut self, address: usize, words: &mut [u16]) {
        self.transpose(words);
        let ((bytes, part, bits), row) = (self.locate(address), bytemuck::cast_slice::<_, u8>(words));
        let bytes = &mut self.bytes[bytes];
        if self.storage == Storage::Sliced || self.width == BITS {
            let count = bits * self.lanes / 8;
            bytes[part * row.len()..][..count].copy_from_slice(&row[..count]);
            return;
        }
        for (own, word) in bytes.chunks_mut(self.stride / self.lanes).zip(words) {
            own[2 * part..][..bits.div_ceil(8)].copy_from_slice(&word.to_le_bytes()[..bits.div_ceil(8)]);
        }
    }

    /// Returns the index of a lane's word in the lists that [`read`](Self::read) and [`write`](Self::write) use.
    pub fn place(&self, lane: usize) -> usize {
        match self.storage {
            Storage::Sliced => lane % BITS * (self.lanes / BITS) + lane / BITS,
            // kernel.h's `PLACES`.
            _ => (lane % 8 + lane / 32 % 4 * 8) * (self.lanes / 32) + lane / 128 * 4 + lane / 8 % 4,
        }
    }

    /// Gives every lane the same word of a chip.
    pub fn fill(&mut self, address: usize, word: u16) {
        let row = &mut self.bytes[address * self.stride..][..self.stride];
        if self.storage == Storage::Sliced {
            let bytes = self.lanes / 8;
            let bits = row.chunks_mut(bytes).enumerate();
            bits.for_each(|(bit, copies)| copies.fill(u8::from(word >> bit & 1 == 1).wrapping_neg()));
        } else {
            bytemuck::cast_slice_mut(row).fill(word);
        }
    }

    /// Turns a bit-sliced row into words, or back. It takes the row as 16 lines, and transposes the bits of each
    /// column.
    fn transpose(&self, words: &mut [u16]) {
        if self.storage != Storage::Sliced {
            return;
        }
        let columns = self.lanes / BITS;
        for (span, low) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
            for pair in words.chunks_exact_mut(2 * span * columns) {
                let (upper, lower) = pair.split_at_mut(span * columns);
                for (a, b) in upper.iter_mut().zip(lower) {
                    let moving = (*a >> span ^ *b) & low;
                    (*a, *b) = (*a ^ moving << span, *b ^ moving);
                }
            }
        }
    }
}
