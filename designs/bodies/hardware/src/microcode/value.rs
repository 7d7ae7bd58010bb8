//! A number in one of the engine's registers. Arithmetic on it computes nothing, but writes the microcode that will.

use std::ops::{Add, Mul, Neg, Not, Sub};

use super::Assembler;
use super::format::Code;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) assembler: &'a Assembler,
    pub(super) id: usize,
}

/// A value or a constant.
pub trait Operand<'a>: Copy {
    fn value(self, assembler: &'a Assembler) -> Value<'a>;
}

impl<'a> Operand<'a> for Value<'a> {
    fn value(self, _: &'a Assembler) -> Self {
        self
    }
}

impl<'a> Operand<'a> for f64 {
    fn value(self, assembler: &'a Assembler) -> Value<'a> {
        assembler.constant(self)
    }
}

/// A comparison: whether the first side is below the second or, if it is negated, whether it is not.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub(super) sides: [Value<'a>; 2],
    pub(super) is_negated: bool,
}

impl<'a> Test<'a> {
    /// Chooses one of two values, with no jump. Both are worked out either way.
    pub fn pick(self, if_so: impl Operand<'a>, if_not: impl Operand<'a>) -> Value<'a> {
        let [a, b] = self.sides;
        if self.is_negated {
            a.with(Code::IfBelow, b, if_not, if_so)
        } else {
            a.with(Code::IfBelow, b, if_so, if_not)
        }
    }
}

impl Not for Test<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

pub fn dot<'a>([ax, ay]: [Value<'a>; 2], [bx, by]: [Value<'a>; 2]) -> Value<'a> {
    ax.with(Code::Dot, bx, ay, by)
}

pub fn cross<'a>([ax, ay]: [Value<'a>; 2], [bx, by]: [Value<'a>; 2]) -> Value<'a> {
    ax.with(Code::Cross, by, ay, bx)
}

impl<'a> Value<'a> {
    fn with(self, code: Code, b: impl Operand<'a>, c: impl Operand<'a>, d: impl Operand<'a>) -> Self {
        let assembler = self.assembler;
        assembler.compute(code, &[self, b.value(assembler), c.value(assembler), d.value(assembler)], 0)
    }

    /// Changes a variable. Every copy of it sees the change.
    pub fn set(self, to: impl Operand<'a>) {
        let [zero, one] = [0.0, 1.0].map(|number| self.assembler.constant(number));
        self.assembler.emit(Code::Dot, &[to.value(self.assembler), one, zero, zero], 0, Some(self));
    }

    /// Adds to a variable.
    pub fn step(self, by: impl Operand<'a>) {
        let one = self.assembler.constant(1.0);
        self.assembler.emit(Code::Dot, &[self, one, by.value(self.assembler), one], 0, Some(self));
    }

    pub fn mul_add(self, factor: impl Operand<'a>, term: impl Operand<'a>) -> Self {
        self.with(Code::Dot, factor, term, 1.0)
    }

    pub fn below(self, other: impl Operand<'a>) -> Test<'a> {
        Test { sides: [self, other.value(self.assembler)], is_negated: false }
    }

    /// Whether it is above zero. That tests a flag, which is 0 or 1.
    pub fn is_set(self) -> Test<'a> {
        self.assembler.constant(0.0).below(self)
    }

    pub fn if_same(self, other: impl Operand<'a>, if_so: impl Operand<'a>, if_not: impl Operand<'a>) -> Self {
        self.with(Code::IfSame, other, if_so, if_not)
    }

    pub fn min(self, other: impl Operand<'a>) -> Self {
        self.below(other).pick(self, other)
    }

    pub fn max(self, other: impl Operand<'a>) -> Self {
        self.below(other).pick(other, self)
    }

    pub fn between(self, [least, most]: [impl Operand<'a>; 2]) -> Self {
        self.max(least).min(most)
    }

    /// This value, limited to the range from `-limit` to `limit`.
    pub fn within(self, limit: f64) -> Self {
        self.between([-limit, limit])
    }

    /// -1 if it is negative, and otherwise 1.
    pub fn sign(self) -> Self {
        self.below(0.0).pick(-1.0, 1.0)
    }

    pub fn abs(self) -> Self {
        self.assembler.compute(Code::Abs, &[self], 0)
    }

    /// The bits that are set in both.
    pub fn and(self, mask: impl Operand<'a>) -> Self {
        self.assembler.compute(Code::And, &[self, mask.value(self.assembler)], 0)
    }

    /// This value divided by `whole`, limited to the range from -1 to 1.
    pub fn ratio(self, whole: impl Operand<'a>) -> Self {
        self.assembler.compute(Code::Ratio, &[self, whole.value(self.assembler)], 0)
    }

    pub fn sqrt(self) -> Self {
        self.assembler.compute(Code::Sqrt, &[self], 0)
    }

    /// The number in the SRAM that is `offset` past this address.
    pub fn load(self, offset: usize) -> Self {
        self.assembler.compute(Code::Load, &[self], offset as i64)
    }

    pub fn store(self, offset: usize, value: impl Operand<'a>) {
        self.assembler.emit(Code::Store, &[self, value.value(self.assembler)], offset as i64, None);
    }
}

impl<'a, O: Operand<'a>> Add<O> for Value<'a> {
    type Output = Self;

    fn add(self, other: O) -> Self {
        self.mul_add(1.0, other)
    }
}

impl<'a, O: Operand<'a>> Sub<O> for Value<'a> {
    type Output = Self;

    fn sub(self, other: O) -> Self {
        self.with(Code::Cross, 1.0, other, 1.0)
    }
}

impl<'a, O: Operand<'a>> Mul<O> for Value<'a> {
    type Output = Self;

    fn mul(self, other: O) -> Self {
        self.mul_add(other, 0.0)
    }
}

impl Neg for Value<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}
