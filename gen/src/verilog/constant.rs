//! Numbers of any size, and how each is spelt in the Verilog.

use std::rc::Rc;

use num_bigint::BigInt;

/// The widest value that Verilog-2001 obliges a tool to take.
pub const MAX_WIDTH: usize = 1 << 16;

/// How a constant should be written. It has no effect on the value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// `None` if the radix in the source never reached the syntax tree.
    pub radix: Option<Radix>,
    pub label: Option<Rc<Label>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radix {
    Binary,
    Decimal,
    Hex,
    /// Decimal, after a minus sign.
    Negative,
}

/// A constant's name.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    /// For a set, the labels of its members, lowest bit first.
    pub members: Option<Vec<String>>,
    /// Set if the value says more than the name. The name then appears only where Verilog needs one.
    pub inline: bool,
    /// If the source works the value out from other constants, the words of that formula. Otherwise it is empty.
    pub formula: Vec<Word>,
}

/// One word of a formula.
#[derive(Debug, PartialEq, Eq)]
pub enum Word {
    Operator(String),
    Number(BigInt, Spelling),
}

impl Spelling {
    pub fn named(name: impl Into<String>) -> Self {
        Self::labelled(Label { name: name.into(), ..Label::default() })
    }

    pub fn labelled(label: Label) -> Self {
        Self { radix: None, label: Some(Rc::new(label)) }
    }
}

/// The radix for a mask: binary, unless it is so long that hex is easier to read.
pub fn mask_radix(width: usize) -> Radix {
    if width <= 16 { Radix::Binary } else { Radix::Hex }
}

pub fn ones(width: usize) -> BigInt {
    (BigInt::from(1) << width) - 1
}

/// What `width` bits stand for in two's complement.
pub fn as_signed(bits: &BigInt, width: usize) -> BigInt {
    if bits.bit(width as u64 - 1) { bits - ones(width) - 1 } else { bits.clone() }
}

/// A number as an offset or the distance of a shift. It is capped at `MAX_WIDTH`, since any larger one has the same
/// effect on every value.
pub fn distance(number: &BigInt) -> usize {
    usize::try_from(number).map_or(MAX_WIDTH, |number| number.min(MAX_WIDTH))
}
