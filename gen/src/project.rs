//! A Quartus project, in memory.

use std::collections::BTreeMap;

use rust_hdl::prelude::Block;
use sandgate_constraints::{Board, Wiring, WiringError, qpf};
use sandgate_hdl::top::Top;

use crate::readme::readme;
use crate::verilog::{Refusal, StateRegister, Translation};

const NAME: &str = "sandgate";
pub(crate) const QSF: &str = "sandgate.qsf";
pub(crate) const SDC: &str = "sandgate.sdc";
/// The one vendor's primitive, which simulators and Yosys swap for a stand-in.
pub const PLL: &str = "rtl/VGA_PLL.v";
const LISTED: &str = "set_global_assignment -name VERILOG_FILE \"";

/// Each file's text, by its path from the project's folder.
pub type Files = BTreeMap<String, String>;

/// A fault in the hardware description itself.
#[derive(Debug, thiserror::Error)]
pub enum HardwareError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Wiring(#[from] WiringError),
}

/// What a project's hardware is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub design: String,
    /// The texts that the design was given, by what it calls them.
    pub texts: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub origin: Origin,
    pub wiring: Wiring,
    pub state: Vec<StateRegister>,
    pub files: Files,
}

impl Project {
    /// The Verilog and its constraints. The same input gives the same bytes.
    pub fn generate(origin: Origin, core: Box<dyn Block>, board: &Board) -> Result<Self, HardwareError> {
        let top = Top::new(core, board)?;
        let Translation { mut files, registers, state, .. } = Translation::of(&top)?;
        let wiring = top.wiring;
        wiring.check(&registers)?;
        let qsf =
            wiring.qsf(NAME, &Vec::from_iter(sources(&files)), &registers).map_err(WiringError::from)?;
        files.extend([
            (format!("{NAME}.qpf"), qpf(NAME)),
            (QSF.to_owned(), qsf),
            (SDC.to_owned(), wiring.sdc(&registers)),
        ]);
        Ok(Self { origin, wiring, state, files })
    }

    pub fn board(&self) -> &Board {
        &self.wiring.board
    }

    /// Adds the README, round the design's `summary` and its `manual` in Markdown.
    pub fn with_readme(mut self, summary: &str, manual: &str) -> Self {
        self.files.insert("README.md".to_owned(), readme(NAME, &self, summary, manual));
        self
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        sources(&self.files)
    }
}

/// The paths of the Verilog files, as the .qsf lists them. Without one, they are all the `.v` files.
pub(crate) fn sources(files: &Files) -> impl Iterator<Item = &str> {
    let qsf = files.get(QSF);
    let listed = qsf.into_iter().flat_map(|qsf| qsf.lines());
    let all = files.keys().map(String::as_str).filter(move |path| qsf.is_none() && path.ends_with(".v"));
    listed.filter_map(|line| line.strip_prefix(LISTED)?.strip_suffix('"')).chain(all)
}

/// A .qsf that lists `sources`, and says nothing else.
pub(crate) fn listing(sources: &[String]) -> String {
    sources.iter().map(|source| format!("{LISTED}{source}\"\n")).collect()
}
