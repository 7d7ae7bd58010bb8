//! Splits the loads of vectors into *cases*, by the scalars that steer them.
//!
//! Synthesis turns `if (a) x <= p; else if (b) x <= q;` into gates, which work out both `p` and `q` and then choose. If
//! `a` and `b` are the same in every lane, the code can branch on them as the Verilog did. Each case is the logic with
//! its scalars taken as constants, which is often a small part of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::circuit::{Action, Case, Circuit, Effect, FALSE, Net, Node, TRUE, Test};
use super::guards::{Implications, WORD_COST, implications};
use super::sharing::Sharing;

/// How many operations a split must save in each of its two cases, on average.
const WORTH_SPLITTING: usize = 8;
/// How many of the scalars that steer the most gates are tried.
const TRIED: usize = 12;
const DEEPEST: usize = 8;

pub fn split(circuit: &mut Circuit) {
    let (sharing, implied) = (Sharing::of(circuit), implications(circuit));
    let words = HashMap::<Net, usize>::from_iter(
        circuit
            .flip_flops
            .values()
            .enumerate()
            .flat_map(|(word, bits)| bits.iter().map(move |bit| (*bit, word))),
    );
    // The bits of a register share much of their logic, and so are split alike.
    let mut groups = BTreeMap::<_, Vec<(Net, Net)>>::new();
    let mut others = Vec::new();
    for action in std::mem::take(&mut circuit.actions) {
        match action.effect {
            Effect::Load { register, value } if sharing.varies(register) => {
                groups.entry((action.when, words.get(&register))).or_default().push((register, value));
            }
            _ => others.push(action),
        }
    }
    for ((enable, _), loads) in groups {
        let cone =
            Cone::of(circuit, &sharing, &implied, loads.iter().map(|(_, value)| *value).chain([enable]));
        for tests in cone.cases(circuit, Vec::new()) {
            let nets = cone.rebuilt(circuit, &tests);
            let (when, enable) = (nets[&enable], if tests.is_empty() { TRUE } else { enable });
            let changed = loads.iter().filter(|(register, value)| when != FALSE && nets[value] != *register);
            circuit.actions.extend(changed.map(|(register, value)| Action {
                when,
                effect: Effect::Load { register: *register, value: nets[value] },
                case: Case { enable, tests: tests.clone() },
            }));
        }
    }
    // A register's resets must follow its loads.
    circuit.actions.extend(others);
}

/// All the logic that some nets depend on, in order. Its lists are indexed by a net's place in `nets`.
struct Cone<'a> {
    sharing: &'a Sharing,
    implied: &'a Implications,
    nets: Vec<Net>,
    inputs: Vec<Vec<usize>>,
    outputs: Vec<usize>,
}

/// What is left of a net in one case.
#[derive(Clone, Copy)]
enum Rest {
    Constant(bool),
    /// A mask of the inputs that still matter to a gate.
    Gate(u8),
    Whole,
}

