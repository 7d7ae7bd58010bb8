//! Prints `always` blocks.

use std::collections::BTreeSet;

use sandgate_constraints::Direction::Output;

use super::Printer;
use super::cases::leading_case;
use super::text::{Lines, comment, indent, range};
use super::waivers::Waivers;
use crate::verilog::design::{Module, Process, Role};
use crate::verilog::expr::{Expr, NetId};
use crate::verilog::flow::{self, Statement};
use crate::verilog::keywords::UPDATE;

const SHORT_LINE: usize = 80;

/// The outputs whose assignments stand in branches that have comments. An `assign` would fold those branches into one
/// long expression, and lose the comments.
pub(super) fn procedural_outputs(module: &Module) -> BTreeSet<NetId> {
    let is_procedural = |id: &NetId| {
        let own = assignments_to(module, &BTreeSet::from([*id]));
        let mut reads_only_wires = true;
        flow::walk(&own, &mut |_, expr| {
            reads_only_wires &=
                expr.nets().into_iter().all(|net| module.nets[net].live && !module.is_temporary(net));
        });
        reads_only_wires && own.iter().any(|it| matches!(it, Statement::If(..)) && has_comment(it))
    };
    let outputs = module.drivers.keys().filter(|id| module.nets[**id].role == Role::Port(Output));
    outputs.copied().filter(|id| !module.aliases.contains_key(id)).filter(is_procedural).collect()
}

fn assignments_to(module: &Module, nets: &BTreeSet<NetId>) -> Vec<Statement> {
    flow::slice(&module.statements, nets, &BTreeSet::new(), &mut BTreeSet::new())
}

fn has_comment(statement: &Statement) -> bool {
    match statement {
        Statement::If(_, then, otherwise) => then.iter().chain(otherwise).any(has_comment),
        other => matches!(other, Statement::Comment(_)),
    }
}

impl Printer<'_> {
    pub(super) fn combinational(&mut self) -> Lines {
        if self.procedural.is_empty() {
            return Lines::new();
        }
        let body = self.statements(&assignments_to(self.module, &self.procedural));
        [vec!["always @* begin".to_owned()], indent(body), vec!["end".to_owned()]].concat()
    }

    pub(super) fn process(&mut self, number: usize, process: &Process) -> Lines {
        if process.body.is_empty() {
            return Lines::new();
        }
        let edge = if process.falling_edge { "negedge" } else { "posedge" };
        let label = match number {
            _ if process.temporaries.is_empty() => String::new(),
            0 => format!(" : {UPDATE}"),
            _ => format!(" : {UPDATE}{number}"),
        };
        let waivers = Waivers::within(self.module, process);
        let mut body = Lines::new();
        for &id in &process.temporaries {
            let net = &self.module.nets[id];
            body.extend(waivers.cover(id, format!("reg {}{};", range(net.width), net.name)));
        }
        body.extend((!body.is_empty()).then(String::new));
        body.extend(self.statements(&process.body));
        let head = format!("always @({edge} {}) begin{label}", self.exprs.print(&process.clock));
        [vec![head], indent(body), vec!["end".to_owned()]].concat()
    }

    fn statements(&mut self, mut statements: &[Statement]) -> Lines {
        let mut lines = Lines::new();
        while let Some(first) = statements.first() {
            if let Some(case) = leading_case(statements, |id| self.module.is_temporary(id)) {
                lines.push(format!("case ({})", self.exprs.print(case.subject)));
                for (constant, body) in case.arms.values() {
                    let head = format!("{}:", self.exprs.print(constant));
                    lines.extend(indent(self.guarded(head, body)));
                }
                lines.extend(indent(self.guarded("default:".to_owned(), case.default)));
                lines.push("endcase".to_owned());
                statements = &statements[case.length..];
                continue;
            }
            match first {
                Statement::Comment(text) => lines.extend(comment(text)),
                Statement::Assign(id, value) => {
                    let arrow = if self.module.is_temporary(*id) || self.procedural.contains(id) {
                        "="
                    } else {
                        "<="
                    };
                    lines.push(format!(
                        "{} {arrow} {};",
                        self.module.nets[*id].name,
                        self.exprs.print(value)
                    ));
                }
                Statement::If(condition, then, otherwise) => {
                    lines.extend(self.conditional(condition, then, otherwise))
                }
            }
            statements = &statements[1..];
        }
        lines
    }

    fn conditional(&mut self, condition: &Expr, then: &[Statement], otherwise: &[Statement]) -> Lines {
        if then.is_empty() {
            return self.conditional(&condition.clone().not(), otherwise, then);
        }
        let head = format!("if ({})", self.exprs.print(condition));
        let (else_head, else_lines) = match otherwise {
            [] => return self.guarded(head, then),
            [Statement::If(condition, then, rest)] => {
                let mut chain = self.conditional_block(condition, then, rest);
                (chain.remove(0), chain)
            }
            _ => ("begin".to_owned(), [indent(self.statements(otherwise)), vec!["end".to_owned()]].concat()),
        };
        [
            vec![head + " begin"],
            indent(self.statements(then)),
            vec![format!("end else {else_head}")],
            else_lines,
        ]
        .concat()
    }

    /// Like `conditional`, but never on one line, to match the branches before it.
    fn conditional_block(&mut self, condition: &Expr, then: &[Statement], otherwise: &[Statement]) -> Lines {
        if then.is_empty() {
            return self.conditional_block(&condition.clone().not(), otherwise, then);
        }
        if !otherwise.is_empty() {
            return self.conditional(condition, then, otherwise);
        }
        let head = format!("if ({}) begin", self.exprs.print(condition));
        [vec![head], indent(self.statements(then)), vec!["end".to_owned()]].concat()
    }

    /// `head` and what it guards, on one line if that is one short assignment.
    fn guarded(&mut self, head: String, body: &[Statement]) -> Lines {
        let lines = self.statements(body);
        match body {
            [] => vec![head + " ;"],
            [Statement::Assign(..)] if head.len() + lines[0].len() < SHORT_LINE => {
                vec![format!("{head} {}", lines[0])]
            }
            _ => [vec![head + " begin"], indent(lines), vec!["end".to_owned()]].concat(),
        }
    }
}
