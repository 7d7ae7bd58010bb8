//! `sandgate diff`.

mod board;
mod build;
pub mod check;
mod checker;
mod choice;
mod coverage;
mod diagnose;
mod engine;
mod html;
mod jobs;
mod junit;
mod link;
mod outside;
mod reports;
mod results;
mod waves;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sandgate_gen::project::Project;
use sandgate_sim::design::origin;
use sandgate_sim::engine::Span;
use sandgate_sim::script::MAX_FRAMES;

use self::checker::EngineName;
use self::jobs::Shard;
pub use self::reports::Reports;
use self::waves::Window;
use crate::Outcome;
use crate::designs::Designs;
use crate::hardware::{Hardware, HardwareOrProjectArgs};
use crate::output::{self, note, say};
use crate::outside::OutsideArgs;
use crate::scenes::{self, Opened};

pub const DEFAULT_OUT: &str = "out/diff";
/// The highest frame that `--from` and `--frames` take. It lets the longest scene run again from its own last frame.
const FURTHEST: u32 = 2 * MAX_FRAMES;

#[derive(clap::Args)]
#[command(after_help = "\
Compares the design's state, the picture on the monitor and the board's lights in every frame, and writes
report.html. Exits with 1 at the first difference or broken pin rule. For Verilog of your own, it compares the
pictures with saved ones, or with those that a program draws.

Examples:
  sandgate diff SCENE ANOTHER
  sandgate diff mine.toml --rtl my-project --junit results.xml
  sandgate diff SCENE --frames 3600
  sandgate diff long.toml --slice --shard 2/4
  sandgate diff SCENE --from 100000 --frames 100060
  sandgate diff SCENE --port /dev/ttyUSB0
  sandgate diff --rtl my-game --expect frames
  sandgate diff keys.toml --rtl my-game --model 'python3 model.py'")]
#[command(group = clap::ArgGroup::new("reference").args(["expect", "model"]).requires("rtl").conflicts_with_all([
    "engine", "from", "slice", "shard", "netlist", "port", "shrink", "scramble", "require_coverage", "window",
]))]
#[command(group = clap::ArgGroup::new("waited_for").args(["port", "model"]))]
pub struct Args {
    /// Built-in scenes, scene files or saved states. For Verilog of your own, files of inputs or none
    #[arg(required_unless_present = "rtl", value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// What runs the Verilog [default: whichever will finish first]
    #[arg(long, value_enum, ignore_case = true)]
    engine: Option<EngineName>,
    /// The last frame to check [default: the scene's; past its end, --from runs for the scene's length]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(FURTHEST)))]
    frames: Option<u32>,
    /// Start the RTL from the model's state at this frame
    #[arg(long, value_name = "FRAME", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=i64::from(FURTHEST)))]
    from: u32,
    /// Also cut each scene in time, so that one long scene uses every job. Lanes always do
    #[arg(long)]
    slice: bool,
    /// Run only part I of N, counted from 1, for a CI matrix
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Check Yosys's netlist of the Verilog. The scene must start from the power-up settings
    #[arg(long, conflicts_with_all = ["from", "slice", "trace", "shrink", "scramble"])]
    netlist: bool,
    /// Check the board on this serial port: each picture by its signature, and the state after the last frame
    #[arg(long, conflicts_with_all = ["engine", "slice", "netlist", "trace", "shrink", "jobs", "seed", "scramble"])]
    port: Option<String>,
    /// Give up when the board or the --model has been silent for this long [default: 10 for a board, 30 for a model]
    #[arg(long, value_name = "SECONDS", requires = "waited_for", value_parser = clap::value_parser!(u16).range(1..))]
    timeout: Option<u16>,
    /// On a mismatch, write a small scene that fails in the same way
    #[arg(long)]
    shrink: bool,
    /// The folder for the report, and a folder of results for each scene
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
    #[command(flatten)]
    outside: OutsideArgs,
    /// Compare the pictures with the PNGs here whose names end in a frame's number, as `sim --every` writes them
    #[arg(long, value_name = "DIR")]
    expect: Option<PathBuf>,
    /// Compare them with a program's. For each frame it reads a line of JSON, and writes a binary PPM picture
    #[arg(long, value_name = "COMMAND")]
    model: Option<String>,
    #[arg(skip)]
    purpose: Purpose,
}

