//! How fast `diff` checks on each engine, which it picks by itself, and how that compares with the last release.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::PROGRAM;

/// One `diff` on one core.
struct Timing {
    whole: f64,
    /// The seconds that it spent on the scene, without starting and building.
    running: f64,
    engine: String,
}

fn diff(program: &Path, arguments: &str, cache: &Path) -> Timing {
    let (out, mut command) = (tempfile::tempdir().unwrap(), Command::new("taskset"));
    command.args(["-c", "0"]).arg(program).arg("diff").args(arguments.split_whitespace());
    command.args(["--json", "--out"]).arg(out.path()).env("SANDGATE_CACHE", cache).stderr(Stdio::null());
    let start = Instant::now();
    let output = command.output().unwrap();
    let whole = start.elapsed().as_secs_f64();
    assert!(output.status.success(), "{command:?} failed");
    let scene = &serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["scenes"][0];
    Timing {
        whole,
        running: scene["seconds"].as_f64().unwrap(),
        engine: scene["engine"].as_str().unwrap_or("").to_owned(),
    }
}

fn cold(arguments: &str) -> Timing {
    diff(PROGRAM.as_ref(), arguments, tempfile::tempdir().unwrap().path())
}

/// A run that had to build anything is repeated.
fn warm(program: &Path, arguments: &str) -> Timing {
    let cache = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let entries = || std::fs::read_dir(&cache).map_or(0, Iterator::count);
    let (before, first) = (entries(), diff(program, arguments, &cache));
    if entries() == before { first } else { diff(program, arguments, &cache) }
}

pub fn each_design() {
    for scene in ["default", "volcano", "downfall", "waterfall", "pyramid"] {
        let figures = [("verilator", 20), ("lanes", 1024)].map(|(engine, frames)| {
            let Timing { whole, running, .. } = cold(&format!("{scene} --engine {engine} --frames {frames}"));
            format!(
                "{engine} {:.1} frames a second after {:.0} s",
                f64::from(frames) / running,
                whole - running
            )
        });
        println!("engines  {scene:10}{}", figures.join("; "));
    }
}

pub fn choice() {
    for frames in [1, 10, 100, 1000] {
        // Verilator takes minutes over the longest run, and has lost by then.
        let forced =
            ["--engine lanes", "--engine verilator"].into_iter().take(if frames > 100 { 1 } else { 2 });
        for is_warm in [false, true] {
            let time = |flag: &str| {
                let arguments = format!("default --frames {frames} {flag}");
                if is_warm { warm(PROGRAM.as_ref(), &arguments) } else { cold(&arguments) }
            };
            let best = forced.clone().map(|flag| time(flag).whole).fold(f64::MAX, f64::min);
            let (Timing { whole, engine, .. }, cache) = (time(""), if is_warm { "warm" } else { "cold" });
            println!(
                "choice   {frames:4} frames, {cache}: {engine} in {whole:.1} s, {:.2}x the faster forced engine",
                whole / best
            );
        }
    }
}

/// `make bench` builds the release, and names its program in `RELEASED`.
pub fn against_the_release() {
    let released = PathBuf::from(std::env::var_os("RELEASED").expect("`make bench` sets RELEASED"));
    for (arguments, turns) in [
        ("default --frames 100 --engine verilator", 4),
        ("waterfall --frames 1800 --engine lanes", 2),
        ("pyramid --frames 1800 --engine lanes", 1),
        ("default --frames 1200", 1),
    ] {
        let [then, now] = crate::fastest(turns, |side| {
            std::time::Duration::from_secs_f64(warm([&released, Path::new(PROGRAM)][side], arguments).whole)
        });
        println!("release  diff {arguments}: {:.2}x ({now:.1} s against {then:.1} s)", then / now);
    }
}
