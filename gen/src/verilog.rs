//! A Verilog-2001 back end for rust-hdl's syntax tree.
//!
//! rust-hdl's own printer widens arithmetic, drops brackets and makes a module of every flip-flop. This one
//! gives every expression Rust's width, and refuses what it cannot translate faithfully. A block passes through
//! `hierarchy`, `symbols`, `lower`, `module` and `print`, in that order.

mod cases;
mod expr;
mod flow;
mod hierarchy;
mod keywords;
mod lower;
mod module;
mod print;
mod print_expr;
mod stock;
mod survey;
mod symbols;

use std::collections::BTreeMap;

use rust_hdl::core::ast::VerilogStatement;
use rust_hdl::prelude::{Block, Verilog};
use sandgate_constraints::{PinRegister, Port};

use self::hierarchy::{About, Scope};
pub use self::survey::StateRegister;

/// Hardware that has no faithful translation.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot translate `{signal}` in module {module}: {cause}")]
pub struct Refusal {
    pub module: String,
    pub signal: String,
    pub cause: String,
}

/// A [`Refusal`] that does not yet know its module.
struct Fault {
    signal: String,
    cause: String,
}

impl Fault {
    fn new(signal: &str, cause: impl Into<String>) -> Self {
        Self { signal: signal.to_owned(), cause: cause.into() }
    }
}

/// A translated design.
#[derive(Debug)]
pub struct Rtl {
    /// `rtl/<module>.v` for each module, and the data files that they read.
    pub files: BTreeMap<String, String>,
    /// The top module's.
    pub ports: Vec<Port>,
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
    pub state: Vec<StateRegister>,
}

impl Translation {
    pub fn of(top: &dyn Block) -> Result<Self, Refusal> {
        let Rtl { files, ports } = translate(top)?;
        let survey::Survey { state, registers } = survey::survey(&Scope::of(top), &[]);
        Ok(Self { files, ports, registers, state })
    }
}

/// Prints a module that rust-hdl has logic for.
type Style = fn(&Scope, &About, &[VerilogStatement]) -> Result<String, Fault>;

pub fn translate(top: &dyn Block) -> Result<Rtl, Refusal> {
    translate_with(top, |scope, about, block| {
        Ok(print::module(scope, about, &module::Module::build(scope, block)?))
    })
}

/// The same design as rust-hdl's own printer would lay it out. Only the benchmark wants this.
pub fn translate_in_stock_shape(top: &dyn Block) -> Result<Rtl, Refusal> {
    translate_with(top, stock::module)
}

fn translate_with(top: &dyn Block, style: Style) -> Result<Rtl, Refusal> {
    let top = Scope::of(top);
    let mut files = BTreeMap::new();
    add_modules(&top, style, &mut files)?;
    Ok(Rtl { files, ports: top.ports().map(|(port, _)| port).collect() })
}

fn add_modules(scope: &Scope, style: Style, files: &mut BTreeMap<String, String>) -> Result<(), Refusal> {
    let refuse = |fault: Fault| Refusal {
        module: scope.module().map_or(scope.instance.as_str(), |about| about.name).to_owned(),
        signal: fault.signal,
        cause: fault.cause,
    };
    let about = scope
        .module()
        .ok_or_else(|| refuse(Fault::new(&scope.instance, "it has no `About` field to name it")))?;
    let text = match &scope.logic {
        Verilog::Combinatorial(block) => style(scope, &about, block).map_err(refuse)?,
        Verilog::Custom(body) => print::hand_written(scope, &about, body, true),
        Verilog::Wrapper(wrapper) => print::hand_written(scope, &about, &wrapper.code, false),
        Verilog::Empty | Verilog::Blackbox(_) => {
            return Err(refuse(Fault::new(&scope.instance, "it has no logic")));
        }
    };
    for (path, text) in scope.data_files().chain([(format!("rtl/{}.v", about.name), text)]) {
        if *files.entry(path).or_insert_with(|| text.clone()) != text {
            return Err(refuse(Fault::new(
                &scope.instance,
                "another instance has this name but different logic",
            )));
        }
    }
    scope
        .children
        .iter()
        .filter(|child| child.is_instance())
        .try_for_each(|child| add_modules(child, style, files))
}
