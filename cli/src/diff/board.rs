//! `diff --port`: the scenes on a real board, one after another.

use std::time::Instant;

use anyhow::Result;
use sandgate_sim::coverage::Reached;
use sandgate_sim::link::{self, Link, Shape};

use super::checker::Checked;
use super::engine::Engine;
use super::jobs::Finding;
use super::{Args, Case, Plan};
use crate::hardware::Hardware;
use crate::link::{DEFAULT_TIMEOUT, check_design, with_board};
use crate::progress;

pub(super) fn run(
    port: &str,
    args: &Args,
    plans: Vec<Plan>,
    hardware: &Hardware,
) -> Result<(Vec<Case>, Vec<Finding>)> {
    let case = |plan: Plan| Ok(Case { project: hardware.project(plan.opened.design.as_ref())?, plan });
    let cases: Vec<Case> = plans.into_iter().map(case).collect::<Result<_>>()?;
    let findings = with_board(port, args.timeout.unwrap_or(DEFAULT_TIMEOUT), false, |link| {
        cases.iter().try_for_each(|case| check_design(link, case.plan.opened.design.as_ref(), hardware))?;
        cases.iter().map(|case| check(link, case)).collect()
    })?;
    Ok((cases, findings))
}

fn check(link: &mut Link, Case { plan, project, .. }: &Case) -> Result<Finding> {
    let (scene, span, started) = (&plan.opened.scene, plan.span, Instant::now());
    let shape = Shape::of(project, scene.layout.as_ref());
    let (bar, mut frames, mut reached) = (progress::frames(span.frames().into()), 0, Reached::default());
    let verdict = link::diff(link, &shape, scene, scene.model_at(span.from), span, |more| {
        reached.add(&more);
        frames += 1;
        bar.inc(1);
    })?;
    let checked = Checked::unsliced(verdict, Engine::Board, span, frames, reached);
    Ok(Finding { checked, time: started.elapsed() })
}
