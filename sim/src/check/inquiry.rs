//! Runs a failing frame again, to see inside it.

use std::ops::Range;
use std::path::Path;

use super::{Mismatch, Moment};
use crate::ToolError;
use crate::engine::{Failure, Frames, Simulator, Span};
use crate::script::Scene;
use crate::testbench::{Observation, Request};

/// Adds to `mismatch` the step at which its update first went wrong, if the design has a probe and a witness that can
/// say. `simulator` must have been built with the layout's probe. `from` is the frame at which the failing run started.
pub fn find_cause(
    simulator: &Simulator,
    scene: &Scene,
    from: u32,
    mismatch: &mut Mismatch,
) -> Result<(), ToolError> {
    let frame = mismatch.frame;
    let Some(probe) = scene.layout.probe().filter(|_| mismatch.is_in_memory) else { return Ok(()) };
    let (before, input) = (scene.model_at(frame - 1), scene.script.input_at(frame));
    let Some(witness) = before.witness() else { return Ok(()) };
    let mut after = before.clone();
    after.advance(&input);
    // One frame is enough, unless the fault has built up in state that the model lacks.
    for from in [frame - 1].into_iter().chain((from < frame - 1).then_some(from)) {
        let request = Request { probe: Some(probe.clone()), ..Request::default() };
        if let Some(seen) = run_to(simulator, scene, Span { from, to: frame }, request)?
            && seen.state.memory != after.state().memory
        {
            let cause = witness.cause(&input, &mut seen.samples.chunks(probe.signals.len()));
            cause.into_iter().for_each(|cause| mismatch.blame(cause));
            break;
        }
    }
    Ok(())
}

/// Runs up to `mismatch` again, and writes a waveform of it to an FST file at `path`. `lines` says how many lines of
/// the screen to record before and after it. `simulator` must be a traced build. Returns the mismatch's time in the
/// file, in picoseconds.
pub fn trace(
    simulator: &Simulator,
    scene: &Scene,
    from: u32,
    mismatch: &Mismatch,
    lines: [u32; 2],
    path: &Path,
) -> Result<u64, ToolError> {
    let mut moment @ Moment { frame, .. } = mismatch.moment;
    if let Some(word) = mismatch.difference.word {
        let seen = run_to(
            simulator,
            scene,
            Span { from, to: frame },
            Request { word: Some(word), ..Request::default() },
        )?;
        moment.cycle = seen.and_then(|seen| seen.written_in).unwrap_or(moment.cycle);
    }
    let cycles: Range<u32> = moment.surroundings(lines);
    let request = Request { trace: Some((cycles.clone(), path.to_owned())), ..Request::default() };
    // A violation is expected to happen again, and by then the file is written.
    run_to(simulator, scene, Span { from, to: frame }, request).map(|_| moment.picoseconds(cycles.start))
}

/// Runs `span`, and returns what its last hardware frame showed. `request` says what to watch in that frame. Returns
/// `None` if the design breaks a pin rule on the way.
fn run_to(
    simulator: &Simulator,
    scene: &Scene,
    span: Span,
    request: Request,
) -> Result<Option<Observation>, ToolError> {
    let start = scene.model_at(span.from).state();
    let mut frames = Frames::start(simulator, scene, &start, span, Some((span.to, request)))?;
    match (span.from..=span.to).try_fold(None, |_, _| frames.observe(scene).map(Some)) {
        Err(Failure::Tool(error)) => Err(error),
        seen => Ok(seen.ok().flatten()),
    }
}
