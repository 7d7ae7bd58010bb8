//! What Yosys and nextpnr make of the sand game's Verilog. Every figure is an estimate.

use std::collections::BTreeMap;

use sandgate_gen::{Project, project};
use serde::Serialize;

pub use crate::fit::Speed;
use crate::{ToolError, fit};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Resources {
    pub luts: u32,
    pub registers: u32,
    pub ram_blocks: u32,
}

#[derive(Debug)]
pub struct Size {
    /// With the design flattened.
    pub total: Resources,
    /// Each module's own logic, times its instances.
    pub modules: BTreeMap<String, Resources>,
}

pub fn size(project: &Project) -> Result<Size, ToolError> {
    let fit::Size { total, modules } = fit::size(&upgrade(project)?)?;
    let old = |used: fit::Resources| Resources {
        luts: used.luts,
        registers: used.registers,
        ram_blocks: used.ram_blocks,
    };
    Ok(Size {
        total: old(total),
        modules: modules.into_iter().map(|(name, used)| (name, old(used))).collect(),
    })
}

/// The same project with its logic synthesized to LUTs and registers.
pub fn netlist(project: &Project) -> Result<Project, ToolError> {
    Ok(Project { files: fit::netlist(&upgrade(project)?)?.files, ..project.clone() })
}

/// Nothing, if the design is too large for the proxy.
pub fn speed(project: &Project) -> Result<Option<Speed>, ToolError> {
    fit::speed(&upgrade(project)?, &fit::ICE40)
}

fn upgrade(project: &Project) -> Result<project::Project, ToolError> {
    project.upgrade().map_err(ToolError::during("wire the design"))
}
