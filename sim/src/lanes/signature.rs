//! A *signature* is a 64-bit hash of a picture or a memory. It is the state of a scrambler with the polynomial x^64 +
//! x^63 + x^61 + x^60 + 1, once that has been fed all their bits. bench/monitor.v has the same scrambler as logic.

/// For each of these taps, a bit that enters is XORed with the one that entered `64 - tap` bits before it.
const TAPS: [usize; 4] = [0, 1, 3, 4];
const DEGREE: usize = 64;
const BLOCK_BYTES: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signature(pub u64);

impl Signature {
    pub fn of(bytes: &[u8]) -> Self {
        let (blocks, rest) = bytes.as_chunks::<BLOCK_BYTES>();
        let shortened = shorten(blocks.iter().map(|block| &block[..]), blocks.len(), BLOCK_BYTES);
        shortened
            .iter()
            .chain(rest)
            .fold(Self::default(), |signature, byte| signature.then((*byte).into(), 8))
    }

    /// Feeds in the low `count` bits of `bits`, lowest first. `count` may be up to 60.
    pub fn then(self, bits: u64, count: u32) -> Self {
        let Self(state) = self;
        Self(state >> count | TAPS.iter().fold(bits, |bits, tap| bits ^ state >> tap) << (u64::BITS - count))
    }

    /// Combines this signature and the next into one.
    pub fn and(self, Self(next): Self) -> Self {
        self.then(next, u32::BITS).then(next >> u32::BITS, u32::BITS)
    }
}

/// Reduces `count` rows to 64 rows that have the same signature, which is much faster than feeding in every bit.
///
/// Each row must hold a power of two of a message's bits. Squaring the polynomial only spreads its taps, so whole rows
/// can be divided by it. Bits never leave their place in a row, so a row may hold many messages in any order.
#[inline]
pub fn shorten(rows: impl Iterator<Item = impl AsRef<[u8]>>, count: usize, row_bytes: usize) -> Vec<u8> {
    let mut ring = vec![0; DEGREE * row_bytes];
    let place = |number: usize| (number + DEGREE - count % DEGREE) % DEGREE * row_bytes;
    let mut leaving = vec![0; row_bytes];
    for (number, row) in rows.enumerate() {
        leaving.copy_from_slice(&ring[place(number)..][..row_bytes]);
        ring[place(number)..][..row_bytes].copy_from_slice(row.as_ref());
        for tap in TAPS {
            ring[place(number + DEGREE - tap)..]
                .iter_mut()
                .zip(&leaving)
                .for_each(|(byte, out)| *byte ^= out);
        }
    }
    ring
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_way_equals_a_bit_at_a_time() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 1, 63, 64, 4095, 4096, 4160, 20_001] {
            let bytes = Vec::from_iter((0..length).map(|_| random.u8(..)));
            let bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1));
            let slow = bits.fold(Signature::default(), |signature, bit| signature.then(bit.into(), 1));
            assert_eq!(Signature::of(&bytes), slow, "{length} bytes");
        }
    }
}
