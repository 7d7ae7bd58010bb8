//! A Verilog-2001 back end for rust-hdl's syntax tree.
//!
//! rust-hdl's own printer widens arithmetic, drops brackets and makes a module of every flip-flop. This one
//! gives every expression Rust's width, and refuses what it cannot translate faithfully. `elaborate` puts the
//! whole design into one form, and all else is a pass over it.

mod chain;
mod check;
mod constant;
mod design;
mod elaborate;
mod expr;
mod flow;
mod hierarchy;
mod holds;
mod keywords;
mod lower;
mod print;
mod prune;
mod schedule;
mod storage;
mod symbols;

use std::collections::BTreeMap;

use rust_hdl::prelude::Block;
use sandgate_constraints::{PinRegister, Port};
use sandgate_hdl::cores::SramUse;
use serde::{Deserialize, Serialize};

pub use self::chain::chain_lines;
use self::elaborate::elaborate;
pub use self::storage::{Purpose, Storage, WORDS};

/// Hardware that has no faithful translation.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot translate `{signal}` in module {module}: {cause}")]
pub struct Refusal {
    pub module: String,
    pub signal: String,
    pub cause: String,
}

impl Refusal {
    fn new(module: &str, path: &str, cause: impl Into<String>) -> Self {
        Self { module: module.to_owned(), signal: path.replace('$', "."), cause: cause.into() }
    }
}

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
    /// A project of an earlier release lacks it, and so can only start with the value that it has at power-up.
    pub is_lacked: bool,
}

/// A design as Verilog, and what its constraints and its testbench need to know of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Translation {
    /// `rtl/<module>.v` for each module, and the data files that they read.
    pub files: BTreeMap<String, String>,
    /// The top module's.
    pub ports: Vec<Port>,
    /// The register that drives each of those outputs, if one does.
    pub registers: BTreeMap<String, PinRegister>,
    /// If the design has a link, in the order in which that shifts them.
    pub state: Vec<StateRegister>,
    /// If the design has a link, the checksum that this reports of those registers and of the layout.
    pub shape: Option<u32>,
    /// Every register and memory, those of the state included.
    pub storage: Vec<Storage>,
    /// The instance of the block RAM that stands in for an SRAM, and what it holds.
    pub on_chip_sram: Option<(String, SramUse)>,
}

impl Translation {
    pub fn of(top: &dyn Block) -> Result<Self, Refusal> {
        Self::with_layout(top, "")
    }

    /// `layout` is a text that says where in its memories the design keeps its state.
    pub(crate) fn with_layout(top: &dyn Block, layout: &str) -> Result<Self, Refusal> {
        let mut design = elaborate(top)?;
        let shape = chain::thread(&mut design, layout)?;
        for module in &mut design.modules {
            schedule::schedule(module)?;
            schedule::name_after_outputs(module);
            holds::make_implicit(module)?;
        }
        check::loops(&design)?;
        check::clocks(&design)?;
        prune::prune(&mut design)?;
        check::registers(&design)?;
        check::names(&design)?;
        Ok(Self {
            files: print::files(&design, print::module),
            ports: design.ports(),
            registers: design.pin_registers(),
            state: design.state_registers(),
            shape,
            storage: storage::list(&design),
            on_chip_sram: design.on_chip_sram,
        })
    }
}

/// The files of the same design, as rust-hdl's own printer would lay it out. Only the benchmark wants this.
pub fn in_stock_shape(top: &dyn Block) -> Result<BTreeMap<String, String>, Refusal> {
    let mut design = elaborate(top)?;
    chain::thread(&mut design, "")?;
    Ok(print::files(&design, print::module_in_stock_shape))
}
