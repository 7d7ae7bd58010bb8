//! The rule file's elements as named constants.

use sand_facts::{Element, ElementSet, RuleSet};
use sandgate_hdl::kit::*;

/// Bit n stands for code n. Test membership with `set.val().get_bit(code.index())`.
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

/// The same, for a constant whose bits each mean something.
pub fn mask<const N: usize>(value: impl ToBits, name: String) -> Const<Bits<N>> {
    Const::noted(value.to_bits(), Note::Mask(name))
}

/// The prefix keeps a name such as `wire` clear of Verilog's keywords. Any name that is more than letters,
/// digits and underscores also takes its code, so no two labels are equal and no user text is copied.
pub fn label(rules: &RuleSet, element: Element) -> String {
    let name = rules.name(element).to_ascii_uppercase();
    let plain: String =
        name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_').collect();
    if plain == name { format!("EL_{name}") } else { format!("EL{}_{plain}", element.0) }
}
