//! The random draws of a visit, which are a function of the frame, the row and the column alone.
//!
//! `designs/sand/docs/chances.md` defines the function. It can never change, because every saved scene depends on it.

use sand_facts::chance::{Chance, MAX_DRAWS};
use sandgate_base::geometry::WIDTH;

/// One draw's values for a whole row. A word holds eight visits, with the earliest in its lowest bits.
type Stream = [u32; WIDTH / 8];

/// Every draw of every visit in one row.
#[derive(Clone)]
pub struct RowChances {
    mixer: Mixer,
    streams: Vec<Stream>,
}

impl Default for RowChances {
    fn default() -> Self {
        Self { mixer: Mixer { high: 0, low: 0, round: 0 }, streams: Vec::with_capacity(MAX_DRAWS) }
    }
}

impl RowChances {
    /// Moves to row `y` of `frame`, and computes at least the first `draws` draws of each of its visits.
    pub fn start(&mut self, frame: u32, y: usize, draws: usize) {
        let key = frame << 9 | y as u32;
        self.mixer = Mixer { high: (key >> 16) as u16, low: key as u16, round: 0 };
        self.mixer.seeds();
        self.streams.clear();
        self.extend_to(draws);
    }

    pub(crate) fn extend_to(&mut self, draws: usize) {
        while self.streams.len() < draws {
            self.streams.extend(expand(self.mixer.seeds()));
        }
    }

    /// Returns draw number `draw`, from 0 to 15, of the row's `visit`th visit. Visits are counted from 0 in the row's
    /// direction. Panics if that draw has not been computed.
    pub fn draw(&self, draw: usize, visit: usize) -> u8 {
        (self.streams[draw][visit / 8] >> (visit % 8 * 4) & 15) as u8
    }

    pub(crate) fn wins(&self, chance: Chance, first_draw: usize, visit: usize) -> bool {
        let value =
            (0..chance.draws()).fold(0, |value, i| value | self.draw(first_draw + i, visit) << (4 * i));
        value < chance.threshold()
    }
}

#[derive(Clone)]
struct Mixer {
    high: u16,
    low: u16,
    round: u16,
}

impl Mixer {
    /// Runs sixteen rounds, and gives two seeds of sixteen nibbles. The first nibble is all ones, so that no
    /// LFSR starts at zero.
    fn seeds(&mut self) -> [u64; 2] {
        let mut seeds = [15; 2];
        for nibble in 0..16 {
            seeds[0] |= u64::from(self.high & 15) << (4 * nibble);
            seeds[1] |= u64::from(self.low >> 8 & 15) << (4 * nibble);
            self.high = self.high.rotate_right(7).wrapping_add(self.low) ^ self.round;
            self.low = self.low.rotate_left(2) ^ self.high;
            self.round += 1;
        }
        seeds
    }
}

/// Continues each seed by s[n + 16] = s[n] ^ s[n + 2] ^ s[n + 3] ^ s[n + 5], eight nibbles at a time.
///
/// Squaring a polynomial over GF(2) doubles its exponents, so whole words obey the same recurrence. That gives all but the
/// first sixteen, and many at once.
fn expand(mut seeds: [u64; 2]) -> [Stream; 2] {
    let mut streams = [[0; WIDTH / 8]; 2];
    for word in 0..16 {
        for (stream, recent) in streams.iter_mut().zip(&mut seeds) {
            stream[word] = (*recent ^ *recent >> 8 ^ *recent >> 12 ^ *recent >> 20) as u32;
            *recent = *recent >> 32 | u64::from(stream[word]) << 32;
        }
    }
    for stream in &mut streams {
        (0..stream.len() - 16)
            .for_each(|n| stream[n + 16] = stream[n] ^ stream[n + 2] ^ stream[n + 3] ^ stream[n + 5]);
    }
    streams
}
