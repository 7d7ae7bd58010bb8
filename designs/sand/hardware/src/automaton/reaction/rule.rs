//! A rule as constants. The back end folds away every part that the rule does not use.

use sand_facts::rule::{Count, Product, Rule};
use sand_facts::{Element, ElementSet, Places, RuleSet};
use sandgate_hdl::kit::*;

use crate::elements::{Set, element, mask, named, set};

/// A priority chain through every rule would set the clock's limit. So each bank finds its own first rule in
/// the visit's first cycle, and the highest bank that found one wins in the second.
const RULES_PER_BANK: usize = 10;

/// Where each value of `side` lies, in a row that runs to the right.
const SIDES: [Places; 4] = [Places::at(0, -1), Places::at(0, 1), Places::at(-1, 0), Places::at(1, 0)];

/// The index of one item in a list, or all ones for none.
type Pick = Const<Bits<16>>;

fn pick(index: Option<usize>) -> Pick {
    Const::number(index.unwrap_or(u16::MAX.into()))
}

#[derive(LogicInterface)]
pub struct RuleConstants<const W: usize> {
    /// Its label is the comment that stands above the rule in the Verilog.
    pub text: Const<Bit>,
    pub line: Const<Line>,
    pub opens_bank: Const<Bit>,
    pub closes_bank: Const<Bit>,
    pub bank: Pick,
    /// The elements that the rule applies to.
    pub cells: Set,
    pub touches: Const<Bit>,
    pub touching: Set,
    /// The sides on which it may touch, with one bit for each value of `side`.
    pub touching_at: Const<Bits<4>>,
    /// Set if those sides differ in a row that runs to the left, where `touching_mirrored` has them.
    pub is_sided: Const<Bit>,
    pub touching_mirrored: Const<Bits<4>>,
    /// Set if it touches the same side in every visit, and not the one picked at random.
    pub aims: Const<Bit>,
    pub aims_right: Const<Bit>,
    /// The neighbour that it copies, as one of the `Origin`s.
    pub copies_from: Pick,
    /// The elements that it may copy.
    pub copies: Set,
    /// The draw that decides a chance in sixteenths.
    pub only_draw: Pick,
    /// For a finer chance, the higher of the two draws that decide it.
    pub high_draw: Pick,
    pub threshold: Const<Bits<8>>,
    pub becomes: ProductConstants<W>,
    pub otherwise: ProductConstants<W>,
    pub leaves: ProductConstants<W>,
}

/// What a rule puts in a place: a named element, the visited cell's own, or a copy of a neighbour.
#[derive(LogicInterface)]
pub struct ProductConstants<const W: usize> {
    pub is_given: Const<Bit>,
    pub element: Const<Bits<W>>,
    pub is_own: Const<Bit>,
    pub is_copy: Const<Bit>,
}

/// A condition on how many neighbours were in a set. The default stands for no condition, in a rule that has fewer than
/// others.
#[derive(LogicInterface, Default)]
pub struct CountConstants {
    pub is_given: Const<Bit>,
    /// Which of the watched sets it counts.
    pub set: Pick,
    /// Which of the window's nine places it looks at.
    pub at: Const<Bits<9>>,
    pub is_sided: Const<Bit>,
    pub mirrored: Const<Bits<9>>,
    /// Set if one neighbour is enough and there is no upper limit, so that no adder is needed.
    pub is_any: Const<Bit>,
    pub has_floor: Const<Bit>,
    pub least: Const<Bits<4>>,
    pub has_ceiling: Const<Bit>,
    pub most: Const<Bits<4>>,
}

/// A line number, wide enough for the largest rule file.
pub type Line = Bits<25>;

