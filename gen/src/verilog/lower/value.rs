//! What a Rust expression stands for, and how its operands' types decide what an operator does.

use num_bigint::BigInt;

use super::Lowered;
use crate::verilog::constant::{Radix, Spelling, distance, ones};
use crate::verilog::expr::{Expr, Kind, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A number that has no width yet.
    Integer(BigInt, Spelling),
    Bits(Expr, Sign),
    /// The kit's `Exact`, with as many `bits` as its number needs. `family` is the sign of the value that it began as,
    /// which a slice of it gets back.
    Exact {
        bits: Expr,
        sign: Sign,
        family: Sign,
    },
}

impl From<Expr> for Value {
    fn from(expr: Expr) -> Self {
        Self::Bits(expr, Sign::Unsigned)
    }
}

impl Value {
    pub fn integer(number: impl Into<BigInt>) -> Self {
        Self::Integer(number.into(), Spelling::default())
    }

    pub fn number(&self) -> Option<&BigInt> {
        match self {
            Self::Integer(number, _) => Some(number),
            Self::Bits(bits, _) | Self::Exact { bits, .. } => bits.value(),
        }
    }

    pub fn bits(self) -> Lowered<(Expr, Sign)> {
        match self {
            Self::Bits(bits, sign) | Self::Exact { bits, sign, .. } => Ok((bits, sign)),
            Self::Integer(..) => Err("this needs bits, but has a plain number; use `bits::<N>`".into()),
        }
    }

    /// Like `bits`, but a plain number gets the fewest that hold it.
    pub fn fewest_bits(self) -> Lowered<(Expr, Sign)> {
        let Self::Integer(number, _) = &self else { return self.bits() };
        let (width, sign) = match number.sign() {
            num_bigint::Sign::Minus => (number.bits() + 1, Sign::Signed),
            _ => (number.bits().max(1), Sign::Unsigned),
        };
        Ok((self.sized(width as usize, sign)?, sign))
    }

    /// The value as exactly `width` bits. It fails for bits of another width, and for a number that does not fit.
    pub fn sized(self, width: usize, sign: Sign) -> Lowered<Expr> {
        let Self::Integer(number, mut spelling) = self else {
            let (bits, _) = self.bits()?;
            let cause = format!("{} bits stand where {width} are needed", bits.width);
            return if bits.width == width { Ok(bits) } else { Err(cause) };
        };
        if number.bits() > width as u64 || (number < BigInt::ZERO && sign == Sign::Unsigned) {
            return Err(format!("{number} does not fit in {width} bits"));
        }
        if number < BigInt::ZERO {
            spelling.radix = Some(Radix::Negative);
        }
        Ok(Expr { width, kind: Kind::Const(number & ones(width), spelling) })
    }

    /// Applies an operator. It must not be a product of bits, which needs a net of its own.
    pub fn binary(op: Op, left: Self, right: Self) -> Lowered<Self> {
        let (a, b, sign) = match (left, right) {
            (Self::Integer(a, _), Self::Integer(b, _)) if op.compares() => {
                return Ok(Expr::constant(op.apply(&a, &b), 1).into());
            }
            (Self::Integer(a, _), Self::Integer(b, _)) => return Ok(Self::integer(op.apply(&a, &b))),
            (Self::Exact { bits, sign, family }, Self::Integer(zeros, _)) if op == Op::Shl => {
                let zeros = Expr::constant(0, distance(&zeros));
                return Ok(Self::Exact { bits: Expr::concat([bits, zeros]), sign, family });
            }
            (left, distance) if op.shifts() => (left.bits()?.0, distance.fewest_bits()?.0, Sign::Unsigned),
            // Widths differ only where Rust adds a bool or compares two `index()`es.
            (Self::Bits(a, sign), Self::Bits(b, _)) => {
                let width = a.width.max(b.width);
                (a.widen(width), b.widen(width), sign)
            }
            (Self::Bits(a, sign), b) => (a.clone(), b.sized(a.width, sign)?, sign),
            (a, b) => {
                let (b, sign) = b.bits()?;
                (a.sized(b.width, sign)?, b, sign)
            }
        };
        Ok(match sign {
            Sign::Signed if op.orders() => Expr::signed(op, a, b).into(),
            _ if op.compares() => Expr::binary(op, a, b).into(),
            _ => Self::Bits(Expr::binary(op, a, b), sign),
        })
    }
}
