//! A rule as constants. The back end folds away every part that the rule does not use.

use sandgate_rules::sand::{ElementSet, Place, Places, Rule, RuleSet, Trigger};

use crate::kit::*;
use crate::sand::elements::{Set, element, named, set};

/// A priority chain through every rule would set the clock's limit. So each bank finds its own first rule in
/// the visit's first cycle, and the highest bank that found one wins in the second.
const RULES_PER_BANK: usize = 10;

/// Each place's bits among a window's nine, and among the four values of `side`.
const PLACES: [(Place, u64, u64); 5] = [
    (Place::Above, 0b000_001_000, 0b0001),
    (Place::Below, 0b000_100_000, 0b0010),
    (Place::Beside, 0b010_000_010, 0b1100),
    (Place::AboveCorners, 0b001_000_001, 0),
    (Place::BelowCorners, 0b100_000_100, 0),
];

/// Picks one item of a list, or none. rust-hdl indexes only by a loop variable, so logic loops over the list
/// and tests `pick.val().index() == i`.
type Pick = Const<Bits<16>>;

fn pick(index: Option<usize>) -> Pick {
    Const::number(index.unwrap_or(u16::MAX.into()))
}

#[derive(LogicInterface)]
pub struct RuleConstants<const W: usize> {
    pub text: Const<Bit>,
    pub opens_bank: Const<Bit>,
    pub closes_bank: Pick,
    pub cells: Set,
    /// The watched set that must be near, and at which of the window's nine bits.
    pub near: Pick,
    pub near_at: Const<Bits<9>>,
    /// The watched set that is `cells` itself, and how many neighbours must be in it.
    pub packed_with: Pick,
    pub packed: Const<Bits<4>>,
    pub touches: Const<Bit>,
    pub touching: Set,
    /// One bit for each value of `side`.
    pub touching_at: Const<Bits<4>>,
    pub leaves: Const<Bits<W>>,
    /// The draw for a chance in sixteenths, or else the higher of the two for a finer one.
    pub only_draw: Pick,
    pub high_draw: Pick,
    pub threshold: Const<Bits<8>>,
    pub becomes: Const<Bits<W>>,
    pub has_otherwise: Const<Bit>,
    pub otherwise: Const<Bits<W>>,
}

impl<const W: usize> RuleConstants<W> {
    pub fn new(rules: &RuleSet, index: usize, watched: &[ElementSet]) -> Self {
        let rule = &rules.rules[index];
        let nowhere = Places::default();
        let (near, near_at, touching, touching_at, leaves) = match rule.trigger {
            Trigger::Always => (None, nowhere, ElementSet::default(), nowhere, None),
            Trigger::Near { elements, at } => (Some(elements), at, ElementSet::default(), nowhere, None),
            Trigger::Touching { elements, at, leaves } => (None, nowhere, elements, at, Some(leaves)),
        };
        let watch = |set| pick(watched.iter().position(|watched| Some(*watched) == set));
        let closes_bank = (index + 1).is_multiple_of(RULES_PER_BANK) || index + 1 == rules.rules.len();
        Self {
            text: Const::noted(false, Note::Label(format!("Line {}: {}", rule.line, rules.sentence(rule)))),
            opens_bank: Const::new(index.is_multiple_of(RULES_PER_BANK)),
            closes_bank: pick(closes_bank.then(|| banks(rules) - 1 - index / RULES_PER_BANK)),
            cells: rule_set(rules, index, "CELLS", rule.cells),
            near: watch(near),
            near_at: places("AT", near_at, |(_, in_window, _)| in_window),
            packed_with: watch((rule.packed > 0).then_some(rule.cells)),
            packed: Const::number(rule.packed),
            touches: Const::new(leaves.is_some()),
            touching: rule_set(rules, index, "TOUCHING", touching),
            touching_at: places("SIDE_IS", touching_at, |(_, _, sides)| sides),
            leaves: element(rules, leaves.unwrap_or_default()),
            only_draw: pick((rule.chance.draws() == 1).then_some(rule.draw)),
            high_draw: pick((rule.chance.draws() == 2).then_some(rule.draw + 1)),
            threshold: Const::number(rule.chance.threshold()),
            becomes: element(rules, rule.becomes),
            has_otherwise: Const::new(rule.otherwise.is_some()),
            otherwise: element(rules, rule.otherwise.unwrap_or_default()),
        }
    }
}

pub fn banks(rules: &RuleSet) -> usize {
    rules.rules.len().div_ceil(RULES_PER_BANK)
}

/// The distinct sets of elements that rules look for in the previous frame.
pub fn watched_sets(rules: &[Rule]) -> Vec<ElementSet> {
    let near = rules.iter().filter_map(|rule| match rule.trigger {
        Trigger::Near { elements, .. } => Some(elements),
        _ => None,
    });
    let mut sets: Vec<ElementSet> =
        near.chain(rules.iter().filter(|rule| rule.packed > 0).map(|rule| rule.cells)).collect();
    sets.sort_by_key(|set| set.0);
    sets.dedup();
    sets
}

/// A set of several elements is named after its rule's line, and its turn on that line if rules share it.
fn rule_set(rules: &RuleSet, index: usize, role: &str, members: ElementSet) -> Set {
    let line = rules.rules[index].line;
    match rules.rules[..index].iter().filter(|earlier| earlier.line == line).count() {
        _ if members.iter().count() == 1 => set(rules, members),
        0 => named(members.0, format!("RULE_{line}_{role}")),
        earlier => named(members.0, format!("RULE_{line}_{}_{role}", earlier + 1)),
    }
}

fn places<const N: usize>(prefix: &str, at: Places, bits: fn((Place, u64, u64)) -> u64) -> Const<Bits<N>> {
    let mask: u64 = PLACES.into_iter().filter(|(place, ..)| at.contains(*place)).map(bits).sum();
    named(mask, format!("{prefix}_{}", at.words().join("_or_").to_uppercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r#"edge = "wall"
faucets = ["wall", "wall", "wall", "wall"]
troll_flame = "wall"
element = [{ name = "blank", color = "000000" }, { name = "wall", color = "808080" },
  { name = "sea salt", color = "ffffff" }]
rule = [
  { cell = ["blank", "wall"], near = "sea salt", becomes = "wall" }, { cell = "any", chance = "1/2", becomes = "blank" },
]"#;

    fn labels(of: fn(&RuleConstants<4>) -> &dyn Atom) -> [Option<Note>; 2] {
        let rules = RuleSet::parse("mine.toml", FILE).unwrap();
        [0, 1].map(|index| Note::of(of(&RuleConstants::new(&rules, index, &watched_sets(&rules.rules)))))
    }

    fn label(text: &str) -> Option<Note> {
        Some(Note::Label(text.to_owned()))
    }

    #[test]
    fn a_comment_gives_the_line_and_the_rule() {
        let expected =
            ["Line 7: blank/wall near sea salt (around) -> wall", "Line 7: any -> blank with chance 1/2"];
        assert_eq!(labels(|rule| &rule.text), expected.map(label));
    }

    #[test]
    fn rules_that_share_a_line_name_their_sets_apart() {
        assert_eq!(labels(|rule| &rule.cells), ["RULE_7_CELLS", "RULE_7_2_CELLS"].map(label));
    }
}
