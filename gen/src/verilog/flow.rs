//! Statements, and the questions that the back end asks of them.

use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

use super::expr::{Expr, NetId, Op};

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

/// Visits the statements as [`walk`] does, but lets `visit` change the targets and the expressions.
pub fn edit(statements: &mut [Statement], visit: &mut impl FnMut(Option<&mut NetId>, &mut Expr)) {
    for statement in statements {
        match statement {
            Statement::Assign(target, value) => visit(Some(target), value),
            Statement::If(condition, then, otherwise) => {
                visit(None, condition);
                edit(then, visit);
                edit(otherwise, visit);
            }
            Statement::Comment(_) => {}
        }
    }
}

/// The nets that some path assigns.
pub fn targets(statements: &[Statement]) -> BTreeSet<NetId> {
    let mut targets = BTreeSet::new();
    walk(statements, &mut |target, _| targets.extend(target));
    targets
}

/// Splits the statements by the net that they assign, keeping each assignment under its conditions. A question about
/// one net then takes no longer in a large module than in a small one.
pub fn by_target(statements: &[Statement]) -> BTreeMap<NetId, Vec<Statement>> {
    let mut own = BTreeMap::<NetId, Vec<Statement>>::new();
    for statement in statements {
        match statement {
            Statement::Assign(target, _) => own.entry(*target).or_default().push(statement.clone()),
            Statement::If(condition, then, otherwise) => {
                let mut branches = [then, otherwise].map(|branch| by_target(branch));
                for target in BTreeSet::from_iter(branches.iter().flat_map(BTreeMap::keys).copied()) {
                    let [then, otherwise] =
                        branches.each_mut().map(|it| it.remove(&target).unwrap_or_default());
                    own.entry(target).or_default().push(Statement::If(condition.clone(), then, otherwise));
                }
            }
            Statement::Comment(_) => {}
        }
    }
    own
}

/// Whether every path assigns `net`.
pub fn always_assigns(statements: &[Statement], net: NetId) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Assign(target, _) => *target == net,
        Statement::If(_, then, otherwise) => always_assigns(then, net) && always_assigns(otherwise, net),
        Statement::Comment(_) => false,
    })
}

/// The condition under which `net` is assigned.
fn assigns_when(statements: &[Statement], net: NetId) -> Expr {
    let conditions = statements.iter().map(|statement| match statement {
        Statement::Assign(target, _) => Expr::constant(*target == net, 1),
        Statement::If(condition, then, otherwise) => {
            Expr::mux(condition.clone(), assigns_when(then, net), assigns_when(otherwise, net))
        }
        Statement::Comment(_) => Expr::constant(false, 1),
    });
    conditions.fold(Expr::constant(false, 1), |any, one| Expr::binary(Op::Or, any, one))
}

/// What `net` holds after `statements`, as one expression. Paths that leave it with no value are ignored.
pub fn final_value(statements: &[Statement], net: NetId, before: Option<Expr>) -> Option<Expr> {
    let choose = |condition: &Expr, then, otherwise| match (then, otherwise) {
        (Some(then), Some(otherwise)) => Some(Expr::mux(condition.clone(), then, otherwise)),
        (then, otherwise) => then.or(otherwise),
    };
    statements.iter().fold(before, |value, statement| match statement {
        Statement::Assign(target, new) if *target == net => Some(new.clone()),
        Statement::If(condition, then, otherwise) => {
            let (if_then, if_not) = match value {
                _ if always_assigns(then, net) => (None, value),
                _ if always_assigns(otherwise, net) => (value, None),
                // A copy for each branch would double the expression at every such statement.
                Some(ref earlier) if !earlier.is_leaf() => {
                    let this = from_ref(statement);
                    return choose(&assigns_when(this, net), final_value(this, net, None), value);
                }
                _ => (value.clone(), value),
            };
            choose(condition, final_value(then, net, if_then), final_value(otherwise, net, if_not))
        }
        _ => value,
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

/// Returns only the statements that `registers` depend on, with the assignments to any `temporaries` that those read.
///
/// On entry, `wanted` holds the temporaries that later statements read. On return, it holds those that are read
/// before any assignment.
pub fn slice(
    statements: &[Statement],
    registers: &BTreeSet<NetId>,
    temporaries: &BTreeSet<NetId>,
    wanted: &mut BTreeSet<NetId>,
) -> Vec<Statement> {
    let mut kept = Vec::new();
    // A comment describes the statements between it and the next comment, so it is dropped if they all are.
    let (mut has_subject, mut in_comment) = (false, false);
    for statement in statements.iter().rev() {
        let is_comment = matches!(statement, Statement::Comment(_));
        has_subject &= is_comment || !in_comment;
        in_comment = is_comment;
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
            Statement::Comment(_) if has_subject => {
                kept.push(statement.clone());
                continue;
            }
            _ => continue,
        };
        has_subject = true;
        wanted.extend(read.nets().into_iter().filter(|net| temporaries.contains(net)));
    }
    kept.reverse();
    kept
}
