//! `sandgate diff` on Verilog that sandgate did not write, against saved frames or a model in another program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sandgate_base::Picture;
use sandgate_outside::{Reference, compare};
use sandgate_sim::Difference;
use sandgate_sim::check::Mismatch;
use sandgate_sim::pins::monitor::as_shown;
use sandgate_sim::script::{MAX_FRAMES, Script};

use super::engine::Engine;
use super::results::{SceneResult, folder_name};
use super::waves::{diff_command, quote, record};
use super::{Args, Reports};
use crate::Outcome;
use crate::output::{self, Folder, WAVES, note, say};
use crate::outside::{self, Log, Outside};

/// What a run with no scene is called.
const NO_SCENE: &str = "no-input";
const MODEL_TIMEOUT: u16 = 30;

pub fn run(args: &Args, reports: &mut Reports) -> Result<Outcome> {
    let scenes = if args.scenes.is_empty() {
        vec![None]
    } else {
        args.scenes.iter().map(|it| Some(it.as_path())).collect()
    };
    ensure!(
        scenes.len() == 1 || args.expect.is_none(),
        "--expect has the frames of one scene, so give only one"
    );
    ensure!(args.frames.is_none_or(|frames| frames <= MAX_FRAMES), "--frames can be at most {MAX_FRAMES}");
    let scripts = scenes.iter().map(|scene| outside::script(*scene)).collect::<Result<Vec<_>>>()?;
    // Saved frames are listed now, so that a mistake shows before anything is compiled.
    let mut saved = args.expect.as_deref().map(Reference::saved).transpose()?;
    output::protect(saved.iter().flat_map(Reference::paths));
    let outside = args.outside.open(&args.options.hardware, args.options.seed)?;
    let names =
        Vec::from_iter(scenes.iter().map(|scene| scene.map_or(PathBuf::from(NO_SCENE), Path::to_owned)));
    let (folder, results, mut taken) = (reports.accept(&names)?, &mut reports.results, HashSet::new());
    results.warnings.extend(scripts.iter().filter_map(|script| outside.unplugged(script)));
    results.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    results.faults.clone_from(&outside.design.faults);

    let is_sound = results.faults.is_empty();
    for ((scene, name), script) in scenes.iter().zip(&names).zip(&scripts).filter(|_| is_sound) {
        let mut log = Log::default();
        let reference = saved.take().map_or_else(|| model(args), Ok)?;
        let mut result = check(args, &outside, script, reference, &mut log)?;
        (result.scene, result.folder) =
            (name.display().to_string(), args.out.join(folder_name(name, &mut taken)));
        if let Some(mismatch) = &result.mismatch {
            let reference = [
                ("expect", args.expect.as_ref().map(|it| it.display().to_string())),
                ("model", args.model.clone()),
            ];
            let words = diff_command(args, *scene, mismatch.frame, &result.folder, reference);
            result.reproduce = Some(quote(&[words, vec!["--trace".to_owned()]].concat()));
        }
        log.departures.retain(|departure| !results.departures.contains(departure));
        results.departures.append(&mut log.departures);
        results.scenes.push(result);
    }
    results.departures.extend_from_slice(&outside.design.departures);
    if args.outside.strict {
        results.faults.append(&mut results.departures);
    }
    results.passed = results.faults.is_empty() && results.scenes.iter().all(|scene| scene.passed);
    results.write_pictures(&folder)?;
    reports.save()?;

    outside::list(&reports.results.departures);
    if !args.options.json {
        reports.results.print(false);
        say!("Report: {}", reports.page().display());
    }
    for (result, script) in reports.results.scenes.iter().zip(&scripts).filter(|_| args.options.trace) {
        result
            .mismatch
            .iter()
            .try_for_each(|it| trace(&outside, script, it.frame, &result.folder, &folder))?;
    }
    reports.print();
    output::check_printed().map(|()| Outcome::passed_if(reports.results.passed))
}

fn model(args: &Args) -> Result<Reference> {
    let timeout = Duration::from_secs(args.timeout.unwrap_or(MODEL_TIMEOUT).into());
    Reference::model(args.model.as_deref().unwrap_or_default(), timeout)
}

/// Runs one scene up to its first wrong frame. The result is not yet named.
fn check(
    args: &Args,
    outside: &Outside,
    script: &Script,
    mut reference: Reference,
    log: &mut Log,
) -> Result<SceneResult> {
    let (start, wanted) = (Instant::now(), reference.frames(args.frames, script.frames));
    let (&first, &last) = wanted
        .first()
        .zip(wanted.last())
        .context("no saved frame is as early as --frames, so nothing would be checked")?;

    let (mut screen, mut frames_checked, mut mismatch) = (Picture::default(), 0, None);
    for (number, frame) in outside.frames(script, last, |frame| wanted.binary_search(&frame).is_ok(), None)? {
        let frame = frame?.inspect(|frame| log.add(number, frame));
        let difference = match frame {
            Ok(frame) if wanted.binary_search(&number).is_ok() => {
                screen = frame.picture.clone().unwrap_or_else(|| Picture::black(screen.size()));
                let (expected, source) =
                    reference.picture(number, &script.input_at(number), screen.size())?;
                compare(&as_shown(expected, outside.design.port), &source, &frame)
            }
            Ok(_) => continue,
            Err(cause) => Some(stopped(cause)),
        };
        // Black pictures agree with a monitor that has no signal, and that must not pass.
        let difference = difference.or_else(|| log.never_synced().filter(|_| number == last).map(stopped));
        if let Some(difference) = difference {
            mismatch.insert(Mismatch::new(number, difference)).input = script.input_in_words(number);
            break;
        }
        frames_checked += 1;
    }
    Ok(SceneResult {
        scene: String::new(),
        passed: mismatch.is_none(),
        engine: Engine::Verilator,
        hidden_history: None,
        from: 0,
        to: last,
        frames_checked,
        seconds: start.elapsed().as_secs_f64(),
        last_screen: mismatch.is_none().then_some(screen),
        mismatch,
        reproduce: None,
        shrunk: None,
        first,
        reached: Default::default(),
        part: None,
        folder: PathBuf::new(),
        failed_from: 0,
    })
}

fn stopped(cause: String) -> Difference {
    Difference::new("pins", cause.clone()).with("cause", cause)
}

/// Runs the scene again, and writes the waveforms of one frame. Their times count from power-up, as the report's do.
fn trace(outside: &Outside, script: &Script, frame: u32, place: &Path, folder: &Folder) -> Result<()> {
    let waves = place.join(WAVES);
    record(folder, &waves, |path| {
        let mut frames = outside.frames(script, frame, |_| false, Some((frame, path.to_owned())))?;
        Ok(frames.try_for_each(|(_, seen)| seen.map(drop))?)
    })?;
    folder.add()?;
    note!("Waveform: {}", quote(&["gtkwave".to_owned(), waves.display().to_string()]));
    Ok(())
}
