//! Prints a design as Verilog, with one file for each module.

mod cases;
mod expr;
mod frame;
mod memory;
mod process;
mod stock;
mod text;
mod waivers;

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::Direction::Output;

use self::expr::ExprPrinter;
use self::frame::frame;
pub use self::stock::module_in_stock_shape;
use self::text::{Lines, comment, indent, list, range};
use self::waivers::Waivers;
use super::design::{Design, Instance, Module, Primitive, Role, Tristate};
use super::expr::NetId;

/// The text of each file, by its path. `logic` prints each module that is not a primitive.
pub fn files(design: &Design, logic: fn(&Design, &Module) -> String) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for module in design.used_modules() {
        let text = match &module.primitive {
            None => logic(design, module),
            Some(Primitive::Memory(memory)) => {
                frame(module, &Waivers::of(design, module), |_| true, memory::sections(module, memory))
            }
            Some(Primitive::Text { code, outputs_are_registers }) => {
                let lines = code.lines().map(String::from).collect();
                frame(module, &Waivers::default(), |_| *outputs_are_registers, vec![lines])
            }
        };
        files.insert(format!("rtl/{}.v", module.name), text);
        files.extend(module.files.clone());
    }
    files
}

/// Prints a module as declarations, continuous assignments, instances and clocked blocks.
pub fn module(design: &Design, module: &Module) -> String {
    let (exprs, waivers) = (ExprPrinter::new(module), Waivers::of(design, module));
    let mut printer = Printer { module, exprs, waivers, procedural: process::procedural_outputs(module) };
    let mut logic = vec![printer.assignments(), printer.combinational()];
    logic.extend(module.instances.iter().map(|instance| printer.instance(design, instance)));
    logic.extend(module.tristates.iter().map(|tristate| printer.tristate(tristate)));
    logic.extend(
        module.processes.iter().enumerate().map(|(number, process)| printer.process(number, process)),
    );

    let sections = [vec![printer.exprs.declarations(), printer.declarations()], logic].concat();
    let is_register = |port| {
        printer.procedural.contains(&port)
            || module
                .aliases
                .get(&port)
                .is_some_and(|id| matches!(module.nets[*id].role, Role::Register { .. }))
    };
    frame(module, &printer.waivers, is_register, sections)
}

struct Printer<'a> {
    module: &'a Module,
    exprs: ExprPrinter<'a>,
    waivers: Waivers,
    /// The outputs that an `always @*` block drives.
    procedural: BTreeSet<NetId>,
}

impl Printer<'_> {
    fn declarations(&self) -> Lines {
        let module = self.module;
        let mut lines = Lines::new();
        for (id, net) in
            module.live_nets().filter(|(id, _)| module.is_internal(*id) && !module.is_temporary(*id))
        {
            let kind = if let Role::Register { .. } = net.role { "reg " } else { "wire" };
            lines.extend(comment(&net.comment));
            lines.extend(self.waivers.cover(id, format!("{kind} {}{};", range(net.width), net.name)));
        }
        for (_, net) in module.live_nets() {
            if let Role::Register { powers_up_zero: true, .. } = net.role {
                lines.push(format!("initial {} = {}'d0;", net.name, net.width));
            }
        }
        lines
    }

    fn assignments(&mut self) -> Lines {
        let module = self.module;
        let assigned = module.drivers.iter().filter(|(id, _)| {
            matches!(module.nets[**id].role, Role::Port(Output) | Role::Local | Role::Term)
                && !module.aliases.contains_key(id)
                && !self.procedural.contains(id)
        });
        assigned
            .map(|(id, value)| format!("assign {} = {};", module.nets[*id].name, self.exprs.print(value)))
            .collect()
    }

    fn instance(&mut self, design: &Design, instance: &Instance) -> Lines {
        let child = &design.modules[instance.module];
        let connection = |(port, _): (NetId, _)| {
            let pin = instance.pins[&port];
            let value = self.exprs.print(self.module.drivers.get(&pin).unwrap_or(&self.module.whole(pin)));
            format!(".{}({value})", child.nets[port].name)
        };
        let connections = list(child.ports().map(connection).collect());
        [vec![format!("{} {} (", child.name, instance.name)], indent(connections), vec![");".to_owned()]]
            .concat()
    }

    fn tristate(&mut self, tristate: &Tristate) -> Lines {
        let module = self.module;
        let [enable, data] =
            [tristate.enable, tristate.write_data].map(|pin| self.exprs.primary(&module.drivers[&pin]));
        let (bus, read) = (&module.nets[tristate.bus], &module.nets[tristate.read_data]);
        let drive = format!("assign {} = {enable} ? {data} : {}'bz;", bus.name, bus.width);
        [drive]
            .into_iter()
            .chain(read.live.then(|| format!("assign {} = {};", read.name, bus.name)))
            .collect()
    }
}
