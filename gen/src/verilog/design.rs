//! The back end's own form of a design, which every pass works on: modules, with their nets, logic, instances,
//! tristates and memories.

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::{Direction, PinRegister, Port};
use sandgate_hdl::cores::SramUse;

use super::expr::{Expr, NetId};
use super::flow::{self, Statement};
use super::storage::Declared;
use super::{Refusal, StateRegister};

pub type ModuleId = usize;

#[derive(Default)]
pub struct Design {
    /// One module for each name, however many instances it has. Children come before their parents, so the top is last.
    pub modules: Vec<Module>,
    pub state: Vec<State>,
    pub declared: Vec<Declared>,
    pub on_chip_sram: Option<(String, SramUse)>,
}

/// One instance of a register made with `Reg::holding` or `Reg::probe`.
pub struct State {
    /// The name under which the model gives its value. It is empty for a probe.
    pub holds: String,
    /// The path to its instance from the top module, with dots between the names.
    pub instance: String,
    pub module: ModuleId,
    pub register: NetId,
}

#[derive(Default, PartialEq)]
pub struct Module {
    pub name: String,
    pub summary: String,
    pub nets: Vec<Net>,
    pub instances: Vec<Instance>,
    pub tristates: Vec<Tristate>,
    /// The memory or the hand-written Verilog that it holds in place of statements, if any.
    pub primitive: Option<Primitive>,
    /// The text of each data file that it reads, by path.
    pub files: BTreeMap<String, String>,
    /// Its logic in source order, which `schedule` sorts into `drivers` and `processes`.
    pub statements: Vec<Statement>,
    /// The value of each wire.
    pub drivers: BTreeMap<NetId, Expr>,
    pub processes: Vec<Process>,
    /// Maps each output that is simply a register or a child's output to that net. The net takes the output's name, so
    /// the Verilog needs no assignment between them.
    pub aliases: BTreeMap<NetId, NetId>,
}

#[derive(Clone, PartialEq)]
pub struct Net {
    /// rust-hdl's name for it, with `$` between fields and indexes.
    pub path: String,
    pub name: String,
    pub comment: String,
    pub width: usize,
    pub role: Role,
    /// Whether it is in the Verilog. `prune` clears this.
    pub live: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Port(Direction),
    Local,
    /// A local that the back end adds, for a value that Verilog needs a name for. It is assigned exactly once.
    Term,
    /// Reading it gives `q`, and assigning it sets `d`.
    Register {
        clock: NetId,
        falling_edge: bool,
        powers_up_zero: bool,
    },
    /// The parent's side of a port of an instance, a tristate or a register. The direction is that of the port.
    Pin(Direction),
}

#[derive(PartialEq)]
pub struct Instance {
    pub name: String,
    pub module: ModuleId,
    /// For each port of that module, the net that meets it here.
    pub pins: BTreeMap<NetId, NetId>,
}

#[derive(PartialEq)]
pub struct Tristate {
    pub bus: NetId,
    pub enable: NetId,
    pub write_data: NetId,
    pub read_data: NetId,
}

#[derive(PartialEq)]
pub enum Primitive {
    Memory(Memory),
    /// Verilog written by hand, which no pass can see into.
    Text {
        code: String,
        outputs_are_registers: bool,
    },
}

#[derive(PartialEq)]
pub struct Memory {
    pub depth: usize,
    pub clock: NetId,
    pub read: Access,
    pub write: Option<Access>,
}

#[derive(PartialEq)]
pub struct Access {
    pub enable: NetId,
    pub address: Expr,
    pub data: NetId,
}

/// One `always` block.
#[derive(PartialEq)]
pub struct Process {
    pub clock: Expr,
    pub falling_edge: bool,
    /// The locals that it assigns, and nothing else reads.
    pub temporaries: BTreeSet<NetId>,
    pub body: Vec<Statement>,
}

impl Design {
    pub fn top(&self) -> &Module {
        self.modules.last().expect("a design has a top module")
    }

    /// The top module, and each that has an instance somewhere below it.
    pub fn used_modules(&self) -> impl Iterator<Item = &Module> {
        let mut used = BTreeSet::from([self.modules.len() - 1]);
        for (id, module) in self.modules.iter().enumerate().rev() {
            if used.contains(&id) {
                used.extend(module.instances.iter().map(|instance| instance.module));
            }
        }
        used.into_iter().map(|id| &self.modules[id])
    }

    /// The depth and the width of each instance of a RAM or a ROM in `module`, or anywhere below it.
    pub fn memories(&self, module: &Module) -> Vec<[usize; 2]> {
        match &module.primitive {
            Some(Primitive::Memory(memory)) => vec![[memory.depth, module.nets[memory.read.data].width]],
            _ => module.instances.iter().flat_map(|it| self.memories(&self.modules[it.module])).collect(),
        }
    }

    /// How many products `module` and the modules below it work out.
    pub fn multipliers(&self, module: &Module) -> usize {
        let mut own = module.drivers.values().filter(|value| value.is_product()).count();
        for process in &module.processes {
            flow::walk(&process.body, &mut |_, value| own += usize::from(value.is_product()));
        }
        own + module.instances.iter().map(|it| self.multipliers(&self.modules[it.module])).sum::<usize>()
    }

