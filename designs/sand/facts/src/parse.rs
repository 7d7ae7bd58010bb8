//! From a rule file's text to a [`RuleSet`].

mod elements;
mod fraction;
mod matter;
mod names;
mod rules;

use sandgate_base::document::{Document, InputError, Value};

use self::elements::Elements;
use crate::element::Element;
use crate::rule_set::RuleSet;
use crate::{chance, momentum};

const FORMAT: i64 = 2;

impl RuleSet {
    /// Parses and checks the `text` of a rule file. `file` is the name that an error gives for it.
    pub fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        let document = Document::parse(file, text)?.up_to_format(FORMAT);
        let root = document.root(&["update", "edge", "faucets", "troll_flame", "element", "rule"])?;
        let format = root.read("format", |format| format.integer(1..=FORMAT))?.unwrap_or(1);
        let has_momentum =
            root.read("update", |it| it.word("update", &[("sweep", false), ("momentum", true)]))?;
        let update = root.get("update").filter(|_| has_momentum == Some(true));
        let Elements { specs, belts, momentum, lines, names } =
            elements::parse(root.require("element")?, format, update)?;
        let most_draws = if momentum.is_some() { momentum::MAX_DRAWS } else { chance::MAX_DRAWS };
        let rules = rules::parse(&root.items("rule"), &names, most_draws)?;
        let rules = Self {
            source: text.replace("\r\n", "\n"),
            rules,
            edge: names.element(root.require("edge")?)?,
            faucets: root.require("faucets")?.array(|faucet| names.element(faucet))?,
            troll_flame: names.element(root.require("troll_flame")?)?,
            elements: specs,
            belts,
            momentum,
            lines,
        };
        rules.check_edge(root.require("edge")?)?;
        Ok(rules)
    }

    /// Nothing may swap with the border, or matter would leak through it.
    fn check_edge(&self, value: Value) -> Result<(), InputError> {
        let matter = self.momentum().map(|momentum| momentum.of(self.edge)).unwrap_or_default();
        if self.edge == Element::BLANK || self.elements[self.edge.index()].motion.or(matter.motion).is_some()
        {
            return Err(value.must_be("a fixed element other than the first, which is empty space"));
        }
        if matter.support.is_some() || !matter.clones.is_empty() {
            return Err(value.must_be("an element without `support` or `clones`"));
        }
        match self.elements.iter().find(|spec| spec.sinks_in.contains(self.edge)) {
            Some(sinker) => {
                Err(value.must_be(format!("in no `sinks_in`, but `{}` sinks in it", sinker.name)))
            }
            None => Ok(()),
        }
    }
}