impl<'a> Cone<'a> {
    fn of(
        circuit: &Circuit,
        sharing: &'a Sharing,
        implied: &'a Implications,
        outputs: impl Iterator<Item = Net> + Clone,
    ) -> Self {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(outputs.clone()));
        while let Some(net) = waiting.pop() {
            if found.insert(net) {
                waiting.extend(circuit[net].inputs());
            }
        }
        let nets = Vec::from_iter(found);
        let place = |net: Net| nets.partition_point(|other| *other < net);
        let inputs = nets.iter().map(|net| circuit[*net].inputs().into_iter().map(place).collect()).collect();
        let outputs = outputs.map(place).collect();
        Self { sharing, implied, nets, inputs, outputs }
    }

    /// Returns the tests of each case, among those in which the `tests` so far pass.
    fn cases(&self, circuit: &Circuit, tests: Vec<Test>) -> Vec<Vec<Test>> {
        let (cost, steered) = self.survey(circuit, &tests);
        let mut scalars = Vec::from_iter(steered);
        scalars.sort_by_key(|(_, gates)| Reverse(*gates));
        let halves = |net: Net| [true, false].map(|level| [&tests[..], &[(net, level)]].concat());
        let tried = scalars.into_iter().take(if tests.len() < DEEPEST { TRIED } else { 0 });
        let costs = tried
            .map(|(net, _)| (halves(net).iter().map(|it| self.survey(circuit, it).0).sum::<usize>(), net));
        match costs.min().filter(|(both, _)| both / 2 + WORTH_SPLITTING.max(cost / 16) <= cost) {
            Some((_, net)) => halves(net).into_iter().flat_map(|tests| self.cases(circuit, tests)).collect(),
            None => vec![tests],
        }
    }

    /// Returns about how many vector operations a case takes, and how many of its gates each scalar steers.
    fn survey(&self, circuit: &Circuit, tests: &[Test]) -> (usize, BTreeMap<Net, usize>) {
        let (rests, mut is_needed) = (self.rests(circuit, tests), vec![false; self.nets.len()]);
        self.outputs.iter().for_each(|at| is_needed[*at] = true);
        let (mut cost, mut steered) = (0, BTreeMap::new());
        let [values @ .., enable] = &self.outputs[..] else { unreachable!("the enable is the last output") };
        match rests[*enable] {
            Rest::Constant(false) => return (cost, steered),
            // Each bit must choose between its new value and its old one.
            _ if self.varies(circuit, &rests, *enable) => cost += 4 * values.len(),
            _ => cost += values.len(),
        }
        for at in (0..self.nets.len()).rev() {
            if !is_needed[at] || !self.sharing.varies(self.nets[at]) {
                continue;
            }
            let inputs = self.live_inputs(&rests, at);
            cost += match circuit[self.nets[at]] {
                Node::Gate { .. } => inputs.clone().count().saturating_sub(1),
                Node::Read { .. } | Node::Product { .. } => WORD_COST,
                _ => 0,
            };
            for input in inputs {
                is_needed[input] = true;
                if !self.sharing.varies(self.nets[input]) && !matches!(rests[input], Rest::Constant(_)) {
                    *steered.entry(self.nets[input]).or_default() += 1;
                }
            }
        }
        (cost, steered)
    }

    fn live_inputs<'b>(&'b self, rests: &[Rest], at: usize) -> impl Iterator<Item = usize> + Clone + use<'b> {
        let rest = rests[at];
        let is_live = move |number: usize| match rest {
            Rest::Constant(_) => false,
            Rest::Gate(mask) => mask >> number & 1 == 1,
            Rest::Whole => true,
        };
        self.inputs[at]
            .iter()
            .enumerate()
            .filter(move |(number, _)| is_live(*number))
            .map(|(_, input)| *input)
    }

    /// Whether a net still differs between lanes in a case.
    fn varies(&self, circuit: &Circuit, rests: &[Rest], at: usize) -> bool {
        let mut varies = Vec::new();
        for (own, net) in self.nets[..=at].iter().enumerate() {
            varies.push(match circuit[*net] {
                Node::Gate { .. } => self.live_inputs(rests, own).any(|input| varies[input]),
                _ => self.sharing.varies(*net),
            });
        }
        varies[at]
    }

    fn rests(&self, circuit: &Circuit, tests: &[Test]) -> Vec<Rest> {
        let known = BTreeMap::from_iter(
            tests.iter().flat_map(|(net, level)| &self.implied[net.0][usize::from(*level)]).copied(),
        );
        let mut rests = Vec::with_capacity(self.nets.len());
        for (net, inputs) in self.nets.iter().zip(&self.inputs) {
            rests.push(match (known.get(net), &circuit[*net]) {
                (Some(level), _) | (_, Node::Constant(level)) => Rest::Constant(*level),
                (_, Node::Gate { table, .. }) => rest_of(*table, inputs.iter().map(|at| rests[*at])),
                _ => Rest::Whole,
            });
        }
        rests
    }

    /// Adds the logic of one case to the circuit, and returns the net that stands for each of the cone's.
    fn rebuilt(&self, circuit: &mut Circuit, tests: &[Test]) -> HashMap<Net, Net> {
        let mut nets = Vec::<Net>::new();
        for ((net, inputs), rest) in self.nets.iter().zip(&self.inputs).zip(self.rests(circuit, tests)) {
            let inputs = Vec::from_iter(inputs.iter().map(|at| nets[*at]));
            nets.push(match (rest, &circuit[*net]) {
                (Rest::Constant(level), _) => Net(level.into()),
                (_, Node::Gate { table, inputs: old }) if self.sharing.varies(*net) && *old != inputs => {
                    circuit.gate(*table, &inputs)
                }
                _ => *net,
            });
        }
        self.nets.iter().copied().zip(nets).collect()
    }
}

/// What is left of a gate, given what is left of its `inputs`.
fn rest_of(table: u8, inputs: impl ExactSizeIterator<Item = Rest>) -> Rest {
    const ROWS_WITH_INPUT: [u8; 3] = [0xaa, 0xcc, 0xf0];
    let (count, mut rows) = (inputs.len(), u8::MAX >> (8 - (1 << inputs.len())));
    for (input, high) in inputs.zip(ROWS_WITH_INPUT) {
        if let Rest::Constant(level) = input {
            rows &= if level { high } else { !high };
        }
    }
    let matters = |input: &usize| {
        let distance = 1 << input;
        (table ^ table >> distance) & rows & rows >> distance & !ROWS_WITH_INPUT[*input] != 0
    };
    match (0..count).filter(matters).fold(0, |mask, input| mask | 1 << input) {
        0 => Rest::Constant(table & rows != 0),
        mask => Rest::Gate(mask),
    }
}
