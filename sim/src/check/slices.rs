//! Cuts a run in Verilator into *slices*, spans of consecutive frames, so that several cores or machines can share it.
//! The `seam` module explains why the slices give the same verdict as one run.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use sandgate_base::Picture;

use super::{Agreement, Mismatch, Verdict, diff};
use crate::coverage::Reached;
use crate::engine::{Simulator, Span};
use crate::script::Scene;
use crate::seam::{self, Doubt, HiddenHistory, Piece};
use crate::testbench::snapshot_names;
use crate::{ToolError, pool};

/// The combined result of all the slices of a run, in Verilator or on lanes.
pub enum Finish<Failure> {
    /// Every slice agreed with the model. It holds the last picture.
    Agreed(Picture),
    /// This is the first slice that failed. All before it agreed.
    Failed(Span, Failure),
    /// Two slices differ where they meet, so they prove nothing, and the scene must be run unsliced.
    Hidden(HiddenHistory),
    /// The caller asked to stop.
    Stopped,
}

impl<Failure> Finish<Failure> {
    /// Converts a failed slice's failure with `how`, and leaves any other result as it is.
    pub fn explain<Other>(
        self,
        how: impl FnOnce(Span, Failure) -> Result<Other, ToolError>,
    ) -> Result<Finish<Other>, ToolError> {
        Ok(match self {
            Self::Agreed(screen) => Finish::Agreed(screen),
            Self::Failed(slice, failure) => Finish::Failed(slice, how(slice, failure)?),
            Self::Hidden(history) => Finish::Hidden(history),
            Self::Stopped => Finish::Stopped,
        })
    }
}

/// The frames that one machine checks.
#[derive(Clone, Copy)]
pub struct Part {
    /// The frames themselves.
    pub span: Span,
    /// Whether another machine starts where this one ends, and relies on this one to check the seam between them.
    pub is_continued: bool,
}

/// Compares every frame of a [`Part`], in up to `threads` slices at once. `progress` is told how many frames have
/// agreed, and the coverage goals that they reached are added to `reached`.
///
/// Panics unless the Verilog is unedited and the simulator takes snapshots, since the seams could not be checked.
pub fn diff_in_slices(
    simulator: &Simulator,
    scene: &Scene,
    Part { span, is_continued }: Part,
    threads: usize,
    reached: &mut Reached,
    progress: impl FnMut(u32) -> ControlFlow<()> + Send,
) -> Result<Finish<Box<Mismatch>>, ToolError> {
    assert!(!simulator.is_edited, "a snapshot holds only what `gen` wrote");
    assert!(simulator.upkeep.takes_snapshots, "seams are checked by snapshots");
    let next_part = is_continued.then_some(Span { from: span.to, to: span.to });
    let spans = Vec::from_iter(span.cut(threads as u32, scene.period()).chain(next_part));
    let starts = starts(
        spans.iter().copied(),
        || scene.model_at(0),
        |model, frame| scene.advance(model.as_mut(), frame),
    );
    let (progress, first_failure) = (Mutex::new((progress, 0)), AtomicU32::new(u32::MAX));
    let count_frame = || {
        let Ok(mut shared) = progress.lock() else { return ControlFlow::Break(()) };
        let (progress, done) = &mut *shared;
        *done += 1;
        progress(*done)
    };
    let run = |(own, model): (Span, _)| {
        let mut piece = Piece { entry: None, exit: None, failure: None, failed_at_once: true };
        let (mut reached, mut screen) = (Reached::default(), None);
        let overlap = u32::from(own.to < span.to || is_continued);
        let verdict = diff(
            simulator,
            scene,
            model,
            Span { to: own.to + overlap, ..own },
            |frame, Agreement { picture, reached: more, snapshot }| {
                if frame == own.from + 1 {
                    (piece.entry, piece.failed_at_once) = (snapshot.clone(), false);
                }
                piece.exit = snapshot;
                if first_failure.load(Relaxed) < own.from {
                    return ControlFlow::Break(());
                }
                if frame <= own.to {
                    reached.add(&more);
                    screen = (frame == span.to).then(|| picture.clone());
                    count_frame()?;
                }
                ControlFlow::Continue(())
            },
        );
        if !matches!(verdict, Ok(Verdict::Agreed(_))) {
            first_failure.fetch_min(own.from, Relaxed);
        }
        (own, verdict, piece, reached, screen)
    };
    let slices = pool::map(threads, starts, run);

    let (mut pieces, mut used, mut finish) = (Vec::new(), Vec::new(), Finish::Stopped);
    for (_, verdict, mut piece, reached, screen) in slices {
        match verdict? {
            Verdict::Agreed(_) => finish = screen.map_or(finish, Finish::Agreed),
            Verdict::Differed(mismatch) => piece.failure = Some(mismatch),
            Verdict::Stopped => {
                finish = Finish::Stopped;
                break;
            }
        }
        pieces.push(piece);
        used.push(reached);
    }
    let (finish, counted) = match seam::first_doubt(&snapshot_names(&simulator.storage), pieces) {
        None => (finish, used.len()),
        Some(Doubt::Failed(number, mismatch)) => (Finish::Failed(spans[number], mismatch), number + 1),
        Some(Doubt::Hidden(history)) => (Finish::Hidden(history), 0),
    };
    used[..counted].iter().for_each(|more| reached.add(more));
    Ok(finish)
}

/// Pairs each span with the model at its start. One model is advanced through them all, and only as far as is asked
/// for.
fn starts<M: Clone>(
    spans: impl Iterator<Item = Span>,
    first: impl Fn() -> M,
    mut advance: impl FnMut(&mut M, u32),
) -> impl Iterator<Item = (Span, M)> {
    spans.scan(None, move |latest, span| {
        let (frame, model) = latest.get_or_insert_with(|| (0, first()));
        (std::mem::replace(frame, span.from) + 1..=span.from).for_each(|frame| advance(model, frame));
        Some((span, model.clone()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_runs_once_for_all_slices() {
        let mut updates = Vec::new();
        let advance = |model: &mut u32, frame| {
            *model += 1;
            updates.push(frame);
        };
        let slices: Vec<_> = starts(Span { from: 100, to: 180 }.cut(8, 1), || 0, advance).collect();
        assert!(slices.len() == 8 && slices.iter().all(|(span, model)| span.from == *model));
        assert_eq!(updates, Vec::from_iter(1..=170));
    }
}
