//! Runs a *batch*: one slice in each lane, each compared with frames that the model has worked out beforehand.

use std::ops::ControlFlow;

use sandgate_base::Picture;

use super::bench::{Bench, Lane};
use super::program::Program;
use super::signature::Signature;
use super::slice::{LaneFailure, Slice};
use crate::ToolError;
use crate::engine::check_fit;
use crate::pins::keyboard::Keyboard;
use crate::seam::Piece;

/// What one lane does in a batch.
pub struct LaneJob<'a> {
    /// The frames to run, and what the model expects of them.
    pub slice: &'a Slice<'a>,
    /// An input to hold high in this lane alone. See [`Lane::switch`].
    pub switch: Option<String>,
}

/// Runs each job in its own lane, and returns each job's first failure, if it has one.
///
/// `watch` is called after every hardware frame with the share of the work that is done and the failures so far, and
/// may stop the batch. The jobs' scenes must have the same layout. All lanes keep in step with the first, so the batch
/// ends if the first job fails.
pub fn run_batch(
    program: &Program,
    seed: u16,
    jobs: &[LaneJob],
    watch: impl FnMut(f64, &[Option<LaneFailure>]) -> ControlFlow<()>,
) -> Result<Vec<Option<LaneFailure>>, ToolError> {
    run(program, seed, jobs, watch, |_, _| {})
}

/// Like [`run_batch`], for slices that follow each other. It also takes the snapshots by which their seams are checked.
pub(super) fn run_joined(
    program: &Program,
    seed: u16,
    slices: &[Slice],
    watch: impl FnMut(f64, &[Option<LaneFailure>]) -> ControlFlow<()>,
) -> Result<Vec<Piece<LaneFailure>>, ToolError> {
    let jobs = Vec::from_iter(slices.iter().map(|slice| LaneJob { slice, switch: None }));
    let (mut entries, mut exits) = (vec![None; slices.len()], vec![None; slices.len()]);
    let failures = run(program, seed, &jobs, watch, |step, bench| {
        let ends = |slice: &Slice| step + 1 == slice.length();
        if step == 1 || slices.iter().any(ends) {
            for (lane, snapshot) in bench.snapshots().into_iter().enumerate() {
                entries[lane].get_or_insert_with(|| snapshot.clone());
                exits[lane] = if ends(&slices[lane]) { Some(snapshot) } else { exits[lane].take() };
            }
        }
    })?;
    let piece = |((failure, entry), exit): ((Option<LaneFailure>, _), _)| Piece {
        entry,
        exit,
        failure,
        failed_at_once: failure.is_some_and(|it| it.step <= 1),
    };
    Ok(failures.into_iter().zip(entries).zip(exits).map(piece).collect())
}

/// Runs a batch, and calls `after` at the end of each hardware frame with that frame's index, counted from 0.
fn run(
    program: &Program,
    seed: u16,
    jobs: &[LaneJob],
    mut watch: impl FnMut(f64, &[Option<LaneFailure>]) -> ControlFlow<()>,
    mut after: impl FnMut(u32, &mut Bench),
) -> Result<Vec<Option<LaneFailure>>, ToolError> {
    let slices = Vec::from_iter(jobs.iter().map(|job| job.slice));
    let lane = |LaneJob { slice: Slice { scene, start, span, .. }, switch }: &LaneJob| {
        check_fit(&program.state, &program.memories, scene, start)?;
        Ok(Lane {
            values: scene.registers_to_write(start),
            keyboard: Keyboard::at_frame(scene, span.from),
            switch: switch.clone(),
        })
    };
    let lanes = jobs.iter().map(lane).collect::<Result<_, ToolError>>()?;
    let mut bench = Bench::power_up(program, seed, slices[0].scene.layout.as_ref(), lanes)?;
    let (mut failures, black) = (vec![None; jobs.len()], Signature::of(Picture::default().rgb()));
    let steps = slices.iter().map(|slice| slice.length()).max().unwrap_or(0);
    for step in 0..steps {
        let seen = bench.run_frame(&Vec::from_iter(slices.iter().map(|slice| slice.request(step))));
        for ((slice, seen), failure) in slices.iter().zip(seen).zip(&mut failures) {
            if failure.is_none() && step < slice.length() {
                *failure = slice.judge(step, seen, black, &program.state);
            }
        }
        after(step, &mut bench);
        if watch(f64::from(step + 1) / f64::from(steps), &failures).is_break() || failures[0].is_some() {
            break;
        }
        if step == 0 {
            bench.load(&Vec::from_iter(slices.iter().map(|slice| &slice.start.memory[..])));
        }
    }
    Ok(failures)
}
