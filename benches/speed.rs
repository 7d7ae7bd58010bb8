//! `make bench`. Each pair is timed in turns within this one run, and the fastest turn of each side counts, since
//! noise only ever slows a run down. Name sections to run only those: model, momentum, waterfall, rtl,
//! engines, choice, release, lanes-cores, cores, waiting, memory, outside, window.

mod engines;
mod outside;
#[path = "../designs/sand/bench.rs"]
mod sand;
#[path = "../designs/waterfall/bench.rs"]
mod waterfall;
mod window;

use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use sandgate_constraints::Board;
use sandgate_gen::project::Project;
use sandgate_gen::verilog::in_stock_shape;
use sandgate_hdl::Target;
use sandgate_hdl::top::Top;
use sandgate_sand::Sand;
use sandgate_sim::check::{Verdict, diff};
use sandgate_sim::compile::Build;
use sandgate_sim::design::generate;
use sandgate_sim::engine::{Engine, Playback, Simulator, Span};

const PROGRAM: &str = env!("CARGO_BIN_EXE_sandgate");
const TURNS: usize = 3;
const RULE_SETS: [&str; 2] = ["classic", "pyro"];
/// A busy scene for each rule set.
const LONG_SCENES: [(&str, &str); 2] = [("classic", "default"), ("pyro", "volcano")];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let sections: &[(&str, fn())] = &[
        ("model", sand::model),
        ("momentum", sand::momentum),
        ("waterfall", waterfall::model),
        ("rtl", rtl),
        ("engines", engines::each_design),
        ("choice", engines::choice),
        ("release", engines::against_the_release),
        ("lanes-cores", lanes_cores),
        ("cores", cores),
        ("waiting", waiting),
        ("memory", memory),
        ("outside", outside::run),
        ("window", window::run),
    ];
    sections
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
        .for_each(|(_, run)| run());
}

/// The seconds that each of `N` contestants takes at best.
fn fastest<const N: usize>(turns: usize, mut run: impl FnMut(usize) -> Duration) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..turns {
        (0..N).for_each(|contestant| best[contestant] = best[contestant].min(run(contestant).as_secs_f64()));
    }
    best
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn rtl() {
    const SPAN: Span = Span { from: 0, to: 10 };
    let board = Board::named("de2").unwrap();
    for rules in RULE_SETS {
        let draft = sand::falling(rules);
        let (scene, project) = (draft.scene(), generate(&Sand(draft.stage.rules.clone()), &board).unwrap());
        let top =
            Top::new(sandgate_sand::hardware::core(&Target::new(&board, []), &draft.stage.rules), &board)
                .unwrap();
        let stock_files = in_stock_shape(&top).unwrap();
        let stock = Simulator::build(
            PROGRAM.as_ref(),
            &Project { files: stock_files, ..project.clone() },
            Build::Stock,
        )
        .unwrap();
        let ours = Simulator::build(PROGRAM.as_ref(), &project, Build::Fast).unwrap();

        let check = |simulator: &Simulator, span| {
            let verdict =
                diff(simulator, &scene, scene.model_at(0), span, |_, _| ControlFlow::Continue(())).unwrap();
            assert!(matches!(verdict, Verdict::Agreed(_)), "a build under test differs from the model");
        };
        check(&stock, Span { from: 0, to: 2 });
        let hardware_frames = SPAN.frames() + 2;
        let run_bare = |simulator: &Simulator| {
            let mut playback = Playback::start(simulator, &scene, scene.model_at(0).state(), SPAN).unwrap();
            (0..SPAN.frames()).for_each(|_| playback.advance().unwrap());
            playback.picture().unwrap();
        };
        let [stock, bare] = fastest(TURNS, |contestant| time(|| run_bare([&stock, &ours][contestant])));
        let rate = |seconds: f64| f64::from(hardware_frames) / seconds;
        println!(
            "rtl      {rules:8}{:.1}x the stock shape ({:.1} against {:.1} frames a second)",
            stock / bare,
            rate(bare),
            rate(stock)
        );
        // The gap is smaller than the noise of a few turns.
        let [bare, diffed] = fastest(5 * TURNS, |contestant| match contestant {
            0 => time(|| run_bare(&ours)),
            _ => time(|| check(&ours, SPAN)),
        });
        println!("diff     {rules:8}{:+.0}% over the bare RTL", (diffed / bare - 1.0) * 100.0);
    }
}

