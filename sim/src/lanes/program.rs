//! Compiles a project into a library that steps all its lanes.

use std::fs;
use std::path::PathBuf;

use sandgate_constraints::{DVI, VgaPort};
use sandgate_gen::project::Project;
use sandgate_gen::verilog::{StateRegister, Storage};

use super::circuit::Circuit;
use super::emit::Emitter;
use super::import::import;
use super::link;
use super::places::Places;
use super::schedule::Schedule;
use super::sharing::Sharing;
use super::snapshot;
use super::synthesis::synthesize;
use super::twins;
use super::vectors::Vectors;
use crate::cache;
use crate::compile::Files;
use crate::layout::Memories;
use crate::pins::hand::Hand;
use crate::tools::{CXX, ToolError};

const LIBRARY: &str = "lanes.so";
const COMPILE: [&str; 8] = ["-std=gnu++17", "-O1", "-w", "-fPIC", "-shared", "-o", LIBRARY, "lanes.cc"];

/// A compiled design, and where its state lies.
pub struct Program {
    pub(super) library: PathBuf,
    pub(super) circuit: Circuit,
    pub(super) sharing: Sharing,
    pub(super) places: Places,
    pub(super) state: Vec<StateRegister>,
    pub(super) memories: Memories,
    /// The name of each signature in a snapshot.
    pub(super) names: Vec<String>,
    pub(super) queues: Vec<Storage>,
    pub(super) is_edited: bool,
    pub(super) lanes: usize,
    /// What the board's video output can show.
    pub port: VgaPort,
    pub(super) hand: Option<Hand>,
}

impl Program {
    /// Synthesizes and compiles a project, using the cache where it can. Fails if a tool does, or if the
    /// Verilog has something that lanes cannot run, such as a latch or a second clock.
    pub fn build(project: &Project, vectors: Vectors) -> Result<Self, ToolError> {
        let program = Self::of(project, vectors, link::fence)?;
        cache::mark_built(&format!("{vectors:?}"), &project.files);
        Ok(program)
    }

    /// Like [`build`](Self::build), but the serial link can act, so a [`Bench`](super::Bench) can hold a session in each
    /// lane. The lanes then share little, and run several times slower.
    pub fn for_sessions(project: &Project, vectors: Vectors) -> Result<Self, ToolError> {
        Self::of(project, vectors, |_| {})
    }

    fn of(project: &Project, vectors: Vectors, prepare: fn(&mut Files)) -> Result<Self, ToolError> {
        let mut circuit = import(&synthesize(project, prepare)?, project)
            .map_err(|cause| ToolError(format!("lanes cannot run this Verilog: {cause}. Verilator can")))?;
        twins::merge(&mut circuit);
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
            state,
            memories,
            names,
            queues: project.queues().cloned().collect(),
            is_edited: project.is_edited,
            lanes: vectors.lanes,
            port: project.board().vga_port(),
            hand: Hand::of(&project.wiring),
        })
    }

    /// Whether the cache is likely to have all that [`build`](Self::build) needs.
    pub fn is_built(project: &Project, vectors: Vectors) -> bool {
        cache::is_marked(&format!("{vectors:?}"), &project.files)
    }

    /// Lanes have one clock, so on a board with DVI they take the picture as it enters the encoder.
    pub fn sees_every_pin(project: &Project) -> bool {
        !project.wiring.has(DVI.name)
    }

    /// How many copies of the design the program steps at once.
    pub fn lanes(&self) -> usize {
        self.lanes
    }
}

/// Flags for the long, flat functions that a circuit becomes, if the compiler is GCC.
fn tuning() -> Result<&'static [&'static str], ToolError> {
    const FOR_GCC: [&str; 11] = [
        // These would keep each value that has been loaded, which for thousands of them means on the stack. Without
        // them the code is faster, and compiles in half the time.
        "-fno-tree-fre",
        "-fno-tree-pre",
        "-fno-tree-dominator-opts",
        "-fno-gcse",
        "-fno-code-hoisting",
        "-fno-thread-jumps",
        // A wide access to bytes that were just stored one by one stalls the processor.
        "-fno-tree-vectorize",
        "-fno-store-merging",
        // An enable that is nearly always low is cheaper as a branch, with its block out of the way.
        "-fno-if-conversion",
        "-fno-ssa-phiopt",
        "-freorder-blocks-algorithm=stc",
    ];
    let is_gcc = CXX.run(CXX.command().arg("--version"))?.contains("Free Software Foundation");
    Ok(if is_gcc { &FOR_GCC } else { &[] })
}

fn compile(source: &str, vectors: Vectors) -> Result<PathBuf, ToolError> {
    let (compiler, flags) = (CXX.identity()?, [vectors.compiler_flags(), &COMPILE, tuning()?].concat());
    cache::get_or_build(LIBRARY, [compiler.as_str(), source].into_iter().chain(flags.clone()), |folder| {
        fs::write(folder.join("lanes.cc"), source).map_err(ToolError::during("write to the cache"))?;
        CXX.run(CXX.command().current_dir(folder).args(flags)).map(drop)
    })
}
