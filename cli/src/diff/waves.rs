//! From a mismatch to a waveform.

use std::fs::File;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result};
use sandgate_constraints::Carried;
use sandgate_gen::project::Project;
use sandgate_gen::verilog::StateRegister;
use sandgate_hdl::top::CORE;
use sandgate_sim::check::{LINES_EITHER_SIDE, trace};
use sandgate_sim::compile::Build;
use sandgate_sim::engine::Span;
use sandgate_sim::testbench::TOP;

use super::results::SceneResult;
use super::{Args, Case, Options};
use crate::output::{Folder, WAVES};
use crate::progress;

pub const SIGNALS: &str = "trace.gtkw";
pub const AGAIN: &str = "again";
/// GTKWave's view opens this long before the marker, which is about six cycles.
const PICOSECONDS_BEFORE_MARKER: u64 = 120_000;

/// How many lines of the screen a waveform holds before the marker at the mismatch, and after it.
#[derive(Clone, Copy)]
pub struct Window([u32; 2]);

impl FromStr for Window {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (before, after) = text.split_once(',').unwrap_or((text, text));
        let lines = |text: &str| text.trim().parse().ok().filter(|lines| *lines <= 525);
        let window = lines(before).zip(lines(after)).map(|lines| Self(lines.into()));
        window.ok_or("expected one or two counts of lines, each from 0 to a frame's 525")
    }
}

/// The command that meets the same mismatch again and traces it. It writes inside the scene's `folder`, to leave
/// this run's report alone.
pub fn command(args: &Args, scene: &Path, Span { from, to }: Span, folder: &Path) -> String {
    if let Some(command) = super::link::command(args, scene) {
        return command;
    }
    let options = [("from", (from > 0).then(|| from.to_string())), ("port", args.port.clone())];
    let mut words = diff_command(args, Some(scene), to, folder, options);
    words.extend(args.options.scramble.then(|| "--scramble".to_owned()));
    // A netlist has no names worth tracing.
    words.extend(args.port.is_none().then(|| if args.netlist { "--netlist" } else { "--trace" }.to_owned()));
    quote(&words)
}

/// The words of a `diff` of this run's hardware up to frame `to`. `own` are two more flags, each with any value.
pub fn diff_command(
    args: &Args,
    scene: Option<&Path>,
    to: u32,
    folder: &Path,
    own: [(&str, Option<String>); 2],
) -> Vec<String> {
    let text = |path: &Path| path.display().to_string();
    let operand = |word: String| if word.starts_with('-') { format!("./{word}") } else { word };
    let program = std::env::args_os().next().map_or("sandgate".to_owned(), |program| text(program.as_ref()));
    let [first, second] = own;
    let seed = ("seed", args.options.seed.map(|seed| seed.to_string()));
    let options =
        [first, ("frames", Some(to.to_string())), seed, second, ("out", Some(text(&folder.join(AGAIN))))];
    let options = options.into_iter().filter_map(|(flag, value)| Some((flag.to_owned(), value?)));
    let hardware = args.options.hardware.flags().into_iter().chain(args.outside.flags());
    let flags = hardware.map(|(flag, value)| (flag, text(&value))).chain(options);
    let start = [program, "diff".to_owned()].into_iter().chain(scene.map(|scene| operand(text(scene))));
    start.chain(flags.flat_map(|(flag, value)| [format!("--{flag}"), operand(value)])).collect()
}

/// Writes the waveform and its signal list, and gives the command that opens them.
pub fn write(
    case: &Case,
    result: &SceneResult,
    options: &Options,
    folder: &Folder,
) -> Result<Option<String>> {
    let Some(mismatch) = &result.mismatch else { return Ok(None) };
    let simulator = options.simulator(&case.project, &case.plan.opened.scene, Build::Traced, false)?;
    let lines = options.window.map_or(LINES_EITHER_SIDE, |Window(lines)| lines);
    let [waves, signals] = [WAVES, SIGNALS].map(|name| result.folder.join(name));
    let marker = record(folder, &waves, |path| {
        let scene = &case.plan.opened.scene;
        Ok(progress::waiting("tracing", || {
            trace(&simulator, scene, result.failed_from, mismatch, lines, path)
        })?)
    })?;
    let own = case.plan.opened.scene.layout.waves();
    own.files.iter().try_for_each(|(name, text)| folder.stage(&result.folder.join(name), text.as_bytes()))?;
    let list = include_str!("signals.gtkw")
        .replace("DESIGN\n", &(own.signals + &state_registers(&case.project) + &memory_pins(&case.project)))
        .replace("GAME", &format!("{TOP}.{}", case.project.instance(CORE)))
        .replace("START", &marker.saturating_sub(PICOSECONDS_BEFORE_MARKER).to_string())
        .replace("MARKER", &marker.to_string())
        .replace("FOLDER", &std::path::absolute(&result.folder)?.display().to_string().replace('\n', " "));
    folder.stage(&signals, list.as_bytes())?;
    folder.add()?;
    Ok(Some(quote(&["gtkwave".to_owned(), waves.display().to_string(), signals.display().to_string()])))
}

/// Gives `simulate` a scratch file for its waveforms, and stages that as `waves`.
pub fn record<T>(folder: &Folder, waves: &Path, simulate: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let scratch = tempfile::tempdir()?;
    let recorded = std::path::absolute(scratch.path().join(WAVES))?;
    let outcome = simulate(&recorded)?;
    let file = File::open(recorded).context("the simulation ended before there was anything to trace")?;
    folder.stage(waves, file).map(|()| outcome)
}

fn state_registers(project: &Project) -> String {
    let named = |it: &StateRegister| (format!("{TOP}.{}.{}", it.instance, it.name), it.width);
    section("State", "@24", project.state.iter().map(named))
}

fn memory_pins(project: &Project) -> String {
    let pins = |memory: &str| {
        let wires = project.wiring.wires.iter().filter(|wire| wire.peripheral == memory);
        let signals = wires.filter_map(|wire| match wire.carries {
            Carried::Signal(signal, 0) => Some((format!("GAME.{}", signal.name), signal.width)),
            _ => None,
        });
        section(&memory.to_uppercase(), "@22", signals)
    };
    ["sram", "sdram"].into_iter().filter(|memory| project.wiring.has(memory)).map(pins).collect()
}

/// Returns one titled group of a GTKWave signal list. `radix` is GTKWave's code for how to show the values, and each
/// signal is a name and a width.
fn section(title: &str, radix: &str, signals: impl Iterator<Item = (String, usize)>) -> String {
    let lines = signals.map(|(name, width)| match width {
        1 => format!("{name}\n"),
        _ => format!("{name}[{}:0]\n", width - 1),
    });
    format!("@200\n-{title}\n{radix}\n{}", String::from_iter(lines))
}

pub fn quote(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
}
