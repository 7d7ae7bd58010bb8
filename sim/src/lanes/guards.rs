//! A tree of tests that lets a cycle skip the logic which no lane needs.
//!
//! A *guard* is one such test, which becomes an `if` in the C++. Each action sits under guards that must all pass for
//! its enable to be high, and each gate sits as deep in the tree as its users allow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::circuit::{Circuit, Effect, Net, Node, TRUE};
use super::sharing::Sharing;

/// The fewest steps that a test must skip to be worth making: first for a test of a scalar, then of a vector.
const WORTH_TESTING: [usize; 2] = [4, 10];
/// About how many gates a product or a memory's word costs.
const WORD_COST: usize = 50;

/// A net and a level. The test passes if the net has that level in any lane.
pub type Test = (Net, bool);

/// Guards are numbered from the root, which always runs. Each comes after its parent.
pub const ROOT: usize = 0;

pub struct Guard {
    pub parent: usize,
    pub test: Test,
}

pub struct Guards {
    pub tree: Vec<Guard>,
    /// Each action's guard.
    pub of_actions: Vec<usize>,
}

impl Guards {
    pub fn of(circuit: &Circuit, sharing: &Sharing) -> Self {
        let mut chains = chains(circuit, sharing);
        loop {
            let guards = Self::from_chains(&chains);
            let useless = guards.useless(circuit, sharing);
            if useless.is_empty() {
                return guards;
            }
            for (chain, guard) in chains.iter_mut().zip(&guards.of_actions) {
                let dropped = Vec::from_iter(guards.ancestry(*guard).filter(|guard| useless.contains(guard)));
                chain.retain(|test| dropped.iter().all(|guard| guards.tree[*guard].test != *test));
            }
        }
    }

    fn from_chains(chains: &[Vec<Test>]) -> Self {
        let (mut tree, mut known) = (vec![Guard { parent: ROOT, test: (TRUE, true) }], BTreeMap::new());
        let mut child = |parent, test: &Test| {
            *known.entry((parent, *test)).or_insert_with(|| {
                tree.push(Guard { parent, test: *test });
                tree.len() - 1
            })
        };
        let of_actions = chains.iter().map(|chain| chain.iter().fold(ROOT, &mut child)).collect();
        Self { tree, of_actions }
    }

    /// Returns a guard and those above it, without the root.
    pub fn ancestry(&self, guard: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(guard), |guard| Some(self.tree[*guard].parent))
            .take_while(|guard| *guard != ROOT)
    }

    /// Returns each net's guard, which is the deepest one that encloses all its users, or `None` if nothing uses the
    /// net.
    pub fn homes(&self, circuit: &Circuit) -> Vec<Option<usize>> {
        let mut homes = vec![None; circuit.nodes.len()];
        let need = |homes: &mut [Option<usize>], net: Net, mut guard: usize| {
            let mut home = homes[net.0].unwrap_or(guard);
            while home != guard {
                (home, guard) = (home.min(guard), self.tree[home.max(guard)].parent);
            }
            homes[net.0] = Some(home);
        };
        self.tree.iter().for_each(|guard| need(&mut homes, guard.test.0, guard.parent));
        for (action, guard) in circuit.actions.iter().zip(&self.of_actions) {
            action.inputs().into_iter().for_each(|net| need(&mut homes, net, *guard));
        }
        for net in circuit.nets().rev() {
            if let Some(guard) = homes[net.0] {
                circuit[net].inputs().into_iter().for_each(|input| need(&mut homes, input, guard));
            }
        }
        homes
    }

    /// Returns the guards that cost more than they skip. A guard is kept for now if one below it is to go, since it may
    /// inherit that one's work.
    fn useless(&self, circuit: &Circuit, sharing: &Sharing) -> BTreeSet<usize> {
        let mut costs = vec![0; self.tree.len()];
        for (node, home) in circuit.nodes.iter().zip(self.homes(circuit)) {
            costs[home.unwrap_or(ROOT)] += match node {
                Node::Gate { .. } => 1,
                Node::Read { .. } | Node::Product { .. } => WORD_COST,
                _ => 0,
            };
        }
        for (action, guard) in circuit.actions.iter().zip(&self.of_actions) {
            costs[*guard] += if matches!(action.effect, Effect::Write { .. }) { WORD_COST } else { 2 };
        }
        let (mut useless, mut waits) = (BTreeSet::new(), vec![false; self.tree.len()]);
        for (index, Guard { parent, test }) in self.tree.iter().enumerate().skip(1).rev() {
            let price = WORTH_TESTING[usize::from(sharing.varies(test.0))];
            if costs[index] < price && !waits[index] {
                useless.insert(index);
            }
            costs[*parent] += price / 2;
            waits[*parent] |= waits[index] || useless.contains(&index);
        }
        useless
    }
}

/// Returns, for each action, tests that must pass if its enable is high. Those that most actions share come first, and
/// the enable itself last.
fn chains(circuit: &Circuit, sharing: &Sharing) -> Vec<Vec<Test>> {
    let implied = implications(circuit);
    let enables = BTreeSet::from_iter(circuit.actions.iter().map(|action| action.when));
    let mut steering = BTreeSet::new();
    for net in circuit.nets().filter(|net| sharing.varies(*net)) {
        steering.extend(circuit[net].inputs().into_iter().filter(|input| !sharing.varies(*input)));
    }
    // Only a test that often fails is useful. Among hundreds of lanes, a bit of data nearly always has each level in
    // some lane, but a pulse is often low in all of them.
    let often_fails = |&(net, level): &Test| match circuit[net] {
        Node::Register(index) if circuit.registers[index].is_flag => level || !sharing.varies(net),
        Node::Gate { .. } if steering.contains(&net) => true,
        _ => level && enables.contains(&net),
    };
    let mut chains = Vec::from_iter(
        circuit
            .actions
            .iter()
            .map(|action| Vec::from_iter(implied[action.when.0][1].iter().copied().filter(often_fails))),
    );
    let mut users: BTreeMap<Test, usize> = BTreeMap::new();
    chains.iter().flatten().for_each(|test| *users.entry(*test).or_default() += 1);
    for (chain, action) in chains.iter_mut().zip(&circuit.actions) {
        chain
            .sort_by_key(|test| (test.0 == action.when, Reverse(users[test]), sharing.varies(test.0), *test));
    }
    chains
}

/// For each net and each of its levels, the levels that other nets must then have.
fn implications(circuit: &Circuit) -> Vec<[BTreeSet<Test>; 2]> {
    let mut implied: Vec<[BTreeSet<Test>; 2]> = Vec::new();
    for net in circuit.nets() {
        implied.push([false, true].map(|level| match &circuit[net] {
            Node::Constant(_) => BTreeSet::new(),
            Node::Gate { table, inputs } => {
                let rows = (0..1 << inputs.len()).filter(|row| (table >> row & 1 == 1) == level);
                let in_row = |row: usize| {
                    let each =
                        inputs.iter().enumerate().flat_map(|(at, input)| &implied[input.0][row >> at & 1]);
                    BTreeSet::from_iter(each.copied())
                };
                let common = rows.map(in_row).reduce(|common, next| &common & &next).unwrap_or_default();
                common.into_iter().chain([(net, level)]).collect()
            }
            _ => [(net, level)].into(),
        }));
    }
    implied
}