    pub fn ports(&self) -> Vec<Port> {
        let top = self.top();
        let port = |(id, direction): (NetId, _)| {
            let Net { name, width, .. } = &top.nets[id];
            Port { name: name.clone(), width: *width, direction }
        };
        top.ports().map(port).collect()
    }

    pub fn state_registers(&self) -> Vec<StateRegister> {
        let describe = |state: &State| {
            let module = &self.modules[state.module];
            StateRegister {
                is_lacked: false,
                holds: state.holds.clone(),
                module: module.name.clone(),
                instance: state.instance.clone(),
                name: module.nets[state.register].name.clone(),
                width: module.nets[state.register].width,
            }
        };
        self.state.iter().filter(|state| !state.holds.is_empty()).map(describe).collect()
    }

    /// For each of the top module's outputs that is driven by a register, that register.
    pub fn pin_registers(&self) -> BTreeMap<String, PinRegister> {
        let top = self.top();
        let behind = |(id, _): (NetId, _)| Some((top.nets[id].name.clone(), self.behind(&[], id)?));
        top.ports().filter_map(behind).collect()
    }

    /// Follows a net back through wires and ports to a register that drives it. `path` leads from the top to the module
    /// that has the net.
    fn behind(&self, path: &[&Instance], id: NetId) -> Option<PinRegister> {
        let module = self.module_at(path);
        match (module.nets[id].role, path.split_last()) {
            (Role::Register { falling_edge, .. }, _) => {
                let level = |it: &&Instance| (self.modules[it.module].name.clone(), it.name.clone());
                Some(PinRegister::new(path.iter().map(level).collect(), falling_edge))
            }
            (Role::Pin(Direction::Output), _) => {
                let (instance, port) = module.port_at(id)?;
                self.behind(&[path, &[instance]].concat(), port)
            }
            (Role::Port(Direction::Input), Some((instance, above))) => self.behind(above, instance.pins[&id]),
            (Role::Local | Role::Term, _) => None,
            _ => module.drivers.get(&id)?.nets().into_iter().find_map(|source| self.behind(path, source)),
        }
    }

    /// The module that `path` leads to from the top.
    pub fn module_at(&self, path: &[&Instance]) -> &Module {
        path.last().map_or(self.top(), |instance| &self.modules[instance.module])
    }
}

impl Module {
    pub fn live_nets(&self) -> impl Iterator<Item = (NetId, &Net)> {
        self.nets.iter().enumerate().filter(|(_, net)| net.live)
    }

    pub fn ports(&self) -> impl Iterator<Item = (NetId, Direction)> {
        self.live_nets().filter_map(|(id, net)| match net.role {
            Role::Port(direction) => Some((id, direction)),
            _ => None,
        })
    }

    /// The instance that `pin` meets, and its port there.
    pub fn port_at(&self, pin: NetId) -> Option<(&Instance, NetId)> {
        self.instances.iter().find_map(|instance| {
            instance.pins.iter().find(|(_, net)| **net == pin).map(|(port, _)| (instance, *port))
        })
    }

    /// For each net, the nets that it depends on within a cycle. Paths through instances are left out.
    pub fn wiring(&self) -> Vec<BTreeSet<NetId>> {
        let mut inputs = vec![BTreeSet::new(); self.nets.len()];
        for (id, value) in &self.drivers {
            inputs[*id].extend(value.nets());
        }
        for tristate in &self.tristates {
            inputs[tristate.bus].extend([tristate.enable, tristate.write_data]);
            inputs[tristate.read_data].insert(tristate.bus);
        }
        inputs
    }

    /// Whether this net has taken an output's name, so that the port's declaration is its own too.
    pub fn is_declared_as_port(&self, id: NetId) -> bool {
        self.aliases.iter().any(|(output, source)| *source == id && self.nets[*output].live)
    }

    /// Whether the net has a declaration of its own in the module's body.
    pub fn is_internal(&self, id: NetId) -> bool {
        let net = &self.nets[id];
        let is_named = matches!(
            net.role,
            Role::Local | Role::Term | Role::Register { .. } | Role::Pin(Direction::Output)
        );
        net.live && is_named && !self.is_declared_as_port(id)
    }

    /// Whether the net is a variable inside a clocked block.
    pub fn is_temporary(&self, id: NetId) -> bool {
        matches!(self.nets[id].role, Role::Local | Role::Term) && !self.drivers.contains_key(&id)
    }

    /// Adds a net that the source does not have. It is called `name`, with a number appended if that is taken.
    pub fn invent(&mut self, name: &str, width: usize, role: Role) -> NetId {
        let is_free = |name: &String| {
            self.nets.iter().all(|net| net.name != *name)
                && self.instances.iter().all(|instance| instance.name != *name)
        };
        let name = numbered(name).find(is_free).expect("the names never end");
        self.nets.push(Net { path: name.clone(), name, comment: String::new(), width, role, live: true });
        self.nets.len() - 1
    }

    pub fn whole(&self, id: NetId) -> Expr {
        Expr::net(id, self.nets[id].width)
    }

    pub fn refuse(&self, id: NetId, cause: impl Into<String>) -> Refusal {
        Refusal::new(&self.name, &self.nets[id].path, cause)
    }
}

/// `name`, `name_2`, `name_3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    [name.to_owned()].into_iter().chain((2_usize..).map(move |number| format!("{name}_{number}")))
}
