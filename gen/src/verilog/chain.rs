//! Builds the scan chain: one shift register through every `Reg::holding` in the design. The link reads and writes the
//! state through it, and the design needs no wiring of its own for that.
//!
//! The chain leaves the link at its head, runs through each module's own registers and then its children's, and comes
//! back at the tail. The part inside one module is a *stretch*.

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::Direction::{self, Input, Output};
use sandgate_hdl::cores::link::{STATE_CHAIN, STATE_SHAPE};
use sha2::{Digest, Sha256};

use super::design::{Design, Module, ModuleId, Role};
use super::expr::{Expr, NetId};
use super::flow::Statement;
use super::{Refusal, StateRegister};

const COMMENT: &str = "The link reads and writes the state as one shift register.";
/// The ports that a module gains if a stretch of the chain runs through it.
const PORTS: [(&str, Direction); 3] = [("state_shift", Input), ("state_in", Input), (LAST_BIT, Output)];
/// The ports that a module gains if it has the link inside it, and some of the state outside it.
const LINK_PORTS: [(&str, Direction); 3] =
    [(STATE_CHAIN[0], Output), (STATE_CHAIN[1], Output), (STATE_CHAIN[2], Input)];
/// The port by which the chain leaves a module. A register that drives it must not take its name, as it would another
/// output's, because testbenches find state registers by their own names.
pub const LAST_BIT: &str = "state_out";

/// Adds the chain to a design that has a link, and sorts the design's state into the chain's order, from its head.
/// Gives the checksum of the chain and the `layout` that the link reports, or `None` if there is no link.
pub fn thread(design: &mut Design, layout: &str) -> Result<Option<u32>, Refusal> {
    let Some((owner, mut link, shape)) = find_link(design) else { return Ok(None) };
    let (top, way_out, shift) = (design.modules.len() - 1, way_out(design, owner), link[0]);
    let mut places = order(design, top, "");
    places.sort_by_key(|(_, modules, _)| way_out.iter().position(|id| *id == top || modules.contains(id)));

    let mut ends = BTreeMap::new();
    let inner = order(design, way_out[way_out.len() - 1], "").into_iter().flat_map(|(_, modules, _)| modules);
    for id in BTreeSet::from_iter(inner.filter(|id| !way_out.contains(id))) {
        let ports = PORTS.map(|(name, direction)| design.modules[id].invent(name, 1, Role::Port(direction)));
        add_stretch(design, id, ports, &ends);
        ends.insert(id, ports);
    }
    for step in way_out.windows(2) {
        link = lead_out(design, [step[0], step[1]], link, &ends);
    }
    add_stretch(design, way_out[way_out.len() - 1], link, &ends);

    let place = |instance: &str, register| places.iter().position(|it| it.0 == instance && it.2 == register);
    design.state.sort_by_key(|state| place(&state.instance, state.register));
    let held = design.state.iter().filter(|state| !state.holds.is_empty());
    if held.count() != places.len() {
        let cause = "some instances of a module hold state in a register, and others do not";
        return Err(design.modules[owner].refuse(shift, cause));
    }
    let checksum = checksum(&design.state_registers(), layout);
    design.modules[owner].statements.push(Statement::Assign(shape, Expr::constant(checksum, 32)));
    Ok(Some(checksum))
}

/// The checksum is made odd so that it is never 0, which is the answer of a link that has no checksum.
fn checksum(chain: &[StateRegister], layout: &str) -> u32 {
    let chain: String = chain.iter().map(|it| format!("{} {}\n", it.holds, it.width)).collect();
    let digest = Sha256::digest(chain + layout);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]]) | 1
}

/// The lines of a project's Verilog that make its chain. Two projects with the same lines have the same chain.
pub fn chain_lines(files: &BTreeMap<String, String>) -> Vec<&str> {
    let ports = Vec::from_iter(PORTS.iter().map(|(name, _)| *name).chain(STATE_CHAIN));
    let mut is_shift = false;
    let modules = files.iter().filter(|(path, _)| path.ends_with(".v"));
    let lines = modules.flat_map(|(_, text)| text.lines()).map(|line| line.trim().trim_end_matches(','));
    let own = lines.filter(|line| {
        is_shift = line.ends_with(COMMENT) || is_shift && *line != "end";
        let is_wiring = line.starts_with('.') || line.starts_with("assign ");
        is_shift || is_wiring && ports.iter().any(|port| line.contains(port))
    });
    own.collect()
}

/// Finds the module that has the link as a child. Also gives the nets there that meet the link's three ports for the
/// chain, and the net that takes the checksum.
fn find_link(design: &Design) -> Option<(ModuleId, [NetId; 3], NetId)> {
    design.modules.iter().enumerate().rev().find_map(|(id, module)| {
        module.instances.iter().find_map(|instance| {
            let nets = &design.modules[instance.module].nets;
            let pin =
                |name| instance.pins.iter().find(|(port, _)| nets[**port].name == name).map(|(_, pin)| *pin);
            let [shift, head, tail] = STATE_CHAIN.map(pin);
            Some((id, [shift?, head?, tail?], pin(STATE_SHAPE)?))
        })
    })
}

