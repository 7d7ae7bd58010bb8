//! Where a world lies in the SRAM. An address is {bank, row, word}, and a row is one long string of bits with its
//! leftmost cell lowest.

use sandgate_rules::geometry::{HEIGHT, Point, WIDTH};
use sandgate_rules::sand::{CELLS, CellWidth, Element};

use crate::pins::sram::WORDS;

pub const BANK_WORDS: usize = WORDS / 2;
const ROW_WORDS: usize = 256;

/// Every cell's code, in reading order.
pub fn read(bank: &[u16], width: CellWidth) -> Vec<u8> {
    match width {
        CellWidth::Four => unpack::<4, 1, 4>(bank),
        CellWidth::Six => unpack::<6, 3, 8>(bank),
    }
}

fn unpack<const BITS: usize, const BLOCK_WORDS: usize, const BLOCK_CELLS: usize>(bank: &[u16]) -> Vec<u8> {
    let mut blocks: Vec<[u8; BLOCK_CELLS]> = Vec::with_capacity(CELLS / BLOCK_CELLS);
    for row in bank.chunks(ROW_WORDS).take(HEIGHT) {
        blocks.extend(row.as_chunks::<BLOCK_WORDS>().0[..WIDTH / BLOCK_CELLS].iter().map(|words| {
            let block = words.iter().rev().fold(0, |bits, word| bits << 16 | u64::from(*word));
            std::array::from_fn(|cell| (block >> (BITS * cell)) as u8 & ((1 << BITS) - 1))
        }));
    }
    blocks.into_flattened()
}

pub fn write(bank: &mut [u16], width: CellWidth, point: Point, element: Element) {
    for bit in 0..width.bits() {
        let position = point.x * width.bits() + bit;
        let word = &mut bank[point.y * ROW_WORDS + position / 16];
        *word = *word & !(1 << (position % 16)) | u16::from(element.0 >> bit & 1) << (position % 16);
    }
}
