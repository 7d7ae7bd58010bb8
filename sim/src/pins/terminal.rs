//! A terminal on the serial line: 115,200 baud, eight data bits, no parity and one stop bit.

use super::CYCLES_PER_SECOND;

/// The line's nominal rate, in bits a second.
pub const BAUD: u32 = 115_200;
/// The baud rates of the slowest and the fastest sender that the design must accept, and of an exact one.
pub const RATES: [u32; 3] = [BAUD * 97 / 100, BAUD * 103 / 100, BAUD];
/// How many bytes a scene may send in one frame, which is as many as fit after the input starts, at the slowest rate.
pub const MAX_BYTES_PER_FRAME: usize = 176;

const BITS: u64 = 10;
const BIT_CYCLES: f64 = CYCLES_PER_SECOND as f64 / BAUD as f64;
/// How far from its time an edge may be, in bits. A receiver needs the rest for its own error.
const TOLERANCE: f64 = 0.1;

/// The changes of the line, each as a cycle and the level from then on.
pub type Levels = Vec<(u32, bool)>;

/// Sends `bytes` back to back from cycle `start`.
pub fn send(bytes: &[u8], start: u32, baud: u32) -> Levels {
    let bits =
        bytes.iter().flat_map(|byte| (0..BITS).map(|bit| (u16::from(*byte) << 1 | 0x200) >> bit & 1 == 1));
    (0..)
        .zip(bits)
        .map(|(bit, level)| (start + (bit * u64::from(CYCLES_PER_SECOND) / u64::from(baud)) as u32, level))
        .collect()
}

/// Receives what the design sends. It looks at the line only when that changes, and counts cycles from power-up.
#[derive(Default)]
pub(crate) struct Terminal {
    /// The cycle of each edge in the byte under way, beginning with that of its start bit.
    edges: Vec<u64>,
    bytes: Vec<u8>,
}

impl Terminal {
    pub fn level(&self) -> bool {
        self.edges.len().is_multiple_of(2)
    }

    pub fn interrupt(&mut self) {
        self.edges.clear();
    }

    /// Takes a change of the line, and fails if it comes at the wrong time.
    pub fn watch(&mut self, now: u64) -> Result<(), &'static str> {
        self.finish_byte(now)?;
        self.edges.push(now);
        let bits = self.bits_until(now);
        if (bits - bits.round()).abs() > TOLERANCE || self.edges.len() > 1 && bits < 1.0 - TOLERANCE {
            return Err("the line changed within a bit");
        }
        Ok(())
    }

    /// Returns the bytes that have been completed since the last call.
    pub fn take(&mut self, now: u64) -> Result<Vec<u8>, &'static str> {
        self.finish_byte(now).map(|()| std::mem::take(&mut self.bytes))
    }

    fn finish_byte(&mut self, now: u64) -> Result<(), &'static str> {
        if self.bits_until(now) < BITS as f64 - TOLERANCE {
            return Ok(());
        }
        let level = |bit: u64| {
            self.edges.iter().filter(|edge| self.bits_until(**edge) < bit as f64 + 0.5).count() % 2 == 0
        };
        if !level(BITS - 1) || !self.level() {
            return Err("a byte has no stop bit");
        }
        self.bytes.push((1..9).rfold(0, |byte, bit| byte << 1 | u8::from(level(bit))));
        self.edges.clear();
        Ok(())
    }

    fn bits_until(&self, cycle: u64) -> f64 {
        self.edges.first().map_or(0.0, |start| (cycle - start) as f64 / BIT_CYCLES)
    }
}
