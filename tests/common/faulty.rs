//! Faults in the Verilog that each replace one expression, so that hundreds can wait in one netlist behind switches.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use sandgate_constraints::VgaPort;
use sandgate_gen::project::Project;
use sandgate_sim::ToolError;
use sandgate_sim::check::{Mismatch, Verdict, diff};
use sandgate_sim::engine::{Simulator, Span};
use sandgate_sim::lanes::{LaneFailure, LaneJob, Program, Slice, Vectors, run_batch};
use sandgate_sim::script::Scene;

use super::{Desk, simulator};

#[derive(Clone, Debug)]
pub struct Fault {
    pub name: String,
    pub file: String,
    /// Of two faults in a file, these are the same or apart.
    pub expression: Range<usize>,
    pub replacement: String,
}

impl Fault {
    /// `marked` is some of the module's text, with the expression between `«` and `»`.
    #[track_caller]
    pub fn marked(project: &Project, module: &str, marked: &str, replacement: &str) -> Self {
        let file = format!("rtl/{module}.v");
        let [before, expression, after] = marked.split(['«', '»']).collect::<Vec<_>>()[..] else {
            panic!("{marked}")
        };
        let found = project.files[&file].find(&[before, expression, after].concat());
        let start = found.unwrap_or_else(|| panic!("{module} has no `{marked}`")) + before.len();
        let name = format!("{module}: {marked} to {replacement}");
        Self { name, file, expression: start..start + expression.len(), replacement: replacement.to_owned() }
    }

    pub fn planted_in(&self, project: &Project) -> Project {
        let mut faulty = project.clone();
        let text = faulty.files.get_mut(&self.file).unwrap();
        text.replace_range(self.expression.clone(), &format!("({})", self.replacement));
        faulty
    }

    /// What Verilator makes of it.
    pub fn mismatch(&self, project: &Project, scene: &Scene, span: Span) -> Option<Box<Mismatch>> {
        mismatch(&simulator(&self.planted_in(project)), scene, span)
    }
}

pub fn mismatch(simulator: &Simulator, scene: &Scene, span: Span) -> Option<Box<Mismatch>> {
    match diff(simulator, scene, scene.model_at(span.from), span, |_, _| ControlFlow::Continue(())).unwrap() {
        Verdict::Differed(mismatch) => Some(mismatch),
        _ => None,
    }
}

/// The project with each fault behind a wire `fault_N`, where N is its number. `declare` gives that wire's declaration.
fn with_switches(project: &Project, faults: &[Fault], declare: impl Fn(usize) -> String) -> Project {
    let mut project = project.clone();
    for (file, text) in &mut project.files {
        let mut own = Vec::from_iter(faults.iter().enumerate().filter(|(_, fault)| fault.file == *file));
        own.sort_by_key(|(_, fault)| fault.expression.start);
        for rivals in own.chunk_by(|a, b| a.1.expression == b.1.expression).rev() {
            let choices =
                rivals.iter().map(|(number, it)| format!("fault_{number} ? ({}) : ", it.replacement));
            let place = rivals[0].1.expression.clone();
            text.replace_range(place.clone(), &format!("({}({}))", String::from_iter(choices), &text[place]));
        }
        let wires = String::from_iter(own.iter().map(|(number, _)| declare(*number)));
        *text = text.replacen("\n);", &format!("\n);{wires}"), 1);
    }
    project
}

/// Calls `run` on the sound design in Verilator and then on each fault, and returns the results for the faults. One
/// build serves them all, since it reads from a file which one it is to have.
pub fn in_turn<T>(
    project: &Project,
    faults: &[Fault],
    run: impl Fn(&Simulator) -> Option<T>,
) -> Vec<Option<T>> {
    let desk = Desk::new();
    let simulator = simulator(&with_switches(project, faults, |number| {
        let (word, file) = (format!("chosen_{number}"), desk.path("fault.mem"));
        format!(
            " reg [7:0] {word} [0:0]; initial $readmemh({file:?}, {word}); wire fault_{number} = {word}[0] == {number};"
        )
    }));
    let with = |number: usize| {
        desk.write("fault.mem", format!("{number:x}\n"));
        run(&simulator)
    };
    assert!(with(faults.len()).is_none(), "the sound design must pass");
    (0..faults.len()).map(with).collect()
}

