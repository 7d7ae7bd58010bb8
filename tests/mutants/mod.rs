//! The testbench's own strength: single-point edits in a design's Verilog, one to a lane. Each must be caught, be proved
//! by Yosys to change nothing, or be listed: in its design's harmless.txt under its reason, or else in undecided.txt.

mod draw;
mod proof;
pub mod trials;

use std::collections::BTreeMap;

use sandgate_gen::project::{PLL, Project};
use sandgate_sim::engine::Span;
use sandgate_sim::lanes::{self, LaneFailure, Slice, Vectors};
use sandgate_sim::script::Scene;

use self::trials::Trial;
use crate::common::faulty::{Fault, Switchboard, slices};
use crate::common::{design, project, scene};

/// With the sound design, they fill the widest vectors.
const MUTANTS: usize = 511;
/// How many of those that a scene caught are run again in Verilator.
const REPLAYED: usize = 4;

/// Some frames of a scene, and how many slices they are cut into.
pub struct Leg(pub Scene, pub Span, pub u32);

pub fn leg(path: &str, from: u32, to: u32, slices: u32) -> Leg {
    Leg(scene::open(path), Span { from, to }, slices)
}

pub struct Campaign {
    pub design: &'static str,
    /// Files that these designs have too are left to their campaigns.
    pub after: &'static [&'static str],
    /// Every mutant takes the first slice, so that should be the most telling.
    pub course: Vec<Leg>,
    pub trials: Vec<Trial>,
    /// The texts of the design's harmless.txt and undecided.txt, which list the survivors that are known.
    pub lists: [&'static str; 2],
}

/// A campaign under way.
struct Hunt<'a> {
    project: &'a Project,
    alive: Vec<Fault>,
    verdicts: BTreeMap<String, &'static str>,
    /// With the number of mutants in it.
    board: Option<(Switchboard, usize)>,
    replayed: usize,
}

impl Hunt<'_> {
    /// With fewer switches more of the logic is shared, or rests, so it pays to build again.
    fn board(&mut self) -> &Switchboard {
        self.board.take_if(|(_, mutants)| *mutants > 2 * self.alive.len().max(20));
        let build =
            || (Switchboard::build(self.project, &self.alive, Vectors::widest().unwrap()), self.alive.len());
        &self.board.get_or_insert_with(build).0
    }

    fn judge(&mut self, verdict: &'static str, holds: impl IntoIterator<Item = bool>) {
        let mut holds = holds.into_iter();
        let judged = self.alive.extract_if(.., |_| holds.next().unwrap());
        self.verdicts.extend(judged.map(|mutant| (mutant.name, verdict)));
        println!("{} are left after those {verdict}", self.alive.len());
    }

    /// Runs every mutant that is left on every slice, as many at a time as there are lanes.
    fn chase(&mut self, mut course: &[(&Scene, Slice)]) {
        for seed in 0.. {
            if course.is_empty() || self.alive.is_empty() {
                return;
            }
            let (room, alive) = (self.board().program.lanes() - 1, self.alive.clone());
            let stretch = course.split_off(..course.len().min(room / alive.len()).max(1)).unwrap();
            let entries =
                Vec::from_iter(alive.iter().flat_map(|it| stretch.iter().map(move |(_, slice)| (it, slice))));
            let failures =
                Vec::from_iter(entries.chunks(room).flat_map(|batch| self.board().run_batch(seed, batch)));
            let caught =
                Vec::from_iter(alive.iter().zip(failures.chunks(stretch.len())).map(|(mutant, failures)| {
                    let first =
                        stretch.iter().zip(failures).find_map(|(leg, failure)| Some((leg, (*failure)?)));
                    first.is_some_and(|((scene, slice), failure)| {
                        self.confirm(mutant, scene, slice.span, failure)
                    })
                }));
            self.judge("caught by a scene", caught);
        }
    }

    /// A mutant that is only out of step may be sound, so Verilator decides.
    fn confirm(&mut self, mutant: &Fault, scene: &Scene, span: Span, failure: LaneFailure) -> bool {
        if failure.fault == Some(lanes::Fault::OutOfStep) {
            return mutant.mismatch(self.project, scene, span).is_some();
        }
        if self.replayed < REPLAYED {
            self.replayed += 1;
            let frame = mutant.mismatch(self.project, scene, span).map(|mismatch| mismatch.frame);
            assert_eq!(frame, Some(failure.frame), "the engines disagree on {}", mutant.name);
        }
        true
    }
}

