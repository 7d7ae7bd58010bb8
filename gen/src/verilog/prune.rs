//! Removes the ports, wires, registers and instances that nothing depends on, across the hierarchy.
//!
//! All instances of a module share its file, so it keeps whatever any of them needs.

use std::collections::BTreeSet;

use sandgate_constraints::Direction::{InOut, Input, Output};

use super::Refusal;
use super::design::{Design, Instance, Module, ModuleId, Role};
use super::expr::NetId;
use super::flow;
use super::schedule::schedule;

pub fn prune(design: &mut Design) -> Result<(), Refusal> {
    let mut size = usize::MAX;
    // Once dead logic is gone, a local that also served it may read fewer nets. More may then be dead, so this repeats.
    loop {
        for module in &mut design.modules {
            schedule(module)?;
        }
        let needs = Needs::of(design);
        if needs.size() == std::mem::replace(&mut size, needs.size()) {
            needs.connect_unread_outputs(design);
            return Ok(());
        }
        needs.sweep(design);
    }
}

/// What must stay in the design. Each field has an entry for each module.
struct Needs {
    nets: Vec<BTreeSet<NetId>>,
    /// The ports that are needed from outside. An output that only its own module reads is not among them.
    ports: Vec<BTreeSet<NetId>>,
    /// Whether the module's instances stay even if nothing reads their outputs.
    pinned: Vec<bool>,
}

impl Needs {
    fn of(design: &Design) -> Self {
        let mut needs = Self::roots(design);
        let inputs: Vec<_> = design.modules.iter().map(inputs).collect();
        let mut size = usize::MAX;
        while needs.size() != std::mem::replace(&mut size, needs.size()) {
            for (id, module) in design.modules.iter().enumerate().rev() {
                module.instances.iter().for_each(|instance| needs.cross(design, id, instance));
                let mut pending: Vec<NetId> = needs.nets[id].union(&needs.ports[id]).copied().collect();
                needs.nets[id].extend(&pending);
                while let Some(net) = pending.pop() {
                    pending.extend(inputs[id][net].iter().filter(|input| needs.nets[id].insert(**input)));
                }
            }
        }
        needs
    }

    /// Starts from what testbenches and boards rely on: the ports of the top and its children,
    /// bidirectional buses, and state.
    fn roots(design: &Design) -> Self {
        let mut needs = Self { nets: Vec::new(), ports: Vec::new(), pinned: Vec::new() };
        for (id, module) in design.modules.iter().enumerate() {
            let is_outer = id == design.modules.len() - 1
                || design.top().instances.iter().any(|instance| instance.module == id);
            let is_fixed = is_outer || module.primitive.is_some();
            let ports = module.ports().filter(|(_, direction)| is_fixed || *direction == InOut);
            let state = design.state.iter().filter(|state| state.module == id).map(|state| state.register);
            let state: BTreeSet<NetId> = state.collect();
            needs.pinned.push(
                is_outer
                    || !state.is_empty()
                    || module.ports().any(|(_, direction)| direction == InOut)
                    || module.instances.iter().any(|instance| needs.pinned[instance.module]),
            );
            needs.ports.push(ports.map(|(port, _)| port).collect());
            needs.nets.push(state);
        }
        needs
    }

    fn size(&self) -> usize {
        self.nets.iter().chain(&self.ports).map(BTreeSet::len).sum()
    }

    fn keeps(&self, parent: ModuleId, instance: &Instance) -> bool {
        self.pinned[instance.module] || instance.pins.values().any(|pin| self.nets[parent].contains(pin))
    }

    /// Passes needs down through an instance's outputs, and up through its inputs.
    fn cross(&mut self, design: &Design, parent: ModuleId, instance: &Instance) {
        if !self.keeps(parent, instance) {
            return;
        }
        for (port, pin) in &instance.pins {
            match design.modules[instance.module].nets[*port].role {
                Role::Port(Output) if self.nets[parent].contains(pin) => {
                    self.ports[instance.module].insert(*port)
                }
                Role::Port(Input) if self.nets[instance.module].contains(port) => {
                    self.nets[parent].insert(*pin)
                }
                _ => continue,
            };
        }
    }

    fn sweep(&self, design: &mut Design) {
        for (id, module) in design.modules.iter_mut().enumerate() {
            module.instances.retain(|instance| self.keeps(id, instance));
            for (net_id, net) in module.nets.iter_mut().enumerate() {
                net.live = self.nets[id].contains(&net_id);
                if net.role == Role::Port(Output) && !self.ports[id].contains(&net_id) {
                    net.role = Role::Local;
                }
            }
        }
    }

    /// An output that stays for another instance's sake needs a wire at this one too.
    fn connect_unread_outputs(&self, design: &mut Design) {
        for module in &mut design.modules {
            for instance in &module.instances {
                for port in &self.ports[instance.module] {
                    module.nets[instance.pins[port]].live = true;
                }
            }
        }
    }
}

/// For each net, returns the nets in its module that its value depends on, in the same cycle or through a register.
fn inputs(module: &Module) -> Vec<BTreeSet<NetId>> {
    let mut inputs = module.wiring();
    for process in &module.processes {
        flow::collect_inputs(&process.body, &[], &mut inputs);
    }
    for (id, net) in module.nets.iter().enumerate() {
        if let Role::Register { clock, .. } = net.role {
            inputs[id].insert(clock);
        }
    }
    inputs
}
