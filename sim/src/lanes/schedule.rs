//! One clock cycle as a list of steps. State changes in place, so each change must wait for its last reader.

use std::collections::{BTreeMap, BTreeSet};

use super::cases;
use super::circuit::{Action, CHOICE, Circuit, Effect, Net, Node, Store, TRUE};
use super::guards::{Guards, ROOT};
use super::settle::{Island, fold_resets, islands};
use super::sharing::Sharing;

#[derive(Clone, Debug)]
pub enum Work {
    /// Runs the guard's test. The steps under that guard follow.
    Test,
    Compute(Net),
    Act(Action),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub guard: usize,
    pub work: Work,
}

pub struct Schedule {
    pub guards: Guards,
    pub steps: Vec<Step>,
    pub islands: usize,
}

impl Schedule {
    /// Schedules a circuit, and adds to it the gates that the schedule needs. Each load's enable becomes a multiplexer,
    /// so afterwards no load has a `when` of its own.
    pub fn of(circuit: &mut Circuit) -> Self {
        fold_resets(circuit);
        cases::split(circuit);
        let sharing = Sharing::of(circuit);
        let mut guards = Guards::of(circuit, &sharing);
        for (mut action, guard) in std::mem::take(&mut circuit.actions).into_iter().zip(&guards.of_actions) {
            if !sharing.varies(action.when)
                && guards.tests(*guard).any(|test| test == circuit.is_high(action.when))
            {
                action.when = TRUE;
            }
            if let Effect::Load { register, value } = &mut action.effect {
                *value =
                    circuit.gate(CHOICE, &[std::mem::replace(&mut action.when, TRUE), *value, *register]);
            }
            circuit.actions.push(action);
        }
        let mut homes = guards.homes(circuit);
        let islands = islands(circuit, &mut guards, &homes);
        homes.resize(circuit.nodes.len(), Some(ROOT));
        islands
            .iter()
            .for_each(|island| island.nets.iter().for_each(|net| homes[net.0] = Some(island.guard)));
        let mut walk = Walk::new(circuit, &guards, &homes);
        islands.iter().for_each(|island| walk.visit_island(island));
        walk.visit(ROOT);
        let steps = put_off_changes(walk.steps, &guards, &sharing, circuit);
        Self { guards, steps, islands: islands.len() }
    }

    /// The guards that must have passed for a step to run, from the root down.
    pub fn path(&self, step: &Step) -> Vec<usize> {
        let above = self.guards.ancestry(step.guard).skip(usize::from(matches!(step.work, Work::Test)));
        let mut path = Vec::from_iter(above.chain([ROOT]));
        path.reverse();
        path
    }

    pub fn inputs(&self, step: &Step, circuit: &Circuit) -> Vec<Net> {
        inputs(step, &self.guards, circuit)
    }
}

fn inputs(step: &Step, guards: &Guards, circuit: &Circuit) -> Vec<Net> {
    match &step.work {
        Work::Test => vec![guards.tree[step.guard].test.0],
        // A read asks which lanes have passed the tests round it.
        Work::Compute(net) if matches!(circuit[*net], Node::Read { .. }) => {
            circuit[*net].inputs().into_iter().chain(guards.tests(step.guard).map(|(net, _)| net)).collect()
        }
        Work::Compute(net) => circuit[*net].inputs(),
        Work::Act(action) => action.inputs(),
    }
}

/// Returns the register or memory that is read when `net` is used. A memory counts, because its word may be left in
/// place until the bits are wanted.
fn source(net: Net, circuit: &Circuit) -> Option<Store> {
    match circuit[net] {
        Node::Register(_) => Some(Store::Register(net)),
        Node::Read { memory, .. } => Some(Store::Memory(memory)),
        _ => None,
    }
}

/// How a guard, together with those under it, depends on the rest of the circuit and affects it.
#[derive(Clone, Default)]
struct Dealings {
    /// The nets that it uses and that its parent computes.
    imports: Vec<Net>,
    reads: BTreeSet<Store>,
    changes: BTreeSet<Store>,
}

