//! Removes the assignments that only keep a register's value, which are called holds here. rust-hdl needs `d = q` for
//! that, but in a clocked block of Verilog a register that is not assigned keeps its value anyway.

use std::collections::{BTreeMap, BTreeSet};

use super::Refusal;
use super::design::{Module, Role};
use super::expr::{Expr, NetId};
use super::flow::{self, Statement};
use super::schedule::require_driver;

pub fn make_implicit(module: &mut Module) -> Result<(), Refusal> {
    let (assignments, mut holds) = (flow::by_target(&module.statements), Holds::default());
    for (id, _) in module.nets.iter().enumerate().filter(|(_, net)| matches!(net.role, Role::Register { .. }))
    {
        require_driver(module, &assignments, id)?;
        holds.values.insert(id, module.whole(id));
    }
    holds.remove(&mut module.statements);
    holds.overriding.into_iter().for_each(|register| assign_through_local(module, register));
    Ok(())
}

#[derive(Default)]
struct Holds {
    /// For each register, the expression that a hold assigns to it, which is the register itself.
    values: BTreeMap<NetId, Expr>,
    /// The registers that some path has assigned so far.
    assigned: BTreeSet<NetId>,
    /// The registers with a hold that had to stay, because it undoes an earlier assignment.
    overriding: BTreeSet<NetId>,
}

impl Holds {
    /// Removes the needless holds from `statements`, and returns the registers that these statements are
    /// the first to assign.
    fn remove(&mut self, statements: &mut Vec<Statement>) -> Vec<NetId> {
        let mut fresh = Vec::new();
        statements.retain_mut(|statement| {
            match statement {
                Statement::Assign(target, value) if self.values.get(target) == Some(value) => {
                    let must_stay = self.assigned.contains(target);
                    self.overriding.extend(must_stay.then_some(*target));
                    return must_stay;
                }
                Statement::Assign(target, _) => {
                    fresh.extend(self.assigned.insert(*target).then_some(*target))
                }
                Statement::If(_, then, otherwise) => {
                    let by_then = self.remove(then);
                    by_then.iter().for_each(|register| _ = self.assigned.remove(register));
                    fresh.extend(self.remove(otherwise));
                    fresh.extend(by_then.into_iter().filter(|register| self.assigned.insert(*register)));
                }
                Statement::Comment(_) => {}
            }
            true
        });
        fresh
    }
}

/// Works the register's next value out in a local, and assigns the register once.
fn assign_through_local(module: &mut Module, register: NetId) {
    let net = &module.nets[register];
    let next = module.invent(&format!("{}_next", net.name), net.width, Role::Local);
    flow::edit(&mut module.statements, &mut |target, _| {
        if let Some(target) = target.filter(|target| **target == register) {
            *target = next;
        }
    });
    module.statements.insert(0, Statement::Assign(next, module.whole(register)));
    module.statements.push(Statement::Assign(register, module.whole(next)));
}
