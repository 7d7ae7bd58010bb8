//! A Quartus project, in memory.

use std::collections::BTreeMap;

use sandgate_constraints::{Board, PinError, qpf, qsf, sdc};
use sandgate_rules::RuleSet;

use crate::readme::readme;
use crate::verilog::{Refusal, translate};

const NAME: &str = "sandgate";

/// A fault in the hardware description itself.
#[derive(Debug, thiserror::Error)]
pub enum GenError {
    #[error("no top-level module {0} is wired")]
    NoTop(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Pins(#[from] PinError),
}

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
        let design = sandgate_hdl::design(rules, board).ok_or_else(|| GenError::NoTop(board.top.clone()))?;
        let rtl = translate(design.top.as_ref())?;
        let mut project = Self { rules: rules.clone(), board: board.clone(), files: rtl.files };
        let settings = qsf(NAME, board, &rtl.ports, &project.sources().collect::<Vec<_>>())?;
        project.files.extend([
            (format!("{NAME}.qpf"), qpf(NAME)),
            (format!("{NAME}.qsf"), settings),
            (format!("{NAME}.sdc"), sdc(board, &rtl.ports, design.write_strobe)),
        ]);
        Ok(project)
    }

    /// Adds the README. The self-test's `signature` must come from the model, which this crate may not use.
    pub fn with_readme(mut self, signature: u32) -> Self {
        self.files.insert("README.md".to_owned(), readme(NAME, &self.rules, &self.board, signature));
        self
    }

    /// The paths of the Verilog files.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str).filter(|path| path.ends_with(".v"))
    }
}
