//! A Life-like rule, and the rule file that runs it.

use sand_facts::RuleSet;

/// In each set, bit n stands for a count of n live neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LifeRule {
    birth: u16,
    survival: u16,
}

impl Default for LifeRule {
    /// Conway's rule, B3/S23.
    fn default() -> Self {
        Self { birth: 0b1000, survival: 0b1100 }
    }
}

impl LifeRule {
    /// Reads a rule such as `B36/S23`, in any letter case and either order, or the older `23/36` with survival first.
    pub fn parse(name: &str) -> Result<Self, String> {
        let refuse =
            |why: &str| format!("cannot run the rule `{:.60}`: {why}", name.escape_debug().to_string());
        if name.contains(':') {
            return Err(refuse(
                "it asks for a grid of its own, and ours is the screen with dead cells beyond it",
            ));
        }
        match Self::counts(&name.to_ascii_lowercase().replace(' ', "")) {
            None => {
                Err(refuse("only rules of two states that count all eight neighbours run, such as B3/S23"))
            }
            Some(rule) if rule.birth & 1 == 1 => {
                Err(refuse("under B0 the cells beyond the screen would be born"))
            }
            Some(rule) => Ok(rule),
        }
    }

    fn counts(name: &str) -> Option<Self> {
        let (birth, survival) = match (name.strip_prefix('b'), name.strip_prefix('s')) {
            _ if name == "life" => return Some(Self::default()),
            (Some(rest), _) => rest.split_once("/s").or(rest.split_once('s'))?,
            (_, Some(rest)) => {
                rest.split_once("/b").or(rest.split_once('b')).map(|(first, last)| (last, first))?
            }
            _ => name.split_once('/').map(|(first, last)| (last, first))?,
        };
        let set = |digits: &str| digits.chars().try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?));
        Some(Self { birth: set(birth)?, survival: set(survival)? })
    }

    /// Returns the text of the built-in `life`, with this rule in place of Conway's.
    pub fn rule_file(self) -> String {
        let life = RuleSet::built_in("life").expect("life is built in").source;
        if self == Self::default() {
            return life;
        }
        let elements = &life[life.find("format").unwrap_or(0)..life.find("rule = [").unwrap_or(life.len())];
        let mut rules = String::new();
        for (cell, set, product) in [("blank", self.birth, "alive"), ("alive", !self.survival, "blank")] {
            for run in members(set).chunk_by(|count, next| count + 1 == *next) {
                let count = match (run[0], run[run.len() - 1]) {
                    (0, 8) => String::new(),
                    (least, most) => {
                        format!("count = {{ of = \"alive\", at_least = {least}, at_most = {most} }}, ")
                    }
                };
                rules += &format!("  {{ cell = \"{cell}\", {count}becomes = \"{product}\" }},\n");
            }
        }
        let [birth, survival] =
            [self.birth, self.survival].map(|set| String::from_iter(members(set).iter().map(u8::to_string)));
        format!("# The Life-like rule B{birth}/S{survival}.\n{elements}rule = [\n{rules}]\n")
    }
}

fn members(set: u16) -> Vec<u8> {
    (0..=8).filter(|count| set >> count & 1 == 1).collect()
}
