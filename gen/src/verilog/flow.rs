//! Statements, and the questions that the back end asks of them.

use std::collections::BTreeSet;

use super::expr::{Expr, NetId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    Assign(NetId, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Comment(String),
}

/// Calls `visit` in source order with each expression, and the net it is assigned to unless it is a condition.
pub fn walk<'a>(statements: &'a [Statement], visit: &mut impl FnMut(Option<NetId>, &'a Expr)) {
    for statement in statements {
        match statement {
            Statement::Assign(target, value) => visit(Some(*target), value),
            Statement::If(condition, then, otherwise) => {
                visit(None, condition);
                walk(then, visit);
                walk(otherwise, visit);
            }
            Statement::Comment(_) => {}
        }
    }
}

/// What `net` holds after `statements`, as one expression. Nothing if some path leaves it unassigned.
pub fn final_value(statements: &[Statement], net: NetId, before: Option<Expr>) -> Option<Expr> {
    statements.iter().fold(before, |value, statement| match statement {
        Statement::Assign(target, new) if *target == net => Some(new.clone()),
        Statement::If(condition, then, otherwise) => {
            let (then, otherwise) =
                (final_value(then, net, value.clone()), final_value(otherwise, net, value));
            Some(Expr::mux(condition.clone(), then?, otherwise?))
        }
        _ => value,
    })
}

/// Whether every path assigns `net`.
pub fn always_assigns(statements: &[Statement], net: NetId) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Assign(target, _) => *target == net,
        Statement::If(_, then, otherwise) => always_assigns(then, net) && always_assigns(otherwise, net),
        Statement::Comment(_) => false,
    })
}

/// Adds to `inputs[net]` every net that its assignments read or that decides whether they run.
pub fn collect_inputs(statements: &[Statement], guards: &[NetId], inputs: &mut [BTreeSet<NetId>]) {
    for statement in statements {
        match statement {
            Statement::Assign(target, value) => {
                inputs[*target].extend(guards.iter().copied().chain(value.nets()))
            }
            Statement::If(condition, then, otherwise) => {
                let guards = [guards, &condition.nets()].concat();
                collect_inputs(then, &guards, inputs);
                collect_inputs(otherwise, &guards, inputs);
            }
            Statement::Comment(_) => {}
        }
    }
}

/// The statements that matter to `registers`, with the `temporaries` that they need on the way. `wanted` holds
/// the temporaries that later statements read, and comes back as those that are read before any assignment.
pub fn slice(
    statements: &[Statement],
    registers: &BTreeSet<NetId>,
    temporaries: &BTreeSet<NetId>,
    wanted: &mut BTreeSet<NetId>,
) -> Vec<Statement> {
    let mut kept = Vec::new();
    for statement in statements.iter().rev() {
        let read = match statement {
            Statement::Assign(target, value) if registers.contains(target) || wanted.remove(target) => {
                kept.push(statement.clone());
                value
            }
            Statement::If(condition, then, otherwise) => {
                let mut wanted_by_then = wanted.clone();
                let then = slice(then, registers, temporaries, &mut wanted_by_then);
                let otherwise = slice(otherwise, registers, temporaries, wanted);
                wanted.extend(wanted_by_then);
                if then.is_empty() && otherwise.is_empty() {
                    continue;
                }
                kept.push(Statement::If(condition.clone(), then, otherwise));
                condition
            }
            Statement::Comment(_) if !kept.is_empty() => {
                kept.push(statement.clone());
                continue;
            }
            _ => continue,
        };
        wanted.extend(read.nets().into_iter().filter(|net| temporaries.contains(net)));
    }
    kept.reverse();
    kept
}
