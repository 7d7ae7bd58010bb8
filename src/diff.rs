//! `sandgate diff`.

mod html;
mod jobs;
mod junit;
mod results;
mod waves;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use sandgate_gen::Project;
use sandgate_sim::compile::Build;
use sandgate_sim::diff::Span;
use sandgate_sim::rtl::Simulator;
use sandgate_sim::{Scene, synthesis};

use self::jobs::Shard;
use self::results::Results;
use crate::cli::{BoardOption, RulesOption, frame_parser};
use crate::output::{self, note, say};
use crate::{Outcome, progress, scenes};

#[derive(clap::Args)]
#[command(after_help = "\
Compares the cells in the SRAM, the picture on the monitor and the board's lights in every frame, and writes
report.html. Exits with 1 at the first difference or broken pin rule.

Examples:
  sandgate diff demo keyboard board
  sandgate diff mine.toml --rtl my-project --junit results.xml
  sandgate diff long.toml --slice --shard 2/4
  sandgate diff garden --from 100000 --frames 100060")]
pub struct Args {
    /// Built-in scenes, scene files or saved worlds
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    board: BoardOption,
    /// Check a project that `gen` wrote, as it now stands on disk, with its own rules and board
    #[arg(long, value_name = "DIR", conflicts_with_all = ["rules", "board"])]
    rtl: Option<PathBuf>,
    /// The last frame to check [default: the scene's; past its end, --from runs for the scene's length]
    #[arg(long, value_name = "N", value_parser = frame_parser())]
    frames: Option<u32>,
    /// Start the RTL from the model's state at this frame
    #[arg(long, value_name = "FRAME", default_value_t = 0, value_parser = frame_parser())]
    from: u32,
    /// How many simulations to run at once [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<u16>>,
    /// Also cut each scene in time, so that one long scene uses every job
    #[arg(long)]
    slice: bool,
    /// Run only part I of N, counted from 1, for a CI matrix
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Picks the random values that registers hold at power-up
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u16,
    /// Check Yosys's netlist of the Verilog. The scene must start from the power-up controls
    #[arg(long, conflicts_with_all = ["from", "slice", "trace"])]
    netlist: bool,
    /// On a mismatch, write the lines round it as an FST file, with a signal list for GTKWave
    #[arg(long)]
    trace: bool,
    /// The folder for the report, and a folder of results for each scene
    #[arg(long, value_name = "DIR", default_value = "out/diff")]
    out: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

/// A scene, ready to run.
struct Case {
    argument: PathBuf,
    scene: Scene,
    span: Span,
    project: Project,
    simulator: Simulator,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let report = args.out.join("report.html");
    let cases = prepare(args, || {
        args.junit.iter().chain([&report]).try_for_each(|path| output::check_replaceable(path))
    })?;
    let workers = args
        .jobs
        .map_or(std::thread::available_parallelism().map_or(1, NonZero::get), |jobs| jobs.get().into());
    let findings = jobs::run(&cases, workers, args.slice)?;
    let results = Results::gather(args, &cases, findings);

    results.write_pictures()?;
    output::write(&report, html::report(&results).as_bytes())?;
    if let Some(path) = &args.junit {
        output::write(path, junit::report(&results).as_bytes())?;
    }
    if args.json {
        say!("{}", serde_json::to_string_pretty(&results)?);
    } else {
        results.scenes.iter().for_each(|scene| say!("{scene}"));
        say!("Report: {}", report.display());
    }
    for (case, scene) in cases.iter().zip(&results.scenes).filter(|_| args.trace) {
        if let Some(command) = waves::write(case, scene)? {
            note!("Waveform: {command}");
        }
    }
    Ok(Outcome::passed_if(results.passed))
}

/// Reads every scene and calls `check` before it compiles anything, so that a mistake shows at once.
fn prepare(args: &Args, check: impl FnOnce() -> Result<()>) -> Result<Vec<Case>> {
    let saved = args.rtl.as_deref().map(Project::load).transpose()?;
    let rules = saved.as_ref().map(|project| project.rules.clone()).or(args.rules.open()?);
    let mut chosen = Vec::new();
    for (number, argument) in args.scenes.iter().enumerate() {
        let scene = scenes::open(argument, rules.as_ref())?;
        let own_end = if args.from < scene.frames { scene.frames } else { args.from + scene.frames };
        let span = Span { from: args.from, to: args.frames.unwrap_or(own_end) };
        let name = argument.display();
        ensure!(
            span.frames() > 0,
            "{name}: there are zero frames after frame {} up to frame {}, so nothing would be checked",
            span.from,
            span.to
        );
        if let Some(span) = args.shard.part(span, number, args.scenes.len(), args.slice) {
            let is_from_pins = span.from == 0 && scene.faucets == Scene::blank(scene.rules.clone()).faucets;
            ensure!(
                is_from_pins || !args.netlist,
                "{name}: a netlist is driven by its pins alone, so it can neither take `faucets` nor start in mid-scene"
            );
            chosen.push((argument.clone(), scene, span));
        }
    }
    ensure!(!chosen.is_empty(), "this shard has zero frames, so nothing would be checked");
    check()?;

    let frames = chosen.iter().map(|(_, _, span)| u64::from(span.frames())).sum();
    let build = if saved.is_some() || args.netlist { Build::Fast } else { Build::for_frames(frames)? };
    let mut cases: Vec<Case> = Vec::new();
    for (argument, scene, span) in chosen {
        let (project, simulator) = match cases.iter().find(|case| case.scene.rules == scene.rules) {
            Some(twin) => (twin.project.clone(), twin.simulator.clone()),
            None => {
                let project =
                    saved.clone().map_or_else(|| Project::generate(&scene.rules, &args.board.board), Ok)?;
                let project = if args.netlist {
                    progress::waiting("synthesizing", || synthesis::netlist(&project))?
                } else {
                    project
                };
                let simulator = progress::build_simulator(&project, build)?;
                (project, Simulator { seed: args.seed, ..simulator })
            }
        };
        cases.push(Case { argument, scene, span, project, simulator });
    }
    Ok(cases)
}
