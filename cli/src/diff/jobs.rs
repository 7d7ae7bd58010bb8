//! Spreads scenes over cores, and parts of them over machines.

use std::cmp::Reverse;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use sandgate_sim::engine::Span;
use sandgate_sim::{ToolError, pool};

use super::checker::{Checked, Checker};
use super::{Case, Purpose};
use crate::output::note;
use crate::progress;

const MOST_JOBS_A_CORE: usize = 2;

/// One machine's part of a run.
#[derive(Clone, Copy)]
pub struct Shard {
    /// Which part this is, counted from 0, although `--shard` counts from 1.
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

    /// Returns the frames that this shard checks in scene `number` of `scenes`, if it checks any. Whole scenes are
    /// dealt out in turn. If there are too few to go round, or `slice` is set, every scene is cut in time.
    pub fn part(self, span: Span, period: u32, number: usize, scenes: usize, slice: bool) -> Option<Span> {
        if slice || scenes < self.count {
            span.cut(self.count as u32, period).nth(self.index)
        } else {
            (number % self.count == self.index).then_some(span)
        }
    }
}

/// The outcome of one case, and how long it took.
pub struct Finding {
    pub checked: Checked,
    pub time: Duration,
}

/// Checks the cases on `workers` threads, and returns the findings in the order of the cases. Under `check`, those
/// after the first failure may be left out.
pub(super) fn run(
    cases: &[Case],
    checkers: &[Checker],
    workers: usize,
    purpose: Purpose,
) -> Result<Vec<Finding>, ToolError> {
    let is_check = purpose == Purpose::Check;
    let mut queue = Vec::from_iter(0..cases.len());
    // `check` stops at its first failure, so it keeps the order. `diff` ends soonest if the longest goes first.
    queue.sort_by_key(|case| Reverse(if is_check { 0 } else { cases[*case].plan.span.frames() }));

    let bar = progress::frames(cases.iter().map(|case| u64::from(case.plan.span.frames())).sum());
    // Once a tool has failed, nothing can add to the verdict.
    let (first_failure, is_lost) = (AtomicUsize::new(usize::MAX), AtomicBool::new(false));
    let is_wanted =
        |case: usize| !is_lost.load(Relaxed) && (!is_check || case <= first_failure.load(Relaxed));
    let run_case = |case: usize| {
        let (started, mut shown, plan) = (Instant::now(), 0, &cases[case].plan);
        let checked = checkers[case].check(plan, |done| {
            let done = done.clamp(shown, plan.span.frames());
            bar.inc((done - std::mem::replace(&mut shown, done)).into());
            if is_wanted(case) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let checked = checked.inspect_err(|_| is_lost.store(true, Relaxed))?;
        if checked.differed() {
            first_failure.fetch_min(case, Relaxed);
        }
        Ok((case, Finding { checked, time: started.elapsed() }))
    };
    let wanted = queue.into_iter().take_while(|case| is_wanted(*case));
    let mut findings = pool::map(workers.min(cases.len()), wanted, run_case)
        .into_iter()
        .collect::<Result<Vec<_>, ToolError>>()?;
    findings.sort_by_key(|(case, _)| *case);
    Ok(findings.into_iter().map(|(_, finding)| finding).collect())
}

pub fn workers(jobs: Option<u16>) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let (asked, most) = (jobs.map_or(cores, usize::from), MOST_JOBS_A_CORE * cores);
    if asked > most {
        note!("warning: running {most} jobs at once, not {asked}, as more would only take memory");
    }
    asked.min(most)
}
