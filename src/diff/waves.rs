//! From a mismatch to a waveform.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use sandgate_sim::compile::Build;
use sandgate_sim::diff::{Span, trace};
use sandgate_sim::rtl::Simulator;

use super::results::SceneResult;
use super::{Args, Case, Plan};
use crate::{output, progress};

const WAVES: &str = "trace.fst";
const SIGNALS: &str = "trace.gtkw";
/// GTKWave shows elements by these names.
const ELEMENT_NAMES: &str = "elements.txt";
pub const FILES: [&str; 3] = [WAVES, SIGNALS, ELEMENT_NAMES];
/// Three visits.
const PICOSECONDS_BEFORE_MARKER: u64 = 120_000;

/// The command that meets the same mismatch again and traces it. It writes inside the scene's `folder`, to leave
/// this run's report alone.
pub fn command(args: &Args, plan: &Plan, Span { from, to }: Span, folder: &Path) -> String {
    let text = |path: &Path| path.display().to_string();
    let program = std::env::args_os().next().map_or("sandgate".to_owned(), |program| text(program.as_ref()));
    let mut words = vec![program, "diff".to_owned()];
    let options = [
        ("--rtl", args.rtl.as_deref().map(text)),
        ("--rules", args.rules.rules.as_deref().map(text)),
        ("--board", Some(args.board.board.name.clone()).filter(|board| board != "de2")),
        ("--from", (from > 0).then(|| from.to_string())),
        ("--frames", Some(to.to_string())),
        ("--seed", (args.seed > 0).then(|| args.seed.to_string())),
        ("--out", Some(text(&folder.join("again")))),
    ];
    let operand = |word: String| if word.starts_with('-') { format!("./{word}") } else { word };
    words.push(operand(text(&plan.argument)));
    words.extend(
        options.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), operand(value?)])).flatten(),
    );
    // A netlist has no names worth tracing.
    words.push(if args.netlist { "--netlist" } else { "--trace" }.to_owned());
    quote(&words)
}

/// Writes the waveform and its signal list, and gives the command that opens them.
pub fn write(case: &Case, result: &SceneResult) -> Result<Option<String>> {
    let Some(mismatch) = &result.mismatch else { return Ok(None) };
    let simulator =
        Simulator { seed: case.simulator.seed, ..progress::build_simulator(&case.project, Build::Traced)? };
    let scratch = tempfile::tempdir()?;
    let recorded = std::path::absolute(scratch.path().join(WAVES))?;
    let marker = progress::waiting("tracing", || {
        trace(&simulator, &case.plan.scene, result.failed_from, mismatch, &recorded)
    })?;

    let [waves, signals] = [WAVES, SIGNALS].map(|name| result.folder.join(name));
    output::write(
        &waves,
        File::open(recorded).context("the simulation ended before there was anything to trace")?,
    )?;
    let rules = &case.plan.scene.rules;
    let names = std::path::absolute(result.folder.join(ELEMENT_NAMES))?;
    let table: String =
        rules.iter().map(|(element, spec)| format!("{} {}\n", element.0, spec.name)).collect();
    output::write(&names, table.as_bytes())?;
    let list = include_str!("signals.gtkw")
        .replace("GAME", "TOP.bench.dut.game")
        .replace("CELL", &format!("[{}:0]", rules.cell_width().bits() - 1))
        .replace("START", &marker.saturating_sub(PICOSECONDS_BEFORE_MARKER).to_string())
        .replace("MARKER", &marker.to_string())
        .replace("NAMES", &names.display().to_string().replace('\n', " "));
    output::write(&signals, list.as_bytes())?;
    Ok(Some(quote(&["gtkwave".to_owned(), waves.display().to_string(), signals.display().to_string()])))
}

fn quote(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
}
