//! Has Yosys turn a project's Verilog, inside the lanes' bench, into a netlist of three-input gates.

use std::collections::{BTreeMap, BTreeSet};

use sandgate_constraints::Signal;
use sandgate_gen::project::{PLL, Project};
use sandgate_hdl::cores::pages::SRAM_IN_SDRAM;
use sandgate_hdl::top::CORE;
use serde::Deserialize;

use crate::compile::Files;
use crate::fit::{read_sources, run_yosys};
use crate::pins::sdram;
use crate::structure::{for_simulation, pattern, require_yosys_agrees};
use crate::testbench::let_link_sleep;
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

/// `prepare` may change the files first.
pub fn synthesize(project: &Project, prepare: fn(&mut Files)) -> Result<Module, ToolError> {
    #[derive(Deserialize)]
    struct Netlist {
        modules: BTreeMap<String, Module>,
    }

    require_yosys_agrees(project)?;
    let project = &for_simulation(project)?;
    let state = project.state.iter().map(|it| format!(" w:{DESIGN}{}.{}", it.instance, it.name));
    let script = format!(
        "{}; read_verilog sandgate-lanes.v; hierarchy -check -top {BENCH}; proc -norom; tribuf; flatten; \
         setattr -set keep 1 w:clock{}; {SCRIPT}",
        read_sources(project),
        String::from_iter(state)
    );
    let mut files = files(project);
    prepare(&mut files);
    let netlist = serde_json::from_str::<Netlist>(&run_yosys(&files, &script)?);
    let mut netlist = netlist.map_err(ToolError::during("read Yosys's netlist"))?;
    netlist.modules.remove(BENCH).ok_or_else(|| ToolError("Yosys's netlist has no bench".into()))
}

fn files(project: &Project) -> Files {
    let mut files = project.files.clone();
    let_link_sleep(project, &mut files);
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
    let (wiring, port) = (&project.wiring, project.board().vga_port());
    include_str!("bench/bench.v")
        .replace("@HAS_SRAM@", &level(wiring.has("sram"), 1))
        .replace("@HAS_CLOCK@", &level(port.has_clock, 1))
        .replace("@HAS_BLANK@", &level(port.has_blank, 1))
        .replace("@SRAM_IN_SDRAM@", &SRAM_IN_SDRAM.to_string())
        .replace("@STIMULUS@", &indented(inputs))
        .replace("@BOARD@", &reaching_inside(&indented(board(project, false)), project))
        .replace("@HAS_SDRAM@", &level(wiring.has("sdram"), 1))
        .replace("@SDRAM_LIMITS@", &limits.join(", "))
        .replace("@LIGHTS@", &LIGHTS.packed())
}

/// Yosys follows no paths into a design. But as it flattens one, it joins each net to any wire that has its whole path
/// for a name.
fn reaching_inside(verilog: &str, project: &Project) -> String {
    let core = format!("{DESIGN}{}", project.instance(CORE));
    let path = pattern(&format!(r"{}\.(\w+)", regex::escape(&core)));
    let signals = BTreeSet::from_iter(path.captures_iter(verilog).map(|found| found[1].to_owned()));
    let declared = |name: &String| {
        format!("(* hierconn *) wire [{}:0] \\{core}.{name} ;\n", Signal::named(name).width - 1)
    };
    String::from_iter(signals.iter().map(declared)) + &path.replace_all(verilog, r"\$0 ")
}