fn sandgate(arguments: &str, out: &tempfile::TempDir) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments.split(' ')).arg("--out").arg(out.path()).stdout(Stdio::null());
    command
}

fn time_sandgate(arguments: &str) -> Duration {
    let out = tempfile::tempdir().unwrap();
    time(|| assert!(sandgate(arguments, &out).status().unwrap().success(), "sandgate {arguments} failed"))
}

fn cores() {
    for (rules, scene) in LONG_SCENES {
        let [one, two] = fastest(2, |contestant| {
            time_sandgate(&format!(
                "diff {scene} --frames 200 --engine verilator --slice --jobs {}",
                contestant + 1
            ))
        });
        println!("cores    {rules:8}{:.2}x on two jobs", one / two);
    }
}

fn lanes_cores() {
    for frames in [3600, 36_000] {
        let arguments = |jobs: usize| format!("diff default --engine lanes --frames {frames} --jobs {jobs}");
        // The first run builds the lanes.
        if frames == 3600 {
            time_sandgate(&arguments(2));
        }
        let [(one, megabytes), (two, _)] = [1, 2].map(|jobs| {
            let start = Instant::now();
            let peaks = peaks_of(&arguments(jobs));
            (start.elapsed().as_secs_f64(), highest(&peaks))
        });
        println!("lanes    {frames} frames: {:.2}x on two jobs; {megabytes} MB a job", one / two);
    }
}

fn waiting() {
    for rules in RULE_SETS {
        let commands = [format!("gen --rules {rules}"), format!("diff power-up --frames 1 --rules {rules}")];
        let [generate, check] = fastest(TURNS, |contestant| time_sandgate(&commands[contestant]));
        println!(
            "waiting  {rules:8}gen {generate:.2} s; a whole one-frame diff with a warm cache {check:.2} s"
        );
    }
}

/// Nothing is timed, so the rule sets run side by side.
fn memory() {
    std::thread::scope(|scope| {
        for (rules, scene) in LONG_SCENES {
            scope.spawn(move || memory_of(rules, scene));
        }
    });
}

fn memory_of(rules: &str, scene: &str) {
    let peaks = peaks_of(&format!("diff {scene} --frames 3000 --engine verilator --jobs 1"));
    println!(
        "memory   {rules:8}{} MB a job in the first tenth of 3,000 frames, {} MB in all",
        highest(&peaks[..peaks.len() / 10]),
        highest(&peaks)
    );
}

/// In megabytes.
fn highest(peaks: &[u64]) -> u64 {
    peaks.iter().max().unwrap_or(&0) * 1024 / 1_000_000
}

/// The most KiB that a run and its children have had so far, five times a second, from Linux's /proc.
fn peaks_of(arguments: &str) -> Vec<u64> {
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let peak_kib = |process: &str| {
        let status = read(format!("/proc/{process}/status"));
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok())
            .unwrap_or(0)
    };
    let out = tempfile::tempdir().unwrap();
    let mut child = sandgate(arguments, &out).spawn().unwrap();
    let (id, mut peaks) = (child.id().to_string(), Vec::new());
    while child.try_wait().unwrap().is_none() {
        let threads = std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
        let children: String =
            threads.map(|thread| read(format!("{}/children", thread.path().display()))).collect();
        peaks.push(children.split_whitespace().chain([id.as_str()]).map(peak_kib).sum::<u64>());
        std::thread::sleep(Duration::from_millis(200));
    }
    assert!(child.wait().unwrap().success());
    peaks
}
