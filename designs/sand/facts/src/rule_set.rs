//! A checked rule file.

use sandgate_base::{Color, Key};

use crate::chance::PAINT_DRAW;
use crate::element::{Element, ElementSet, ElementSpec};
use crate::momentum::Momentum;
use crate::rule::{Belt, Product, Rule};

/// How many bits a cell takes in the SRAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellWidth {
    /// Four bits, for up to 16 elements without momentum.
    Four,
    /// Six bits, for up to 64 elements, and for every rule set with momentum.
    Six,
}

impl CellWidth {
    /// Returns the width as a number of bits, 4 or 6.
    pub const fn bits(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Six => 6,
        }
    }
}

/// Everything that the model and the hardware are made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleSet {
    /// The file's text, so that projects and recordings can carry their rules.
    pub source: String,
    /// The 2 to 64 elements, indexed by code. The first is blank.
    pub elements: Vec<ElementSpec>,
    /// The file's `rule` list.
    pub rules: Vec<Rule>,
    pub(crate) belts: Vec<Belt>,
    pub(crate) momentum: Option<Momentum>,
    /// The line of the file on which each element is defined.
    pub(crate) lines: Vec<usize>,
    /// The fixed element that lies beyond the left and right borders.
    pub edge: Element,
    /// The element that each faucet pours, from left to right. A faucet of blank pours nothing.
    pub faucets: [Element; 4],
    /// The element that the troll scatters.
    pub troll_flame: Element,
}

impl RuleSet {
    /// Returns the narrowest cell that can hold this rule set's codes. Momentum always takes six bits.
    pub fn cell_width(&self) -> CellWidth {
        if self.elements.len() <= 16 && self.momentum.is_none() { CellWidth::Four } else { CellWidth::Six }
    }

    /// Every element with its description, in code order.
    pub fn iter(&self) -> impl Iterator<Item = (Element, &ElementSpec)> + Clone {
        (0..).map(Element).zip(&self.elements)
    }

    /// The elements whose description passes `test`.
    pub fn select(&self, test: impl Fn(&ElementSpec) -> bool) -> ElementSet {
        self.iter().filter(|(_, spec)| test(spec)).map(|(element, _)| element).collect()
    }

    /// Finds the element of this name, in any letter case.
    pub fn element(&self, name: &str) -> Option<Element> {
        let name = name.to_lowercase();
        self.select(|spec| spec.name.to_lowercase() == name).iter().next()
    }

    /// Returns an element's name. Broken hardware and the self-test can produce unused codes, which are named like
    /// `code 17`.
    pub fn name(&self, element: Element) -> String {
        self.elements
            .get(element.index())
            .map_or_else(|| format!("code {}", element.0), |spec| spec.name.clone())
    }

    /// The key that selects an element, and how many presses it takes: two for a source.
    pub fn key_for(&self, element: Element) -> Option<(Key, usize)> {
        let own = self.elements.get(element.index())?.key.map(|key| (key, 1));
        own.or_else(|| Some((self.elements.iter().find(|spec| spec.source == Some(element))?.key?, 2)))
    }

    /// Every code's colour. Unused codes are black.
    pub fn palette(&self) -> [Color; Element::LIMIT] {
        std::array::from_fn(|code| self.elements.get(code).map_or(Color::BLACK, |spec| spec.color))
    }

    /// Returns how many [draws](crate::chance) a visit can need, from 3 to 32.
    pub fn draws(&self) -> usize {
        self.reactions().iter().map(|rule| rule.draw + rule.chance.draws()).fold(PAINT_DRAW + 1, usize::max)
    }

    /// The rules that can never fire, because they match no cell or earlier rules always win.
    pub fn dead_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().zip(self.why_dead()).filter_map(|(rule, why)| why.and(Some(rule)))
    }

    /// Returns everything that a visit tries before a cell's own motion, in order: the file's rules, and then two rules
    /// for each belt.
    pub fn reactions(&self) -> Vec<Rule> {
        let belts = self.belts.iter().flat_map(|belt| belt.reactions(self.line(belt.element)));
        self.rules.iter().cloned().chain(belts).collect()
    }

    /// Returns the settings for momentum, if the file chooses that update. The elements' motions are then in those
    /// settings, and a visit applies none.
    pub fn momentum(&self) -> Option<&Momentum> {
        self.momentum.as_ref()
    }

    /// Returns what `element` carries and which way, or `None` if it is not a belt.
    pub fn belt(&self, element: Element) -> Option<Belt> {
        self.belts.iter().copied().find(|belt| belt.element == element)
    }

    /// Returns the line of the file that defines an element, or 0 for an unused code.
    pub fn line(&self, element: Element) -> usize {
        self.lines.get(element.index()).copied().unwrap_or(0)
    }

    /// Returns the elements other than blank that rules make but no key selects.
    pub fn internal_states(&self) -> ElementSet {
        let reactions = self.reactions();
        let made = reactions.iter().flat_map(Rule::products).filter_map(|product| match product {
            Product::Element(element) if element != Element::BLANK => Some(element),
            _ => None,
        });
        made.filter(|element| self.key_for(*element).is_none()).collect()
    }
}
