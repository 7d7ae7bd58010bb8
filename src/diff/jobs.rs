//! Spreads scenes, and slices of scenes, over cores and machines.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use sandgate_sim::engine::Span;
use sandgate_sim::{Model, ToolError, crew};

use super::checker::{Checked, Checker, EngineName};
use super::{Args, Case, Purpose};
use crate::output::note;
use crate::progress;

const MOST_JOBS_A_CORE: usize = 2;

/// One machine's part of a run.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(part, count)| Some((part.parse::<u16>().ok()?, count.parse::<u16>().ok()?)));
        let (part, count) = numbers
            .filter(|(part, count)| (1..=*count).contains(part))
            .ok_or("expected I/N, with I from 1 to N")?;
        Ok(Self { index: usize::from(part) - 1, count: count.into() })
    }
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// This shard's part of scene `number` of `scenes`. Whole scenes are dealt out, unless there are too few to go
    /// round or `slice` is set.
    pub fn part(self, span: Span, number: usize, scenes: usize, slice: bool) -> Option<Span> {
        if slice || scenes < self.count {
            span.cut(self.count as u32).nth(self.index)
        } else {
            (number % self.count == self.index).then_some(span)
        }
    }
}

/// What one slice of one case came to.
pub struct Finding {
    pub case: usize,
    pub span: Span,
    pub checked: Checked,
    pub time: Duration,
}

/// Gives the findings in order of case and then of time.
pub(super) fn run(
    cases: &[Case],
    checkers: &[Checker],
    workers: usize,
    args: &Args,
) -> Result<Vec<Finding>, ToolError> {
    let (slice, is_check) =
        (args.slice && args.engine == Some(EngineName::Verilator), args.purpose == Purpose::Check);
    let spans = |case: &Case| case.plan.span.cut(if slice { workers as u32 } else { 1 });
    let mut queue: Vec<(usize, u32)> = (0..cases.len())
        .flat_map(|number| spans(&cases[number]).map(move |span| (number, span.frames())))
        .collect();
    // The last goes first.
    queue.sort_by_key(|(case, frames)| if is_check { cases.len() - case } else { *frames as usize });
    let workers = workers.min(queue.len());
    let queue = Mutex::new(queue);
    let slices = cases.iter().map(|case| {
        let scene = &case.plan.opened.scene;
        Mutex::new(starts(
            spans(case),
            || scene.model_at(0),
            |model, frame| scene.advance(model.as_mut(), frame),
        ))
    });
    let slices: Vec<_> = slices.collect();
    let bar = progress::frames(cases.iter().map(|case| u64::from(case.plan.span.frames())).sum());
    // Once a slice has failed, later ones can add nothing. Once a tool has, none can.
    let first_failure: Vec<AtomicU32> = cases.iter().map(|_| AtomicU32::new(u32::MAX)).collect();
    let is_lost = AtomicBool::new(false);
    let is_answered =
        |case: usize| is_check && first_failure[..case].iter().any(|it| it.load(Relaxed) < u32::MAX);

    let next_job = || {
        let (case, _) =
            queue.lock().ok()?.pop().filter(|_| !is_lost.load(Relaxed) && !is_answered(cases.len()))?;
        Some((case, slices[case].lock().ok()?.next()?))
    };
    let run_job = |(case, (span, model)): (usize, (Span, Box<dyn Model>))| {
        let (started, mut shown) = (Instant::now(), 0);
        let checked = checkers[case].check(&cases[case].plan.opened.scene, model, span, |done| {
            bar.inc((done - std::mem::replace(&mut shown, done)).into());
            if first_failure[case].load(Relaxed) < span.from || is_lost.load(Relaxed) || is_answered(case) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let checked = checked.inspect_err(|_| is_lost.store(true, Relaxed))?;
        if checked.differed() {
            first_failure[case].fetch_min(span.from, Relaxed);
        }
        Ok(Finding { case, span, checked, time: started.elapsed() })
    };
    let mut findings =
        crew::share(workers, next_job, run_job).into_iter().collect::<Result<Vec<_>, ToolError>>()?;
    findings.sort_by_key(|finding| (finding.case, finding.span.from));
    Ok(findings)
}

pub fn workers(jobs: Option<u16>) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let (asked, most) = (jobs.map_or(cores, usize::from), MOST_JOBS_A_CORE * cores);
    if asked > most {
        note!("warning: running {most} jobs at once, not {asked}, as more would only take memory");
    }
    asked.min(most)
}

/// Each span with the model at its start. One model passes through them all, and only as they are asked for.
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
        let slices: Vec<_> = starts(Span { from: 100, to: 180 }.cut(8), || 0, advance).collect();
        assert!(slices.len() == 8 && slices.iter().all(|(span, model)| span.from == *model));
        assert_eq!(updates, Vec::from_iter(1..=170));
    }
}
