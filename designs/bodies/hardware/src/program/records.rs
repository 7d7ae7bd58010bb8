//! The bodies and the globals in the SRAM.

use bodies_facts::MAX_BODIES;
use bodies_facts::memory::{FIELDS, FIRST_BODY, FIRST_GLOBAL, Field, Global, RECORD};

use crate::microcode::{Assembler, Value};

/// What each frame works out once for a body, and keeps after its fields.
#[derive(Clone, Copy)]
pub enum Derived {
    Cos = FIELDS as isize,
    Sin,
    /// The radians that it turns for each pixel of travel at its radius of gyration. It is 0 for a fixed body.
    Turning,
    Mass,
    /// How much further it may reach in this frame than its velocity takes it, by its spin and a margin.
    Swing,
    /// The limit on its spin, as a speed at its radius of gyration.
    TopRim,
}

/// A record's address.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub Value<'a>);

impl<'a> Record<'a> {
    pub fn get(self, field: Field) -> Value<'a> {
        self.0.load(field as usize)
    }

    pub fn set(self, field: Field, value: Value<'a>) {
        self.0.store(field as usize, value);
    }

    pub fn derived(self, which: Derived) -> Value<'a> {
        self.0.load(which as usize)
    }

    /// Stores all the fields, in the order of [`Field`].
    pub fn write(self, fields: [Value<'a>; FIELDS]) {
        fields.into_iter().enumerate().for_each(|(offset, value)| self.0.store(offset, value));
    }

    pub fn at(self) -> [Value<'a>; 2] {
        [Field::X, Field::Y].map(|field| self.get(field))
    }

    pub fn velocity(self) -> [Value<'a>; 2] {
        [Field::Vx, Field::Vy].map(|field| self.get(field))
    }

    pub fn half(self) -> [Value<'a>; 2] {
        [Field::HalfWidth, Field::HalfHeight].map(|field| self.get(field))
    }

    pub fn axis(self) -> [Value<'a>; 2] {
        [Derived::Cos, Derived::Sin].map(|which| self.derived(which))
    }
}

pub fn global(code: &Assembler, which: Global) -> Value<'_> {
    code.constant(0.0).load(FIRST_GLOBAL + which as usize)
}

pub fn set_global<'a>(code: &'a Assembler, which: Global, value: Value<'a>) {
    code.constant(0.0).store(FIRST_GLOBAL + which as usize, value);
}

/// The record that follows this many bodies.
pub fn after(bodies: Value) -> Record {
    Record(bodies.mul_add(RECORD as f64, FIRST_BODY as f64))
}

/// Steps an address from `first` to before `end`, which is at most `turns` steps away.
pub fn each<'a>(
    code: &'a Assembler,
    [first, end]: [Value<'a>; 2],
    stride: usize,
    turns: usize,
    visit: impl FnOnce(Value<'a>),
) {
    let address = code.variable(first);
    code.repeat(
        turns,
        || address.below(end),
        || {
            visit(address);
            address.step(stride as f64);
        },
    );
}

pub fn each_body<'a>(code: &'a Assembler, visit: impl FnOnce(Record<'a>)) {
    let range = [code.constant(FIRST_BODY as f64), after(global(code, Global::Bodies)).0];
    each(code, range, RECORD, MAX_BODIES, |address| visit(Record(address)));
}
