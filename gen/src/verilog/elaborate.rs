//! Builds the design from a rust-hdl block.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rust_hdl::prelude::{Block, Verilog, clog2};
use sandgate_constraints::Direction::InOut;

use super::Refusal;
use super::design::{Access, Design, Instance, Memory, Module, ModuleId, Primitive, Role, State, Tristate};
use super::expr::{Expr, NetId};
use super::hierarchy::{Scope, verilog_name};
use super::lower::lower;
use super::storage::Declared;
use super::symbols::Symbols;

pub fn elaborate(top: &dyn Block) -> Result<Design, Refusal> {
    let mut design = Design::default();
    add_module(&mut design, &Scope::of(top), &[])?;
    Ok(design)
}

/// `path` holds the instance of each level from the top down to `scope`.
fn add_module(design: &mut Design, scope: &Scope, path: &[String]) -> Result<ModuleId, Refusal> {
    let unnamed = || Refusal::new(&scope.instance, &scope.instance, "it has no `About` field to name it");
    let about = scope.module().ok_or_else(unnamed)?;
    let refuse = |cause| Refusal::new(about.name, &scope.instance, cause);
    let mut module = Module {
        name: about.name.to_owned(),
        summary: about.summary.to_owned(),
        files: scope.data_files().collect(),
        ..Module::default()
    };
    let symbols = Symbols::declare(scope, &about, &mut module)?;
    for child in scope.children.iter().filter(|child| child.register().is_none()) {
        add_child(design, &mut module, &symbols, child, path)?;
    }

    let text =
        |code: &str, outputs_are_registers| Primitive::Text { code: code.to_owned(), outputs_are_registers };
    match (&scope.logic, scope.memory_depth()) {
        (Verilog::Combinatorial(block), _) => {
            let buses = lower(&mut module, &symbols, block)?;
            connect_buses(&mut module, &buses)?;
        }
        _ if !scope.children.is_empty() => return Err(refuse("it has children, but no logic to wire them")),
        (Verilog::Custom(code), _) => module.primitive = Some(text(code, true)),
        (Verilog::Wrapper(wrapper), _) => module.primitive = Some(text(&wrapper.code, false)),
        (_, Some(depth)) => module.primitive = Some(Primitive::Memory(memory(&module, &symbols, depth)?)),
        _ => return Err(refuse("it has no logic")),
    }

    // Each module gets a file of its name, and some file systems ignore letter case.
    let id = match design.modules.iter().position(|other| other.name.eq_ignore_ascii_case(about.name)) {
        Some(id) if design.modules[id] == module => id,
        Some(_) => return Err(refuse("another instance has this name but different logic")),
        None => {
            design.modules.push(module);
            design.modules.len() - 1
        }
    };
    if let Some(used) = scope.on_chip_sram() {
        design.on_chip_sram = Some((path.join("."), used));
    }
    let declared =
        |it: &Scope, register| Declared { path: path.to_vec(), module: id, register, purpose: it.purpose() };
    design.declared.extend(scope.memory_depth().map(|_| declared(scope, None)));
    for child in scope.children.iter().filter(|child| child.register().is_some()) {
        let register = symbols.net(&format!("{}$d", child.instance));
        let state =
            |holds: &str| State { holds: holds.to_owned(), instance: path.join("."), module: id, register };
        design.state.extend(child.label().map(state));
        design.declared.push(declared(child, Some(register)));
    }
    Ok(id)
}

fn add_child(
    design: &mut Design,
    parent: &mut Module,
    symbols: &Symbols,
    child: &Scope,
    path: &[String],
) -> Result<(), Refusal> {
    let pin = |port: &str| symbols.net(&format!("{}${port}", child.instance));
    if child.is_tristate() {
        let [bus, enable, write_data, read_data] =
            ["bus", "write_enable", "write_data", "read_data"].map(pin);
        parent.tristates.push(Tristate { bus, enable, write_data, read_data });
    } else if child.module().is_some() {
        let name = verilog_name(&child.instance);
        let id = add_module(design, child, &[path, std::slice::from_ref(&name)].concat())?;
        let module = &design.modules[id];
        let pins = module.ports().map(|(port, _)| (port, pin(&module.nets[port].path))).collect();
        parent.instances.push(Instance { name, module: id, pins });
    } else {
        let cause = "it has no `About` field to name it; for a flip-flop, use `Reg`";
        return Err(Refusal::new(&parent.name, &child.instance, cause));
    }
    Ok(())
}

/// Connects each bidirectional pin of a child straight to the module's own port that `buses` links it to. A pin with
/// no such port is refused.
fn connect_buses(module: &mut Module, buses: &BTreeMap<NetId, NetId>) -> Result<(), Refusal> {
    let is_loose = |id: &NetId| module.nets[*id].role == Role::Pin(InOut) && !buses.contains_key(id);
    if let Some(pin) = (0..module.nets.len()).find(is_loose) {
        return Err(module.refuse(pin, "it is linked to no `InOut` port, and only the chip's pins can float"));
    }
    let pins = module.instances.iter_mut().flat_map(|instance| instance.pins.values_mut());
    for pin in pins.chain(module.tristates.iter_mut().map(|tristate| &mut tristate.bus)) {
        *pin = *buses.get(pin).unwrap_or(pin);
    }
    Ok(())
}

fn memory(module: &Module, symbols: &Symbols, depth: usize) -> Result<Memory, Refusal> {
    let net = |name: &str| symbols.signals.get(name).map(|(id, _)| *id);
    let address_bits = clog2(depth).max(1);
    let access = |[enable, address, data]: [&str; 3]| {
        Some(Access {
            enable: net(enable)?,
            address: Expr::net(net(address)?, address_bits),
            data: net(data)?,
        })
    };
    let read = access(["read", "read_address", "data"]).or_else(|| access(["read", "address", "data"]));
    let Some((clock, read)) = net("clock").zip(read) else {
        return Err(Refusal::new(&module.name, "depth", "it has no logic"));
    };

    let address = read.address.nets()[0];
    if depth == 0 {
        return Err(module.refuse(read.data, "the memory has no words"));
    }
    if module.nets[address].width < address_bits {
        return Err(module.refuse(address, format!("{depth} words need {address_bits} bits of address")));
    }
    let width = module.nets[read.data].width;
    let fits = |word: &str| {
        BigUint::parse_bytes(word.as_bytes(), 16).is_some_and(|word| word.bits() <= width as u64)
    };
    if let Some(index) = module.files.values().flat_map(|text| text.lines()).position(|word| !fits(word)) {
        return Err(module.refuse(read.data, format!("word {index} does not fit in {width} bits")));
    }
    Ok(Memory { depth, clock, read, write: access(["write", "write_address", "write_data"]) })
}
