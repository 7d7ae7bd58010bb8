//! A register or a memory inside the compiled design.

use fastrand::Rng;
use sandgate_gen::verilog::Storage;
use sandgate_verilated_sys::Model;

use super::scope;

/// The storage of a register or a memory, reached 16 bits at a time. The first addresses are the lowest 16 bits of
/// every word, the next are the following 16 bits of every word, and so on.
pub struct Block<'a> {
    bytes: &'a mut [u8],
    width: usize,
    depth: usize,
}

impl<'a> Block<'a> {
    /// Returns `None` if the Verilog has no storage of this name and size.
    pub fn find(
        model: &'a mut Model,
        Storage { instance, name, width, depth, .. }: &Storage,
    ) -> Option<Self> {
        let bytes = model.bytes(&scope(instance), name)?;
        (bytes.len() == depth * word_bytes(*width)).then_some(Self { bytes, width: *width, depth: *depth })
    }

    pub fn addresses(&self) -> usize {
        self.depth * self.width.div_ceil(16)
    }

    pub fn get(&self, address: usize) -> u16 {
        let (first, bits) = self.locate(address);
        self.bytes[first..][..bits.div_ceil(8)].iter().rfold(0, |word, byte| word << 8 | u16::from(*byte))
    }

    /// Writes 16 bits. Any beyond the word's width are dropped, because Verilator counts on those being clear.
    pub fn set(&mut self, address: usize, value: u16) {
        let (first, bits) = self.locate(address);
        let (bytes, count) = ((value & u16::MAX >> (16 - bits)).to_le_bytes(), bits.div_ceil(8));
        self.bytes[first..][..count].copy_from_slice(&bytes[..count]);
    }

    pub fn randomize(&mut self, random: &mut Rng) {
        (0..self.addresses()).for_each(|address| self.set(address, random.u16(..)));
    }

    /// Returns the first byte of an address, and how many bits it has.
    fn locate(&self, address: usize) -> (usize, usize) {
        let (word, part) = (address % self.depth, address / self.depth);
        (word * word_bytes(self.width) + 2 * part, (self.width - 16 * part).min(16))
    }
}

fn word_bytes(width: usize) -> usize {
    if width <= 64 { width.div_ceil(8).next_power_of_two() } else { 4 * width.div_ceil(32) }
}
