//! The testbench in a child process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use sandgate_gen::Project;
use sandgate_model::sand::Controls;
use sandgate_rules::sand::CellWidth;

use crate::bench::{Bench, Observation, Request, Setup, Violation, sources};
use crate::compile::{Build, compile};
use crate::pins::keyboard::Keyboard;
use crate::pins::sram::StuckLines;
use crate::tools::ToolError;
use crate::worker::{self, Silence, Worker};

/// The argument that makes the `sandgate` program call [`serve`].
pub const WORKER_ARGUMENT: &str = "internal-rtl-worker";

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
        self.start_with(Keyboard::default(), controls)
    }

    /// The same, with this in the PS/2 socket.
    pub fn start_with(&self, keyboard: Keyboard, controls: Option<Controls>) -> Result<Rtl, ToolError> {
        let mut command = Command::new(&self.program);
        command.arg(WORKER_ARGUMENT).current_dir(self.library.parent().unwrap_or(Path::new(".")));
        let mut worker = Worker::start(&mut command)?;
        let Self { cell_width, seed, stuck, .. } = *self;
        worker.send(&(Setup { library: self.library.clone(), cell_width, seed, controls, stuck }, keyboard));
        match worker.receive::<Result<(), String>>() {
            Ok(Err(cause)) => Err(ToolError(cause)),
            Err(Silence::Lost(error)) => Err(error),
            // What the Verilog did at power-up, the first frame will report.
            Ok(Ok(())) | Err(Silence::Verilog(_)) => Ok(Rtl { worker }),
        }
    }
}

/// A running simulation. It answers requests in order, and several may be outstanding.
pub struct Rtl {
    worker: Worker,
}

impl Rtl {
    pub fn request(&mut self, request: Request) {
        self.worker.send(&request);
    }

    /// The outer error is the simulator's failure, and the inner one the design's.
    pub fn try_observe(&mut self) -> Result<Result<Observation, Violation>, ToolError> {
        self.worker.receive().or_else(|silence| match silence {
            Silence::Verilog(cause) => Ok(Err(Violation { cause, cycle: None })),
            Silence::Lost(error) => Err(error),
        })
    }

    /// For callers to whom both failures are alike.
    pub fn observe(&mut self) -> Result<Observation, Violation> {
        either_failure(self.try_observe())
    }
}

pub(crate) fn either_failure<T>(seen: Result<Result<T, Violation>, ToolError>) -> Result<T, Violation> {
    seen.unwrap_or_else(|ToolError(cause)| Err(Violation { cause, cycle: None }))
}

/// The child's side. It ends when either pipe closes.
pub fn serve() -> io::Result<()> {
    let power_up =
        |(setup, keyboard)| Bench::power_up_with(keyboard, setup).map_err(|error| error.to_string());
    worker::serve(power_up, Bench::run_frame)
}
