//! Checks the Verilog for faults that simulation hides. Simulation has two states, one ideal clock and a stand-in for
//! the PLL, so it would pass a net with two drivers, or a register on the wrong clock.
//!
//! Verilator's front end reads the design in two steps. Its preprocessor gives the text that the board's own tool would
//! compile (`text`), and that is elaborated into a syntax tree (`tree`). The tree is flattened into a [`Circuit`],
//! which each check then reads. Both steps are cached by their sources.

mod circuit;
mod clocks;
mod elaborate;
mod front_end;
mod loops;
mod memories;
mod nets;
mod primitives;
mod query;
mod renamed;
mod text;
mod tree;

use sandgate_base::InputError;
use sandgate_constraints::{Direction, Port, Wiring};
use sandgate_gen::inspect::{Inspection, Lack};
use sandgate_gen::project::{Language, PLL, Project};
use sandgate_hdl::cores::SramUse;

pub use self::circuit::{Circuit, Storage};
pub use self::front_end::Rejection;
pub use self::memories::require_yosys_agrees;
pub use self::query::{Findings, Loaded, Origin, Part, TopPort};
pub(crate) use self::text::in_its_language;
pub use self::text::{Preprocessed, for_simulation, for_synthesis, in_language, pattern, preprocess};
use crate::ToolError;

/// A project on disk, ready to simulate.
pub struct OpenedProject {
    /// The project's files as they are on disk, edits included.
    pub project: Project,
    /// The reasons why it would not work on its board, whatever a simulation shows.
    pub faults: Vec<String>,
}

/// Returns the reasons why a generated project would not work on its board, whatever a simulation shows.
pub fn faults(project: &Project) -> Result<Vec<String>, ToolError> {
    Ok(of_circuit(&Circuit::of(project)?, project))
}

/// Reads and checks a project on disk. `generated` is what `gen` writes for the same design and board. The caller picks
/// the error type, so that it can tell bad input from a tool that failed.
pub fn open<E: From<InputError> + From<ToolError>>(
    found: &Inspection,
    generated: &Project,
) -> Result<OpenedProject, E> {
    let mut project = found.beside(generated)?;
    let circuit = loop {
        match Circuit::read(&project)? {
            Ok(circuit) => break circuit,
            Err(rejection) if fetch(found, &mut project, rejection.lacks())? => {}
            Err(rejection) => return Ok(OpenedProject { faults: blame(rejection, &project)?, project }),
        }
    };
    fetch(found, &mut project, circuit.loads.iter().filter_map(|load| load.file.clone()).map(Lack::Data))?;

    let ports = circuit.ports();
    // A project from the first release has no serial link, and its RAMs lack the line that `text::unspoiled` looks for.
    let mut serial = project.wiring.wires.iter().filter(|wire| wire.peripheral == "uart");
    let is_first = found.edition == 0 && serial.all(|wire| find(&ports, &wire.port).is_none());
    if is_first {
        project.wiring = project.wiring.without(|wire| wire.peripheral == "uart");
    }
    let unspoiled = if is_first { Vec::new() } else { text::unspoiled(&project)? };
    project.is_edited = text::words(&project)? != text::words(generated)?;
    if project.is_edited {
        project.rename_instances(renamed::instances(&Circuit::of(generated)?, &circuit));
    }
    if found.edition == 0 && project.on_chip_sram.is_none() {
        let copy =
            circuit.storage().into_iter().find(|it| it.module == SramUse::BLOCKS[0] && it.depth.is_some());
        copy.into_iter().for_each(|it| project.add_copy_of_bank(&it.instance, it.depth.unwrap_or_default()));
    }
    for register in project.state.iter_mut().filter(|_| found.edition == 0) {
        register.is_lacked = circuit.instances.iter().all(|it| it.path != register.instance);
    }
    let faults =
        [found.faults(generated, &ports, &circuit.holders()), unspoiled, of_circuit(&circuit, &project)]
            .concat();
    Ok(OpenedProject { project, faults })
}

/// Adds to the project whichever of the missing files are on disk, and says whether it added any.
fn fetch(
    found: &Inspection,
    project: &mut Project,
    lacks: impl IntoIterator<Item = Lack>,
) -> Result<bool, InputError> {
    lacks.into_iter().try_fold(false, |any, lack| Ok(found.fetch(project, &lack)? || any))
}

/// Decides what it means that Verilator rejected the Verilog. That is a fault of the project if simulation alone would
/// have accepted it, and otherwise a tool error.
fn blame(rejection: Rejection, project: &Project) -> Result<Vec<String>, ToolError> {
    if rejection.file() == Some(PLL)
        || rejection.lacks().contains(&Lack::Module(clocks::PLL_MODULE.to_owned()))
    {
        return Ok(vec![format!("{PLL} makes no clock that can be checked:\n{}", rejection.0)]);
    }
    if rejection.0.starts_with("%Error-SELRANGE") {
        return Ok(vec![format!(
            "bits that a net lacks are selected, and the board's tool may give them any value:\n{}",
            rejection.0
        )]);
    }
    let mut listing = project.listing();
    listing.sources.iter_mut().for_each(|source| source.language = Language::SystemVerilog);
    match (Circuit::read(&Project { listed: Some(listing), ..project.clone() })?, rejection.file()) {
        (Ok(_), Some(file)) => Ok(vec![format!(
            "{file} is written in SystemVerilog, but the board's tool will read it as Verilog:\n{}",
            rejection.0
        )]),
        _ => Err(rejection.into_error()),
    }
}

fn of_circuit(circuit: &Circuit, project: &Project) -> Vec<String> {
    let ports = port_faults(circuit, &project.wiring);
    let clocks = if ports.is_empty() { clocks::faults(circuit, project) } else { Vec::new() };
    [
        circuit.faults.clone(),
        ports,
        nets::faults(circuit),
        loops::faults(circuit),
        clocks,
        memories::faults(circuit, project),
    ]
    .concat()
}

/// Checks that the top module has the ports that the board needs. Each must be declared `[n:0]`, because the testbench
/// joins its bits to pins by position, and the board by index.
fn port_faults(circuit: &Circuit, wiring: &Wiring) -> Vec<String> {
    let (ports, top, title) = (circuit.ports(), &wiring.board.top, &wiring.board.title);
    let changed = wiring.ports.iter().filter_map(|needed @ Port { name, width, direction }| {
        let Some(port) = find(&ports, name) else { return Some(format!("{top} has lost its port {name}")) };
        let net = &circuit.nets[circuit.top().ports[name].net];
        // A project from the first release only listens to the keyboard, so an input may stand for an inout.
        let points_right = port.direction == *direction
            || (port.direction, *direction) == (Direction::Input, Direction::InOut);
        (!points_right || port.width != *width || !net.counts_down_to_zero()).then(|| {
            let (place, bits) = (&net.place, needed.width - 1);
            format!("{place}: the {title} needs the port {name} to be {direction:?} [{bits}:0]")
        })
    });
    let added = ports
        .iter()
        .filter(|it| it.direction != Direction::Output && find(&wiring.ports, &it.name).is_none());
    let unknown = added.filter_map(|Port { name, .. }| {
        let read = circuit.reads.iter().find(|read| read.slice.net == circuit.top().ports[name].net)?;
        Some(format!(
            "{}: the design reads {name}, and simulation cannot know what is on its pins",
            read.place
        ))
    });
    changed.chain(unknown).collect()
}

fn find<'a>(ports: &'a [Port], name: &str) -> Option<&'a Port> {
    ports.iter().find(|port| port.name == name)
}
