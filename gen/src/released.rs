//! The released interface, which knew only the sand game. Nothing of ours calls it.
#![allow(deprecated)]

use std::collections::BTreeMap;
use std::path::Path;

use sandgate_constraints::{Board, PinError, WiringError};
use sandgate_rules::InputError;
use sandgate_rules::sand::RuleSet;

use crate::inspect::inspect;
use crate::manifest::{self, ProjectError};
use crate::project::{self, HardwareError};
use crate::sand;
use crate::verilog::Refusal;

/// The design of a manifest that names none.
pub(crate) fn only_design() -> String {
    sand::NAME.to_owned()
}

/// A fault in the hardware description itself.
#[deprecated = "`sandgate gen` writes a project for any design"]
#[derive(Debug, thiserror::Error)]
pub enum GenError {
    #[error("no top-level module {0} is wired")]
    NoTop(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Pins(#[from] PinError),
}

#[deprecated = "`sandgate gen` writes a project for any design"]
#[derive(Clone, Debug)]
pub struct Project {
    pub rules: RuleSet,
    pub board: Board,
    /// Each file's text, by its path from the project's folder.
    pub files: BTreeMap<String, String>,
}

impl Project {
    /// The Verilog and its constraints. The same input gives the same bytes.
    pub fn generate(rules: &RuleSet, board: &Board) -> Result<Self, GenError> {
        let generated = sand::project(rules, board).map_err(|error| match error {
            HardwareError::Refused(refusal) => refusal.into(),
            HardwareError::Wiring(WiringError::Pins(error)) => error.into(),
            HardwareError::Wiring(_) => GenError::NoTop(board.top.clone()),
        })?;
        Ok(Self { rules: rules.clone(), board: board.clone(), files: generated.files })
    }

    /// Adds the README, with the self-test's `signature`.
    pub fn with_readme(self, signature: u32) -> Self {
        let Ok(project) = self.upgrade() else { return self };
        Self {
            files: project.with_readme(sand::SUMMARY, &sand::manual(&self.rules, signature)).files,
            ..self
        }
    }

    /// The paths of the Verilog files.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        project::sources(&self.files)
    }

    /// Writes the project into `folder`, replacing what somebody has edited only with `force`.
    pub fn save(&self, folder: &Path, force: bool) -> Result<(), ProjectError> {
        manifest::save(&sand::origin(&self.rules), &self.board, &self.files, folder, force)
    }

    /// Reads a project that [`save`](Self::save) wrote, with any edits, modules and ROMs added since.
    pub fn load(folder: &Path) -> Result<Self, InputError> {
        let saved = inspect(folder)?;
        let source = saved.origin.texts.get(RuleSet::KIND.name).filter(|_| saved.origin.design == sand::NAME);
        let source = source.ok_or_else(|| InputError::in_file(folder.display(), "this is another design"))?;
        let rules = RuleSet::parse(&format!("the rules in {}", folder.display()), source)?;
        Ok(Self { rules, board: saved.board, files: saved.files })
    }

    #[doc(hidden)]
    pub fn upgrade(&self) -> Result<project::Project, HardwareError> {
        Ok(project::Project { files: self.files.clone(), ..sand::project(&self.rules, &self.board)? })
    }
}
