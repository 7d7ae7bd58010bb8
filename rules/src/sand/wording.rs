//! Rules and sets of elements, in words.

use crate::sand::chance::Chance;
use crate::sand::element::{Element, ElementSet};
use crate::sand::rule::{Rule, Trigger};

/// Words the parts of a rule set.
#[derive(Clone, Debug)]
pub struct Wording {
    names: Vec<String>,
}

impl Wording {
    /// `names` is what to call each of the rule set's elements, in code order.
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        Self { names: names.into_iter().collect() }
    }

    /// Such as `water near plant (corners) -> plant with chance 1/4`.
    pub fn rule(&self, rule: &Rule) -> String {
        let mut words = vec![self.set(rule.cells)];
        let mut effect = format!("-> {}", self.name(rule.becomes));
        match rule.trigger {
            Trigger::Always => {}
            Trigger::Near { elements, at } => {
                words.push(format!("near {} ({})", self.set(elements), at.words().join(", ")))
            }
            Trigger::Touching { elements, at, leaves } => {
                words.push(format!("touching {} ({})", self.set(elements), at.words().join(", ")));
                effect += &format!(", leaving {}", self.name(leaves));
            }
        }
        let crowd = format!("with at least {} of its 8 neighbours {}", rule.packed, self.set(rule.cells));
        words.extend((rule.packed > 0).then_some(crowd));
        words.push(effect);
        words.extend((rule.chance != Chance::ALWAYS).then(|| format!("with chance {}", rule.chance)));
        words.extend(rule.otherwise.map(|otherwise| format!("or else {}", self.name(otherwise))));
        words.join(" ")
    }

    /// Names a set, or what it leaves out if that is much shorter.
    pub fn set(&self, set: ElementSet) -> String {
        let names =
            |set: ElementSet| set.iter().map(|element| self.name(element)).collect::<Vec<_>>().join("/");
        let rest = (0..self.names.len() as u8).map(Element).collect::<ElementSet>().without(set);
        match (set.iter().count(), rest.iter().count()) {
            (0, _) => "nothing".to_owned(),
            (_, 0) => "any".to_owned(),
            (members, others) if members > 2 * others => format!("any but {}", names(rest)),
            _ => names(set),
        }
    }

    fn name(&self, element: Element) -> &str {
        &self.names[element.index()]
    }
}
