//! Rules and sets of elements, in words.

use crate::chance::Chance;
use crate::element::ElementSet;
use crate::places::Places;
use crate::rule::{Copying, Count, Origin, Product, Rule, Touch};
use crate::rule_set::RuleSet;

impl RuleSet {
    /// Describes a rule in one line, such as `water near plant (corners) -> plant with chance 1/4`.
    pub fn wording(&self, rule: &Rule) -> String {
        let (cells, places) = (self.list(rule.cells), |at: Places| at.words().join(", "));
        if let Some(belt) = rule.belt {
            let fate = rule.touch.map_or("waits".to_owned(), |touch| format!("moves {}", places(touch.at)));
            return format!("{cells} on {} {fate}", self.name(belt));
        }
        let product = |product| match product {
            Product::Element(element) => self.name(element),
            Product::Own => "itself".to_owned(),
            Product::Copy => "the copy".to_owned(),
        };
        let (near, counts): (Vec<Count>, Vec<Count>) = rule.counts.iter().partition(|count| count.is_any());
        let mut words = vec![cells];
        words.extend(
            near.iter().map(|near| format!("near {} ({})", self.list(near.elements), places(near.at))),
        );
        words.extend(
            rule.touch.map(|Touch { elements, at, .. }| {
                format!("touching {} ({})", self.list(elements), places(at))
            }),
        );
        words.extend(counts.iter().map(|count| self.count(*count)));
        words.extend(rule.copy.map(|Copying { from, elements }| {
            format!("copying {} ({})", self.list(elements), Origin::NAMES[from as usize].0)
        }));
        let leaving =
            rule.leaves().map(|leaves| format!(", leaving {}", product(leaves))).unwrap_or_default();
        words.push(format!("-> {}{leaving}", product(rule.becomes)));
        words.extend((rule.chance != Chance::ALWAYS).then(|| format!("with chance {}", rule.chance)));
        words.extend(rule.otherwise.map(|otherwise| format!("or else {}", product(otherwise))));
        words.join(" ")
    }

    fn count(&self, count @ Count { elements, at, least, most }: Count) -> String {
        let number = match (least, count.has_ceiling()) {
            (_, false) => format!("at least {least}"),
            _ if least == most => format!("exactly {least}"),
            (0, true) => format!("at most {most}"),
            _ => format!("{least} to {most}"),
        };
        let among = match at {
            Places::AROUND => "8 neighbours".to_owned(),
            _ => format!("neighbours ({})", at.words().join(", ")),
        };
        format!("with {number} of its {among} {}", self.list(elements))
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
