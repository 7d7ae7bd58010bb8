//! The rule file's elements as named constants.

use sandgate_rules::sand::{Element, ElementSet, RuleSet, Wording};

use crate::kit::*;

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

/// The prefix keeps a name such as `wire` clear of Verilog's keywords. Any name that is more than one word
/// also takes its code, so no two labels are equal.
pub fn label(rules: &RuleSet, element: Element) -> String {
    let name = rules.name(element);
    let word = as_word(&name).to_ascii_uppercase();
    if word.len() == name.len() { format!("EL_{word}") } else { format!("EL{}_{word}", element.0) }
}

/// Words for comments. Tools read directives out of comments, so a name that is more than one word gives way
/// to its label.
pub fn wording(rules: &RuleSet) -> Wording {
    Wording::new(rules.iter().map(|(element, spec)| {
        if as_word(&spec.name) == spec.name { spec.name.clone() } else { label(rules, element) }
    }))
}

fn as_word(name: &str) -> String {
    name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_').collect()
}
