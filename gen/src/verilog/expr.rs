//! Expressions with exact widths. Both operands of an operator have the same width, so Verilog never widens
//! anything and wraps where Rust does. The constructors fold constants as they go.

mod wiring;

use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigInt;

use super::constant::{Label, Spelling, as_signed, distance, ones};

pub type NetId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Op {
    pub fn compares(self) -> bool {
        self.orders() || matches!(self, Self::Eq | Self::Ne)
    }

    pub fn orders(self) -> bool {
        matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    /// Applies the operator to two constants. The caller cuts the result to its width.
    pub fn apply(self, a: &BigInt, b: &BigInt) -> BigInt {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << distance(b),
            Self::Shr => a >> distance(b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
        }
    }

    fn width(self, a: &Expr, b: &Expr) -> usize {
        match self {
            Self::Mul => a.width + b.width,
            _ if self.compares() => 1,
            _ => a.width,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub width: usize,
    pub kind: Kind,
}

/// The form of an expression.
///
/// Verilog takes the width of a product, and the sign of a signed shift or product, from what surrounds it. So each
/// of those must be the whole right side of an assignment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Const(BigInt, Spelling),
    /// Bits of a net from `low` upward. The label, if any, is a name to print in place of the number `low`.
    Net {
        id: NetId,
        low: usize,
        label: Option<Rc<Label>>,
    },
    /// A concatenation, with the highest part first.
    Concat(Vec<Expr>),
    /// Copies of one bit.
    Repeat(Box<Expr>),
    Not(Box<Expr>),
    Reduce(Op, Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
    /// An ordering, a product or a right shift in two's complement.
    Signed(Op, Box<[Expr; 2]>),
    /// `condition ? then : otherwise`, with the parts in that order.
    Mux(Box<[Expr; 3]>),
    /// A select at a variable offset. The parts are a whole net or a constant, and the offset of the bits to take from it.
    Lookup(Box<[Expr; 2]>),
}

impl Expr {
    pub fn constant(value: impl Into<BigInt>, width: usize) -> Self {
        Self { width, kind: Kind::Const(value.into() & ones(width), Spelling::default()) }
    }

    pub fn net(id: NetId, width: usize) -> Self {
        Self { width, kind: Kind::Net { id, low: 0, label: None } }
    }

    pub fn value(&self) -> Option<&BigInt> {
        match &self.kind {
            Kind::Const(value, _) => Some(value),
            _ => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.value() == Some(&BigInt::ZERO)
    }

    pub fn is_ones(&self) -> bool {
        self.value().is_some_and(|value| *value == ones(self.width))
    }

    /// Whether it is a constant, or bits of one net.
    pub fn is_leaf(&self) -> bool {
        self.parts().is_empty()
    }

    pub fn is_product(&self) -> bool {
        matches!(self.kind, Kind::Binary(Op::Mul, _) | Kind::Signed(Op::Mul, _))
    }

    fn parts(&self) -> &[Self] {
        match &self.kind {
            Kind::Const(..) | Kind::Net { .. } => &[],
            Kind::Repeat(inner) | Kind::Not(inner) | Kind::Reduce(_, inner) => std::slice::from_ref(inner),
            Kind::Concat(parts) => parts,
            Kind::Binary(_, parts) | Kind::Signed(_, parts) | Kind::Lookup(parts) => &**parts,
            Kind::Mux(parts) => &**parts,
        }
    }

    /// Calls `visit` with each net that this reads, and the bits read.
    pub fn reads(&self, visit: &mut impl FnMut(NetId, Range<usize>)) {
        match self.kind {
            Kind::Net { id, low, .. } => visit(id, low..low + self.width),
            _ => self.parts().iter().for_each(|part| part.reads(visit)),
        }
    }

    pub fn nets(&self) -> Vec<NetId> {
        let mut nets = Vec::new();
        self.reads(&mut |id, _| nets.push(id));
        nets
    }

    /// Makes the expression read the net `new` wherever it reads `old`.
    pub fn redirect(&mut self, old: NetId, new: NetId) {
        let parts: &mut [Self] = match &mut self.kind {
            Kind::Net { id, .. } if *id == old => return *id = new,
            Kind::Const(..) | Kind::Net { .. } => return,
            Kind::Repeat(inner) | Kind::Not(inner) | Kind::Reduce(_, inner) => std::slice::from_mut(inner),
            Kind::Concat(parts) => parts,
            Kind::Binary(_, parts) | Kind::Signed(_, parts) | Kind::Lookup(parts) => &mut **parts,
            Kind::Mux(parts) => &mut **parts,
        };
        parts.iter_mut().for_each(|part| part.redirect(old, new));
    }

    pub fn not(self) -> Self {
        let width = self.width;
        match self.kind {
            Kind::Const(value, _) => Self::constant(!value, width),
            Kind::Not(inner) => *inner,
            Kind::Binary(Op::Eq, parts) => Self { width, kind: Kind::Binary(Op::Ne, parts) },
            _ => Self { width, kind: Kind::Not(Box::new(self)) },
        }
    }

    /// Combines all bits with `And`, `Or` or `Xor`.
    pub fn reduce(self, op: Op) -> Self {
        match (self.value(), op) {
            (Some(_), Op::And) => Self::constant(self.is_ones(), 1),
            (Some(_), Op::Or) => Self::constant(!self.is_zero(), 1),
            (Some(value), _) => Self::constant(value.magnitude().count_ones(), 1),
            (None, _) if self.width == 1 => self,
            (None, _) => Self { width: 1, kind: Kind::Reduce(op, Box::new(self)) },
        }
    }

    /// Applies `op` to unsigned operands, which must have the same width unless `op` shifts or multiplies.
    pub fn binary(op: Op, a: Self, b: Self) -> Self {
        let width = op.width(&a, &b);
        let folded = match (op, a.value(), b.value()) {
            (_, Some(a), Some(b)) => Some(Self::constant(op.apply(a, b), width)),
            (Op::And | Op::Mul, ..) if a.is_zero() || b.is_zero() => Some(Self::constant(0, width)),
            (Op::Or, ..) if a.is_ones() || b.is_ones() => Some(Self::constant(-1, width)),
            (Op::And, ..) if a.is_ones() => return b,
            (Op::And, ..) if b.is_ones() => return a,
            (Op::Or | Op::Xor | Op::Add, ..) if a.is_zero() => return b,
            (Op::Or | Op::Xor | Op::Add | Op::Sub, ..) if b.is_zero() => return a,
            (Op::Lt | Op::Ge, ..) if b.is_zero() || a.is_ones() => Some(Self::constant(op == Op::Ge, 1)),
            (Op::Gt | Op::Le, ..) if b.is_ones() || a.is_zero() => Some(Self::constant(op == Op::Le, 1)),
            (Op::Shr, _, Some(b)) => a.slice(distance(b), width),
            (Op::Shl, _, Some(b)) => {
                let zeros = distance(b).min(width);
                a.slice(0, width - zeros).map(|kept| Self::concat([kept, Self::constant(0, zeros)]))
            }
            (Op::Or, ..) => Self::interleave(&a, &b),
            _ => None,
        };
        folded.unwrap_or_else(|| Self { width, kind: Kind::Binary(op, Box::new([a, b])) })
    }

    /// Like `binary`, on two's complement. The distance of a shift has no sign.
    pub fn signed(op: Op, a: Self, b: Self) -> Self {
        let width = op.width(&a, &b);
        match (a.value(), b.value()) {
            (Some(left), Some(right)) => {
                let right = if op.shifts() { right.clone() } else { as_signed(right, b.width) };
                Self::constant(op.apply(&as_signed(left, a.width), &right), width)
            }
            _ => Self { width, kind: Kind::Signed(op, Box::new([a, b])) },
        }
    }

    pub fn mux(condition: Self, then: Self, otherwise: Self) -> Self {
        match then.width {
            _ if then == otherwise || condition.is_ones() => then,
            _ if condition.is_zero() => otherwise,
            1 if then.is_ones() => Self::binary(Op::Or, condition, otherwise),
            1 if then.is_zero() => Self::binary(Op::And, condition.not(), otherwise),
            1 if otherwise.is_zero() => Self::binary(Op::And, condition, then),
            1 if otherwise.is_ones() => Self::binary(Op::Or, condition.not(), then),
            width => Self { width, kind: Kind::Mux(Box::new([condition, then, otherwise])) },
        }
    }
}
