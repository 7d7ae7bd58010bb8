//! The benchmark's baseline: a module in the shape that rust-hdl's own printer gives it. That printer cannot print
//! this design, because it slices expressions, so this one imitates it. Every register is an instance of its own, and
//! all logic and clocks pass through one `always @(*)`. Rule constants are still folded, which favours the baseline.

use std::collections::BTreeMap;

use rust_hdl::core::ast::VerilogStatement;

use super::Fault;
use super::flow::Statement;
use super::hierarchy::{About, Scope, verilog_name};
use super::lower::lower;
use super::print::{frame, range};
use super::print_expr::ExprPrinter;
use super::symbols::{Net, Role, Symbols};

pub fn module(scope: &Scope, about: &About, block: &[VerilogStatement]) -> Result<String, Fault> {
    let mut symbols = Symbols::of(scope)?;
    symbols
        .nets
        .iter_mut()
        .filter(|net| matches!(net.role, Role::Register { .. }))
        .for_each(|net| net.name += "_q");
    let nets = &symbols.nets;
    let mut exprs = ExprPrinter::new(nets);
    let mut statements = lower(&symbols, block)?;

    // A bidirectional port cannot pass through a block, so it is wired straight to the port that it links to.
    let is_bus = |id: usize| nets[id].role == Role::InOut;
    let mut buses = BTreeMap::new();
    statements.retain(|statement| match statement {
        Statement::Assign(port, value) if value.nets().into_iter().any(is_bus) => {
            buses.insert(nets[*port].name.clone(), exprs.print(value));
            false
        }
        _ => true,
    });

    let mut declarations = Vec::new();
    let mut registers = String::new();
    for Net { name, width, role, .. } in nets {
        let range = range(*width);
        match *role {
            Role::Local | Role::Clock | Role::ChildInput => declarations.push(format!("reg {range}{name};")),
            Role::ChildOutput => declarations.push(format!("wire {range}{name};")),
            Role::Register { clock, falling_edge, powers_up_zero } => {
                let clock = &nets[clock].name;
                let (kind, edge) =
                    (format!("{}_{name}", about.name), if falling_edge { "negedge" } else { "posedge" });
                let power_up = if powers_up_zero { "initial q = 0;" } else { "" };
                declarations.push(format!("reg {range}{name}_d; wire {range}{name};"));
                declarations.push(format!("{kind} {name}_dff (.clock({clock}), .d({name}_d), .q({name}));"));
                registers += &format!(
                    "module {kind} (input wire clock, input wire {range}d, output reg {range}q);\n    \
                     {power_up} always @({edge} clock) q <= d;\nendmodule\n"
                );
            }
            _ => {}
        }
    }
    let children =
        scope.children.iter().filter(|child| child.register().is_none()).map(|child| instance(child, &buses));
    let logic = format!("always @(*) {}", print(&statements, nets, &mut exprs));
    let sections = vec![
        exprs.declarations(),
        declarations,
        children.collect(),
        logic.lines().map(String::from).collect(),
    ];
    Ok(frame(scope, about, |_| true, sections) + &registers)
}

/// `buses` gives what each bidirectional port of a child links to.
fn instance(child: &Scope, buses: &BTreeMap<String, String>) -> String {
    let name = verilog_name(&child.instance);
    let link = |port: &str| &buses[&format!("{name}_{port}")];
    let Some(about) = child.module() else {
        let bus = link("bus");
        return format!(
            "assign {bus} = {name}_write_enable ? {name}_write_data : 'bz; assign {name}_read_data = {bus};"
        );
    };
    let ports = child.ports().map(|(port, _)| match port.direction {
        sandgate_constraints::Direction::InOut => format!(".{}({})", port.name, link(&port.name)),
        _ => format!(".{0}({name}_{0})", port.name),
    });
    format!("{} {name} ({});", about.name, ports.collect::<Vec<_>>().join(", "))
}

fn print(statements: &[Statement], nets: &[Net], exprs: &mut ExprPrinter) -> String {
    let lines = statements.iter().map(|statement| match statement {
        Statement::Assign(id, value) => {
            let suffix = if matches!(nets[*id].role, Role::Register { .. }) { "_d" } else { "" };
            format!("{}{suffix} = {};\n", nets[*id].name, exprs.print(value))
        }
        Statement::If(condition, then, otherwise) => {
            format!(
                "if ({}) {}else {}",
                exprs.print(condition),
                print(then, nets, exprs),
                print(otherwise, nets, exprs)
            )
        }
        Statement::Comment(_) => String::new(),
    });
    format!("begin\n{}end\n", lines.collect::<String>())
}
