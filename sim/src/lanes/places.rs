//! Where each value lives in the compiled code.

use super::circuit::{Circuit, Net, Node};
use super::guards::ROOT;
use super::schedule::{Schedule, Work};
use super::sharing::{Sharing, Storage};

/// A compiler takes longer over one long function than over its parts.
pub const STEPS_IN_A_FUNCTION: usize = 800;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Constant(bool),
    Scalar(usize),
    /// An index into the islands' flags.
    Stale(usize),
    /// An index into the vectors. A word takes one vector for each of its bits, starting here.
    Vector(usize),
    /// A local variable, which the C++ compiler places.
    Local,
}

pub struct Places {
    by_net: Vec<Place>,
    pub scalars: usize,
    pub vectors: usize,
}

impl Places {
    /// Values lie in the order of their first use, so that a cycle goes through memory in few streams.
    pub fn of(circuit: &Circuit, sharing: &Sharing, schedule: &Schedule) -> Self {
        let mut places = Self { by_net: vec![Place::Local; circuit.nodes.len()], scalars: 0, vectors: 0 };
        let outlives = outlives_its_block(circuit, schedule);
        for step in &schedule.steps {
            schedule.inputs(step, circuit).into_iter().for_each(|net| places.keep(net, circuit, sharing));
            let Work::Compute(net) = step.work else { continue };
            places.by_net[net.0] = match circuit[net] {
                Node::Product { width, .. } => places.vectors(width),
                Node::Read { memory, .. }
                    if matches!(sharing.storage[memory], Storage::Words | Storage::Table) =>
                {
                    places.vectors(circuit.memories[memory].width)
                }
                Node::Bit { word, index } if let Place::Vector(first) = places.get(word) => {
                    Place::Vector(first + index)
                }
                _ if !outlives[net.0] => Place::Local,
                _ if is_vector(net, circuit, sharing) => places.vectors(1),
                _ => places.scalar(),
            };
        }
        circuit.nets().for_each(|net| places.keep(net, circuit, sharing));
        places
    }

    /// Gives a net a place of its own if it is state, and has none yet.
    fn keep(&mut self, net: Net, circuit: &Circuit, sharing: &Sharing) {
        self.by_net[net.0] = match (&circuit[net], self.get(net)) {
            (Node::Constant(level), _) => Place::Constant(*level),
            (Node::Stale(island), _) => Place::Stale(*island),
            (Node::Register(_), Place::Local) if sharing.varies(net) => self.vectors(1),
            (Node::Register(_), Place::Local) => self.scalar(),
            (_, place) => place,
        };
    }

    fn scalar(&mut self) -> Place {
        self.scalars += 1;
        Place::Scalar(self.scalars - 1)
    }

    fn vectors(&mut self, count: usize) -> Place {
        self.vectors += count;
        Place::Vector(self.vectors - count)
    }

    pub fn get(&self, net: Net) -> Place {
        self.by_net[net.0]
    }
}

/// Whether a net is held as a vector. A word that is left in its memory is held as its address, which is a scalar.
pub fn is_vector(net: Net, circuit: &Circuit, sharing: &Sharing) -> bool {
    sharing.varies(net) && !matches!(circuit[net], Node::Read { .. })
}

/// Says for each net whether it is used after the end of the `if` or the function that computed it.
fn outlives_its_block(circuit: &Circuit, schedule: &Schedule) -> Vec<bool> {
    // For each guard that is open, the step at which it was opened.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut blocks = vec![None; circuit.nodes.len()];
    let mut outlives = vec![false; circuit.nodes.len()];
    for (at, step) in schedule.steps.iter().enumerate() {
        if at % STEPS_IN_A_FUNCTION == 0 {
            open = vec![(ROOT, at)];
        }
        let path = schedule.path(step);
        let kept = open.iter().zip(&path).take_while(|((guard, _), wanted)| guard == *wanted).count();
        open.truncate(kept);
        open.extend(path[kept..].iter().map(|guard| (*guard, at)));
        for net in schedule.inputs(step, circuit) {
            outlives[net.0] |= blocks[net.0].is_some_and(|block| !open.contains(&block));
        }
        match step.work {
            Work::Compute(net) => blocks[net.0] = open.last().copied(),
            Work::Test => open.push((step.guard, at)),
            Work::Act(_) => {}
        }
    }
    outlives
}
