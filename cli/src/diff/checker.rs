//! What runs the Verilog in a `diff`.

use std::ops::ControlFlow;
use std::sync::Arc;

use sandgate_gen::project::Project;
use sandgate_sim::ToolError;
use sandgate_sim::check::{self, Finish, Part, Verdict};
use sandgate_sim::compile::Build;
use sandgate_sim::coverage::Reached;
use sandgate_sim::engine::{Simulator, Span};
use sandgate_sim::lanes::{Fault, LaneFailure, Lanes, Program, Vectors};
use sandgate_sim::script::Scene;
use sandgate_sim::seam::HiddenHistory;
use sandgate_sim::testbench::Upkeep;

use super::engine::Engine;
use super::{Options, Plan};
use crate::output::note;
use crate::progress;

/// Where lanes cannot see every pin, Verilator checks this many frames first.
const COVERED_FRAMES: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineName {
    /// One frame after another, at the pins. It is the reference
    #[value(alias = "rtl")]
    Verilator,
    /// Hundreds of slices at once, for long runs. It needs Yosys
    Lanes,
}

#[derive(Clone)]
pub enum Checker {
    /// A simulator, and the most slices that it may cut a run into.
    Verilator(Box<Simulator>, usize),
    Lanes(Arc<(Lanes, Project)>),
}

/// The outcome of checking one plan.
pub struct Checked {
    pub verdict: Verdict,
    pub engine: Engine,
    /// What differed where two slices met, if that forced the run to be repeated unsliced.
    pub hidden_history: Option<HiddenHistory>,
    /// The frames that were to be checked. An unsliced run may cover more than the plan did.
    pub span: Span,
    /// The frame at which the RTL was started in the run that gave the verdict. The frames up to there agreed.
    pub from: u32,
    /// How many frames agreed in all.
    pub frames: u32,
    pub reached: Reached,
}

impl Checked {
    /// The outcome of one run through all of `span`.
    pub fn unsliced(verdict: Verdict, engine: Engine, span: Span, frames: u32, reached: Reached) -> Self {
        Self { verdict, engine, hidden_history: None, span, from: span.from, frames, reached }
    }

    pub fn differed(&self) -> bool {
        matches!(self.verdict, Verdict::Differed(_))
    }
}

impl Checker {
    pub fn lanes(project: &Project, vectors: Vectors, seed: u16, threads: usize) -> Result<Self, ToolError> {
        let program = progress::waiting("compiling the lanes", || Program::build(project, vectors))?;
        Ok(Self::Lanes(Arc::new((Lanes { program, seed, threads }, project.clone()))))
    }

    /// How many threads it uses on one plan.
    pub fn threads(&self) -> usize {
        match self {
            Self::Verilator(_, slices) => *slices,
            Self::Lanes(built) => built.0.threads,
        }
    }

    /// Returns a Verilator simulator for an unsliced run, or for a closer look at a failure. With lanes, one is built now.
    pub fn simulator(&self, scene: &Scene) -> Result<Simulator, ToolError> {
        match self {
            Self::Verilator(simulator, _) => Ok((**simulator).clone()),
            Self::Lanes(built) => {
                let (Lanes { seed, .. }, project) = &**built;
                Ok(Simulator {
                    seed: *seed,
                    ..progress::build_simulator(project, scene, Build::Fast, Upkeep::default())?
                })
            }
        }
    }

    /// The verdict is always that of an unsliced run. `progress` is told how many frames' worth of the work is done.
    pub(super) fn check(
        &self,
        plan: &Plan,
        mut progress: impl FnMut(u32) -> ControlFlow<()> + Send,
    ) -> Result<Checked, ToolError> {
        let checked = self.check_span(plan, plan.span, &mut progress)?;
        // A later shard starts from the model's state, and does not know whether the hardware has history that the
        // model lacks. That alone could make it fail, so it runs again from the start.
        if checked.differed() && checked.span.from > plan.whole.from {
            return self.check_span(plan, Span { from: plan.whole.from, ..plan.span }, progress);
        }
        Ok(checked)
    }

