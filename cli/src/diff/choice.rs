//! Picks the engine that will finish first. docs/speed.md explains the estimates.

use sandgate_gen::project::Project;
use sandgate_sim::ToolError;
use sandgate_sim::engine::Simulator;
use sandgate_sim::lanes::{Program, Vectors};
use sandgate_sim::tools::YOSYS;

use super::Plan;
use super::checker::EngineName;

/// A run in Verilator has the frame after power-up, and perhaps one more to show its last picture.
const EXTRA_FRAMES: u32 = 2;

/// How long things take for one design, in seconds on the computer of docs/speed.md. Only their ratios matter.
struct Costs {
    verilator_build: f64,
    verilator_frame: f64,
    lanes_build: f64,
    /// For a frame in each of the fewest lanes.
    lanes_frame: f64,
}

impl Costs {
    /// Verilator works on whole words and lanes on bits, so each is estimated from the design's size in those.
    fn of(project: &Project) -> Self {
        let registers = Vec::from_iter(project.storage.iter().filter(|it| it.depth == 1));
        let (words, bits) = (registers.len() as f64, registers.iter().map(|it| it.width as f64).sum::<f64>());
        Self {
            verilator_build: words / 70.0,
            verilator_frame: words / 1750.0,
            lanes_build: bits / 140.0,
            lanes_frame: bits / 4000.0 + project.multipliers as f64 / 3.5,
        }
    }
}

/// Returns an engine for each of the `plans`, which all run on the `project`. On lanes, each would have so many `threads`,
/// and in Verilator so many `slices`.
pub fn fastest(
    project: &Project,
    plans: &[&Plan],
    threads: usize,
    slices: usize,
) -> Result<Vec<EngineName>, ToolError> {
    let (costs, vectors) = (Costs::of(project), vectors(plans, threads)?);
    let times = Vec::from_iter(plans.iter().map(|Plan { span, opened, .. }| {
        let in_verilator =
            f64::from(span.frames().div_ceil(slices as u32) + EXTRA_FRAMES) * costs.verilator_frame;
        [
            in_verilator,
            vectors.time(&opened.scene, span.frames().div_ceil(threads as u32)) * costs.lanes_frame,
        ]
    }));
    let sooner = |[verilator, lanes]: &[f64; 2]| {
        if lanes < verilator { EngineName::Lanes } else { EngineName::Verilator }
    };
    let (engines, reference) =
        (Vec::from_iter(times.iter().map(sooner)), vec![EngineName::Verilator; plans.len()]);
    // An edit could make any register matter from frame to frame, so lanes would soon give up on edited Verilog.
    if project.is_edited || engines == reference || YOSYS.identity().is_err() {
        return Ok(reference);
    }

    let verilator_build = if Simulator::is_built(project) { 0.0 } else { costs.verilator_build };
    let lanes_build = if Program::is_built(project, vectors) { 0.0 } else { costs.lanes_build };
    let needs_both = engines.contains(&EngineName::Verilator) || !Program::sees_every_pin(project);
    let running = times.iter().map(|[verilator, lanes]| verilator.min(*lanes)).sum::<f64>();
    let with_lanes = running + lanes_build + if needs_both { verilator_build } else { 0.0 };
    let without = times.iter().map(|[verilator, _]| verilator).sum::<f64>() + verilator_build;
    Ok(if with_lanes < without { engines } else { reference })
}

/// The vectors that suit the longest of the `plans`.
pub fn vectors(plans: &[&Plan], threads: usize) -> Result<Vectors, ToolError> {
    let (widest, longest) = (Vectors::widest()?, plans.iter().max_by_key(|plan| plan.span.frames()));
    Ok(longest
        .map_or(widest, |it| widest.suiting(&it.opened.scene, it.span.frames().div_ceil(threads as u32))))
}
