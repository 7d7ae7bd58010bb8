//! A tree of tests that lets a cycle skip the logic which no lane needs.
//!
//! A *guard* is one such test, which becomes an `if` in the C++. Each action sits under guards that must all pass for
//! its enable to be high, and each gate sits as deep in the tree as its users allow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::circuit::{Action, Circuit, Effect, Net, Node, TRUE, Test};
use super::sharing::Sharing;

/// The fewest steps that a test must skip to be worth making: first for a test of a scalar, then of a vector.
const WORTH_TESTING: [usize; 2] = [4, 10];
/// About how many gates a product or a memory's word costs.
pub const WORD_COST: usize = 50;

/// For each net and each of its levels, the levels that other nets must then have.
pub type Implications = Vec<[BTreeSet<Test>; 2]>;

/// Guards are numbered from the root, which always runs. Each comes after its parent.
pub const ROOT: usize = 0;

pub struct Guard {
    pub parent: usize,
    pub test: Test,
    /// The flags of the islands that must run in the cycle after it passes.
    pub outdates: Vec<Net>,
}

impl Guard {
    pub fn new(parent: usize, test: Test) -> Self {
        Self { parent, test, outdates: Vec::new() }
    }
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
        let (mut tree, mut known) = (vec![Guard::new(ROOT, (TRUE, true))], BTreeMap::new());
        let mut child = |parent, test: &Test| {
            *known.entry((parent, *test)).or_insert_with(|| {
                tree.push(Guard::new(parent, *test));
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

    /// Returns a guard's test, and those of the guards above it.
    pub fn tests(&self, guard: usize) -> impl Iterator<Item = Test> {
        self.ancestry(guard).map(|it| self.tree[it].test)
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
        let mut is_required = vec![false; self.tree.len()];
        for (action, guard) in circuit.actions.iter().zip(&self.of_actions) {
            costs[*guard] += if matches!(action.effect, Effect::Write { .. }) { WORD_COST } else { 2 };
            self.ancestry(*guard)
                .for_each(|it| is_required[it] |= action.case.tests.contains(&self.tree[it].test));
        }
        let (mut useless, mut waits) = (BTreeSet::new(), vec![false; self.tree.len()]);
        for (index, Guard { parent, test, .. }) in self.tree.iter().enumerate().skip(1).rev() {
            let price = WORTH_TESTING[usize::from(sharing.varies(test.0))];
            if costs[index] < price && !waits[index] && !is_required[index] {
                useless.insert(index);
            }
            costs[*parent] += price / 2;
            waits[*parent] |= waits[index] || useless.contains(&index);
        }
        useless
    }
}

/// Returns, for each action, tests that must pass if it is to have any effect: those of its whole load, of its case, and
/// of its own enable. Of an enable's, those that most actions share come first, and the enable itself last.
fn chains(circuit: &Circuit, sharing: &Sharing) -> Vec<Vec<Test>> {
    let implied = implications(circuit);
    let enables = Vec::from_iter(circuit.actions.iter().flat_map(|action| [action.case.enable, action.when]));
    let is_enable = BTreeSet::from_iter(enables.iter().map(|enable| circuit.is_high(*enable)));
    let mut steering = BTreeSet::new();
    for net in circuit.nets().filter(|net| sharing.varies(*net)) {
        steering.extend(circuit[net].inputs().into_iter().filter(|input| !sharing.varies(*input)));
    }
    // Only a test that often fails is useful. Among hundreds of lanes, a bit of data nearly always has each level in
    // some lane, but a pulse is often low in all of them.
    let often_fails = |&(net, level): &Test| match circuit[net] {
        _ if is_enable.contains(&(net, level)) => true,
        Node::Register(index) if circuit.registers[index].is_flag => level || !sharing.varies(net),
        Node::Gate { .. } => steering.contains(&net),
        _ => false,
    };
    let tests_of = |enable: Net| implied[enable.0][1].iter().copied().filter(often_fails);
    let mut users: BTreeMap<Test, usize> = BTreeMap::new();
    enables.iter().flat_map(|enable| tests_of(*enable)).for_each(|test| *users.entry(test).or_default() += 1);
    let in_order = |enable: Net| {
        let mut tests = Vec::from_iter(tests_of(enable));
        tests.sort_by_key(|test| {
            (*test == circuit.is_high(enable), Reverse(users[test]), sharing.varies(test.0), *test)
        });
        tests
    };
    let chain = |Action { when, case, .. }: &Action| {
        let mut chain = [in_order(case.enable), case.tests.clone(), in_order(*when)].concat();
        let mut seen = BTreeSet::new();
        chain.retain(|test| seen.insert(*test));
        chain
    };
    circuit.actions.iter().map(chain).collect()
}

pub fn implications(circuit: &Circuit) -> Implications {
    let mut implied = Implications::new();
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