    fn check_span(
        &self,
        plan: &Plan,
        span: Span,
        mut progress: impl FnMut(u32) -> ControlFlow<()> + Send,
    ) -> Result<Checked, ToolError> {
        let (whole, scene) = (plan.whole, &plan.opened.scene);
        let (part, mut reached) = (Part { span, is_continued: span.to < whole.to }, Reached::default());
        let (engine, finish) = match self {
            // Edited Verilog has no reliable list of registers to compare where slices meet, so a shard of it starts
            // where the whole run does.
            Self::Verilator(simulator, slices)
                if simulator.is_edited || *slices == 1 && !part.is_continued =>
            {
                let from = if simulator.is_edited { whole.from } else { span.from };
                return unsliced(simulator, scene, Span { from, ..span }, progress);
            }
            Self::Verilator(simulator, slices) => {
                let finish =
                    check::diff_in_slices(simulator, scene, part, *slices, &mut reached, &mut progress)?;
                (Engine::Verilator, finish)
            }
            Self::Lanes(built) => {
                if !Program::sees_every_pin(&built.1) {
                    let first = Span { to: span.to.min(span.from + COVERED_FRAMES), ..span };
                    let checked =
                        unsliced(&self.simulator(scene)?, scene, first, |_| ControlFlow::Continue(()))?;
                    if checked.differed() {
                        return Ok(Checked { span, ..checked });
                    }
                }
                let finish = built.0.diff(scene, part, &mut reached, &mut progress)?;
                let confirm = |slice, failure| {
                    let (mismatch, more) = replay(&self.simulator(scene)?, scene, slice, whole, failure)?;
                    reached.add(&more);
                    Ok(mismatch)
                };
                (Engine::Lanes, finish.explain(confirm)?)
            }
        };
        let (verdict, from, frames) = match finish {
            Finish::Agreed(screen) => (Verdict::Agreed(screen), span.from, span.frames()),
            Finish::Stopped => (Verdict::Stopped, span.from, 0),
            Finish::Failed(slice, mismatch) => {
                let agreed = mismatch.frame.saturating_sub(span.from + 1).min(span.frames());
                (Verdict::Differed(mismatch), slice.from, agreed)
            }
            Finish::Hidden(history) => {
                note!(
                    "note: {}: hidden history ({history}), so it runs again unsliced, in Verilator",
                    plan.argument.display()
                );
                let checked = unsliced(&self.simulator(scene)?, scene, whole, progress)?;
                return Ok(Checked { hidden_history: Some(history), ..checked });
            }
        };
        Ok(Checked { verdict, engine, hidden_history: None, span, from, frames, reached })
    }
}

impl Options {
    pub(super) fn simulator(
        &self,
        project: &Project,
        scene: &Scene,
        build: Build,
        takes_snapshots: bool,
    ) -> Result<Simulator, ToolError> {
        let upkeep = Upkeep { takes_snapshots, scrambles: self.scramble };
        Ok(Simulator { seed: self.seed(), ..progress::build_simulator(project, scene, build, upkeep)? })
    }
}

fn unsliced(
    simulator: &Simulator,
    scene: &Scene,
    span: Span,
    mut progress: impl FnMut(u32) -> ControlFlow<()>,
) -> Result<Checked, ToolError> {
    let (mut frames, mut reached) = (0, Reached::default());
    let verdict = check::diff(simulator, scene, scene.model_at(span.from), span, |_, agreement| {
        reached.add(&agreement.reached);
        frames += 1;
        progress(frames)
    })?;
    Ok(Checked::unsliced(verdict, Engine::Verilator, span, frames, reached))
}

/// Runs a slice that failed on lanes again in Verilator, because a lane knows only that it failed and not how. If
/// Verilator finds nothing, neither engine can be believed, and that is an error.
fn replay(
    simulator: &Simulator,
    scene: &Scene,
    slice: Span,
    whole: Span,
    failure: LaneFailure,
) -> Result<(Box<check::Mismatch>, Reached), ToolError> {
    let with_overlap = Span { to: whole.to.min(slice.to + 1), ..slice };
    if let Checked { verdict: Verdict::Differed(mismatch), reached, .. } =
        unsliced(simulator, scene, with_overlap, |_| ControlFlow::Continue(()))?
    {
        return Ok((mismatch, reached));
    }
    let found = match failure.fault {
        None => "differed from the model",
        Some(Fault::Pins) => "broke a rule of the pins",
        Some(Fault::OutOfStep) => "fell out of step with the others",
    };
    Err(ToolError(format!(
        "lanes and Verilator disagree, so the design is unchecked: a lane {found} in frame {}, but frames {} to {} pass \
         in Verilator. Their registers power up with other values, so one that is never reset can do this; try other \
         values of --seed",
        failure.frame,
        with_overlap.from + 1,
        with_overlap.to
    )))
}
