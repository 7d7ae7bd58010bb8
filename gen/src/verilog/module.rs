//! Sorts a block's statements into continuous assignments and clocked blocks.
//!
//! Logic that only registers need goes inside the clocked block, under the conditions that it was written under.
//! So a simulator evaluates it only in the cycles that use it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rust_hdl::core::ast::VerilogStatement;

use super::Fault;
use super::expr::{Expr, Kind, NetId};
use super::flow::{self, Statement};
use super::hierarchy::{Scope, verilog_name};
use super::keywords;
use super::lower::lower;
use super::symbols::{Net, Role, Symbols};

/// One `always` block.
pub struct Process {
    pub clock: Expr,
    pub falling_edge: bool,
    pub temporaries: BTreeSet<NetId>,
    pub body: Vec<Statement>,
}

pub struct Module {
    pub nets: Vec<Net>,
    /// The nets that an output or a child depends on, and every port.
    pub live: BTreeSet<NetId>,
    /// What drives each live output, local and child input.
    pub drivers: BTreeMap<NetId, Expr>,
    /// Outputs that are simply a register or a child's output, which then takes the output's name.
    pub aliases: BTreeMap<NetId, NetId>,
    pub processes: Vec<Process>,
}

impl Module {
    pub fn build(scope: &Scope, block: &[VerilogStatement]) -> Result<Self, Fault> {
        let symbols = Symbols::of(scope)?;
        let statements = lower(&symbols, block)?;
        let nets = symbols.nets;

        let mut inputs = vec![BTreeSet::new(); nets.len()];
        flow::collect_inputs(&statements, &[], &mut inputs);
        for (id, net) in nets.iter().enumerate() {
            if let Role::Register { clock, .. } = net.role {
                inputs[id].insert(clock);
            }
        }
        let is_register = |id: NetId| matches!(nets[id].role, Role::Register { .. });
        let roots = (0..nets.len())
            .filter(|id| !is_register(*id) && !matches!(nets[*id].role, Role::Local | Role::Clock));
        let live = reach(roots.clone(), &inputs, |_| true);
        let clocks = live.iter().copied().filter(|id| nets[*id].role == Role::Clock);
        let mut continuous = reach(roots.chain(clocks), &inputs, |id| !is_register(id));
        continuous.retain(|id| {
            matches!(nets[*id].role, Role::Output | Role::Local | Role::ChildInput | Role::Clock)
        });

        let mut module =
            Self { nets, live, drivers: BTreeMap::new(), aliases: BTreeMap::new(), processes: Vec::new() };
        module.add_drivers(&statements, &continuous)?;
        module.add_processes(statements)?;
        module.add_aliases();
        module.check_names(scope)?;
        Ok(module)
    }

    fn fault(&self, id: NetId, cause: &str) -> Fault {
        Fault::new(&self.nets[id].path, cause)
    }

    fn add_drivers(&mut self, statements: &[Statement], continuous: &BTreeSet<NetId>) -> Result<(), Fault> {
        // Verilog would give an early reader the final value, where Rust gives it the value so far.
        let (mut read, mut reassigned) = (BTreeSet::new(), None);
        flow::walk(statements, &mut |target, expr| {
            read.extend(expr.nets());
            reassigned = reassigned.or(target.filter(|id| continuous.contains(id) && read.contains(id)));
        });
        if let Some(id) = reassigned {
            return Err(self.fault(id, "it is read before its last assignment; use a second `Local`"));
        }
        for &id in continuous {
            let value = flow::final_value(statements, id, None);
            self.drivers.insert(id, value.ok_or_else(|| self.fault(id, LATCH))?);
        }
        Ok(())
    }

