//! Expressions with exact widths. Both operands of an operator always have the same width, so Verilog never
//! widens anything and wraps where Rust does. The constructors fold constants as they go.

use std::rc::Rc;

pub type NetId = usize;

/// A constant's name.
#[derive(Debug, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    /// For a set, the labels of its members, lowest bit first.
    pub members: Option<Vec<String>>,
    /// The value says more than the name, so the name appears only where Verilog needs one.
    pub inline: bool,
}

impl Label {
    pub fn new(name: impl Into<String>) -> Rc<Self> {
        Rc::new(Self { name: name.into(), members: None, inline: false })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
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
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    /// The result before it is cut to a width.
    pub fn apply(self, a: u128, b: u128) -> u128 {
        let distance = u32::try_from(b).unwrap_or(u32::MAX);
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.unbounded_shl(distance),
            Self::Shr => a.unbounded_shr(distance),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub width: usize,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Const(u128, Option<Rc<Label>>),
    /// Bits of a net from `low` upward. The label names `low`.
    Net {
        id: NetId,
        low: usize,
        label: Option<Rc<Label>>,
    },
    /// Highest part first.
    Concat(Vec<Expr>),
    Not(Box<Expr>),
    Reduce(Op, Box<Expr>),
    Binary(Op, Box<[Expr; 2]>),
    /// Condition, then, otherwise.
    Mux(Box<[Expr; 3]>),
    /// A whole net or a labelled constant, and the index of one of its bits.
    Lookup(Box<[Expr; 2]>),
}

pub fn ones(width: usize) -> u128 {
    !u128::MAX.unbounded_shl(width as u32)
}

impl Expr {
    pub fn constant(value: u128, width: usize) -> Self {
        Self { width, kind: Kind::Const(value & ones(width), None) }
    }

    pub fn net(id: NetId, width: usize) -> Self {
        Self { width, kind: Kind::Net { id, low: 0, label: None } }
    }

    pub fn value(&self) -> Option<u128> {
        match self.kind {
            Kind::Const(value, _) => Some(value),
            _ => None,
        }
    }

    /// Calls `visit` with each net that this reads, and a mask of the bits read.
    pub fn reads(&self, visit: &mut impl FnMut(NetId, u128)) {
        match &self.kind {
            Kind::Const(..) => {}
            Kind::Net { id, low, .. } => visit(*id, ones(self.width) << low),
            Kind::Not(inner) | Kind::Reduce(_, inner) => inner.reads(visit),
            Kind::Concat(parts) => parts.iter().for_each(|part| part.reads(visit)),
            Kind::Binary(_, parts) | Kind::Lookup(parts) => parts.iter().for_each(|part| part.reads(visit)),
            Kind::Mux(parts) => parts.iter().for_each(|part| part.reads(visit)),
        }
    }

    pub fn nets(&self) -> Vec<NetId> {
        let mut nets = Vec::new();
        self.reads(&mut |id, _| nets.push(id));
        nets
    }

    /// Joins `parts`, highest first, and merges neighbours that continue each other.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts
            .into_iter()
            .flat_map(|part| if let Kind::Concat(inner) = part.kind { inner } else { vec![part] });
        let mut merged: Vec<Self> = Vec::new();
        for part in flat.filter(|part| part.width > 0) {
            let joined = merged.last().and_then(|high| match (&high.kind, &part.kind) {
                (Kind::Const(a, _), Kind::Const(b, _)) => Some(Kind::Const(a << part.width | b, None)),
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

    /// `width` bits from `low` upward, with zeros beyond the top. Verilog-2001 can slice only names, so this
    /// fails on part of a sum.
    pub fn slice(&self, low: usize, width: usize) -> Option<Self> {
        let kept = width.min(self.width.saturating_sub(low));
        let bits = match &self.kind {
            _ if kept == 0 => return Some(Self::constant(0, width)),
            _ if kept == self.width => self.clone(),
            Kind::Const(value, _) => Self::constant(value >> low, kept),
            Kind::Net { id, low: base, .. } => {
                Self { width: kept, kind: Kind::Net { id: *id, low: base + low, label: None } }
            }
            Kind::Not(inner) => inner.slice(low, kept)?.not(),
            Kind::Binary(op @ (Op::And | Op::Or | Op::Xor), parts) => {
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
        Some(Self::concat([Self::constant(0, width - kept), bits]))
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
        match self.value() {
            Some(value) => Self::constant(
                (0..self.width).map(|bit| value >> bit).reduce(|a, b| op.apply(a, b)).unwrap_or(0),
                1,
            ),
            None if self.width == 1 => self,
            None => Self { width: 1, kind: Kind::Reduce(op, Box::new(self)) },
        }
    }

    /// The operands have one width, unless `op` is a shift.
    pub fn binary(op: Op, a: Self, b: Self) -> Self {
        let width = if op.compares() { 1 } else { a.width };
        let all = ones(a.width);
        let folded = match (op, a.value(), b.value()) {
            (_, Some(a), Some(b)) => Some(Self::constant(op.apply(a, b), width)),
            (Op::And, Some(0), _) | (Op::And, _, Some(0)) => Some(Self::constant(0, width)),
            (Op::Or, Some(value), _) | (Op::Or, _, Some(value)) if value == all => {
                Some(Self::constant(all, width))
            }
            (Op::And, Some(value), _) if value == all => Some(b.clone()),
            (Op::And, _, Some(value)) if value == all => Some(a.clone()),
            (Op::Or | Op::Xor | Op::Add, Some(0), _) => Some(b.clone()),
            (Op::Or | Op::Xor | Op::Add | Op::Sub, _, Some(0)) => Some(a.clone()),
            (Op::Lt | Op::Ge, _, Some(0)) => Some(Self::constant((op == Op::Ge).into(), 1)),
            (Op::Gt | Op::Le, _, Some(value)) if value == all => {
                Some(Self::constant((op == Op::Le).into(), 1))
            }
            (Op::Shr, _, Some(distance)) => a.slice(distance.min(128) as usize, width),
            (Op::Shl, _, Some(distance)) => {
                let zeros = distance.min(width as u128) as usize;
                a.slice(0, width - zeros).map(|kept| Self::concat([kept, Self::constant(0, zeros)]))
            }
            (Op::Or, ..) => Self::interleave(&a, &b),
            _ => None,
        };
        folded.unwrap_or_else(|| Self { width, kind: Kind::Binary(op, Box::new([a, b])) })
    }

    pub fn mux(condition: Self, then: Self, otherwise: Self) -> Self {
        match (then.width, then.value(), otherwise.value()) {
            _ if then == otherwise => then,
            (1, Some(1), _) => Self::binary(Op::Or, condition, otherwise),
            (1, Some(0), _) => Self::binary(Op::And, condition.not(), otherwise),
            (1, _, Some(0)) => Self::binary(Op::And, condition, then),
            (width, ..) => Self { width, kind: Kind::Mux(Box::new([condition, then, otherwise])) },
        }
    }

    /// rust-hdl has no concatenation, so designs shift fields into place and OR them. This recovers it.
    fn interleave(a: &Self, b: &Self) -> Option<Self> {
        let (from_a, from_b) = (a.possible_ones(), b.possible_ones());
        if from_a & from_b != 0 {
            return None;
        }
        let bits: Vec<usize> = (0..a.width).collect();
        let is_from_a = |bit: usize| from_a >> bit & 1 == 1;
        let runs = bits.chunk_by(|low, high| is_from_a(*low) == is_from_a(*high)).rev();
        let parts = runs.map(|run| if is_from_a(run[0]) { a } else { b }.slice(run[0], run.len()));
        Some(Self::concat(parts.collect::<Option<Vec<_>>>()?))
    }

    fn possible_ones(&self) -> u128 {
        match &self.kind {
            Kind::Const(value, _) => *value,
            Kind::Concat(parts) => {
                parts.iter().fold(0, |high, part| high << part.width | part.possible_ones())
            }
            _ => ones(self.width),
        }
    }
}
