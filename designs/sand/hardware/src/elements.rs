//! The rule file's elements as named constants.

use sand_facts::{Element, ElementSet, RuleSet};
use sandgate_hdl::kit::*;

/// A set of elements, in which bit n stands for code n. Test membership with `set.val().get_bit(code.index())`.
pub type Set = Const<Bits<64>>;

pub fn element<const W: usize>(rules: &RuleSet, element: Element) -> Const<Bits<W>> {
    named(element.0, label(rules, element))
}

pub fn set(rules: &RuleSet, members: ElementSet) -> Set {
    Const::noted(bits(members.0), Note::Members(members.iter().map(|member| label(rules, member)).collect()))
}

/// A number that the Verilog calls by this name.
pub fn named<const N: usize>(value: impl ToBits, name: String) -> Const<Bits<N>> {
    Const::noted(value.to_bits(), Note::Label(name))
}

/// Like `named`, for a constant whose bits each mean something, and so print in binary.
pub fn mask<const N: usize>(value: impl ToBits, name: String) -> Const<Bits<N>> {
    Const::noted(value.to_bits(), Note::Mask(name))
}

/// An element's name in the Verilog, such as `EL_SAND`. The prefix keeps a name such as `wire` clear of Verilog's
/// keywords. A name with anything but letters, digits and underscores loses those characters and gains its code, so
/// that no two labels are equal and none can carry stray text into the Verilog.
pub fn label(rules: &RuleSet, element: Element) -> String {
    let name = rules.name(element).to_ascii_uppercase();
    let plain: String =
        name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_').collect();
    if plain == name { format!("EL_{name}") } else { format!("EL{}_{plain}", element.0) }
}