/// Lists the steps with each gate just before its first use, which keeps few values waiting.
struct Walk<'a> {
    circuit: &'a Circuit,
    guards: &'a Guards,
    dealings: Vec<Dealings>,
    is_done: Vec<bool>,
    /// The guards that have no steps yet.
    unvisited: BTreeSet<usize>,
    steps: Vec<Step>,
}

impl<'a> Walk<'a> {
    fn new(circuit: &'a Circuit, guards: &'a Guards, homes: &[Option<usize>]) -> Self {
        let mut dealings = vec![Dealings::default(); guards.tree.len()];
        let gates = circuit.nets().filter_map(|net| Some((homes[net.0]?, circuit[net].inputs())));
        let tests = guards.tree.iter().map(|guard| (guard.parent, vec![guard.test.0]));
        let actions = guards.of_actions.iter().copied().zip(circuit.actions.iter().map(Action::inputs));
        for (user, inputs) in gates.chain(tests).chain(actions) {
            for (guard, net) in
                guards.ancestry(user).flat_map(|guard| inputs.iter().map(move |net| (guard, *net)))
            {
                dealings[guard].reads.extend(source(net, circuit));
                dealings[guard]
                    .imports
                    .extend((homes[net.0] == Some(guards.tree[guard].parent)).then_some(net));
            }
        }
        for (action, guard) in circuit.actions.iter().zip(&guards.of_actions) {
            let is_reset = matches!(action.effect, Effect::Reset { .. });
            for guard in guards.ancestry(*guard).filter(|_| !is_reset) {
                dealings[guard].changes.insert(action.target());
            }
        }
        let is_done = circuit.nodes.iter().map(Node::is_given);
        Self {
            circuit,
            guards,
            dealings,
            is_done: is_done.collect(),
            unvisited: (1..guards.tree.len()).collect(),
            steps: Vec::new(),
        }
    }

    /// Computes an island's gates, which any other step may read. Its loads take their turn among the other guards'.
    fn visit_island(&mut self, &Island { guard, ref nets, .. }: &Island) {
        if !nets.is_empty() {
            self.dealings[guard].imports.clone().into_iter().for_each(|net| self.compute(net, ROOT));
            self.steps.push(Step { guard, work: Work::Test });
            nets.iter().rev().for_each(|net| self.compute(*net, guard));
        }
    }

    fn visit(&mut self, guard: usize) {
        self.unvisited.remove(&guard);
        let (circuit, guards) = (self.circuit, self.guards);
        for (action, _) in circuit.actions.iter().zip(&guards.of_actions).filter(|(_, own)| **own == guard) {
            action.inputs().into_iter().for_each(|net| self.compute(net, guard));
            self.steps.push(Step { guard, work: Work::Act(action.clone()) });
        }
        let mut children = Vec::from_iter(
            self.unvisited.iter().copied().filter(|child| guards.tree[*child].parent == guard),
        );
        for child in &children {
            let needs = [self.dealings[*child].imports.clone(), vec![guards.tree[*child].test.0]];
            needs.into_iter().flatten().for_each(|net| self.compute(net, guard));
        }
        while let Some(child) = self.take_next(&mut children) {
            self.steps.push(Step { guard: child, work: Work::Test });
            self.visit(child);
        }
    }

    /// Removes and returns the child to run next: the one that changes the fewest things that its siblings still have
    /// to read.
    fn take_next(&self, children: &mut Vec<usize>) -> Option<usize> {
        let held_up = |at: &usize| {
            let child = children[*at];
            let is_wanted = |store: &&Store| {
                children.iter().any(|other| *other != child && self.dealings[*other].reads.contains(store))
            };
            self.dealings[child].changes.iter().filter(is_wanted).count()
        };
        (0..children.len()).min_by_key(held_up).map(|at| children.remove(at))
    }

