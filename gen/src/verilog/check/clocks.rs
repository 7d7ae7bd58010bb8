//! Every register and memory must take one clock, by plain wires from a pin or from a hand-written module.

use sandgate_constraints::Direction::{Input, Output};

use crate::verilog::Refusal;
use crate::verilog::design::{Design, Instance, Module, Primitive, Role};
use crate::verilog::expr::{Kind, NetId};

/// Refuses a second clock, or one that logic makes. Check for loops first, since this would follow a loop of wires for ever.
pub fn clocks(design: &Design) -> Result<(), Refusal> {
    check_below(design, &[], &mut None)
}

/// `path` leads from the top to a module. `first` is the source of the first clock found.
fn check_below(design: &Design, path: &[&Instance], first: &mut Option<String>) -> Result<(), Refusal> {
    let module = design.module_at(path);
    for (user, clock) in clocked(module) {
        let made_by_logic = || module.refuse(user, "its clock is made by logic; use an enable");
        let source = source(design, path, clock).ok_or_else(made_by_logic)?;
        let first = first.get_or_insert_with(|| source.clone());
        if *first != source {
            return Err(module.refuse(user, format!("it takes a second clock, `{source}`, beside `{first}`")));
        }
    }
    module.instances.iter().try_for_each(|child| check_below(design, &[path, &[child]].concat(), first))
}

/// Returns each net that changes on a clock edge, paired with its clock.
fn clocked(module: &Module) -> Vec<(NetId, NetId)> {
    if let Some(Primitive::Memory(memory)) = &module.primitive {
        return vec![(memory.read.data, memory.clock)];
    }
    let registers = module.live_nets().filter_map(|(id, net)| match net.role {
        Role::Register { clock, .. } => Some((id, clock)),
        _ => None,
    });
    registers.collect()
}

/// Follows plain wires back from a net, and returns the path of the pin or the hand-written output where they start.
/// Returns `None` if they lead to logic.
fn source(design: &Design, path: &[&Instance], id: NetId) -> Option<String> {
    let module = design.module_at(path);
    let name = || {
        let levels = path.iter().map(|instance| instance.name.as_str());
        levels.chain([module.nets[id].name.as_str()]).collect::<Vec<_>>().join(".")
    };
    match (module.nets[id].role, path.split_last()) {
        (Role::Port(Input), None) => Some(name()),
        (Role::Port(Input), Some((instance, above))) => source(design, above, instance.pins[&id]),
        (Role::Port(Output), _) if matches!(module.primitive, Some(Primitive::Text { .. })) => Some(name()),
        (Role::Pin(Output), _) => {
            let (instance, port) = module.port_at(id)?;
            source(design, &[path, &[instance]].concat(), port)
        }
        _ => match module.drivers.get(&id)?.kind {
            Kind::Net { id, .. } if module.nets[id].width == 1 => source(design, path, id),
            _ => None,
        },
    }
}
