//! Simulates hundreds of copies of the Verilog at once, each in one bit of a vector register. Each copy is a *lane*,
//! and checks its own slice of a scene. docs/lanes.md has the method.
//!
//! A project is compiled in these steps, each of which is a module:
//!
//! - `synthesis` has Yosys make a netlist of the design inside a bench, and `import` turns that into a `circuit`.
//!   `link` keeps the serial link from acting, and `twins` merges copies of a memory.
//! - `sharing` finds the values that are the same in every lane. Those become scalars, and the rest vectors.
//! - `cases`, `guards` and `settle` put the logic under tests, so that a cycle can skip what no lane needs.
//! - `schedule` orders the steps of a cycle, and `places` gives each value its storage.
//! - `emit` prints the result as C++, which `program` compiles.
//!
//! To run it, a `machine` holds the program's state, and a `bench` plays frames on that. A `batch` gives each lane a
//! `slice`, and compares its frames with the model's. A `snapshot` of each lane shows that its slice joins the next.

mod batch;
mod bench;
mod cases;
mod chips;
mod circuit;
mod emit;
mod formula;
mod guards;
mod import;
mod link;
mod machine;
mod places;
mod program;
mod ram;
mod schedule;
mod settle;
mod sharing;
mod signature;
mod slice;
mod snapshot;
mod synthesis;
mod twins;
mod vectors;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use self::batch::{LaneJob, run_batch};
pub use self::bench::{Bench, Fault, Lane, Sighting};
pub use self::program::Program;
pub use self::slice::{LaneFailure, Slice};
pub use self::vectors::Vectors;
use crate::check::{Finish, Part};
use crate::coverage::Reached;
use crate::engine::Span;
use crate::pins::monitor::as_shown;
use crate::script::Scene;
use crate::seam::{self, Doubt};
use crate::{ToolError, pool};

/// The share of a check's time that the model takes, roughly.
const MODEL_SHARE: f64 = 0.25;
/// A longer run takes several rounds, which bounds its memory and the wait for a failure.
const LONGEST_SLICE: u32 = 128;

/// The lanes engine: a compiled design, and how to run it.
pub struct Lanes {
    /// The compiled design.
    pub program: Program,
    /// Picks the registers' random values at power-up, which are the same in every lane.
    pub seed: u16,
    /// How many threads to use. Each runs its own batch, with all the program's lanes.
    pub threads: usize,
}

impl Lanes {
    /// Compares every frame of a [`Part`], as [`diff_in_slices`](crate::check::diff_in_slices) does in Verilator.
    ///
    /// Lanes keep only a signature of each picture, so a pass returns the model's picture, which had the same
    /// signature. A failure says little, so the caller should run the failed slice again in Verilator.
    pub fn diff(
        &self,
        scene: &Scene,
        Part { span, is_continued }: Part,
        reached: &mut Reached,
        progress: impl FnMut(u32) -> ControlFlow<()> + Send,
    ) -> Result<Finish<LaneFailure>, ToolError> {
        // One lane is kept back to start the next round or the next part, so that the seam with it is checked.
        let (lanes, period) = ((self.program.lanes() * self.threads) as u32 - 1, scene.period());
        let (mut model, progress) = (scene.model_at(span.from), Mutex::new((progress, 0)));
        for round in span.cut(span.frames().div_ceil(lanes * LONGEST_SLICE), period) {
            let report = |share: f64| {
                let Ok(mut progress) = progress.lock() else { return ControlFlow::Break(()) };
                progress.1 =
                    (round.from - span.from + (share * f64::from(round.frames())) as u32).max(progress.1);
                let done = progress.1;
                progress.0(done)
            };
            let modelled =
                |frame| report(MODEL_SHARE * f64::from(frame - round.from) / f64::from(round.frames()));
            let next = (is_continued || round.to < span.to).then_some(Span { from: round.to, to: round.to });
            let spans = Vec::from_iter(round.cut(lanes, period).chain(next));
            let slices = Slice::cut(scene, &mut model, &spans, self.program.port, self.threads, modelled);
            let pieces = self.run(&slices, |share| report(MODEL_SHARE + (1.0 - MODEL_SHARE) * share))?;
            let is_whole = pieces.len() == spans.len();
            match seam::first_doubt(&self.program.names, pieces) {
                Some(Doubt::Hidden(history)) => return Ok(Finish::Hidden(history)),
                Some(Doubt::Failed(number, failure)) => {
                    slices[..number].iter().for_each(|slice| slice.add_to(reached));
                    return Ok(Finish::Failed(spans[number], failure));
                }
                None if is_whole => slices.iter().for_each(|slice| slice.add_to(reached)),
                None => return Ok(Finish::Stopped),
            }
        }
        Ok(Finish::Agreed(as_shown(model.picture(), self.program.port)))
    }

    /// Runs the slices in batches, and returns each one's result, up to the first batch that was stopped.
    fn run(
        &self,
        slices: &[Slice],
        report: impl Fn(f64) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<seam::Piece<LaneFailure>>, ToolError> {
        // Once a batch has failed, later ones can add nothing.
        let first_failure = AtomicUsize::new(usize::MAX);
        let batches = slices.chunks(self.program.lanes()).enumerate();
        let results = pool::map(self.threads, batches, |(batch, slices)| {
            let mut wish = ControlFlow::Continue(());
            let pieces = batch::run_joined(&self.program, self.seed, slices, |share, failures| {
                if failures.iter().any(Option::is_some) {
                    first_failure.fetch_min(batch, Relaxed);
                }
                wish =
                    if first_failure.load(Relaxed) < batch { ControlFlow::Break(()) } else { report(share) };
                wish
            })?;
            Ok(wish.is_continue().then_some(pieces))
        });
        let results: Vec<_> = results.into_iter().collect::<Result<_, ToolError>>()?;
        Ok(results.into_iter().map_while(|pieces| pieces).flatten().collect())
    }
}
