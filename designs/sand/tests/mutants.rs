//! The scenes and trials that must catch each mutant of this design's Verilog.

use sandgate_sim::engine::Span;

use crate::common::faulty::Fault;
use crate::common::{design, project, scene};
use crate::mutants::{Campaign, Leg, draw, leg, trials};

const LISTS: [&str; 2] = [include_str!("mutants/harmless.txt"), include_str!("mutants/undecided.txt")];

/// The storm's world, and the controls in every state, under either rule set.
fn through_the_controls(rules: &str) -> [Leg; 9] {
    let under = |name: &str, from, to, slices| {
        let text = scene::text(name);
        Leg(scene::parse(&format!("rules = '{rules}'\n{text}")), Span { from, to }, slices)
    };
    [
        leg(&format!("designs/sand/tests/mutants/{rules}-storm"), 3, 6, 1),
        under("designs/sand/tests/mutants/sand-board", 0, 12, 4),
        under("designs/sand/tests/mutants/sand-tested", 0, 6, 2),
        under("designs/sand/tests/mutants/sand-tested", 15, 21, 2),
        under("designs/sand/tests/mutants/sand-troll", 0, 6, 2),
        under("designs/sand/tests/mutants/sand-troll", 13, 17, 1),
        under("designs/sand/tests/mutants/sand-twice", 0, 18, 6),
        under("designs/sand/tests/mutants/sand-troll", 122, 128, 2),
        under("designs/sand/tests/mutants/sand-once", 0, 16, 5),
    ]
}

/// The first worlds that `sandgate check` makes.
fn aimed_at(rules: &str, worlds: usize) -> Vec<Leg> {
    let trials = design(rules).trials(0, 1);
    trials[..worlds].iter().map(|(_, text)| Leg(scene::parse(text), Span { from: 0, to: 2 }, 1)).collect()
}

fn hunt(name: &'static str, mutants: Vec<Fault>, course: Vec<Leg>) {
    // The keys step a faucet, and grow the brush.
    let trials = trials::at_the_keyboard([0x16, 0x55]);
    Campaign { name, project: project(name, "de2"), mutants, course, trials, lists: LISTS }.run();
}

#[test]
#[ignore = "takes minutes: make mutants"]
fn classic() {
    let mut course = vec![leg("designs/sand/tests/mutants/classic-storm", 0, 3, 1)];
    course.extend(through_the_controls("classic"));
    course.extend(aimed_at("classic", 1));
    course.push(leg("keyboard", 0, 24, 8));
    hunt("classic", draw::of_design("classic", &[], 511), course);
}

#[test]
#[ignore = "takes minutes: make mutants"]
fn pyro() {
    let mut course = vec![leg("designs/sand/tests/mutants/pyro-storm", 0, 3, 1)];
    course.extend(aimed_at("pyro", 3));
    course.extend(through_the_controls("pyro"));
    course.push(leg("pyro-keys", 0, 52, 17));
    hunt("pyro", draw::of_design("pyro", &["classic"], 765), course);
}

/// Only the modules that plain rules have no use for.
#[test]
#[ignore = "takes minutes: make mutants"]
fn momentum() {
    let (project, plain) = (project("momentum", "de2"), project("pyro", "de2"));
    let is_own = |file: &&str| !plain.files.contains_key(*file) && !file.contains("SDRAM");
    let mutants = draw::of_files(&project, project.sources().filter(is_own), 511);
    let trials = design("momentum").trials(0, 1);
    let (_, currents) = trials.iter().find(|(name, _)| name == "currents").unwrap();
    let mut course =
        vec![Leg(scene::parse(currents), Span { from: 0, to: 2 }, 1), leg("momentum-random", 0, 4, 1)];
    course.extend(aimed_at("momentum", 1));
    course.extend(
        [("downfall", 100), ("dam-break", 200), ("water-tower", 122), ("kettle", 200), ("tinderbox", 220)]
            .map(|(scene, from)| leg(scene, from, from + 2, 1)),
    );
    course.push(leg("designs/sand/tests/mutants/momentum-edges", 0, 8, 2));
    Campaign { name: "momentum", project, mutants, course, trials: Vec::new(), lists: LISTS }.run();
}
