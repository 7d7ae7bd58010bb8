//! Spreads scenes, and slices of scenes, over cores and machines.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sandgate_sim::ToolError;
use sandgate_sim::diff::{Span, Verdict, diff};

use super::Case;
use crate::progress;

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
    pub verdict: Verdict,
    pub frames_checked: u32,
    pub time: Duration,
}

/// Gives the findings in order of case and then of time.
pub fn run(cases: &[Case], workers: usize, slice: bool) -> Result<Vec<Finding>, ToolError> {
    let slices = if slice { workers as u32 } else { 1 };
    let mut jobs: Vec<(usize, Span)> = cases
        .iter()
        .enumerate()
        .flat_map(|(number, case)| case.span.cut(slices).map(move |span| (number, span)))
        .collect();
    jobs.sort_by_key(|(_, span)| Reverse(span.frames()));
    let workers = workers.min(jobs.len());
    let queue = Mutex::new(jobs.into_iter());
    let bar = progress::frames(cases.iter().map(|case| u64::from(case.span.frames())).sum());
    // Once a slice has failed, later ones can add nothing.
    let first_failure: Vec<AtomicU32> = cases.iter().map(|_| AtomicU32::new(u32::MAX)).collect();

    let run_job = |(case, span): (usize, Span)| {
        let (started, mut frames_checked) = (Instant::now(), 0);
        let verdict = diff(&cases[case].simulator, &cases[case].scene, span, |_| {
            bar.inc(1);
            frames_checked += 1;
            if first_failure[case].load(Relaxed) < span.from {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if let Verdict::Differed(_) = verdict {
            first_failure[case].fetch_min(span.from, Relaxed);
        }
        Ok(Finding { case, span, verdict, frames_checked, time: started.elapsed() })
    };
    let work = || std::iter::from_fn(|| queue.lock().ok()?.next()).map(run_job).collect::<Vec<_>>();
    let mut findings = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("a job does not panic"))
            .collect::<Result<Vec<_>, ToolError>>()
    })?;
    findings.sort_by_key(|finding| (finding.case, finding.span.from));
    Ok(findings)
}
