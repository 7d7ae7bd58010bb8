//! Skips logic that has no enable, but whose inputs seldom change. Such logic keeps its results, and runs again only in
//! the cycle after a guard that changes those inputs has passed.

use std::collections::{BTreeMap, BTreeSet};

use super::circuit::{CHOICE, Circuit, Effect, Net, Node, Store, TRUE};
use super::guards::{Guard, Guards, ROOT};
use super::sharing::Sharing;

/// The fewest gates that are worth a flag.
const WORTH_KEEPING: usize = 8;

/// The guards after whose passing a value may have changed, or `None` if it may change in any cycle.
type Causes = Option<BTreeSet<usize>>;

/// Gates with the same causes, under a guard of their own. That tests whether their results are out of date.
pub struct Island {
    pub guard: usize,
    pub nets: Vec<Net>,
}

struct Survey<'a> {
    circuit: &'a mut Circuit,
    guards: &'a mut Guards,
    actions: BTreeMap<Store, Vec<usize>>,
    causes: BTreeMap<Net, Causes>,
    islands: BTreeMap<BTreeSet<usize>, Island>,
}

/// Makes each register that is loaded in every cycle take its reset as part of that load, unless all lanes share the reset.
/// Synthesis finds such resets in any logic that often gives a constant. One that is held would seem to change its
/// register in every cycle.
pub fn fold_resets(circuit: &mut Circuit) {
    let (sharing, mut loads) = (Sharing::of(circuit), BTreeMap::new());
    for action in std::mem::take(&mut circuit.actions) {
        match action.effect {
            Effect::Load { register, value } if action.when == TRUE => {
                loads.insert(register, (circuit.actions.len(), value));
            }
            Effect::Reset { register, level }
                if sharing.varies(action.when) && loads.contains_key(&register) =>
            {
                let (at, value) = loads[&register];
                let value = circuit.gate(CHOICE, &[action.when, Net(level.into()), value]);
                circuit.actions[at].effect = Effect::Load { register, value };
                continue;
            }
            _ => {}
        }
        circuit.actions.push(action);
    }
}

/// Finds the islands, adds their guards and flags, and moves the loads of settled values under those guards. In the
/// result, each island comes after those that it reads.
pub fn islands(circuit: &mut Circuit, guards: &mut Guards, homes: &[Option<usize>]) -> Vec<Island> {
    let mut actions: BTreeMap<Store, Vec<usize>> = BTreeMap::new();
    for (number, action) in circuit.actions.iter().enumerate() {
        actions.entry(action.target()).or_default().push(number);
    }
    let is_logic = |net: &Net| !circuit[*net].is_given();
    let unguarded = Vec::from_iter(circuit.nets().filter(|net| homes[net.0] == Some(ROOT)).filter(is_logic));
    let mut survey = Survey { circuit, guards, actions, causes: BTreeMap::new(), islands: BTreeMap::new() };

    let mut groups: BTreeMap<BTreeSet<usize>, Vec<Net>> = BTreeMap::new();
    for net in unguarded {
        survey.of_net(net).into_iter().for_each(|causes| groups.entry(causes).or_default().push(net));
    }
    for net in survey.circuit.nets() {
        if matches!(survey.circuit[net], Node::Register(_)) {
            survey.of_net(net);
        }
    }
    for (causes, nets) in groups {
        let has_word = nets.iter().any(|net| !matches!(survey.circuit[*net], Node::Gate { .. }));
        if has_word || nets.len() >= WORTH_KEEPING || survey.islands.contains_key(&causes) {
            survey.island(causes).nets = nets;
        }
    }

    let mut islands = Vec::from_iter(survey.islands);
    islands.sort_by_key(|(causes, _)| causes.len());
    for (causes, island) in &islands {
        let (stale, _) = guards.tree[island.guard].test;
        causes.iter().for_each(|cause| guards.tree[*cause].outdates.push(stale));
    }
    islands.into_iter().map(|(_, island)| island).collect()
}

impl Survey<'_> {
    fn island(&mut self, causes: BTreeSet<usize>) -> &mut Island {
        let number = self.islands.len();
        self.islands.entry(causes).or_insert_with(|| {
            self.guards.tree.push(Guard::new(ROOT, (self.circuit.add(Node::Stale(number)), true)));
            Island { guard: self.guards.tree.len() - 1, nets: Vec::new() }
        })
    }

    fn of_net(&mut self, net: Net) -> Causes {
        if let Some(known) = self.causes.get(&net) {
            return known.clone();
        }
        // A value that depends on its own past never settles.
        self.causes.insert(net, None);
        let causes = match self.circuit[net].clone() {
            Node::Register(_) => self.of_register(net),
            Node::Read { memory, address } => {
                Some(&self.of_all(address)? | &self.of_writers(Store::Memory(memory))?)
            }
            node => self.of_all(node.inputs()),
        };
        self.causes.insert(net, causes.clone());
        causes
    }

    fn of_all(&mut self, nets: Vec<Net>) -> Causes {
        nets.into_iter().try_fold(BTreeSet::new(), |all, net| Some(&all | &self.of_net(net)?))
    }

    fn of_writers(&self, store: Store) -> Causes {
        let guards =
            self.actions.get(&store).into_iter().flatten().map(|action| self.guards.of_actions[*action]);
        guards.map(|guard| (guard != ROOT).then_some(guard)).collect()
    }

    fn of_register(&mut self, register: Net) -> Causes {
        let store = Store::Register(register);
        let actions = self.actions.get(&store).cloned().unwrap_or_default();
        if let [load, resets @ ..] = &actions[..]
            && self.guards.of_actions[*load] == ROOT
        {
            // What a reset has overwritten must be loaded again.
            let resets = BTreeSet::from_iter(resets.iter().map(|reset| self.guards.of_actions[*reset]));
            let causes = &self.of_all(self.circuit.actions[*load].inputs())? | &resets;
            if !causes.contains(&ROOT) {
                self.guards.of_actions[*load] = self.island(causes).guard;
            }
        }
        self.of_writers(store)
    }
}
