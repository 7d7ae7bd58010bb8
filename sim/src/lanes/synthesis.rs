//! Has Yosys turn a project's Verilog, inside the lanes' bench, into a netlist of three-input gates.

use std::collections::BTreeMap;

use sandgate_gen::project::{PLL, Project};
use serde::Deserialize;

use crate::compile::Files;
use crate::fit::{read_sources, run_yosys, without_link};
use crate::pins::sdram;
use crate::structure::{for_simulation, require_yosys_agrees};
use crate::testbench::taps::{LIGHTS, STIMULUS};
use crate::testbench::wrapper::{board, indented, level};
use crate::tools::ToolError;

/// The design's path in the netlist.
pub const DESIGN: &str = "dut.";
/// Our own modules have names that no design would use.
const BENCH: &str = "sandgate$bench";

/// The Yosys commands that map the flattened design to gates. Without `-keepdc`, a state register that no key changes
/// would become a constant. A register on the falling edge is made plain first, or it would get an inverter in its
/// clock.
const SCRIPT: &str = "opt_expr -mux_undef; opt -keepdc; wreduce -keepdc; opt_clean; \
    techmap -map +/techmap.v -max_iter 1 t:$mul %n; alumacc t:$mul %n; techmap -map sandgate-ripple.v -map +/techmap.v t:$mul %n; \
    opt -fast -keepdc; \
    dfflegalize -cell $_DFF_N_ 01 t:$_DFFE_N?_ t:$_SDFF*_N*; \
    dfflegalize -cell $_DFFE_PP_ 01 -cell $_DFF_?_ 01 -cell $_SDFF_PP?_ 01 -cell $_SDFFE_PP?P_ 01 t:$_DFF_?_ t:$_DFFE_??_ t:$_SDFF*; \
    abc -lut 3 -script gates.abc; opt_clean; write_json product";
const MAPPING: &str = "strash; dc2; dch; if -a; mfs2; strash; dch; if -a; mfs2";

/// A module of the netlist, as Yosys's `write_json` gives it.
#[derive(Deserialize)]
pub struct Module {
    pub ports: BTreeMap<String, Wire>,
    pub cells: BTreeMap<String, Cell>,
    pub netnames: BTreeMap<String, Wire>,
    #[serde(default)]
    pub memories: BTreeMap<String, Array>,
}

#[derive(Deserialize)]
pub struct Wire {
    pub bits: Vec<Bit>,
    #[serde(default)]
    pub attributes: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    pub parameters: BTreeMap<String, String>,
    #[serde(default)]
    pub port_directions: BTreeMap<String, String>,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Deserialize)]
pub struct Array {
    pub attributes: BTreeMap<String, String>,
    pub width: usize,
    pub start_offset: isize,
    pub size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub enum Bit {
    Wire(u32),
    /// A constant: 0, 1, x or z.
    Level(char),
}

impl Cell {
    pub fn port(&self, name: &str) -> &[Bit] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn number(&self, parameter: &str) -> usize {
        self.parameters.get(parameter).and_then(|bits| usize::from_str_radix(bits, 2).ok()).unwrap_or(0)
    }

    /// Returns the name of the memory that this cell is a port of, if it is one.
    pub fn memory(&self) -> Option<&str> {
        self.parameters.get("MEMID").map(|name| name.trim_start_matches('\\'))
    }
}

pub fn synthesize(project: &Project) -> Result<Module, ToolError> {
    #[derive(Deserialize)]
    struct Netlist {
        modules: BTreeMap<String, Module>,
    }

    require_yosys_agrees(project)?;
    let project = &for_simulation(project)?;
    let state = project.state.iter().map(|it| format!(" w:{DESIGN}{}.{}", it.instance, it.name));
    let script = format!(
        "{}; read_verilog sandgate-lanes.v; hierarchy -check -top {BENCH}; proc -norom; {}; tribuf; flatten; \
         setattr -set keep 1 w:clock{}; {SCRIPT}",
        read_sources(project),
        // The link is left out only of unedited Verilog. After an edit, it may act even when no computer speaks.
        if project.is_edited { "opt_clean".to_owned() } else { without_link(BENCH) },
        String::from_iter(state)
    );
    let netlist = serde_json::from_str::<Netlist>(&run_yosys(&files(project), &script)?);
    let mut netlist = netlist.map_err(ToolError::during("read Yosys's netlist"))?;
    netlist.modules.remove(BENCH).ok_or_else(|| ToolError("Yosys's netlist has no bench".into()))
}

fn files(project: &Project) -> Files {
    let mut files = project.files.clone();
    let chips =
        [include_str!("bench/monitor.v"), include_str!("bench/sram.v"), include_str!("bench/sdram.v")];
    let own = [
        (PLL, include_str!("bench/VGA_PLL.v").to_owned()),
        ("sandgate-lanes.v", bench(project) + &chips.concat()),
        ("sandgate-ripple.v", include_str!("ripple.v").to_owned()),
        ("gates.abc", MAPPING.to_owned()),
    ];
    files.extend(own.map(|(path, text)| (path.to_owned(), text)));
    files
}

fn bench(project: &Project) -> String {
    let inputs =
        STIMULUS.0.iter().filter(|(name, _)| !name.starts_with("sram") && !name.starts_with("sdram"));
    let inputs = inputs
        .map(|(name, width)| format!("(* keep, lanes_input = \"{name}\" *) wire [{}:0] {name};", width - 1));
    let limits = sdram::LIMITS.map(|(name, value)| format!(".{name}({value})"));
    include_str!("bench/bench.v")
        .replace("@STIMULUS@", &indented(inputs))
        .replace("@BOARD@", &indented(board(project)))
        .replace("@HAS_SDRAM@", &level(project.wiring.has("sdram"), 1))
        .replace("@SDRAM_LIMITS@", &limits.join(", "))
        .replace("@LIGHTS@", &LIGHTS.packed())
}