/// The modules from the link's `owner` outwards, as far as the first that contains all the state.
fn way_out(design: &Design, owner: ModuleId) -> Vec<ModuleId> {
    let count = |module| order(design, module, "").len();
    let parent = |child: &ModuleId| {
        let has_child = |module: &Module| module.instances.iter().any(|it| it.module == *child);
        design.modules.iter().position(has_child).filter(|_| count(*child) < count(design.modules.len() - 1))
    };
    std::iter::successors(Some(owner), parent).collect()
}

/// Runs the chain through the `inner` module, which contains the link, and out through new ports. Gives the nets that
/// meet those ports in its parent.
fn lead_out(
    design: &mut Design,
    [inner, outer]: [ModuleId; 2],
    [shift, head, tail]: [NetId; 3],
    ends: &BTreeMap<ModuleId, [NetId; 3]>,
) -> [NetId; 3] {
    let module = &mut design.modules[inner];
    let ports = LINK_PORTS.map(|(name, direction)| module.invent(name, 1, Role::Port(direction)));
    let passed =
        [(ports[0], shift), (tail, ports[2])].map(|(to, from)| Statement::Assign(to, module.whole(from)));
    module.statements.extend(passed);
    add_stretch(design, inner, [shift, head, ports[1]], ends);
    let parent = &mut design.modules[outer];
    let child =
        parent.instances.iter().position(|it| it.module == inner).expect("it is this module's parent");
    add_pins(parent, child, LINK_PORTS, ports)
}

fn registers(design: &Design, module: ModuleId) -> BTreeSet<NetId> {
    let own = design.state.iter().filter(|state| state.module == module && !state.holds.is_empty());
    own.map(|state| state.register).collect()
}

/// Every state register in this instance and below it, in the chain's order. Each comes as its instance's path, the
/// modules on the way to it, and its net.
fn order(design: &Design, module: ModuleId, instance: &str) -> Vec<(String, Vec<ModuleId>, NetId)> {
    let own = registers(design, module).into_iter().map(|net| (instance.to_owned(), Vec::new(), net));
    let below = design.modules[module].instances.iter().flat_map(|child| {
        let path =
            if instance.is_empty() { child.name.clone() } else { format!("{instance}.{}", child.name) };
        let found = order(design, child.module, &path).into_iter();
        found.map(|(instance, modules, net)| (instance, [vec![child.module], modules].concat(), net))
    });
    own.chain(below).collect()
}

/// Chains a module's own registers, and then its children's, from the net `first` to the net `last`. `ends` has the
/// ports of each module that already has its stretch.
fn add_stretch(
    design: &mut Design,
    id: ModuleId,
    [shift, first, last]: [NetId; 3],
    ends: &BTreeMap<ModuleId, [NetId; 3]>,
) {
    let (registers, module) = (registers(design, id), &mut design.modules[id]);
    let (shift, mut bit) = (module.whole(shift), module.whole(first));
    let mut shifts = Vec::new();
    for register in registers {
        let (whole, top) = (module.whole(register), module.nets[register].width - 1);
        let rest = (top > 0).then(|| whole.slice(0, top)).flatten();
        let leaving = whole.slice(top, 1).expect("a net can be sliced");
        let entering = std::mem::replace(&mut bit, leaving);
        shifts.push(Statement::Assign(register, Expr::concat(rest.into_iter().chain([entering]))));
    }
    if !shifts.is_empty() {
        shifts.insert(0, Statement::Comment(COMMENT.to_owned()));
        module.statements.push(Statement::If(shift.clone(), shifts, Vec::new()));
    }
    for child in 0..module.instances.len() {
        let Some(ports) = ends.get(&module.instances[child].module) else { continue };
        let [own_shift, own_in, own_out] = add_pins(module, child, PORTS, *ports);
        let entering = std::mem::replace(&mut bit, module.whole(own_out));
        module
            .statements
            .extend([Statement::Assign(own_shift, shift.clone()), Statement::Assign(own_in, entering)]);
    }
    module.statements.push(Statement::Assign(last, bit));
}

fn add_pins(
    module: &mut Module,
    child: usize,
    kinds: [(&str, Direction); 3],
    ports: [NetId; 3],
) -> [NetId; 3] {
    std::array::from_fn(|end| {
        let ((name, direction), instance) = (kinds[end], &module.instances[child].name);
        let pin = module.invent(&format!("{instance}_{name}"), 1, Role::Pin(direction));
        module.instances[child].pins.insert(ports[end], pin);
        pin
    })
}
