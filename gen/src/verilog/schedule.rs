//! Sorts a module's statements into continuous assignments and clocked blocks.
//!
//! Logic that only registers need goes inside the clocked block, under the conditions that it was written under.
//! So a simulator evaluates it only in the cycles that use it.

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::Direction::{Input, Output};

use super::Refusal;
use super::design::{Module, Process, Role};
use super::expr::{Expr, Kind, NetId};
use super::flow::Statement;
use super::{chain, flow};

/// Sets the module's drivers and processes to what its live nets need.
pub fn schedule(module: &mut Module) -> Result<(), Refusal> {
    if module.primitive.is_none() {
        module.drivers = drivers(module)?;
        module.processes = processes(module)?;
    }
    Ok(())
}

/// Returns the statements that assign a net, out of the `assignments` that [`flow::by_target`] gives. Refuses a net
/// that some path leaves unassigned.
pub fn require_driver<'a>(
    module: &Module,
    assignments: &'a BTreeMap<NetId, Vec<Statement>>,
    id: NetId,
) -> Result<&'a [Statement], Refusal> {
    match assignments.get(&id) {
        Some(own) if module.nets[id].role == Role::Term || flow::always_assigns(own, id) => Ok(own),
        Some(_) => Err(module.refuse(id, "some path leaves it unassigned, which would make a latch")),
        None => Err(module.refuse(id, "nothing drives it")),
    }
}

fn drivers(module: &Module) -> Result<BTreeMap<NetId, Expr>, Refusal> {
    let is_sink = |id: &NetId| matches!(module.nets[*id].role, Role::Port(Output) | Role::Pin(Input));
    let is_local = |id: &NetId| matches!(module.nets[*id].role, Role::Local | Role::Term);
    let mut pending: Vec<NetId> = module.live_nets().map(|(id, _)| id).filter(is_sink).collect();
    let (assignments, mut drivers) = (flow::by_target(&module.statements), BTreeMap::new());
    while let Some(id) = pending.pop() {
        if drivers.contains_key(&id) {
            continue;
        }
        let value = flow::final_value(require_driver(module, &assignments, id)?, id, None)
            .expect("it has an assignment");
        pending.extend(value.nets().into_iter().filter(is_local));
        drivers.insert(id, value);
    }

    // Verilog would give an early reader the final value, where Rust gives it the value so far.
    let (mut read, mut reassigned) = (BTreeSet::new(), None);
    flow::walk(&module.statements, &mut |target, expr| {
        read.extend(expr.nets());
        reassigned = reassigned.or(target.filter(|id| drivers.contains_key(id) && read.contains(id)));
    });
    let cause =
        "it is read before its last assignment, which makes a combinational loop or needs a second `Local`";
    reassigned.map_or(Ok(drivers), |id| Err(module.refuse(id, cause)))
}

fn processes(module: &Module) -> Result<Vec<Process>, Refusal> {
    let mut domains: Vec<(&Expr, bool, BTreeSet<NetId>)> = Vec::new();
    for (id, net) in module.live_nets() {
        let Role::Register { clock, falling_edge, .. } = net.role else { continue };
        let clock = &module.drivers[&clock];
        match domains.iter_mut().find(|domain| (domain.0, domain.1) == (clock, falling_edge)) {
            Some((_, _, registers)) => _ = registers.insert(id),
            None => domains.push((clock, falling_edge, BTreeSet::from([id]))),
        }
    }

    let candidates = (0..module.nets.len()).filter(|id| module.is_temporary(*id)).collect();
    let process = |(clock, falling_edge, registers): (&Expr, _, _)| {
        let mut unassigned = BTreeSet::new();
        let body = flow::slice(&module.statements, &registers, &candidates, &mut unassigned);
        if let Some(id) = unassigned.first() {
            return Err(module.refuse(*id, "some path reads it before assigning it"));
        }
        let temporaries = &flow::targets(&body) & &candidates;
        Ok(Process { clock: clock.clone(), falling_edge, temporaries, body })
    };
    domains.into_iter().map(process).collect()
}

/// Where an output is only a copy of a register or of a child's output, gives that net the output's name. The name
/// then survives even if the port is pruned.
pub fn name_after_outputs(module: &mut Module) {
    for (&output, driver) in &module.drivers {
        if module.nets[output].role == Role::Port(Output)
            && module.nets[output].name != chain::LAST_BIT
            && let Kind::Net { id, .. } = driver.kind
            && driver.width == module.nets[id].width
            && matches!(module.nets[id].role, Role::Register { .. } | Role::Pin(Output))
            && !module.aliases.values().any(|taken| *taken == id)
        {
            module.nets[id].name = module.nets[output].name.clone();
            module.aliases.insert(output, id);
            flow::edit(&mut module.statements, &mut |_, expr| expr.redirect(output, id));
        }
    }
}