/// What `diff` and `check` share.
#[derive(clap::Args)]
struct Options {
    #[command(flatten)]
    hardware: HardwareOrProjectArgs,
    /// How many simulations to run at once [default: all cores; at most two to a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// Picks the random values that registers hold at power-up [default: 0; Verilog of your own starts from zeros]
    #[arg(long, value_name = "N")]
    seed: Option<u16>,
    /// Give all that the design declares as scratch random values after every frame, to show that it does not matter
    #[arg(long, conflicts_with = "rtl")]
    scramble: bool,
    /// Fail if a rule or a motion that could be used was not
    #[arg(long)]
    require_coverage: bool,
    /// On a mismatch, write the lines round it as an FST file, with a signal list for GTKWave
    #[arg(long)]
    trace: bool,
    /// How many lines of the screen that file holds before the mismatch, and after it [default: 4]
    #[arg(long, value_name = "BEFORE[,AFTER]", requires = "trace")]
    window: Option<Window>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    fn seed(&self) -> u16 {
        self.seed.unwrap_or(0)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Purpose {
    #[default]
    Diff,
    /// `check` makes its own scenes, so it stops at the first failure, and reports their coverage in full.
    Check,
}

/// The part of a scene that this run checks.
struct Plan {
    argument: PathBuf,
    opened: Opened,
    span: Span,
    /// The frames that all the shards check together. `span` is this shard's part of them.
    whole: Span,
}

/// A plan, with the project that it runs on.
struct Case {
    plan: Plan,
    project: Project,
}

pub fn run(args: &Args, designs: &Designs) -> Result<Outcome> {
    let options = &args.options;
    report_on(Reports::new(&args.out, DEFAULT_OUT, options.junit.clone(), options.json), |reports| {
        output::protect(args.scenes.iter().flat_map(|scene| scenes::files_read(scene, designs)));
        output::protect(options.hardware.files(designs));
        reports.begin()?;
        if args.expect.is_some() || args.model.is_some() {
            return outside::run(args, reports);
        }
        ensure!(
            !args.netlist || args.engine != Some(EngineName::Lanes),
            "--netlist is for Verilator. Lanes always run a netlist, but start its slices through its registers"
        );
        let hardware = options.hardware.open(designs)?;
        args.outside.require_none()?;
        ensure!(!args.scenes.is_empty(), "a project that `gen` wrote needs a SCENE to check");
        compare(args, &hardware, reports)
    })
}

/// Calls `run`, and records in the reports any error that ends it.
fn report_on(mut reports: Reports, run: impl FnOnce(&mut Reports) -> Result<Outcome>) -> Result<Outcome> {
    run(&mut reports).inspect_err(|error| reports.fail(format_args!("{error:#}")))
}

fn compare(args: &Args, hardware: &Hardware, reports: &mut Reports) -> Result<Outcome> {
    let plans = plan(args, hardware, &mut reports.results.warnings)?;
    let folder = reports.accept(&args.scenes)?;
    reports.results.warnings.iter().for_each(|warning| note!("warning: {warning}"));

    reports.results.faults = faults(args, &plans, hardware)?;
    let plans = if reports.results.faults.is_empty() { plans } else { Vec::new() };
    let (mut cases, checkers, mut findings) = match &args.port {
        Some(port) => {
            board::run(port, args, plans, hardware).map(|(cases, findings)| (cases, Vec::new(), findings))?
        }
        None => {
            let workers = jobs::workers(args.options.jobs);
            let (cases, checkers) =
                build::all(args, plans, hardware, workers, &mut reports.results.warnings)?;
            let findings = jobs::run(
                &cases,
                &checkers,
                if checkers.iter().all(|it| it.threads() == workers) { 1 } else { workers },
                args.purpose,
            )?;
            (cases, checkers, findings)
        }
    };
    if args.purpose == Purpose::Check {
        findings.truncate(
            findings.iter().position(|it| it.checked.differed()).map_or(usize::MAX, |first| first + 1),
        );
        cases.truncate(findings.len());
        link::check(args.options.seed(), &mut cases, &checkers, &mut findings)?;
    }
    let results = &mut reports.results;
    results.gather(args, &cases, findings);
    for scene in &results.scenes {
        for warning in scene.reached.limits.iter().map(|limit| format!("{}: {limit}", scene.scene)) {
            note!("warning: {warning}");
            results.warnings.push(warning);
        }
    }
    results.write_pictures(&folder)?;
    for ((case, checker), scene) in cases.iter().zip(&checkers).zip(&mut results.scenes) {
        diagnose::run(args, hardware, case, checker, scene, &folder)?;
    }
    reports.save()?;

    let results = &reports.results;
    if !args.options.json {
        results.print(args.purpose == Purpose::Check);
        say!("Report: {}", reports.page().display());
    }
    for (case, scene) in cases.iter().zip(&results.scenes).take(checkers.len()).filter(|_| args.options.trace)
    {
        if let Some(command) = waves::write(case, scene, &args.options, &folder)? {
            note!("Waveform: {command}");
        }
    }
    reports.print();
    output::check_printed().map(|()| Outcome::passed_if(results.passed))
}

/// Returns the faults in the hardware's structure and settings, which no simulation would show. A real board shows
/// them for itself, so with `--port` only a project given by `--rtl` is checked.
fn faults(args: &Args, plans: &[Plan], hardware: &Hardware) -> Result<Vec<String>> {
    let (mut checked, mut faults) = (Vec::new(), Vec::new());
    for design in plans.iter().map(|plan| plan.opened.design.as_ref()) {
        if !checked.contains(&origin(design)) && (args.port.is_none() || hardware.saved.is_some()) {
            checked.push(origin(design));
            faults.extend(hardware.faults(design)?);
        }
    }
    Ok(faults)
}

/// Reads every scene before anything is compiled, so that a mistake shows at once.
fn plan(args: &Args, hardware: &Hardware, warnings: &mut Vec<String>) -> Result<Vec<Plan>> {
    let mut plans = Vec::new();
    for (number, argument) in args.scenes.iter().enumerate() {
        let opened = scenes::open(argument, hardware)?;
        let scene = &opened.scene;
        let length = scene.script.frames;
        let own_end = if args.from < length { length } else { FURTHEST.min(args.from + length) };
        let whole = Span { from: args.from, to: args.frames.unwrap_or(own_end) };
        let name = argument.display();
        ensure!(
            whole.frames() > 0,
            "{name}: there are zero frames after frame {} up to frame {}, so nothing would be checked",
            whole.from,
            whole.to
        );
        warnings.extend(scenes::late_events(argument, scene, whole.to));
        if let Some(span) = args.shard.part(whole, scene.period(), number, args.scenes.len(), args.slice) {
            let is_from_pins = span.from == 0 && scene.starts_as_at_power_up();
            ensure!(
                is_from_pins || !args.netlist,
                "{name}: a netlist is driven by its pins alone, so it can start neither from other settings than at power-up nor in mid-scene"
            );
            plans.push(Plan { argument: argument.clone(), opened, span, whole });
        }
    }
    ensure!(!plans.is_empty(), "this shard has zero frames, so nothing would be checked");
    Ok(plans)
}
