//! Lint waivers. Some bits survive pruning although nothing reads them, such as the low bits of a product. Each net
//! that has such bits gets a waiver, with the reason, round its declaration alone.

use std::collections::BTreeMap;

use sandgate_constraints::Direction::{InOut, Input, Output};

use super::text::Lines;
use crate::verilog::design::{Design, Module, Primitive, Process, Role};
use crate::verilog::expr::{Expr, NetId};
use crate::verilog::flow;

/// The reason for each net that needs one.
#[derive(Default)]
pub struct Waivers(BTreeMap<NetId, String>);

impl Waivers {
    /// The waivers for a module's ports, wires and registers.
    pub fn of(design: &Design, module: &Module) -> Self {
        let mut reads = Reads::none(module);
        module.drivers.values().for_each(|value| reads.add(value));
        module.processes.iter().for_each(|process| reads.add_process(process));
        let pins = module.instances.iter().flat_map(|instance| instance.pins.values().copied());
        let buses = pins.chain(module.tristates.iter().map(|tristate| tristate.bus));
        buses
            .filter(|id| module.nets[*id].role == Role::Port(InOut))
            .for_each(|id| reads.add(&module.whole(id)));
        if let Some(Primitive::Memory(memory)) = &module.primitive {
            for access in memory.write.iter().chain([&memory.read]) {
                [memory.clock, access.enable, access.data]
                    .into_iter()
                    .for_each(|id| reads.add(&module.whole(id)));
                reads.add(&access.address);
            }
        }

        let waivers = module.live_nets().filter_map(|(id, net)| {
            let if_unread = match net.role {
                Role::Port(Input | InOut) => "the port is part of a fixed interface",
                Role::Register { .. } => "it is there for a testbench",
                Role::Pin(Output) => match module.port_at(id) {
                    Some((instance, _)) if is_shared(design, instance.module) => {
                        "another instance needs the port"
                    }
                    _ => "the port is part of a fixed interface",
                },
                Role::Local | Role::Term => "",
                Role::Port(Output) | Role::Pin(_) => return None,
            };
            Some((id, reads.reason(id, if_unread)?))
        });
        Self(waivers.collect())
    }

    /// The waivers for the variables of one clocked block.
    pub fn within(module: &Module, process: &Process) -> Self {
        let mut reads = Reads::none(module);
        reads.add_process(process);
        Self(process.temporaries.iter().filter_map(|id| Some((*id, reads.reason(*id, "")?))).collect())
    }

    /// The declaration of a net, inside its waiver if it has one.
    pub fn cover(&self, id: NetId, declaration: String) -> Lines {
        match self.0.get(&id) {
            None => vec![declaration],
            Some(reason) => vec![
                format!("/* verilator lint_off UNUSED */  // {reason}"),
                declaration,
                "/* verilator lint_on UNUSED */".to_owned(),
            ],
        }
    }
}

fn is_shared(design: &Design, module: usize) -> bool {
    let instances = design.used_modules().flat_map(|parent| &parent.instances);
    instances.filter(|instance| instance.module == module).count() > 1
}

/// Whether each bit of each net is read.
struct Reads(Vec<Vec<bool>>);

impl Reads {
    fn none(module: &Module) -> Self {
        Self(module.nets.iter().map(|net| vec![false; net.width]).collect())
    }

    fn add(&mut self, expr: &Expr) {
        expr.reads(&mut |id, bits| self.0[id][bits].fill(true));
    }

    fn add_process(&mut self, process: &Process) {
        flow::walk(&process.body, &mut |_, expr| self.add(expr));
    }

    /// The reason for a net's waiver, or `None` if every bit is read. `if_unread` says why the net stays if no bit is.
    fn reason(&self, id: NetId, if_unread: &str) -> Option<String> {
        let read = &self.0[id];
        if !read.contains(&true) {
            return Some(format!("Unread, but {if_unread}."));
        }
        let bits: Vec<usize> = (0..read.len()).rev().filter(|bit| !read[*bit]).collect();
        let runs = bits.chunk_by(|high, low| *high == low + 1).map(|run| match run {
            [high, .., low] => format!("[{high}:{low}]"),
            _ => format!("[{}]", run[0]),
        });
        let runs = runs.collect::<Vec<_>>().join(", ");
        (!bits.is_empty()).then(|| format!("Only part of the value matters here, and not {runs}."))
    }
}
