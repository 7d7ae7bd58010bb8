//! Compiles a project into a library that steps all its lanes.

use std::fs;
use std::path::PathBuf;

use sandgate_gen::project::Project;
use sandgate_gen::verilog::{StateRegister, Storage};

use super::circuit::{Circuit, Net};
use super::emit::Emitter;
use super::import::import;
use super::places::Places;
use super::schedule::Schedule;
use super::sharing::Sharing;
use super::snapshot;
use super::synthesis::synthesize;
use super::vectors::Vectors;
use crate::cache;
use crate::fit::require_all_at_pins;
use crate::layout::Memories;
use crate::tools::{CXX, ToolError};

const LIBRARY: &str = "lanes.so";
const COMPILE: [&str; 8] = ["-std=gnu++17", "-O1", "-w", "-fPIC", "-shared", "-o", LIBRARY, "lanes.cc"];

/// A compiled design, and where its state lies.
pub struct Program {
    pub(super) library: PathBuf,
    pub(super) circuit: Circuit,
    pub(super) sharing: Sharing,
    pub(super) places: Places,
    pub(super) stale: Vec<Net>,
    pub(super) state: Vec<StateRegister>,
    pub(super) memories: Memories,
    /// The name of each signature in a snapshot.
    pub(super) names: Vec<String>,
    pub(super) queues: Vec<Storage>,
    pub(super) is_edited: bool,
    pub(super) lanes: usize,
}

impl Program {
    /// Synthesizes and compiles a project, using the cache where it can. Fails if a tool does, or if the board or the
    /// Verilog has something that lanes cannot run, such as a latch or a second clock.
    pub fn build(project: &Project, vectors: Vectors) -> Result<Self, ToolError> {
        require_all_at_pins(project, "lanes")?;
        let mut circuit = import(&synthesize(project)?, project)
            .map_err(|cause| ToolError(format!("lanes cannot run this Verilog: {cause}. Verilator can")))?;
        let names = snapshot::names(&circuit, project);
        let schedule = Schedule::of(&mut circuit);
        let sharing = Sharing::of(&circuit);
        let places = Places::of(&circuit, &sharing, &schedule);
        let emitter =
            Emitter { circuit: &circuit, sharing: &sharing, schedule: &schedule, places: &places, vectors };
        let library = compile(&emitter.source(), vectors)?;
        let (state, memories) = (project.state.clone(), Memories::of(project));
        Ok(Self {
            library,
            circuit,
            sharing,
            places,
            stale: schedule.stale,
            state,
            memories,
            names,
            queues: project.queues().cloned().collect(),
            is_edited: project.is_edited,
            lanes: vectors.lanes,
        })
    }

    /// How many copies of the design the program steps at once.
    pub fn lanes(&self) -> usize {
        self.lanes
    }
}

fn compile(source: &str, vectors: Vectors) -> Result<PathBuf, ToolError> {
    let (compiler, flags) = (CXX.identity()?, [vectors.compiler_flags(), &COMPILE].concat());
    cache::get_or_build(LIBRARY, [compiler.as_str(), source].into_iter().chain(flags.clone()), |folder| {
        fs::write(folder.join("lanes.cc"), source).map_err(ToolError::during("write to the cache"))?;
        CXX.run(CXX.command().current_dir(folder).args(flags)).map(drop)
    })
}
