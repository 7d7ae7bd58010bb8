//! The testbench's own strength: seeded single-point edits in the modules of a design's Verilog. Each must be caught by
//! `diff` or by faults at the pins, be proved by Yosys to change nothing, or be listed in data/harmless-mutants.txt with its reason.

mod common;
mod pair;
#[path = "waterfall/pins.rs"]
mod pins;
#[path = "waterfall/rig.rs"]
mod rig;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use common::random::Dice;
use common::{Desk, Run, pll_outage, project, saved};
use sandgate_gen::project::{PLL, Project};
use sandgate_model::Lights;
use sandgate_sim::pins::keyboard::Keyboard;
use sandgate_sim::pins::{Change, Waveform, keyboard};
use sandgate_sim::testbench::{INPUT_START, Request, Violation};
use sandgate_sim::tools::YOSYS;

const EDITS: [(&str, &str); 14] = [
    (" == ", " != "),
    (" != ", " == "),
    (" && ", " || "),
    (" || ", " && "),
    (" + ", " - "),
    (" - ", " + "),
    (" ^ ", " | "),
    (" < ", " <= "),
    (" >= ", " > "),
    ("1'b0", "1'b1"),
    ("1'b1", "1'b0"),
    ("if (", "if (1'b0 && "),
    (" = !", " = "),
    ("'d1;", "'d0;"),
];
/// The wiring modules have no operators, so their edit inverts a connection.
const WIRING: (&str, &str) = ("(", "(~");
const HARMLESS: &str = include_str!("data/harmless-mutants.txt");

struct Campaign<'a> {
    name: &'a str,
    per_module: usize,
    /// Modules that another campaign covers.
    spared: &'a [&'a str],
    /// Arguments of `diff`. Most mutants fall in their first frame, so these come before the proof and the faults.
    quick_checks: &'a [&'a str],
    slow_checks: &'a [&'a str],
    withstands_faults: &'a (dyn Fn(&Project) -> bool + Sync),
}

struct Mutant {
    file: String,
    name: String,
    text: String,
}

impl Mutant {
    fn planted_in(&self, project: &Project) -> Project {
        let mut mutated = project.clone();
        mutated.files.insert(self.file.clone(), self.text.clone());
        mutated
    }
}

fn module(file: &str) -> &str {
    file.trim_start_matches("rtl/").trim_end_matches(".v")
}

/// Every edit of one file, in an order that no other file affects.
fn shuffled_edits(design: &str, file: &str, text: &str) -> impl Iterator<Item = Mutant> {
    let mut dice = Dice::new(file.bytes().map(u64::from).sum());
    let mut sites = Vec::new();
    let mut start = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let code = line.split("//").next().unwrap();
        let is_wiring = code.trim_start().starts_with('.')
            && !["dq", "(PS2_", "(clock)"].iter().any(|net| code.contains(net));
        let edits = if is_wiring { &[WIRING][..] } else { &EDITS };
        // Only simulators have the line that spoils a read of the word being written.
        if !code.contains("<= ~words[") {
            sites.extend(
                edits
                    .iter()
                    .filter_map(|edit| Some((start + code.find(edit.0)?, *edit, number, line.trim()))),
            );
        }
        start += line.len();
    }
    (0..sites.len()).map(move |_| {
        let (at, (from, to), number, line) = sites.swap_remove(dice.below(sites.len()));
        Mutant {
            file: file.to_owned(),
            name: format!(
                "{design} {}:{number}: `{line}`: `{}` to `{}`",
                module(file),
                from.trim(),
                to.trim()
            ),
            text: [&text[..at], to, &text[at + from.len()..]].concat(),
        }
    })
}

/// Not every edit leaves Verilog: an output port cannot be inverted.
fn compiles(project: &Project) -> bool {
    let desk = saved(project);
    desk.write(PLL, "module VGA_PLL (input inclk0, output c0, early_0, locked); endmodule");
    Run::of(desk.command("iverilog").args(["-g2001", "-t", "null"]).args(project.sources())).code == Some(0)
}

