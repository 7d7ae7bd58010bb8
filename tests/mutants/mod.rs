//! The testbench's own strength: single-point edits in a design's Verilog, one to a lane. Each must be caught, be proved
//! by Yosys to change nothing, or be listed: in its design's harmless.txt under its reason, or else in undecided.txt.

pub mod draw;
mod link;
mod proof;
mod tally;
pub mod trials;

use sandgate_gen::project::Project;
use sandgate_sim::engine::Span;
use sandgate_sim::lanes::{self, LaneFailure, Slice, Vectors};
use sandgate_sim::script::Scene;

use self::tally::Tally;
use self::trials::Trial;
use crate::common::faulty::{Fault, Switchboard, slices};
use crate::common::scene;

/// How many of those that a scene caught are run again in Verilator.
const REPLAYED: usize = 4;

/// Some frames of a scene, and how many slices they are cut into.
pub struct Leg(pub Scene, pub Span, pub u32);

pub fn leg(path: &str, from: u32, to: u32, slices: u32) -> Leg {
    Leg(scene::open(path), Span { from, to }, slices)
}

pub struct Campaign {
    pub name: &'static str,
    pub project: Project,
    pub mutants: Vec<Fault>,
    /// Every mutant takes the first slice, so that should be the most telling.
    pub course: Vec<Leg>,
    pub trials: Vec<Trial>,
    /// The texts of the design's harmless.txt and undecided.txt, which list the survivors that are known.
    pub lists: [&'static str; 2],
}

/// A campaign under way.
struct Hunt<'a> {
    project: &'a Project,
    tally: Tally,
    /// With the number of mutants in it.
    board: Option<(Switchboard, usize)>,
    replayed: usize,
}

impl Hunt<'_> {
    /// With fewer switches more of the logic is shared, or rests, so it pays to build again.
    fn board(&mut self) -> &Switchboard {
        self.board.take_if(|(_, mutants)| *mutants > 2 * self.tally.alive.len().max(20));
        let build = || {
            (
                Switchboard::build(self.project, &self.tally.alive, Vectors::widest().unwrap()),
                self.tally.alive.len(),
            )
        };
        &self.board.get_or_insert_with(build).0
    }

    /// Runs every mutant that is left on every slice, as many at a time as there are lanes.
    fn chase(&mut self, mut course: &[(&Scene, Slice)]) {
        for seed in 0.. {
            if course.is_empty() || self.tally.alive.is_empty() {
                return;
            }
            let (room, alive) = (self.board().program.lanes() - 1, self.tally.alive.clone());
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
            self.tally.judge("caught by a scene", caught);
        }
    }

    /// A mutant that is only out of step may be sound, so Verilator decides.
    fn confirm(&mut self, mutant: &Fault, scene: &Scene, span: Span, failure: LaneFailure) -> bool {
        // A slice runs one frame into the next.
        let span = Span { to: span.to.max(failure.frame), ..span };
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
    pub fn run(self) {
        let tally = Tally::new(self.name, self.mutants, self.lists);
        let mut hunt = Hunt { project: &self.project, tally, board: None, replayed: 0 };
        let course = self.course.iter().flat_map(|Leg(scene, span, count)| {
            slices(scene, *span, *count, self.project.board().vga_port())
                .into_iter()
                .map(move |slice| (scene, slice))
        });
        hunt.chase(&Vec::from_iter(course));
        hunt.tally.prove(&self.project);
        if !self.trials.is_empty() {
            let alive = hunt.tally.alive.clone();
            let fails = trials::run(hunt.board(), self.course[0].0.layout.as_ref(), &self.trials, &alive);
            hunt.tally.judge("caught at the pins", fails);
        }
        hunt.tally.close();
    }
}
