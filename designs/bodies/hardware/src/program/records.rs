//! The bodies, the joints and the globals in the SRAM.

use bodies_facts::memory::{
    FIELDS, FIRST_BODY, FIRST_GLOBAL, Field, GRAB, Global, JOINT_FIELDS, JointField, RECORD,
};
use bodies_facts::{Limit, MAX_BODIES, MAX_JOINTS};

use crate::microcode::{Assembler, Operand, Test, Value};

/// What each round works out once for a body, and keeps after its fields.
#[derive(Clone, Copy)]
pub enum Derived {
    /// The cosine and sine of its angle.
    Cos = FIELDS as isize,
    Sin,
    /// The same for the axis that it collides with.
    AxisX,
    AxisY,
    /// The radians that it turns for each pixel of travel at its radius of gyration. It is 0 for a fixed body.
    Turning,
    Mass,
    /// How much further it may reach in this frame than its velocity takes it, by its spin and a margin.
    Swing,
    /// The limit on its spin, as a speed at its radius of gyration.
    TopRim,
    /// A bit for each pin between it and another body.
    Pins,
    /// `SWINGING` if it has a joint, and otherwise 1.
    Swinging,
    /// When it reaches its floor, which is the first face of a fixed body that it reaches. Then come that face's normal,
    /// and its distance from the origin.
    FloorTime,
    UpX,
    UpY,
    FloorHeight,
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

    pub fn derive(self, which: Derived, value: impl Operand<'a>) {
        self.0.store(which as usize, value);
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

    pub fn heading(self) -> [Value<'a>; 2] {
        [Derived::Cos, Derived::Sin].map(|which| self.derived(which))
    }

    pub fn axis(self) -> [Value<'a>; 2] {
        [Derived::AxisX, Derived::AxisY].map(|which| self.derived(which))
    }
}

/// What each round works out once for a joint, and keeps after its fields. Most come in pairs, for the two bodies or for x
/// and y.
#[derive(Clone, Copy)]
pub enum Bond {
    /// Each body's share of an impulse. The first is negative.
    Shares = JOINT_FIELDS as isize,
    Turning = JOINT_FIELDS as isize + 2,
    /// The way from the first body's centre to the second's.
    Apart = JOINT_FIELDS as isize + 4,
    /// The way from each body's centre to its point.
    FirstArm = JOINT_FIELDS as isize + 6,
    SecondArm = JOINT_FIELDS as isize + 8,
    /// The share of the points' relative speed that a substep stops, and how fast it closes each pixel between them.
    Hold = JOINT_FIELDS as isize + 10,
    /// The limit on that speed, and on the motor's impulse.
    Tops = JOINT_FIELDS as isize + 12,
}

/// A joint's address.
#[derive(Clone, Copy)]
pub struct Joint<'a>(pub Value<'a>);

impl<'a> Joint<'a> {
    pub fn get(self, field: JointField) -> Value<'a> {
        self.0.load(field as usize)
    }

    /// Loads the number at this offset and the one after it.
    pub fn pair(self, offset: usize) -> [Value<'a>; 2] {
        [0, 1].map(|part| self.0.load(offset + part))
    }

    /// Stores numbers from this offset on.
    pub fn put<const N: usize>(self, offset: usize, values: [Value<'a>; N]) {
        values.into_iter().enumerate().for_each(|(part, value)| self.0.store(offset + part, value));
    }

    pub fn bodies(self) -> [Record<'a>; 2] {
        self.pair(JointField::First as usize).map(|number| Record(number * RECORD as f64))
    }

    pub fn anchors(self) -> [[Value<'a>; 2]; 2] {
        [JointField::FirstX, JointField::SecondX].map(|field| self.pair(field as usize))
    }
}

/// The address of the first joint that acts, and the address after the last. The grab acts only if its body exists.
pub fn joints(code: &Assembler) -> [Value<'_>; 2] {
    let grab = Joint(code.constant(GRAB as f64));
    let (first, end) = (grab.0 + RECORD as f64, after(global(code, Global::Bodies)).0);
    let if_grabbing = (grab.get(JointField::Second) * RECORD as f64).below(end).pick(grab.0, first);
    [
        grab.get(JointField::Kind).is_set().pick(if_grabbing, first),
        global(code, Global::Joints).mul_add(RECORD as f64, first),
    ]
}

pub fn each_joint<'a>(code: &'a Assembler, joints: [Value<'a>; 2], visit: impl FnOnce(Joint<'a>)) {
    each(code, joints, RECORD, 1 + MAX_JOINTS, |address| visit(Joint(address)));
}

/// Adds a limit to a variable that holds those that have been `reached`, if the test holds.
pub fn note<'a>(reached: Value<'a>, limit: Limit, test: Test<'a>) {
    let bit = f64::from(limit as u8);
    reached.step(test.pick(reached.and(bit).mul_add(-1.0, bit), 0.0));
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
