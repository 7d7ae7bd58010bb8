//! The testbench's own strength: seeded single-point edits in every module of the classic Verilog. Each must be caught
//! by `diff` or by faults at the pins, be proved by Yosys to change nothing, or be listed in data/harmless-mutants.txt with its reason.

mod common;
mod pair;

use std::sync::Mutex;

use common::random::Dice;
use common::{Desk, Run, pll_outage, project};
use sandgate_gen::project::{PLL, Project};
use sandgate_model::Lights;
use sandgate_sim::pins::keyboard::Keyboard;
use sandgate_sim::pins::{Change, Waveform, keyboard};
use sandgate_sim::testbench::{INPUT_START, Request, Violation};
use sandgate_sim::tools::YOSYS;

const PER_MODULE: usize = 4;
const SEED: u64 = 1;
/// A new module goes here, so that the others keep their mutants and the list of harmless ones holds.
const DRAWN_LAST: [&str; 1] = ["rtl/PS2_Port.v"];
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
/// Quick scenes first, since most mutants fall in their first frame.
const CHECKS: [&str; 9] = [
    "random --frames 2",
    "power-up --frames 12",
    "troll --frames 26",
    "self-test",
    "keyboard --frames 80",
    "board --frames 46",
    "keyboard --from 300",
    "board --from 270",
    "troll --from 130 --frames 137",
];

struct Mutant {
    file: String,
    name: String,
    text: String,
}

fn mutants(project: &Project) -> Vec<Mutant> {
    let dice = &mut Dice::new(SEED);
    let mut mutants = Vec::new();
    let mut files: Vec<&str> = project.sources().filter(|file| *file != PLL).collect();
    files.sort_by_key(|file| DRAWN_LAST.iter().position(|last| last == file));
    for file in files {
        let text = &project.files[file];
        let mut sites = Vec::new();
        let mut start = 0;
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let code = line.split("//").next().unwrap();
            let edits = if code.trim_start().starts_with('.')
                && !["dq", "(PS2_", "(clock)"].iter().any(|net| code.contains(net))
            {
                &[WIRING][..]
            } else {
                &EDITS
            };
            // Only simulators have the line that spoils a read of the word being written.
            let is_logic = !code.contains("<= ~words[");
            sites.extend(
                edits
                    .iter()
                    .filter(|_| is_logic)
                    .filter_map(|edit| Some((start + code.find(edit.0)?, *edit, number, line.trim()))),
            );
            start += line.len();
        }
        for _ in 0..PER_MODULE.min(sites.len()) {
            let (at, (from, to), number, line) = sites.swap_remove(dice.below(sites.len()));
            let name = format!("{file}:{number}: `{line}`: `{}` to `{}`", from.trim(), to.trim());
            mutants.push(Mutant {
                file: file.to_owned(),
                name,
                text: [&text[..at], to, &text[at + from.len()..]].concat(),
            });
        }
    }
    mutants
}

/// Nothing, if the edit is not Verilog: an output port cannot be inverted.
fn judge(project: &Project, sound: &Seen, mutant: &Mutant) -> Option<&'static str> {
    let desk = Desk::new();
    let mut mutated = project.clone();
    mutated.files.insert(mutant.file.clone(), mutant.text.clone());
    mutated.save(&desk.path("project"), false).unwrap();
    let sources = project.sources().filter(|file| *file != PLL).map(|file| format!("project/{file}"));
    desk.write("pll.v", "module VGA_PLL (input inclk0, output c0, output locked); endmodule");
    if Run::of(desk.command("iverilog").args(["-g2001", "-o", "design", "pll.v"]).args(sources)).code
        != Some(0)
    {
        return None;
    }
    for check in CHECKS {
        let run = desk.sandgate(&format!("diff {check} --rtl project"));
        if run.code != Some(0) {
            run.exits(1);
            return Some("caught");
        }
        if check == CHECKS[0] && is_equivalent(project, mutant, &desk) {
            return Some("proved equivalent");
        }
        if check == CHECKS[0] && under_faults(&mutated) != *sound {
            return Some("caught by a fault");
        }
    }
    let is_listed = include_str!("data/harmless-mutants.txt").lines().any(|line| line == mutant.name);
    Some(if is_listed { "listed as harmless" } else { "SURVIVED" })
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
fn is_equivalent(project: &Project, mutant: &Mutant, desk: &Desk) -> bool {
    let module = mutant.file.trim_start_matches("rtl/").trim_end_matches(".v");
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
fn every_mutant_is_caught_or_changes_nothing() {
    let project = project("classic", "de2");
    let sound = under_faults(&project);
    assert!(sound.iter().all(Result::is_ok));
    let queue = Mutex::new(mutants(&project));
    let work = || {
        let judged = std::iter::from_fn(|| queue.lock().unwrap().pop()).filter_map(|mutant| {
            let verdict = judge(&project, &sound, &mutant)?;
            println!("{verdict:20}{}", mutant.name);
            Some(verdict)
        });
        judged.collect::<Vec<_>>()
    };
    let mut verdicts: Vec<&str> = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..std::thread::available_parallelism().unwrap().get()).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    verdicts.sort_unstable();
    verdicts
        .chunk_by(|a, b| a == b)
        .for_each(|group| println!("{} of {} {}", group.len(), verdicts.len(), group[0]));
    assert!(verdicts.len() >= 100 && !verdicts.contains(&"SURVIVED"));
}
