//! The rule sets that ship with sandgate, and how a name on a command line finds one.

use std::path::Path;

use sandgate_base::document::{InputError, Kind, Source};

use crate::rule_set::RuleSet;

/// The name and text of each built-in rule set.
const BUILT_IN: [(&str, &str); 6] = [
    ("classic", include_str!("../rules/classic.toml")),
    ("pyro", include_str!("../rules/pyro.toml")),
    ("starter", include_str!("../rules/starter.toml")),
    ("life", include_str!("../rules/life.toml")),
    ("wireworld", include_str!("../rules/wireworld.toml")),
    ("momentum", include_str!("../rules/momentum.toml")),
];

impl RuleSet {
    /// What commands and error messages call a rule set, and the list of the built-in ones.
    pub const KIND: Kind =
        Kind { name: "rules", noun: "rule set", file_noun: "rule file", built_in: &BUILT_IN };

    /// Returns the built-in rule set of this name, in any letter case, or `None` if there is no such set.
    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self::parse(name, text).expect("tests parse every built-in rule set"))
    }

    /// Opens the built-in rule set of this name, or else the file at this path relative to `folder`. Fails if the file
    /// cannot be read or is not a valid rule file.
    pub fn open(name_or_path: &Path, folder: &Path) -> Result<Self, InputError> {
        Source::open(name_or_path, folder, &Self::KIND)?.parse(Self::parse)
    }
}

impl Default for RuleSet {
    fn default() -> Self {
        Self::built_in("classic").expect("classic is built in")
    }
}
