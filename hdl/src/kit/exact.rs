//! The arithmetic that rust-hdl lacks: products of any widths, and shifts and casts that keep the sign.
//!
//! rust-hdl's macro accepts no new method, and no function unless its name starts like a cast's. That is why these are
//! called `bit_cast_exact` and `get_bits`.

use std::marker::PhantomData;
use std::ops::{Mul, Shl};

use num_bigint::{BigInt, BigUint};
use rust_hdl::prelude::*;

/// The number that `Bits` or `Signed` stand for, free of their width.
///
/// ```
/// use sandgate_hdl::kit::*;
///
/// let (speed, half) = (signed::<18>(-7), bits::<9>(128));
/// assert_eq!(bit_cast_exact(speed).get_bits::<24>(0), signed(-7)); // extend
/// assert_eq!(bit_cast_exact(speed).get_bits::<18>(1), signed(-4)); // shift right
/// assert_eq!((bit_cast_exact(speed) << 2).get_bits::<18>(0), signed(-28));
/// assert_eq!((bit_cast_exact(speed) * half).get_bits::<18>(8), signed(-4)); // fixed point
/// ```
pub fn bit_cast_exact<T: Number>(value: T) -> Exact<T> {
    Exact::of(value.exact())
}

/// A number that never overflows. `get_bits` turns it back into the kind of value, `T`, that it began as.
pub struct Exact<T>(BigInt, PhantomData<T>);

impl<T> Exact<T> {
    fn of(number: BigInt) -> Self {
        Self(number, PhantomData)
    }

    /// Only for rust-hdl's macro, which asks each cast for its width. The back end knows this cast by the answer,
    /// `usize::MAX`.
    pub fn bits(&self) -> usize {
        usize::MAX
    }

    fn slice<const M: usize>(&self, offset: usize) -> Bits<M> {
        let mask = (BigInt::from(1) << M) - 1;
        let bits: BigInt = (&self.0 >> offset) & mask;
        bits.into_parts().1.into()
    }
}

impl<const N: usize> Exact<Bits<N>> {
    /// `M` bits from `offset` upward.
    pub fn get_bits<const M: usize>(&self, offset: usize) -> Bits<M> {
        self.slice(offset)
    }
}

impl<const N: usize> Exact<Signed<N>> {
    /// `M` bits from `offset` upward, with copies of the sign beyond the top. As a division by a power of two, this
    /// rounds down.
    pub fn get_bits<const M: usize>(&self, offset: usize) -> Signed<M> {
        signed_cast(self.slice(offset))
    }
}

impl<T, Factor: Number> Mul<Factor> for Exact<T> {
    type Output = Self;

    fn mul(self, factor: Factor) -> Self {
        Self::of(self.0 * factor.exact())
    }
}

impl<T> Shl<u64> for Exact<T> {
    type Output = Self;

    fn shl(self, zeros: u64) -> Self {
        Self::of(self.0 << zeros)
    }
}

/// `Bits`, `Signed`, or an integer constant.
pub trait Number {
    /// The value as an integer of any size.
    fn exact(self) -> BigInt;
}

impl<const N: usize> Number for Bits<N> {
    fn exact(self) -> BigInt {
        BigUint::from(self).into()
    }
}

impl<const N: usize> Number for Signed<N> {
    fn exact(self) -> BigInt {
        self.bigint()
    }
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Number for $integer {
            fn exact(self) -> BigInt {
                self.into()
            }
        }
    )+};
}
integers!(i32, i64, u64, usize);
