//! Expressions that only rearrange bits.

use num_bigint::BigInt;

use super::{Expr, Kind, Op};
use crate::verilog::constant::{Spelling, ones};

impl Expr {
    /// Joins `parts`, highest first, and merges neighbours that continue each other.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts
            .into_iter()
            .flat_map(|part| if let Kind::Concat(inner) = part.kind { inner } else { vec![part] });
        let mut merged: Vec<Self> = Vec::new();
        for part in flat.filter(|part| part.width > 0) {
            let joined = merged.last().and_then(|high| match (&high.kind, &part.kind) {
                (Kind::Const(a, _), Kind::Const(b, _)) => {
                    Some(Kind::Const(a << part.width | b, Spelling::default()))
                }
                (Kind::Net { id, low, .. }, Kind::Net { id: same, low: start, .. }) => {
                    (id == same && *low == start + part.width).then(|| part.kind.clone())
                }
                _ => None,
            });
            match (joined, merged.last_mut()) {
                (Some(kind), Some(high)) => *high = Self { width: high.width + part.width, kind },
                _ => merged.push(part),
            }
        }
        match <[Self; 1]>::try_from(merged) {
            Ok([only]) => only,
            Err(parts) => {
                Self { width: parts.iter().map(|part| part.width).sum(), kind: Kind::Concat(parts) }
            }
        }
    }

    /// Returns `width` copies of this expression, which must be one bit wide.
    pub fn repeat(self, width: usize) -> Self {
        match self.value() {
            Some(bit) => Self::constant(-bit, width),
            None if width == 1 => self,
            None => Self { width, kind: Kind::Repeat(Box::new(self)) },
        }
    }

    /// Adds zeros on top, to make at least `width` bits.
    pub fn widen(self, width: usize) -> Self {
        Self::concat([Self::constant(0, width.saturating_sub(self.width)), self])
    }

    /// Returns `width` bits from `low` upward, with zeros beyond the top. Verilog-2001 can slice only names, so the
    /// result is `None` for bits that would need one, such as the upper bits of a sum.
    pub fn slice(&self, low: usize, width: usize) -> Option<Self> {
        let kept = width.min(self.width.saturating_sub(low));
        let bits = match &self.kind {
            _ if kept == 0 => return Some(Self::constant(0, width)),
            _ if kept == self.width => self.clone(),
            Kind::Const(value, _) => Self::constant(value >> low, kept),
            Kind::Net { id, low: base, .. } => {
                Self { width: kept, kind: Kind::Net { id: *id, low: base + low, label: None } }
            }
            Kind::Repeat(bit) => bit.clone().repeat(kept),
            Kind::Not(inner) => inner.slice(low, kept)?.not(),
            Kind::Binary(op, parts) if op.is_bitwise() || (low == 0 && matches!(op, Op::Add | Op::Sub)) => {
                Self::binary(*op, parts[0].slice(low, kept)?, parts[1].slice(low, kept)?)
            }
            Kind::Concat(parts) => {
                let mut top = self.width;
                let pieces = parts.iter().map(|part| {
                    top -= part.width;
                    let (from, to) = (low.max(top), (low + kept).min(top + part.width));
                    part.slice(from - top, to.saturating_sub(from))
                });
                Self::concat(pieces.collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        };
        Some(bits.widen(width))
    }

    /// Turns `a | b` into a concatenation, if no bit can be set in both. rust-hdl has no concatenation, so designs
    /// shift fields into place and OR them.
    pub(super) fn interleave(a: &Self, b: &Self) -> Option<Self> {
        let (from_a, from_b) = (a.possible_ones(), b.possible_ones());
        if &from_a & from_b != BigInt::ZERO {
            return None;
        }
        let bits: Vec<usize> = (0..a.width).collect();
        let is_from_a = |bit: usize| from_a.bit(bit as u64);
        let runs = bits.chunk_by(|low, high| is_from_a(*low) == is_from_a(*high)).rev();
        let parts = runs.map(|run| if is_from_a(run[0]) { a } else { b }.slice(run[0], run.len()));
        Some(Self::concat(parts.collect::<Option<Vec<_>>>()?))
    }

    /// Returns a mask of the bits that are not wired to zero. It is also an upper bound on the value.
    pub fn possible_ones(&self) -> BigInt {
        match &self.kind {
            Kind::Const(value, _) => value.clone(),
            Kind::Concat(parts) => {
                parts.iter().fold(BigInt::ZERO, |high, part| high << part.width | part.possible_ones())
            }
            _ => ones(self.width),
        }
    }
}
