//! The number types that the physics is written in.
//!
//! The hardware computes in [`Fixed`]. Running the same method in `f64` shows whether a fault comes from rounding or
//! from the method itself.

use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use bodies_facts::FRACTION_BITS;

/// The arithmetic that the physics needs. What the methods say of rounding applies to [`Fixed`].
pub trait Real:
    Copy
    + Debug
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
{
    /// Returns the value nearest to `number`.
    fn of(number: f64) -> Self;

    /// Returns the value as an `f64`, with no rounding.
    fn exact(self) -> f64;

    /// Returns the sum of the pairs' products. Only the sum is rounded, as in the hardware's datapath.
    fn weigh<const N: usize>(terms: [(Self, Self); N]) -> Self;

    /// Divides by a positive `whole`. The quotient is rounded toward zero, and clamped to the range from -1 to 1.
    fn ratio(self, whole: Self) -> Self;

    /// Returns the square root, rounded down. The value must not be negative.
    fn sqrt(self) -> Self;

    /// Divides by `parts`, which must be a power of two, and rounds down.
    fn part(self, parts: u32) -> Self;

    /// Returns zero.
    fn zero() -> Self {
        Self::default()
    }

    /// Returns the lesser of the two values.
    fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// Returns the greater of the two values.
    fn max(self, other: Self) -> Self {
        if self < other { other } else { self }
    }

    /// Returns the absolute value.
    fn abs(self) -> Self {
        self.max(-self)
    }

    /// Clamps the value to the range from `-limit` to `limit`.
    fn within(self, limit: Self) -> Self {
        self.between([-limit, limit])
    }

    /// Clamps the value to the range from `least` to `most`. If the two limits cross, `most` wins.
    fn between(self, [least, most]: [Self; 2]) -> Self {
        self.max(least).min(most)
    }

    /// Negates the value if `other` is negative.
    fn signed_as(self, other: Self) -> Self {
        if other < Self::zero() { -self } else { self }
    }
}

pub fn dot<R: Real>([ax, ay]: [R; 2], [bx, by]: [R; 2]) -> R {
    R::weigh([(ax, bx), (ay, by)])
}

pub fn cross<R: Real>([ax, ay]: [R; 2], [bx, by]: [R; 2]) -> R {
    R::weigh([(ax, by), (-ay, bx)])
}

/// Returns a vector's components along a unit `axis`, and along that axis turned a quarter turn clockwise.
pub fn seen_from<R: Real>(axis: [R; 2], vector: [R; 2]) -> [R; 2] {
    [dot(axis, vector), cross(axis, vector)]
}

pub fn minus<R: Real>([ax, ay]: [R; 2], [bx, by]: [R; 2]) -> [R; 2] {
    [ax - bx, ay - by]
}

pub fn plus<R: Real>([ax, ay]: [R; 2], [bx, by]: [R; 2]) -> [R; 2] {
    [ax + bx, ay + by]
}

pub fn scaled<R: Real>(vector: [R; 2], factor: R) -> [R; 2] {
    vector.map(|part| part * factor)
}

/// Returns a vector's length. It is scaled down first, because the square of its full length might overflow.
pub fn length<R: Real>(vector: [R; 2]) -> R {
    let eighths = scaled(vector, R::of(1.0 / 8.0));
    dot(eighths, eighths).sqrt() * R::of(8.0)
}

/// A signed number with 16 bits of fraction, held as a count of 65,536ths. It runs from -32,768 to just under 32,768.
///
/// Arithmetic saturates, so a result that would not fit becomes the nearest that does. A product is rounded to the
/// nearest value, and a tie rounds up.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Fixed(pub i32);

const ONE: i64 = 1 << FRACTION_BITS;

impl Fixed {
    fn nearest(bits: i64) -> Self {
        Self(bits.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// Splits the number into the SRAM's two words, with the lower half first.
    pub fn words(self) -> [u16; 2] {
        [self.0 as u16, (self.0 >> 16) as u16]
    }

    /// Joins two words into a number. It is the inverse of [`words`](Self::words).
    pub fn from_words([lower, upper]: [u16; 2]) -> Self {
        Self(i32::from(upper) << 16 | i32::from(lower))
    }

    /// Returns the fractional part, which is from 0 to under 1 even for a negative number.
    pub fn fraction(self) -> Self {
        Self(self.0.rem_euclid(ONE as i32))
    }
}

impl From<bool> for Fixed {
    fn from(flag: bool) -> Self {
        Self::of(flag.into())
    }
}

impl Real for Fixed {
    #[inline]
    fn of(number: f64) -> Self {
        Self((number * ONE as f64).round() as i32)
    }

    fn exact(self) -> f64 {
        f64::from(self.0) / ONE as f64
    }

    #[inline]
    fn weigh<const N: usize>(terms: [(Self, Self); N]) -> Self {
        let sum: i64 = terms.iter().map(|(a, b)| i64::from(a.0) * i64::from(b.0)).sum();
        Self::nearest((sum + ONE / 2) >> FRACTION_BITS)
    }

    fn ratio(self, whole: Self) -> Self {
        if Real::abs(self) < whole {
            Self::nearest(i64::from(self.0) * ONE / i64::from(whole.0))
        } else {
            Self::of(1.0).signed_as(self)
        }
    }

    fn sqrt(self) -> Self {
        Self::nearest((i64::from(self.0) * ONE).isqrt())
    }

    fn part(self, parts: u32) -> Self {
        Self(self.0 >> parts.ilog2())
    }
}

impl Add for Fixed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul for Fixed {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::weigh([(self, other)])
    }
}

impl Neg for Fixed {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Real for f64 {
    fn of(number: f64) -> Self {
        number
    }

    fn exact(self) -> f64 {
        self
    }

    fn weigh<const N: usize>(terms: [(Self, Self); N]) -> Self {
        terms.iter().map(|(a, b)| a * b).sum()
    }

    fn ratio(self, whole: Self) -> Self {
        if self.abs() < whole { self / whole } else { 1.0.signed_as(self) }
    }

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn part(self, parts: u32) -> Self {
        self / f64::from(parts)
    }
}