/// The project on lanes, each of which can have one of the faults.
pub struct Switchboard {
    pub program: Program,
    switches: BTreeMap<String, String>,
}

impl Switchboard {
    pub fn build(project: &Project, faults: &[Fault], vectors: Vectors) -> Self {
        Self::of(project, faults, |project| Program::build(project, vectors))
    }

    pub fn of(
        project: &Project,
        faults: &[Fault],
        build: impl Fn(&Project) -> Result<Program, ToolError>,
    ) -> Self {
        let names =
            faults.iter().enumerate().map(|(number, fault)| (fault.name.clone(), format!("fault_{number}")));
        let declare = |number| format!(" (* keep, lanes_input = \"fault_{number}\" *) wire fault_{number};");
        let program = build(&with_switches(project, faults, declare)).unwrap();
        Self { program, switches: names.collect() }
    }

    pub fn switch(&self, fault: &Fault) -> Option<String> {
        Some(self.switches[&fault.name].clone())
    }

    /// Runs each fault on its slice. The first lane runs the sound design, which must pass the longest.
    pub fn run_batch(&self, seed: u16, entries: &[(&Fault, &Slice)]) -> Vec<Option<LaneFailure>> {
        let longest =
            entries.iter().map(|(_, slice)| *slice).max_by_key(|slice| slice.span.frames()).unwrap();
        let faulty = entries.iter().map(|(fault, slice)| LaneJob { slice, switch: self.switch(fault) });
        let jobs = Vec::from_iter([LaneJob { slice: longest, switch: None }].into_iter().chain(faulty));
        let mut failures = run_batch(&self.program, seed, &jobs, |_, _| ControlFlow::Continue(())).unwrap();
        assert_eq!(failures.remove(0), None, "the sound design must pass");
        failures
    }
}

/// `span` of a scene, in `count` slices.
pub fn slices(scene: &Scene, span: Span, count: u32, port: VgaPort) -> Vec<Slice<'_>> {
    let spans = Vec::from_iter(span.cut(count, 1));
    Slice::cut(scene, &mut scene.model_at(span.from), &spans, port, 1, |_| ControlFlow::Continue(()))
}

/// Both engines must fail each fault in the same frame of the scene, and Verilator with the words beside it.
pub fn assert_engines_agree(project: &Project, scene: &Scene, faults: &[(Fault, &str)]) {
    let (span, all) =
        (Span { from: 0, to: scene.script.frames }, Vec::from_iter(faults.iter().map(|it| it.0.clone())));
    let board = Switchboard::build(project, &all, Vectors::widest().unwrap().suiting(scene, 1));
    let slices = slices(scene, span, 1, board.program.port);
    let failures = board.run_batch(0, &Vec::from_iter(all.iter().map(|fault| (fault, &slices[0]))));
    let mismatches = in_turn(project, &all, |simulator| mismatch(simulator, scene, span));
    let complaints =
        faults.iter().zip(failures).zip(mismatches).filter_map(|(((fault, words), failure), mismatch)| {
            let agrees = failure.zip(mismatch.as_ref()).is_some_and(|(failure, mismatch)| {
                let breaks_a_rule = serde_json::to_value(mismatch).unwrap()["kind"] == "pins";
                (failure.frame, failure.fault.is_some()) == (mismatch.frame, breaks_a_rule)
            });
            let report = mismatch.map(|mismatch| mismatch.to_string()).unwrap_or_default();
            (!agrees || !report.contains(words)).then(|| format!("{}: {failure:?}, {report}", fault.name))
        });
    assert_eq!(Vec::from_iter(complaints).join("\n"), "");
}
