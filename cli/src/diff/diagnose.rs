//! What is done about a mismatch: finding its cause, and shrinking its scene.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use sandgate_sim::check::{Mismatch, Verdict, diff, find_cause};
use sandgate_sim::engine::{Simulator, Span};
use sandgate_sim::shrink::shrink;

use super::checker::Checker;
use super::results::{SceneResult, Shrunk};
use super::{Args, Case, waves};
use crate::hardware::Hardware;
use crate::output::Folder;
use crate::{output, progress, scenes};

pub const SHRUNK: &str = "shrunk.toml";

pub fn run(
    args: &Args,
    hardware: &Hardware,
    case: &Case,
    checker: &Checker,
    result: &mut SceneResult,
    folder: &Folder,
) -> Result<()> {
    let Some(mismatch) = result.mismatch.as_mut().filter(|_| !args.netlist) else { return Ok(()) };
    let (opened, simulator) = (&case.plan.opened, checker.simulator(&case.plan.opened.scene)?);
    progress::waiting("finding the cause", || {
        find_cause(&simulator, &opened.scene, result.failed_from, mismatch)
    })?;
    if !args.shrink {
        return Ok(());
    }

    let (path, mut latest) = (result.folder.join(SHRUNK), None);
    let fails = |text: &str| {
        let found = failure(&simulator, hardware, &path, text).filter(|it| it.kind() == mismatch.kind());
        found.map(|found| latest = Some(found)).is_some()
    };
    let (name, fields) =
        (hardware.designs.name_in_scene(opened.design.as_ref()), opened.own_fields(mismatch.frame));
    let text = progress::waiting("shrinking", || shrink(&opened.scene, name, &fields, mismatch, fails));
    let (Some(text), Some(mut mismatch)) = (text, latest) else {
        output::note!("warning: {}: no smaller scene fails in the same way", result.scene);
        return Ok(());
    };
    let scene = scenes::parse(&path, text.clone(), hardware)?.scene;
    find_cause(&simulator, &scene, 0, &mut mismatch)?;
    folder.stage(&path, text.as_bytes())?;
    folder.add()?;
    let reproduce = waves::command(args, &path, Span { from: 0, to: scene.script.frames }, &result.folder);
    result.shrunk =
        Some(Shrunk { scene: path.display().to_string(), frames: scene.script.frames, mismatch, reproduce });
    Ok(())
}

/// Runs `text` as a scene, and returns its mismatch, if it has one. A text that is not a valid scene has none.
fn failure(simulator: &Simulator, hardware: &Hardware, path: &Path, text: &str) -> Option<Box<Mismatch>> {
    let scene = scenes::parse(path, text.to_owned(), hardware).ok()?.scene;
    let span = Span { from: 0, to: scene.script.frames };
    match diff(simulator, &scene, scene.model_at(0), span, |_, _| ControlFlow::Continue(())) {
        Ok(Verdict::Differed(mismatch)) => Some(mismatch),
        _ => None,
    }
}
