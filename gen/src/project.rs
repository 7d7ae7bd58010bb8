//! A Quartus project, in memory.

use std::collections::BTreeMap;

use sandgate_constraints::{Board, PinError, qpf, qsf, sdc};
use sandgate_rules::sand::RuleSet;

use crate::readme::readme;
use crate::verilog::{Refusal, translate};

const NAME: &str = "sandgate";
pub(crate) const QSF: &str = "sandgate.qsf";
pub(crate) const SDC: &str = "sandgate.sdc";
pub(crate) const PLL: &str = "rtl/VGA_PLL.v";
const LISTED: &str = "set_global_assignment -name VERILOG_FILE \"";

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
            (QSF.to_owned(), settings),
            (SDC.to_owned(), sdc(board, &rtl.ports, design.write_strobe)),
        ]);
        Ok(project)
    }

    /// Adds the README. The self-test's `signature` must come from the model, which this crate may not use.
    pub fn with_readme(mut self, signature: u32) -> Self {
        self.files.insert("README.md".to_owned(), readme(NAME, &self.rules, &self.board, signature));
        self
    }

    /// The paths of the Verilog files, as the .qsf lists them. Without one, they are all the `.v` files.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let qsf = self.files.get(QSF);
        let listed = qsf.into_iter().flat_map(|qsf| qsf.lines());
        let all =
            self.files.keys().map(String::as_str).filter(move |path| qsf.is_none() && path.ends_with(".v"));
        listed.filter_map(|line| line.strip_prefix(LISTED)?.strip_suffix('"')).chain(all)
    }

    /// A .qsf that lists `sources`, and says nothing else.
    pub(crate) fn listing(sources: &[String]) -> String {
        sources.iter().map(|source| format!("{LISTED}{source}\"\n")).collect()
    }
}