    fn compute(&mut self, net: Net, guard: usize) {
        if !std::mem::replace(&mut self.is_done[net.0], true) {
            self.circuit[net].inputs().into_iter().for_each(|input| self.compute(input, guard));
            self.steps.push(Step { guard, work: Work::Compute(net) });
        }
    }
}

/// Moves each action behind the last step that reads its target. Resets go last of all, since they take priority over
/// loads.
fn put_off_changes(steps: Vec<Step>, guards: &Guards, sharing: &Sharing, circuit: &mut Circuit) -> Vec<Step> {
    let mut reads = BTreeMap::<_, Vec<usize>>::new();
    for (at, step) in steps.iter().enumerate() {
        let read = inputs(step, guards, circuit).into_iter().filter_map(|net| source(net, circuit));
        read.for_each(|store| reads.entry(store).or_default().push(at));
    }
    // A step cannot run in the same cycle as a guard that wants the other level of a scalar.
    let can_meet = |step: &Step, guard: usize| {
        let above = guards.tests(step.guard).skip(usize::from(matches!(step.work, Work::Test)));
        let mut opposed = above.filter(|(net, level)| guards.tests(guard).any(|test| test == (*net, !level)));
        opposed.all(|(net, _)| sharing.varies(net))
    };
    let is_under =
        |at: usize, guard| guard == ROOT || guards.ancestry(steps[at].guard).any(|above| above == guard);
    let write_ports =
        |memory: Store| circuit.actions.iter().filter(|action| action.target() == memory).count();
    let shared =
        BTreeSet::from_iter((0..circuit.memories.len()).map(Store::Memory).filter(|it| write_ports(*it) > 1));

    let mut first_loads = BTreeMap::new();
    for (at, step) in steps.iter().enumerate().rev() {
        if let Work::Act(Action { effect: Effect::Load { register, .. }, .. }) = step.work {
            first_loads.insert(register, at);
        }
    }

    let (mut placed, mut resets, mut last) = (vec![Vec::new(); steps.len()], Vec::new(), Vec::new());
    for (at, step) in steps.iter().enumerate() {
        let (guard, Work::Act(action)) = (step.guard, &step.work) else {
            placed[at].insert(0, step.clone());
            continue;
        };
        let later = reads.get(&action.target()).into_iter().flatten().rev().take_while(|read| **read > at);
        let last_read = later.copied().find(|read| can_meet(&steps[*read], guard)).unwrap_or(at);
        let mut new_place = steps.len();
        let list = match action.effect {
            Effect::Reset { .. } => &mut resets,
            _ if shared.contains(&action.target()) || !is_under(last_read, guard) => &mut last,
            _ if last_read == at => {
                placed[at].insert(0, step.clone());
                continue;
            }
            _ => {
                let is_deeper = |next: &usize| {
                    let Step { guard: own, work } = &steps[*next];
                    let starts_child = matches!(work, Work::Test) && guards.tree[*own].parent == guard;
                    *own != guard && is_under(*next, guard) && !starts_child
                };
                new_place = (last_read + 1..steps.len()).take_while(is_deeper).last().unwrap_or(last_read);
                &mut placed[new_place]
            }
        };
        let (mut action, mut copies) = (action.clone(), Vec::new());
        for operand in action.operands() {
            // A register that will have changed by then is copied now.
            let has_changed = first_loads.get(operand).is_none_or(|load| *load <= new_place);
            if matches!(circuit[*operand], Node::Register(_)) && has_changed {
                *operand = circuit.copy(*operand);
                copies.push(Step { guard, work: Work::Compute(*operand) });
            }
        }
        list.push(Step { guard, work: Work::Act(action) });
        placed[at].splice(..0, copies);
    }
    last.sort_by_key(|step| match step.work {
        Work::Act(Action { effect: Effect::Write { port, .. }, .. }) => port,
        _ => 0,
    });
    placed.into_iter().flatten().chain(last).chain(resets).collect()
}
