//! Finds the cells of a chunk where something might happen. It may find too many, but never too few.
//!
//! A *class* is a bit that stands for a set of elements. Each member of the set *gives* the class, and an element that
//! can act when such a member is next to it *wants* the class. Every test then has one form, which suits vector
//! instructions: does the cell want a class that one of certain neighbours gives? A byte holds eight classes, and any
//! further sets have to share them.

use fearless_simd::{Level, Simd, dispatch};
use sand_facts::{CellWidth, Element, ElementSet, Motion, Places, RuleSet};

use super::lanes::{Bytes, Lanes, Table};
use crate::world::{STRIDE, World};

pub(crate) const CHUNK: usize = 64;
/// The number of classes in a byte, besides the one that every element gives.
const CLASSES: usize = 7;
const MAX_PROBES: usize = 4;
const UP: isize = -(STRIDE as isize);
const DOWN: isize = STRIDE as isize;

/// One test of the neighbours at `offsets`, with the classes that each element wants and gives.
#[derive(Clone)]
struct Probe {
    offsets: &'static [isize],
    wants: Table,
    gives: Table,
    sets: Vec<ElementSet>,
}

impl Probe {
    fn new(offsets: &'static [isize]) -> Self {
        Self { offsets, wants: [0; Element::LIMIT], gives: [0; Element::LIMIT], sets: Vec::new() }
    }

    /// Records that `cells` can act when one of the probed neighbours is in `neighbours`.
    fn add(&mut self, cells: ElementSet, neighbours: ElementSet) {
        if cells.is_empty() || neighbours.is_empty() {
            return;
        }
        if neighbours != EVERYTHING && !self.sets.contains(&neighbours) {
            self.sets.push(neighbours);
        }
        // Class 0 is given by every element, so no other set may share it.
        let number = self.sets.iter().take_while(|set| **set != neighbours).count();
        let class = if neighbours == EVERYTHING { 1 } else { 2 << (number % CLASSES) };
        cells.iter().for_each(|cell| self.wants[cell.index()] |= class);
        neighbours.iter().for_each(|neighbour| self.gives[neighbour.index()] |= class);
    }

    #[inline(always)]
    fn given<S: Simd>(&self, lanes: Lanes<S>, codes: &[u8], at: usize) -> Bytes<S> {
        let mut given = lanes.zero();
        for offset in self.offsets {
            given |= lanes.look_up(&self.gives, codes, at.wrapping_add_signed(*offset));
        }
        given
    }
}

/// Several probes of the same neighbours. Two sets that share a class keep each other's cells awake for nothing, so the
/// sets are spread over the probes, and share only when all are full.
struct Probes([Probe; MAX_PROBES]);

impl Probes {
    fn new(offsets: &'static [isize]) -> Self {
        Self(std::array::from_fn(|_| Probe::new(offsets)))
    }

    fn add(&mut self, cells: ElementSet, neighbours: ElementSet) {
        let has_room = |probe: &Probe| {
            neighbours == EVERYTHING || probe.sets.contains(&neighbours) || probe.sets.len() < CLASSES
        };
        self.0[self.0.iter().position(has_room).unwrap_or(MAX_PROBES - 1)].add(cells, neighbours);
    }

    fn needed(self) -> impl Iterator<Item = Probe> {
        self.0.into_iter().filter(|probe| probe.wants != [0; Element::LIMIT])
    }
}

const EVERYTHING: ElementSet = ElementSet(u64::MAX);
const BLANK: ElementSet = ElementSet(1);

/// The result of scanning a chunk. In each mask, bit n is the chunk's nth cell from the left.
pub(super) struct Scan {
    pub candidates: u64,
    /// The cells that depend on their current neighbours, so that an earlier visit in this update can make them
    /// candidates.
    pub restless: u64,
    /// For each probe of the previous frame, the classes that each cell's neighbours give.
    nearby: [[u8; CHUNK]; MAX_PROBES],
}

#[derive(Clone)]
pub(super) struct Filter {
    old: Vec<Probe>,
    current: Vec<Probe>,
    restless: Table,
    /// The elements whose moves can come from the table. They have a motion, and the `old` probes cover all their
    /// rules.
    movers: ElementSet,
    width: CellWidth,
    level: Level,
}

