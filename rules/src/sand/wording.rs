//! Rules and sets of elements, in words.

use crate::sand::chance::Chance;
use crate::sand::element::ElementSet;
use crate::sand::rule::{Rule, Trigger};
use crate::sand::rule_set::RuleSet;

impl RuleSet {
    /// Such as `water near plant (corners) -> plant with chance 1/4`.
    pub fn sentence(&self, rule: &Rule) -> String {
        let mut words = vec![self.list(rule.cells)];
        let mut effect = format!("-> {}", self.name(rule.becomes));
        match rule.trigger {
            Trigger::Always => {}
            Trigger::Near { elements, at } => {
                words.push(format!("near {} ({})", self.list(elements), at.words().join(", ")))
            }
            Trigger::Touching { elements, at, leaves } => {
                words.push(format!("touching {} ({})", self.list(elements), at.words().join(", ")));
                effect += &format!(", leaving {}", self.name(leaves));
            }
        }
        let crowd = format!("with at least {} of its 8 neighbours {}", rule.packed, self.list(rule.cells));
        words.extend((rule.packed > 0).then_some(crowd));
        words.push(effect);
        words.extend((rule.chance != Chance::ALWAYS).then(|| format!("with chance {}", rule.chance)));
        words.extend(rule.otherwise.map(|otherwise| format!("or else {}", self.name(otherwise))));
        words.join(" ")
    }

    /// Names a set, or what it leaves out if that is much shorter.
    pub fn list(&self, set: ElementSet) -> String {
        let names =
            |set: ElementSet| set.iter().map(|element| self.name(element)).collect::<Vec<_>>().join("/");
        let rest = self.select(|_| true).without(set);
        match (set.iter().count(), rest.iter().count()) {
            (0, _) => "nothing".to_owned(),
            (_, 0) => "any".to_owned(),
            (members, others) if members > 2 * others => format!("any but {}", names(rest)),
            _ => names(set),
        }
    }
}