impl<const W: usize> RuleConstants<W> {
    pub fn new(rules: &RuleSet, all: &[Rule], index: usize) -> Self {
        let rule = &all[index];
        let (touching, at) = rule.touch.map_or_else(Default::default, |touch| (touch.elements, touch.at));
        let closes_bank = (index + 1).is_multiple_of(RULES_PER_BANK) || index + 1 == all.len();
        let own_set = |role, members| rule_set(rules, &all[..=index], role, members);
        Self {
            text: Const::noted(false, Note::Label(format!("Line {}: {}", rule.line, rules.wording(rule)))),
            line: Const::number(rule.line),
            opens_bank: Const::new(index.is_multiple_of(RULES_PER_BANK)),
            closes_bank: Const::new(closes_bank),
            bank: pick(Some(banks(all) - 1 - index / RULES_PER_BANK)),
            cells: own_set("CELLS", rule.cells),
            touches: Const::new(rule.touch.is_some()),
            touching: own_set("TOUCHING", touching),
            touching_at: sides(at),
            is_sided: Const::new(at != at.mirrored()),
            touching_mirrored: sides(at.mirrored()),
            aims: Const::new(rule.touch.is_some_and(|touch| touch.is_aimed)),
            aims_right: Const::new(at == Places::at(1, 0)),
            copies_from: pick(rule.copy.map(|copy| copy.from as usize)),
            copies: own_set("COPIES", rule.copy.map(|copy| copy.elements).unwrap_or_default()),
            only_draw: pick((rule.chance.draws() == 1).then_some(rule.draw)),
            high_draw: pick((rule.chance.draws() == 2).then_some(rule.draw + 1)),
            threshold: Const::number(rule.chance.threshold()),
            becomes: ProductConstants::new(rules, Some(rule.becomes)),
            otherwise: ProductConstants::new(rules, rule.otherwise),
            leaves: ProductConstants::new(rules, rule.leaves()),
        }
    }
}

impl<const W: usize> ProductConstants<W> {
    fn new(rules: &RuleSet, product: Option<Product>) -> Self {
        Self {
            is_given: Const::new(product.is_some()),
            element: element(
                rules,
                if let Some(Product::Element(named)) = product { named } else { Element::BLANK },
            ),
            is_own: Const::new(product == Some(Product::Own)),
            is_copy: Const::new(product == Some(Product::Copy)),
        }
    }
}

impl CountConstants {
    pub fn new(count: Count, watched: &[ElementSet]) -> Self {
        Self {
            is_given: Const::new(true),
            set: pick(watched.iter().position(|set| *set == count.elements)),
            at: in_window(count.at),
            is_sided: Const::new(count.at != count.at.mirrored()),
            mirrored: in_window(count.at.mirrored()),
            is_any: Const::new(count.is_any()),
            has_floor: Const::new(count.least > 0),
            least: Const::number(count.least),
            has_ceiling: Const::new(count.has_ceiling()),
            most: Const::number(count.most),
        }
    }
}

pub fn banks(rules: &[Rule]) -> usize {
    rules.len().div_ceil(RULES_PER_BANK)
}

/// The distinct sets of elements that rules look for in the previous frame.
pub fn watched_sets(rules: &[Rule]) -> Vec<ElementSet> {
    let mut sets = Vec::from_iter(rules.iter().flat_map(|rule| &rule.counts).map(|count| count.elements));
    sets.sort_by_key(|set| set.0);
    sets.dedup();
    sets
}

/// A set as a named constant. A set of several elements is named after the line of its rule, which is the last of
/// `so_far`. If rules share that line, the name also says which of them it is.
fn rule_set(rules: &RuleSet, so_far: &[Rule], role: &str, members: ElementSet) -> Set {
    let line = so_far[so_far.len() - 1].line;
    match so_far.iter().filter(|rule| rule.line == line).count() {
        _ if members.iter().count() == 1 => set(rules, members),
        1 => named(members.0, format!("RULE_{line}_{role}")),
        turn => named(members.0, format!("RULE_{line}_{turn}_{role}")),
    }
}

fn in_window(at: Places) -> Const<Bits<9>> {
    places("AT", at, at.offsets().map(|(dx, dy)| 1 << (3 * (dx + 1) + dy + 1)).sum())
}

fn sides(at: Places) -> Const<Bits<4>> {
    places("SIDE_IS", at, SIDES.iter().rfold(0, |bits, side| bits << 1 | u64::from(at.covers(*side))))
}

/// The window knows behind and ahead, which are left and right in a row that runs to the right.
fn places<const N: usize>(prefix: &str, at: Places, bits: u64) -> Const<Bits<N>> {
    let words = at.words().join("_or_").replace("left", "behind").replace("right", "ahead");
    mask(bits, format!("{prefix}_{}", words.to_uppercase()))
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
        [0, 1].map(|index| Note::of(of(&RuleConstants::new(&rules, &rules.reactions(), index))))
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