impl Filter {
    pub(super) fn new(rules: &RuleSet, use_vectors: bool) -> Self {
        let mut old = Probes::new(&[UP - 1, UP, UP + 1, -1, 1, DOWN - 1, DOWN, DOWN + 1]);
        let [mut below, mut beside, mut above, mut sides] =
            [&[DOWN - 1, DOWN, DOWN + 1][..], &[-1, 1], &[UP - 1, UP, UP + 1], &[UP, -1, 1, DOWN]]
                .map(Probes::new);
        let mut movers = rules.select(|spec| spec.motion.is_some());
        for rule in rules.reactions() {
            let needed = rule.counts.iter().find(|count| count.least > 0 && Places::AROUND.covers(count.at));
            match (needed, rule.touch) {
                (Some(count), _) => old.add(rule.cells, count.elements),
                (None, Some(touch)) => {
                    sides.add(rule.cells, touch.elements);
                    movers = movers.without(rule.cells);
                }
                (None, None) => old.add(rule.cells, EVERYTHING),
            }
        }
        for (element, spec) in rules.iter() {
            let cell = ElementSet::from_iter([element]);
            sides.add(cell, spec.lifts.with(spec.drops));
            match spec.motion {
                Some(Motion::Gas) => above.add(cell, BLANK),
                Some(_) => below.add(cell, spec.sinks_in.with(BLANK)),
                None => {}
            }
            if spec.motion.is_some_and(|motion| motion != Motion::Powder) {
                beside.add(cell, BLANK);
            }
        }
        let current: Vec<Probe> =
            [below, beside, above, sides].into_iter().flat_map(Probes::needed).collect();
        Self {
            restless: std::array::from_fn(|code| {
                current.iter().fold(0, |wants, probe| wants | probe.wants[code])
            }),
            old: old.needed().collect(),
            current,
            movers,
            width: rules.cell_width(),
            level: if use_vectors { Level::new() } else { Level::baseline() },
        }
    }

    /// Whether the cell has a motion, and no rule can match it in this lane of the scanned chunk.
    #[inline(always)]
    pub(super) fn only_moves(&self, cell: u8, scan: &Scan, lane: usize) -> bool {
        let hits = self.old.iter().zip(&scan.nearby).fold(0, |hits, (probe, given)| {
            hits | probe.wants[usize::from(cell) % Element::LIMIT] & given[lane]
        });
        self.movers.contains(Element(cell)) & (hits == 0)
    }

    /// Scans the chunk that starts at offset `at`.
    pub(super) fn scan(&self, old: &World, world: &World, at: usize) -> Scan {
        dispatch!(self.level, simd => self.scan_with(Lanes { simd, width: self.width }, &old.codes, &world.codes, at))
    }

    #[inline(always)]
    fn scan_with<S: Simd>(&self, lanes: Lanes<S>, old: &[u8], codes: &[u8], at: usize) -> Scan {
        let (mut nearby, mut hits) = ([[0; CHUNK]; MAX_PROBES], lanes.zero());
        for (probe, nearby) in self.old.iter().zip(&mut nearby) {
            let given = probe.given(lanes, old, at);
            hits |= lanes.look_up(&probe.wants, codes, at) & given;
            *nearby = given.into();
        }
        let restless = lanes.nonzero(lanes.look_up(&self.restless, codes, at));
        for probe in &self.current {
            let wants = lanes.look_up(&probe.wants, codes, at);
            if lanes.nonzero(wants) != 0 {
                hits |= wants & probe.given(lanes, codes, at);
            }
        }
        Scan { candidates: lanes.nonzero(hits), restless, nearby }
    }
}

#[cfg(test)]
mod tests {
    use sandgate_base::geometry::Point;

    use super::*;
    use crate::world::offset;

    #[test]
    fn water_at_rest_on_sand_has_no_candidates() {
        for name in ["classic", "pyro"] {
            let rules = RuleSet::built_in(name).unwrap();
            let candidates = |upper: &str, lower: &str, y: usize| {
                let layer = |point: Point| rules.element(if point.y < 100 { upper } else { lower }).unwrap();
                let world = World::from_fn(rules.edge, layer);
                Filter::new(&rules, true).scan(&world, &world, offset(Point::new(0, y))).candidates
            };
            assert_eq!([50, 99, 100, 150].map(|y| candidates("water", "sand", y)), [0; 4], "{name}");
            assert_eq!(candidates("sand", "water", 99), u64::MAX, "{name}");
        }
    }
}
