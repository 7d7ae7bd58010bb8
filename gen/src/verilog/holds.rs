//! rust-hdl needs `d = q` to hold a register's value. A clocked block does that unasked.

use super::Refusal;
use super::design::{Module, Role};
use super::expr::{Expr, NetId};
use super::flow::{self, Statement};
use super::schedule::require_driver;

pub fn make_implicit(module: &mut Module) -> Result<(), Refusal> {
    for register in 0..module.nets.len() {
        if matches!(module.nets[register].role, Role::Register { .. }) {
            require_driver(module, register)?;
            let mut holds = Holds { register, value: module.whole(register), overrides: false };
            holds.remove(&mut module.statements, false);
            if holds.overrides {
                assign_through_local(module, register);
            }
        }
    }
    Ok(())
}

struct Holds {
    register: NetId,
    value: Expr,
    /// Whether one had to stay, because it undoes an earlier assignment.
    overrides: bool,
}

impl Holds {
    /// `assigned` and the result say whether some path has assigned the register, before and after.
    fn remove(&mut self, statements: &mut Vec<Statement>, mut assigned: bool) -> bool {
        statements.retain_mut(|statement| {
            match statement {
                Statement::Assign(target, value) if *target == self.register => {
                    let holds = *value == self.value;
                    if holds && !assigned {
                        return false;
                    }
                    self.overrides |= holds;
                    assigned = true;
                }
                Statement::If(_, then, otherwise) => {
                    assigned = self.remove(then, assigned) | self.remove(otherwise, assigned);
                }
                _ => {}
            }
            true
        });
        assigned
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
