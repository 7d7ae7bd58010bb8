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
    /// The name of the module that is at fault.
    pub module: String,
    /// The signal or the instance that is at fault, as its path of fields in Rust, such as `counter.q`.
    pub signal: String,
    /// Why it cannot be translated.
    pub cause: String,
}

impl Refusal {
    fn new(module: &str, path: &str, cause: impl Into<String>) -> Self {
        Self { module: module.to_owned(), signal: path.replace('$', "."), cause: cause.into() }
    }
}

/// A register made with `Reg::holding`, which holds part of the design's state from frame to frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StateRegister {
    /// The name that `Reg::holding` was given. The model gives the register's value under the same name.
    pub holds: String,
    /// The name of the module that declares the register.
    pub module: String,
    /// The path of that module's instance from the top module, with dots between the levels.
    pub instance: String,
    /// The register's name in the Verilog.
    pub name: String,
    /// The register's width, in bits.
    pub width: usize,
    /// Whether the project is of an earlier release that lacks this register. A run can then start only from a state
    /// in which the register has its power-up value.
    pub is_lacked: bool,
}

/// A design as Verilog, and what its constraints and its testbench need to know of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Translation {
    /// `rtl/<module>.v` for each module, and the data files that they read.
    pub files: BTreeMap<String, String>,
    /// The ports of the top module.
    pub ports: Vec<Port>,
    /// The register that drives each output of the top module, where one does, keyed by the port's name.
    pub registers: BTreeMap<String, PinRegister>,
    /// The registers that hold the design's state. If it has a serial link, they are in the order in
    /// which the link shifts them.
    pub state: Vec<StateRegister>,
    /// A checksum of where the state lies in registers and memory, which the serial link reports. It is `None` if the
    /// design has no link.
    pub shape: Option<u32>,
    /// Every register and memory, those of the state included.
    pub storage: Vec<Storage>,
    /// The depth and the width of every RAM and ROM.
    pub memories: Vec<[usize; 2]>,
    /// How many multiplications it has, of any width.
    pub multipliers: usize,
    /// If block RAM stands in for an SRAM, the path of its instance and the part of the SRAM that it holds.
    pub on_chip_sram: Option<(String, SramUse)>,
}

impl Translation {
    /// Translates `top` and every module below it. Fails at the first thing that has no faithful translation, such as
    /// a latch, a combinational loop or a second clock.
    pub fn of(top: &dyn Block) -> Result<Self, Refusal> {
        Self::with_layout(top, "")
    }

    /// Translates as [`of`](Self::of) does. `layout` describes where in its memories the design keeps its state, and
    /// goes into the checksum `shape`.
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
            memories: design.memories(design.top()),
            multipliers: design.multipliers(design.top()),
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
