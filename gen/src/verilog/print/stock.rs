//! The benchmark's baseline: a module in the shape that rust-hdl's own printer gives it. That printer cannot print
//! these designs, because they slice expressions, so this one imitates it. Every register is an instance of its own,
//! and all logic and clocks pass through one `always @(*)`. Constants are still folded, which favours the baseline.

use sandgate_constraints::Direction::{InOut, Input, Output};

use super::expr::ExprPrinter;
use super::frame::frame;
use super::text::range;
use super::waivers::Waivers;
use crate::verilog::design::{Design, Module, Net, Role};
use crate::verilog::expr::NetId;
use crate::verilog::flow::Statement;

pub fn module_in_stock_shape(design: &Design, module: &Module) -> String {
    // In this shape a register cannot share an output's name, so each gets a suffix.
    let mut nets = module.nets.clone();
    nets.iter_mut().filter(|net| matches!(net.role, Role::Register { .. })).for_each(|net| net.name += "_q");
    let renamed = Module { nets, ..Module::default() };
    let name = |id: NetId| &renamed.nets[id].name;

    let (mut declarations, mut registers) = (Vec::new(), String::new());
    for Net { name: net, width, role, .. } in &renamed.nets {
        let range = range(*width);
        match *role {
            Role::Local | Role::Term | Role::Pin(Input) => declarations.push(format!("reg {range}{net};")),
            Role::Pin(Output) => declarations.push(format!("wire {range}{net};")),
            Role::Register { clock, falling_edge, powers_up_zero } => {
                let (kind, clock) = (format!("{}_{net}", module.name), name(clock));
                let edge = if falling_edge { "negedge" } else { "posedge" };
                let power_up = if powers_up_zero { "initial q = 0;" } else { "" };
                declarations.push(format!("reg {range}{net}_d; wire {range}{net};"));
                declarations.push(format!("{kind} {net}_dff (.clock({clock}), .d({net}_d), .q({net}));"));
                registers += &format!(
                    "module {kind} (input wire clock, input wire {range}d, output reg {range}q);\n    \
                     {power_up} always @({edge} clock) q <= d;\nendmodule\n"
                );
            }
            Role::Port(_) | Role::Pin(InOut) => {}
        }
    }

    let instances = module.instances.iter().map(|instance| {
        let child = &design.modules[instance.module];
        let ports =
            instance.pins.iter().map(|(port, pin)| format!(".{}({})", child.nets[*port].name, name(*pin)));
        format!("{} {} ({});", child.name, instance.name, ports.collect::<Vec<_>>().join(", "))
    });
    let tristates = module.tristates.iter().map(|tristate| {
        let [bus, enable, out, back] =
            [tristate.bus, tristate.enable, tristate.write_data, tristate.read_data].map(name);
        format!("assign {bus} = {enable} ? {out} : 'bz; assign {back} = {bus};")
    });
    let mut exprs = ExprPrinter::new(&renamed);
    let logic = format!("always @(*) {}", print(&module.statements, &renamed.nets, &mut exprs));
    let sections = vec![
        exprs.declarations(),
        declarations,
        instances.chain(tristates).collect(),
        logic.lines().map(String::from).collect(),
    ];
    frame(module, &Waivers::default(), |_| true, sections) + &registers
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
