//! Runs the testbench in a child process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use sandgate_constraints::{DVI, VgaPort};
use sandgate_gen::project::Project;
use sandgate_gen::verilog::{StateRegister, Storage};

use super::check_fit;
use super::worker::{self, Silence, Worker};
use crate::cache;
use crate::compile::{Build, compile};
use crate::layout::Memories;
use crate::pins::hand::Hand;
use crate::pins::keyboard::Keyboard;
use crate::pins::sram::StuckLines;
use crate::script::Scene;
use crate::structure::for_simulation;
use crate::testbench::{Bench, Observation, Request, Setup, Upkeep, Violation, sources};
use crate::tools::VERILATOR;
use crate::witness::Probe;
use crate::{State, ToolError};

/// The argument that makes the `sandgate` program call [`serve`].
pub const WORKER_ARGUMENT: &str = "internal-rtl-worker";

/// A compiled design, and how to run it.
#[derive(Clone, Debug)]
pub struct Simulator {
    /// The path of the `sandgate` program, which is started again as the child process.
    pub program: PathBuf,
    /// The path of the shared library that Verilator's output was compiled into.
    pub library: PathBuf,
    /// The design's state registers.
    pub registers: Vec<StateRegister>,
    /// Every register and memory that `gen` wrote.
    pub storage: Vec<Storage>,
    /// Whether the Verilog differs from what `gen` writes, as in [`Project::is_edited`].
    pub is_edited: bool,
    /// What the testbench does after each frame. The library was built for this, so no more can be turned on later.
    pub upkeep: Upkeep,
    /// Picks the registers' random values at power-up.
    pub seed: u16,
    /// Faults to plant in the SRAM's wiring.
    pub stuck: StuckLines,
    /// Faults to plant in the SDRAM's wiring.
    pub sdram_stuck: StuckLines,
    /// The memories that the design has on its board.
    pub memories: Memories,
    /// Whether the picture leaves by DVI, and not by VGA.
    pub has_dvi: bool,
    /// What the board's video output can show.
    pub port: VgaPort,
    /// What works the buttons and the switches, if the board has a shift switch.
    pub hand: Option<Hand>,
    /// The device in the PS/2 socket. With the default, the scene decides between a keyboard and a mouse.
    pub keyboard: Keyboard,
}

impl Simulator {
    /// Compiles a project, or finds it in the cache. `program` is the path of the `sandgate` program.
    pub fn build(program: &Path, project: &Project, build: Build) -> Result<Self, ToolError> {
        Self::with_probe(program, project, build, None, Upkeep::default())
    }

    /// Like [`build`](Self::build), but also exposes the signals that the `probe` and the `upkeep` need.
    pub fn with_probe(
        program: &Path,
        project: &Project,
        build: Build,
        probe: Option<Probe>,
        upkeep: Upkeep,
    ) -> Result<Self, ToolError> {
        let library = compile(&sources(&for_simulation(project)?, probe.as_ref(), upkeep, build), build)?;
        if build == Build::Fast {
            cache::mark_built(VERILATOR.name, &project.files);
        }
        Ok(Self {
            program: program.to_owned(),
            library,
            registers: project.state.clone(),
            storage: project.storage.clone(),
            is_edited: project.is_edited,
            upkeep,
            seed: 0,
            stuck: StuckLines::default(),
            sdram_stuck: StuckLines::default(),
            memories: Memories::of(project),
            has_dvi: project.wiring.has(DVI.name),
            port: project.board().vga_port(),
            hand: Hand::of(&project.wiring),
            keyboard: Keyboard::default(),
        })
    }

    /// Whether the cache is likely to have a fast build of the project.
    pub fn is_built(project: &Project) -> bool {
        cache::is_marked(VERILATOR.name, &project.files)
    }

    /// Plugs in the PS/2 device that the scene has left in the socket by this `frame`, unless the caller chose another.
    pub(crate) fn at_frame(self, scene: &Scene, frame: u32) -> Self {
        if self.keyboard == Keyboard::default() {
            Self { keyboard: Keyboard::at_frame(scene, frame), ..self }
        } else {
            self
        }
    }

    /// Starts a child process and powers the design up. The registers of `start` are written during the first frame, if
    /// they differ from those at power-up. Fails if the state does not fit the hardware.
    pub fn start(&self, scene: &Scene, start: &State) -> Result<Simulation, ToolError> {
        self.launch(self.setup_for(scene, start)?)
    }

    /// Like [`start`](Self::start), for a run in which the serial link may hold the design still. Any frame may then be
    /// idle, so the memory is not read and its writes are not counted.
    pub fn start_with_link(&self, scene: &Scene, start: &State) -> Result<Simulation, ToolError> {
        self.launch(Setup { may_be_held: true, ..self.setup_for(scene, start)? })
    }

    fn setup_for(&self, scene: &Scene, start: &State) -> Result<Setup, ToolError> {
        check_fit(&self.registers, &self.memories, scene, start)?;
        let Self {
            library,
            registers,
            storage,
            upkeep,
            seed,
            stuck,
            sdram_stuck,
            memories,
            has_dvi,
            port,
            hand,
            keyboard,
            ..
        } = self.clone();
        Ok(Setup {
            library,
            seed,
            regions: scene.layout.regions(),
            scratch: scene.layout.scratch(),
            registers,
            storage,
            upkeep,
            values: scene.registers_to_write(start),
            stuck,
            sdram_stuck,
            memories,
            has_dvi,
            port,
            hand,
            may_be_held: false,
            keyboard,
        })
    }

    fn launch(&self, setup: Setup) -> Result<Simulation, ToolError> {
        let mut command = Command::new(&self.program);
        command.arg(WORKER_ARGUMENT).current_dir(self.library.parent().unwrap_or(Path::new(".")));
        let mut worker = Worker::start(&mut command)?;
        worker.send(&setup);
        match worker.receive::<Result<(), String>>() {
            Ok(Err(cause)) => Err(ToolError(cause)),
            Err(Silence::Lost(error)) => Err(error),
            // If the Verilog ended or hung at power-up, the first frame will report that.
            Ok(Ok(())) | Err(Silence::Verilog(_)) => Ok(Simulation { worker }),
        }
    }
}

/// A running simulation. It answers requests in order, and several may be outstanding.
pub struct Simulation {
    worker: Worker,
}

impl Simulation {
    /// Asks for one more hardware frame, without waiting for it.
    pub fn request(&mut self, request: Request) {
        self.worker.send(&request);
    }

    /// Waits for the oldest outstanding request. The outer error is the simulator's failure, and the inner one the
    /// design's.
    pub fn observe(&mut self) -> Result<Result<Observation, Violation>, ToolError> {
        self.worker.receive().or_else(|silence| match silence {
            Silence::Verilog(cause) => Ok(Err(Violation { cause, cycle: None })),
            Silence::Lost(error) => Err(error),
        })
    }
}

/// Runs the child process's side of a [`Simulation`], on standard input and output. It ends when either pipe closes.
pub fn serve() -> io::Result<()> {
    worker::serve(
        |setup| Bench::power_up(setup).map_err(|error| error.to_string()),
        Bench::run_frame,
        Bench::progress,
    )
}