impl Campaign<'_> {
    fn mutants(&self, project: &Project) -> Vec<Mutant> {
        let files = project.sources().filter(|file| *file != PLL && !self.spared.contains(&module(file)));
        let drawn = files.flat_map(|file| {
            shuffled_edits(self.name, file, &project.files[file])
                .filter(|mutant| compiles(&mutant.planted_in(project)))
                .take(self.per_module)
        });
        drawn.collect()
    }

    /// What, if anything, tells this project from a sound one.
    fn catch(&self, project: &Project, is_equivalent: impl Fn() -> bool) -> Option<&'static str> {
        let desk = Desk::new();
        project.save(&desk.path("project"), false).unwrap();
        let fails = |check: &&str| {
            let run = desk.sandgate(&format!("diff {check} --rtl project"));
            assert!(matches!(run.code, Some(0 | 1)), "{}", run.stderr);
            run.code == Some(1)
        };
        if self.quick_checks.iter().any(fails) {
            Some("caught")
        } else if is_equivalent() {
            Some("proved equivalent")
        } else if !(self.withstands_faults)(project) {
            Some("caught by a fault")
        } else {
            self.slow_checks.iter().any(fails).then_some("caught")
        }
    }

    fn judge(&self, project: &Project, mutant: &Mutant) -> &'static str {
        let is_listed = HARMLESS.lines().any(|line| line == mutant.name);
        match (self.catch(&mutant.planted_in(project), || is_equivalent(project, mutant)), is_listed) {
            (Some(verdict), false) => verdict,
            (None, true) => "listed as harmless",
            (Some(_), true) => "WRONGLY LISTED",
            (None, false) => "SURVIVED",
        }
    }

    fn run(&self) {
        let project = project(self.name, "de2");
        assert!(compiles(&project) && self.catch(&project, || false).is_none(), "the sound design must pass");
        let mut mutants = self.mutants(&project);
        let listed = HARMLESS.lines().filter(|line| line.starts_with(self.name));
        let stale: Vec<_> = listed.filter(|line| mutants.iter().all(|mutant| mutant.name != *line)).collect();
        if let Ok(parts) = std::env::var("MUTANTS") {
            mutants.retain(|mutant| parts.split(',').any(|part| mutant.name.contains(part)));
        }
        let threads = std::env::var("MUTANT_THREADS")
            .map_or_else(|_| std::thread::available_parallelism().unwrap(), |count| count.parse().unwrap());
        let queue = Mutex::new(mutants);
        let work = || {
            let judged = std::iter::from_fn(|| queue.lock().unwrap().pop()).map(|mutant| {
                let verdict = self.judge(&project, &mutant);
                println!("{verdict:20}{}", mutant.name);
                verdict
            });
            judged.collect::<Vec<_>>()
        };
        let mut verdicts: Vec<&str> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..threads.get()).map(|_| scope.spawn(work)).collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        });
        verdicts.sort_unstable();
        for group in verdicts.chunk_by(|a, b| a == b) {
            println!("{}: {} of {} {}", self.name, group.len(), verdicts.len(), group[0]);
        }
        assert!(
            !verdicts.is_empty() && !verdicts.contains(&"SURVIVED") && !verdicts.contains(&"WRONGLY LISTED")
        );
        assert!(stale.is_empty(), "listed as harmless, but not drawn: {stale:#?}");
    }
}

type Seen = Vec<Result<Lights, Violation>>;