    fn add_processes(&mut self, mut statements: Vec<Statement>) -> Result<(), Fault> {
        let mut domains: Vec<(Expr, bool, BTreeSet<NetId>)> = Vec::new();
        for &id in &self.live {
            let Role::Register { clock, falling_edge, .. } = self.nets[id].role else { continue };
            let clock = &self.drivers[&clock];
            if !matches!(clock.kind, Kind::Net { .. }) {
                return Err(self.fault(id, "its clock must be a plain signal"));
            }
            if !flow::always_assigns(&statements, id) {
                return Err(self.fault(id, LATCH));
            }
            drop_initial_hold(&mut statements, id, self.nets[id].width);
            match domains.iter_mut().find(|domain| (&domain.0, domain.1) == (clock, falling_edge)) {
                Some((_, _, registers)) => _ = registers.insert(id),
                None => domains.push((clock.clone(), falling_edge, BTreeSet::from([id]))),
            }
        }

        let is_temporary = |id: &NetId| self.nets[*id].role == Role::Local && !self.drivers.contains_key(id);
        let candidates = (0..self.nets.len()).filter(is_temporary).collect();
        for (clock, falling_edge, registers) in domains {
            let mut unassigned = BTreeSet::new();
            let body = flow::slice(&statements, &registers, &candidates, &mut unassigned);
            if let Some(id) = unassigned.first() {
                return Err(self.fault(*id, "some path reads it before assigning it"));
            }
            let mut temporaries = BTreeSet::new();
            flow::walk(&body, &mut |target, _| {
                temporaries.extend(target.filter(|id| candidates.contains(id)))
            });
            self.processes.push(Process { clock, falling_edge, temporaries, body });
        }
        Ok(())
    }

    fn add_aliases(&mut self) {
        for (&output, driver) in
            self.drivers.iter().filter(|(id, _)| self.nets[**id].role == Role::Output).collect::<Vec<_>>()
        {
            if let Kind::Net { id, .. } = driver.kind
                && driver.width == self.nets[id].width
                && matches!(self.nets[id].role, Role::Register { .. } | Role::ChildOutput)
                && !self.aliases.values().any(|taken| *taken == id)
            {
                self.nets[id].name = self.nets[output].name.clone();
                self.aliases.insert(output, id);
            }
        }
    }

    /// Whether the net is declared in the module's body, under a name of its own.
    pub fn is_internal(&self, id: NetId) -> bool {
        matches!(self.nets[id].role, Role::Local | Role::Register { .. } | Role::ChildOutput)
            && self.live.contains(&id)
            && !self.aliases.values().any(|alias| *alias == id)
    }

    fn check_names(&self, scope: &Scope) -> Result<(), Fault> {
        let ports = scope.ports().map(|(port, _)| port.name);
        let internals =
            (0..self.nets.len()).filter(|id| self.is_internal(*id)).map(|id| self.nets[id].name.clone());
        let instances = scope
            .children
            .iter()
            .filter(|child| child.is_instance())
            .map(|child| verilog_name(&child.instance));
        let mut taken = HashSet::new();
        for name in ports.chain(internals).chain(instances) {
            if keywords::is_reserved(&name) {
                return Err(Fault::new(&name, "its name is reserved in Verilog"));
            }
            if !taken.insert(name.clone()) {
                return Err(Fault::new(&name, "two signals would have this name in Verilog"));
            }
        }
        Ok(())
    }
}

const LATCH: &str = "some path leaves it unassigned, which would make a latch";

/// `start`, and all that it depends on through nets that pass `through`.
fn reach(
    start: impl Iterator<Item = NetId>,
    inputs: &[BTreeSet<NetId>],
    through: impl Fn(NetId) -> bool,
) -> BTreeSet<NetId> {
    let mut pending: Vec<NetId> = start.collect();
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if through(id) && found.insert(id) {
            pending.extend(&inputs[id]);
        }
    }
    found
}

/// rust-hdl needs `d = q` to hold a register's value. A clocked block does that unasked.
fn drop_initial_hold(statements: &mut Vec<Statement>, register: NetId, width: usize) {
    let assigns = |statement: &Statement| {
        let mut found = false;
        flow::walk(std::slice::from_ref(statement), &mut |target, _| found |= target == Some(register));
        found
    };
    let hold = Statement::Assign(register, Expr::net(register, width));
    if let Some(first) = statements.iter().position(assigns).filter(|first| statements[*first] == hold) {
        statements.remove(first);
    }
}
