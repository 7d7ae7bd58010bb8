//! Replaces a field of a word. rust-hdl replaces only single bits.

use rust_hdl::prelude::*;

/// Lets `replace_bit`, the only such method that rust-hdl's macro takes, replace several bits.
///
/// ```
/// use sandgate_hdl::kit::*;
///
/// assert_eq!(bits_of(bits::<16>(0xabcd)).replace_bit(4, bits::<8>(0x12)), 0xa12d);
/// ```
pub fn bits_of<const N: usize>(word: Bits<N>) -> Word<N> {
    Word(word)
}

/// What [`bits_of`] gives.
pub struct Word<const N: usize>(Bits<N>);

impl<const N: usize> Word<N> {
    /// The word with `field` from `offset` upward. Bits of it that would lie beyond the top are dropped.
    pub fn replace_bit<const M: usize>(&self, offset: usize, field: Bits<M>) -> Bits<N> {
        (offset..N).zip(0..M).fold(self.0, |word, (to, from)| word.replace_bit(to, field.get_bit(from)))
    }

    /// Only for rust-hdl's macro, which asks each cast for its width.
    pub fn bits(&self) -> usize {
        N
    }
}
