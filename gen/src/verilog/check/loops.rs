//! No signal may depend on itself within a cycle.

use std::collections::BTreeSet;

use sandgate_constraints::Direction::{InOut, Input};

use crate::verilog::Refusal;
use crate::verilog::design::{Design, Module, Role};
use crate::verilog::expr::NetId;

pub fn loops(design: &Design) -> Result<(), Refusal> {
    // For each net of each module, this holds the module's input ports that the net depends on within a cycle.
    let mut followed: Vec<Vec<BTreeSet<NetId>>> = Vec::new();
    for module in &design.modules {
        let mut inputs = module.wiring();
        for instance in &module.instances {
            for (port, pin) in &instance.pins {
                inputs[*pin].extend(followed[instance.module][*port].iter().map(|port| instance.pins[port]));
            }
        }
        let mut search = Search { module, inputs: &inputs, path: Vec::new(), done: vec![None; inputs.len()] };
        followed.push((0..inputs.len()).map(|id| search.ports_behind(id)).collect::<Result<_, _>>()?);
    }
    Ok(())
}

struct Search<'a> {
    module: &'a Module,
    inputs: &'a [BTreeSet<NetId>],
    /// The nets that the search is in the middle of. Each depends on the next, so meeting one again means a loop.
    path: Vec<NetId>,
    done: Vec<Option<BTreeSet<NetId>>>,
}

impl Search<'_> {
    fn ports_behind(&mut self, id: NetId) -> Result<BTreeSet<NetId>, Refusal> {
        if let Some(ports) = &self.done[id] {
            return Ok(ports.clone());
        }
        if let Some(start) = self.path.iter().position(|earlier| *earlier == id) {
            let ring = [&id].into_iter().chain(self.path[start..].iter().rev());
            let names: Vec<_> = ring.map(|id| self.module.nets[*id].path.replace('$', ".")).collect();
            return Err(self
                .module
                .refuse(id, format!("it is in a combinational loop: {}", names.join(" -> "))));
        }
        self.path.push(id);
        let mut ports = BTreeSet::new();
        for &input in &self.inputs[id] {
            ports.extend(matches!(self.module.nets[input].role, Role::Port(Input | InOut)).then_some(input));
            ports.extend(self.ports_behind(input)?);
        }
        self.path.pop();
        Ok(self.done[id].insert(ports).clone())
    }
}
