//! The last part of `check`: a session over the serial link, which is reported like a scene.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use fastrand::Rng;
use sandgate_base::Key;
use sandgate_sim::coverage::Reached;
use sandgate_sim::design::generate;
use sandgate_sim::engine::{Simulator, Span};
use sandgate_sim::link::{self, shape};
use sandgate_sim::script::Script;
use sandgate_sim::testbench::Upkeep;

use super::checker::{Checked, Checker};
use super::engine::Engine;
use super::jobs::Finding;
use super::{Args, Case, Plan, waves};
use crate::output::note;
use crate::progress;
use crate::scenes::Opened;

/// The name that reports give the session, in place of a scene's path.
const NAME: &str = "link";
/// The model plays this many random frames to make the state that is sent.
const PLAY: u32 = 30;

/// Holds the session and adds its result to the findings. It is skipped if a scene has failed, or the hardware has no link.
pub(super) fn check(
    seed: u16,
    cases: &mut Vec<Case>,
    checkers: &[Checker],
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let (Some(Case { plan, project }), Some(checker)) = (cases.last(), checkers.last()) else {
        return Ok(());
    };
    if findings.iter().any(|it| it.checked.differed()) || shape::reported_by(project).is_none() {
        return Ok(());
    }
    if shape::reported_by(project) == Some(shape::UNKNOWN) {
        let generated = generate(plan.opened.design.as_ref(), project.board())?;
        if !shape::is_alike(shape::UNKNOWN, &generated, Some(project)) {
            note!(
                "note: the link is not checked, since it is of an earlier release. To use it, run `sandgate gen` again"
            );
            return Ok(());
        }
    }
    let (mut opened, project) = (Opened::blank(plan.opened.design.clone())?, project.clone());
    let (keys, devices) = (Vec::from_iter(Key::all()), opened.design.devices());
    opened.scene.script = Script::random(&mut Rng::with_seed(seed.into()), PLAY, &keys, devices);
    // Scratch registers do matter from frame to frame during a session, so `--scramble` must not touch them here.
    let simulator = Simulator { upkeep: Upkeep::default(), ..checker.simulator(&opened.scene)? };
    let started = Instant::now();
    let (verdict, frames) = progress::waiting("trying the serial link", || {
        link::trial(&simulator, &project, &opened.scene, devices)
    })?;
    let span = Span { from: 0, to: frames.max(1) };
    let checked = Checked::unsliced(verdict, Engine::Verilator, span, frames, Reached::default());
    findings.push(Finding { checked, time: started.elapsed() });
    cases.push(Case { plan: Plan { argument: NAME.into(), opened, span, whole: span }, project });
    Ok(())
}

/// If `scene` names the session, returns the command that repeats it. `diff` holds no session, so that
/// is this `check` itself.
pub(super) fn command(args: &Args, scene: &Path) -> Option<String> {
    let words = std::env::args_os().map(|word| word.display().to_string());
    (args.purpose == super::Purpose::Check && scene == Path::new(NAME))
        .then(|| waves::quote(&Vec::from_iter(words)))
}
