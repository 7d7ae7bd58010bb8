//! The sand game's testbench in a child process.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use sandgate_gen::Project;
use sandgate_model::sand::Controls;
use sandgate_rules::sand::CellWidth;

use super::bench::{Observation, Request, Setup, Violation, sources, state_registers};
use crate::compile::{Build, compile};
pub use crate::engine::{WORKER_ARGUMENT, serve};
use crate::layout::Memories;
use crate::pins::keyboard::Keyboard;
use crate::pins::sram::StuckLines;
use crate::{ToolError, engine};

/// A compiled design, and how to run it.
#[derive(Clone, Debug)]
pub struct Simulator {
    /// The `sandgate` program.
    pub program: PathBuf,
    pub library: PathBuf,
    pub cell_width: CellWidth,
    pub seed: u16,
    pub stuck: StuckLines,
}

impl Simulator {
    pub fn build(program: &Path, project: &Project, build: Build) -> Result<Self, ToolError> {
        Ok(Self {
            program: program.to_owned(),
            library: compile(&sources(project), build)?,
            cell_width: project.rules.cell_width(),
            seed: 0,
            stuck: StuckLines::default(),
        })
    }

    /// Powers the design up. With `controls`, it takes those in place of its own.
    pub fn start(&self, controls: Option<Controls>) -> Result<Rtl, ToolError> {
        let Self { library, cell_width, seed, stuck, .. } = self.clone();
        Ok(Rtl(
            self.upgrade().launch(Setup { library, cell_width, seed, controls, stuck }.upgrade())?,
            cell_width,
        ))
    }

    pub(super) fn upgrade(&self) -> engine::Simulator {
        let Self { program, library, seed, stuck, .. } = self.clone();
        engine::Simulator {
            program,
            library,
            registers: state_registers(),
            seed,
            stuck,
            sdram_stuck: StuckLines::default(),
            memories: Memories::SRAM,
            has_dvi: false,
            keyboard: Keyboard::default(),
        }
    }
}

/// A running simulation. It answers requests in order, and several may be outstanding.
pub struct Rtl(engine::Simulation, CellWidth);

impl UnwindSafe for Rtl {}
impl RefUnwindSafe for Rtl {}

impl Rtl {
    pub fn request(&mut self, request: Request) {
        self.0.request(request.upgrade(self.1));
    }

    pub fn observe(&mut self) -> Result<Observation, Violation> {
        let seen = self.0.observe().map_err(|ToolError(cause)| Violation { cause, cycle: None })??;
        Ok(Observation::of(seen, self.1))
    }
}
