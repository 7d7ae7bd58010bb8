//! Where the cells' states lie in the SDRAM under momentum: two to a word, in the order in which they leave the visits.
//! That is bottom row first, with odd rows running to the right.

use sand_model::World;
use sandgate::geometry::{HEIGHT, PIXELS, Point, WIDTH};
use sandgate::{Patch, Region};

const WORDS: usize = PIXELS / 2;
/// The elements come first in a state's memory.
const FIRST_WORD: usize = PIXELS * 6 / 16;

/// The part of the SDRAM that holds the states, and then the pressure field.
pub fn region() -> Region {
    Region::sdram(WORDS + crate::field::WORDS)
}

/// Packs a world's states into the SDRAM's words. A world without momentum gives no words.
pub fn pack(world: &World) -> Vec<u16> {
    let mut words = Vec::new();
    for (number, row) in world.state_rows().rev().enumerate() {
        let pairs = row.as_chunks::<2>().0.iter().copied();
        if number % 2 == 0 {
            words.extend(pairs.map(u16::from_le_bytes));
        } else {
            words.extend(pairs.rev().map(u16::from_be_bytes));
        }
    }
    words
}

pub fn read(memory: &[u16], point: Point) -> u8 {
    let (word, shift) = place(point);
    (memory[word] >> shift) as u8
}

/// Returns the patch that zeroes a cell's state, since a painted cell starts at rest.
pub fn cleared(point: Point) -> Patch {
    let (word, shift) = place(point);
    Patch::new(word, 0xff << shift, 0)
}

fn place(Point { x, y }: Point) -> (usize, usize) {
    let byte = (HEIGHT - 1 - y) * WIDTH + if y % 2 == 1 { x } else { WIDTH - 1 - x };
    (FIRST_WORD + byte / 2, 8 * (byte % 2))
}
