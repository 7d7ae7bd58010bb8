//! What the constraints and the testbench need to know of a whole design.

use std::collections::BTreeMap;

use rust_hdl::prelude::Verilog;
use sandgate_constraints::PinRegister;
use serde::{Deserialize, Serialize};

use super::expr::NetId;
use super::hierarchy::{Scope, verilog_name};
use super::module::Module;
use super::symbols::Role;

/// A register made with `Reg::holding`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StateRegister {
    /// The model's name for its value.
    pub holds: String,
    pub module: String,
    /// From the top module, with dots.
    pub instance: String,
    pub name: String,
    pub width: usize,
}

#[derive(Default)]
pub struct Survey {
    pub state: Vec<StateRegister>,
    /// A register behind each output that has one.
    pub registers: BTreeMap<String, PinRegister>,
}

/// `path` holds the module and the instance of each level below the top.
pub fn survey(scope: &Scope, path: &[(String, String)]) -> Survey {
    let (Verilog::Combinatorial(block), Some(about)) = (&scope.logic, scope.module()) else {
        return Survey::default();
    };
    let Ok(module) = Module::build(scope, block) else { return Survey::default() };
    let (mut state, mut inner) = (Vec::new(), BTreeMap::new());
    for child in &scope.children {
        if let Some(holds) = child.state() {
            let net =
                module.nets.iter().find(|net| net.path == child.instance).expect("a register has a net");
            let instance = path.iter().map(|(_, instance)| instance.as_str()).collect::<Vec<_>>().join(".");
            state.push(StateRegister {
                holds: holds.to_owned(),
                module: about.name.to_owned(),
                instance,
                name: net.name.clone(),
                width: net.width,
            });
        } else if let Some(about) = child.module() {
            let found =
                survey(child, &[path, &[(about.name.to_owned(), verilog_name(&child.instance))]].concat());
            state.extend(found.state);
            inner.extend(
                found
                    .registers
                    .into_iter()
                    .map(|(port, register)| (format!("{}_{port}", verilog_name(&child.instance)), register)),
            );
        }
    }
    let behind = |id: NetId| match module.nets[id].role {
        Role::Register { falling_edge, .. } => Some(PinRegister::new(path.to_vec(), falling_edge)),
        _ => inner.get(&verilog_name(&module.nets[id].path)).cloned(),
    };
    let outputs = module.drivers.iter().filter(|(id, _)| module.nets[**id].role == Role::Output);
    let registers = outputs.filter_map(|(id, value)| {
        Some((module.nets[*id].name.clone(), value.nets().into_iter().find_map(behind)?))
    });
    Survey { state, registers: registers.collect() }
}
