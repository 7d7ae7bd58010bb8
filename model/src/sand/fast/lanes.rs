//! Byte operations on a whole chunk: with AVX2 where the processor has it, and portably elsewhere.

use sandgate_rules::sand::Element;

use super::filter::CHUNK;

/// A byte for each element.
pub(super) type Table = [u8; Element::LIMIT];

pub(super) trait Lanes: Copy {
    type Bytes: Copy;

    fn zero(self) -> Self::Bytes;
    fn look_up(self, table: &Table, codes: &[u8; CHUNK]) -> Self::Bytes;
    fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Bit n is set if byte n is not zero.
    fn nonzero(self, bytes: Self::Bytes) -> u64;
    fn to_array(self, bytes: Self::Bytes) -> [u8; CHUNK];
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {
    type Bytes = [u8; CHUNK];

    fn zero(self) -> Self::Bytes {
        [0; CHUNK]
    }

    fn look_up(self, table: &Table, codes: &[u8; CHUNK]) -> Self::Bytes {
        std::array::from_fn(|i| table[usize::from(codes[i]) % Element::LIMIT])
    }

    fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
        std::array::from_fn(|i| a[i] & b[i])
    }

    fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
        std::array::from_fn(|i| a[i] | b[i])
    }

    fn nonzero(self, bytes: Self::Bytes) -> u64 {
        bytes.iter().rev().fold(0, |mask, byte| mask << 1 | u64::from(*byte != 0))
    }

    fn to_array(self, bytes: Self::Bytes) -> [u8; CHUNK] {
        bytes
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    //! SAFETY: an `Avx2` exists only once the processor has reported AVX2, which is all that these intrinsics
    //! need. No pointers are involved: the transmutes are between plain byte arrays of equal size.

    use std::arch::x86_64::*;
    use std::mem::transmute;

    use sandgate_rules::sand::CellWidth;

    use super::{CHUNK, Lanes, Table};

    #[derive(Clone, Copy)]
    pub struct Avx2 {
        /// One shuffle looks up sixteen codes.
        width: CellWidth,
    }

    impl Avx2 {
        pub fn detect(width: CellWidth) -> Option<Self> {
            is_x86_feature_detected!("avx2").then_some(Self { width })
        }

        /// Runs `work` compiled for AVX2, so that the operations below inline into it.
        pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            unsafe { with_avx2(work) }
        }

        #[inline(always)]
        fn look_up_half(self, table: &Table, codes: __m256i) -> __m256i {
            unsafe {
                let [a, b, c, d] = transmute::<Table, [__m128i; 4]>(*table);
                let first = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(a), codes);
                if self.width == CellWidth::Four {
                    return first;
                }
                let second = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(b), codes);
                let third = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(c), codes);
                let fourth = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(d), codes);
                // A blend looks at each byte's top bit.
                let (bit_4, bit_5) = (_mm256_slli_epi16::<3>(codes), _mm256_slli_epi16::<2>(codes));
                _mm256_blendv_epi8(
                    _mm256_blendv_epi8(first, second, bit_4),
                    _mm256_blendv_epi8(third, fourth, bit_4),
                    bit_5,
                )
            }
        }
    }

    impl Lanes for Avx2 {
        type Bytes = [__m256i; 2];

        #[inline(always)]
        fn zero(self) -> Self::Bytes {
            unsafe { [_mm256_setzero_si256(); 2] }
        }

        #[inline(always)]
        fn look_up(self, table: &Table, codes: &[u8; CHUNK]) -> Self::Bytes {
            let [low, high] = unsafe { transmute::<[u8; CHUNK], Self::Bytes>(*codes) };
            [self.look_up_half(table, low), self.look_up_half(table, high)]
        }

        #[inline(always)]
        fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
            unsafe { [_mm256_and_si256(a[0], b[0]), _mm256_and_si256(a[1], b[1])] }
        }

        #[inline(always)]
        fn or(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes {
            unsafe { [_mm256_or_si256(a[0], b[0]), _mm256_or_si256(a[1], b[1])] }
        }

        #[inline(always)]
        fn nonzero(self, bytes: Self::Bytes) -> u64 {
            unsafe {
                let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes[0], _mm256_setzero_si256())) as u32;
                let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes[1], _mm256_setzero_si256())) as u32;
                !(u64::from(high) << 32 | u64::from(low))
            }
        }

        #[inline(always)]
        fn to_array(self, bytes: Self::Bytes) -> [u8; CHUNK] {
            unsafe { transmute(bytes) }
        }
    }
}
