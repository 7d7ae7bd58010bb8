//! A program's designs, and `sandgate designs`.

use std::sync::Arc;

use anyhow::Result;
use sandgate_base::document::suggestion;

use crate::output::say;
use crate::{Design, Outcome, Variants};

/// The designs that this program offers. There is at least one, and the first is the default.
pub struct Designs(Vec<Arc<dyn Design>>);

impl Designs {
    pub fn new(designs: Vec<Box<dyn Design>>) -> Self {
        assert!(!designs.is_empty(), "a program needs a design");
        Self(designs.into_iter().map(Arc::from).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<dyn Design>> {
        self.0.iter()
    }

    pub fn default(&self) -> &Arc<dyn Design> {
        &self.0[0]
    }

    /// Returns what a scene's `design` field must say for this design, or `None` for the default, which needs no field.
    pub fn name_in_scene(&self, design: &dyn Design) -> Option<&'static str> {
        Some(design.name()).filter(|name| *name != self.default().name())
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.iter().map(|design| design.name())
    }

    pub fn named(&self, name: &str) -> Result<&Arc<dyn Design>, String> {
        let unknown =
            || format!("unknown design `{}`{}", name.escape_debug(), suggestion(name, self.names()));
        self.iter().find(|design| design.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }

    pub fn variants(&self) -> impl Iterator<Item = &dyn Variants> {
        self.iter().filter_map(|design| design.variants())
    }

    /// Returns the variants that the flag or the command of this name chooses among, such as sand's for `rules`.
    pub fn variants_named(&self, name: &str) -> &dyn Variants {
        self.variants()
            .find(|variants| variants.kind().name == name)
            .expect("flags and commands come from this list")
    }
}

pub fn run(designs: &Designs) -> Result<Outcome> {
    for (number, design) in designs.iter().enumerate() {
        say!("{:12}{}{}", design.name(), design.summary(), if number == 0 { " (the default)" } else { "" });
    }
    Ok(Outcome::Passed)
}