/// The lights after faults that no scene can describe, with several keyboards. Each frame ends with a clean key.
fn under_faults(project: &Project) -> Seen {
    const HZ: u32 = 12_500;
    let (grow, step) = (0x55, 0x16);
    let flipped = |bit: usize| std::array::from_fn::<_, 11, _>(|i| keyboard::frame(step)[i] ^ (i == bit));
    let glitches = (0..40).flat_map(|i| {
        [(0, false), (20, true)].map(|(at, level)| (INPUT_START + 900 * i + at, Change::Ps2Clock(level)))
    });
    let faults: [Waveform; 9] = [
        keyboard::send_bits(&flipped(9), INPUT_START, HZ),
        keyboard::send_bits(&flipped(10), INPUT_START, HZ),
        [
            keyboard::send(&[step], INPUT_START, HZ),
            keyboard::send_bits(&keyboard::frame(step)[..5], 90_000, HZ),
        ]
        .concat(),
        keyboard::send(&[step], INPUT_START, HZ)
            .into_iter()
            .chain(glitches.filter(|(at, _)| (at - INPUT_START) % 4032 < 900))
            .collect(),
        keyboard::send_bits(&[true], 195_000, HZ),
        // With a key held.
        [keyboard::send(&[step], INPUT_START, HZ), pll_outage(100_000, 100)].concat(),
        Vec::new(),
        // With a key that starts before the lock has settled.
        [pll_outage(INPUT_START, 100), keyboard::send(&[grow, 0xF0, grow], INPUT_START + 100, HZ)].concat(),
        Vec::new(),
    ];
    let mut seen = Seen::new();
    for kind in [Keyboard::Ordinary, Keyboard::Noisy, Keyboard::Late, Keyboard::Mute, Keyboard::Deaf] {
        let mut rtl = pair::start(project, kind);
        for fault in faults.clone() {
            let waveform = [fault, keyboard::send(&[grow, 0xF0, grow], 200_000, HZ)].concat();
            rtl.request(Request { waveform, ..Request::default() });
            seen.push(rtl.observe().unwrap().map(|seen| seen.lights));
        }
    }
    seen
}

/// Whether every register and output of the module is the same function as before.
fn is_equivalent(project: &Project, mutant: &Mutant) -> bool {
    let (desk, module) = (Desk::new(), module(&mutant.file));
    desk.write("gold.v", &project.files[&mutant.file]);
    desk.write("gate.v", &mutant.text);
    let script = format!(
        "read_verilog gold.v; rename {module} gold; read_verilog gate.v; rename {module} gate; hierarchy -check; proc; \
         opt_clean -purge; equiv_make gold gate both; equiv_induct -seq 2; equiv_status -assert"
    );
    Run::of(YOSYS.command().current_dir(desk.path("")).args(["-q", "-p", &script])).code == Some(0)
}

#[test]
#[ignore = "compiles over a hundred designs: make mutants"]
fn classic_mutants_are_caught_or_change_nothing() {
    let sound = under_faults(&project("classic", "de2"));
    assert!(sound.iter().all(Result::is_ok));
    Campaign {
        name: "classic",
        per_module: 4,
        spared: &[],
        quick_checks: &["random --frames 2"],
        slow_checks: &[
            "power-up --frames 12",
            "troll --frames 26",
            "self-test",
            "keyboard --frames 80",
            "board --frames 46",
            "keyboard --from 300",
            "board --from 270",
            "troll --from 130 --frames 137",
        ],
        withstands_faults: &|project| under_faults(project) == sound,
    }
    .run();
}

#[test]
#[ignore = "compiles nearly a hundred designs: make mutants"]
fn waterfall_mutants_are_caught_or_change_nothing() {
    Campaign {
        name: "waterfall",
        per_module: 2,
        spared: &[
            "PS2_Port",
            "Reset_Delay",
            "ScanCodeToEvent",
            "SelfTest_Signature",
            "Seven_Segment",
            "VGA_Controller",
        ],
        quick_checks: &["waterfall-walls", "waterfall-keys", "waterfall-self-test"],
        slow_checks: &[],
        withstands_faults: &|project| {
            let simulator = rig::simulator(project);
            catch_unwind(AssertUnwindSafe(|| pins::TRIALS.iter().for_each(|trial| trial(&simulator)))).is_ok()
        },
    }
    .run();
}

#[test]
#[ignore = "compiles over fifty designs: make mutants"]
fn bodies_mutants_are_caught_or_change_nothing() {
    let shared = ["classic", "waterfall"].map(|name| project(name, "de2"));
    Campaign {
        name: "bodies",
        per_module: 2,
        spared: &Vec::from_iter(shared.iter().flat_map(Project::sources).map(module)),
        quick_checks: &["bodies-crowd --frames 2", "bodies-keys", "bodies-crowd", "bodies-self-test"],
        slow_checks: &["ball-pit --from 300 --frames 304"],
        // An SRAM that starts unknown shows anything that the frame after a reset takes from it.
        withstands_faults: &|project| {
            common::in_icarus(project, include_str!("data/no_x_bodies.v"))
                .stdout
                .contains("no unknown outputs")
        },
    }
    .run();
}