impl Campaign {
    pub fn run(&self) {
        let earlier = self.after.iter().filter(|name| crate::HARDWARE.contains(name));
        let (project, others) =
            (project(self.design, "de2"), Vec::from_iter(earlier.map(|it| project(it, "de2"))));
        let is_own = |file: &&str| {
            // Elsewhere the UART serves only the link, which lanes leave out.
            if draw::module(file).starts_with("UART_") {
                return design(self.design).devices().terminal;
            }
            *file != PLL && others.iter().all(|it| it.files.get(*file) != project.files.get(*file))
        };
        let mut mutants = draw::mutants(&project, project.sources().filter(is_own), MUTANTS);
        let listed = BTreeMap::from_iter(["argued harmless", "undecided"].iter().zip(self.lists).flat_map(
            |(verdict, list)| {
                list.lines()
                    .filter_map(|line| Some((line.strip_prefix(self.design)?.strip_prefix(' ')?, *verdict)))
            },
        ));
        let stale =
            Vec::from_iter(listed.keys().filter(|name| mutants.iter().all(|mutant| mutant.name != **name)));
        assert!(stale.is_empty(), "listed, but not drawn: {stale:#?}");
        if let Ok(file) = std::env::var("MUTANTS") {
            let wanted = std::fs::read_to_string(file).unwrap();
            mutants.retain(|mutant| wanted.lines().any(|line| line.ends_with(&mutant.name)));
        }

        let mut verdicts = Vec::new();
        for (name, verdict) in self.hunt(&project, mutants) {
            let verdict = match (verdict, listed.get(name.as_str())) {
                ("SURVIVED", Some(listed)) => *listed,
                (_, Some(_)) => "WRONGLY LISTED",
                (verdict, None) => verdict,
            };
            println!("{verdict:20}{} {name}", self.design);
            verdicts.push(verdict);
        }
        verdicts.sort_unstable();
        for group in verdicts.chunk_by(|a, b| a == b) {
            println!("{}: {} of {} {}", self.design, group.len(), verdicts.len(), group[0]);
        }
        assert!(
            !verdicts.is_empty() && !verdicts.contains(&"SURVIVED") && !verdicts.contains(&"WRONGLY LISTED")
        );
    }

    fn hunt(&self, project: &Project, alive: Vec<Fault>) -> BTreeMap<String, &'static str> {
        let mut hunt = Hunt { project, alive, verdicts: BTreeMap::new(), board: None, replayed: 0 };
        let course = self.course.iter().flat_map(|Leg(scene, span, count)| {
            slices(scene, *span, *count).into_iter().map(move |slice| (scene, slice))
        });
        hunt.chase(&Vec::from_iter(course));
        let proofs = Vec::from_iter(hunt.alive.iter().map(|it| proof::is_equivalent(project, it)));
        hunt.judge("proved equivalent", proofs);
        let refutations = Vec::from_iter(hunt.alive.iter().map(|it| proof::is_refuted(project, it)));
        hunt.judge("caught by a proof", refutations);

        let alive = hunt.alive.clone();
        let fails = trials::run(hunt.board(), self.course[0].0.layout.as_ref(), &self.trials, &alive);
        hunt.judge("caught at the pins", fails);
        hunt.judge("SURVIVED", std::iter::repeat(true));
        hunt.verdicts
    }
}
