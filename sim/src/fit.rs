//! Measures a design's size and speed with Yosys and nextpnr. They are not Quartus, so every figure is an estimate.

mod speed;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use sandgate_constraints::{Board, Resources};
use sandgate_gen::project::{Language, PLL, Project, Source};
use sandgate_gen::verilog::StateRegister;
use serde::Deserialize;

pub use self::speed::{ECP5, ICE40, Proxy, Speed, speed};
use crate::cache;
use crate::compile::{Files, write_files};
use crate::layout::Memories;
use crate::structure::{for_synthesis, require_yosys_agrees};
use crate::tools::{ToolError, YOSYS};

/// A design's estimated size, as a whole and by module.
#[derive(Debug)]
pub struct Size {
    /// The size of the flattened design, optimised across modules as Quartus would do.
    pub total: Resources,
    /// Each module's own logic, times its instances. These add up to more, because nothing is shared or dropped
    /// across modules.
    pub modules: BTreeMap<String, Resources>,
}

#[derive(Deserialize)]
struct Netlist {
    modules: BTreeMap<String, NetlistModule>,
}

impl Netlist {
    fn parts_of(&self, module: &str) -> impl Iterator<Item = (&String, &Part)> {
        self.modules.get(module).into_iter().flat_map(|module| &module.parts)
    }
}

#[derive(Deserialize)]
struct NetlistModule {
    #[serde(rename = "cells")]
    parts: BTreeMap<String, Part>,
}

#[derive(Deserialize)]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    parameters: BTreeMap<String, String>,
}

impl Part {
    /// How many RAM blocks this part takes, if it is a memory. Each read port needs its own copy.
    fn ram_blocks(&self, board: &Board) -> Option<u32> {
        let [words, width, readers] =
            ["SIZE", "WIDTH", "RD_PORTS"].map(|name| u32::from_str_radix(self.parameters.get(name)?, 2).ok());
        Some(board.family.ram_block.needed_for(words?, width?) * readers?)
    }
}

/// Cuts each product into multipliers of 18 by 18 bits. One with a tiny factor is cheaper as logic.
const MULTIPLIERS: &str = "opt_expr; opt_clean; wreduce t:$mul; techmap -map +/mul2dsp.v -D DSP_A_MAXWIDTH=18 \
    -D DSP_B_MAXWIDTH=18 -D DSP_A_MINWIDTH=3 -D DSP_B_MINWIDTH=3 -D DSP_NAME=$__MULTIPLIER; chtype -set $mul t:$__soft_mul";

/// Estimates a design's size in registers with an enable, and the board's LUTs, RAM blocks and multipliers.
/// Carry chains count as LUTs.
pub fn size(project: &Project) -> Result<Size, ToolError> {
    Ok(Size { total: total(project)?, modules: count(project, "")? })
}

/// Estimates only [`Size::total`], which saves a run of Yosys.
pub fn total(project: &Project) -> Result<Resources, ToolError> {
    Ok(count(project, "-flatten")?.into_values().next().unwrap_or_default())
}

fn count(project: &Project, flatten: &str) -> Result<BTreeMap<String, Resources>, ToolError> {
    // The script writes two netlists to `product`: the memories before they are mapped, and then the whole design.
    let memories = "tee -q -o product json t:$mem_v2; memory_libmap -lib blocks.txt; opt -fast -full; memory_map; opt -full";
    let script = format!("{}; tee -q -a product json", to_luts(project, flatten, MULTIPLIERS, memories));
    let json = yosys(project, [("blocks.txt".to_owned(), ram_library(project.board()))], &script)?;
    let netlists: Result<Vec<Netlist>, _> = serde_json::Deserializer::from_str(&json).into_iter().collect();
    let Ok([memories, netlist]) = netlists.as_deref() else {
        return Err(ToolError("cannot read Yosys's netlist".to_owned()));
    };
    let mut modules = BTreeMap::new();
    tally(netlist, memories, project.board(), &project.board().top, &mut modules);
    modules.retain(|_, resources| *resources != Resources::default());
    Ok(modules)
}

/// Returns the same project with its logic synthesized to LUTs and registers. Memories stay arrays. Fails if any state
/// is in block RAM, or if the board does not bring every output to a pin.
pub fn netlist(project: &Project) -> Result<Project, ToolError> {
    require_all_at_pins(project)?;
    require_yosys_agrees(project)?;
    if let Some(ram) = Memories::of(project).rams.first() {
        return Err(ToolError(format!(
            "a netlist is reached only through its pins, and `{}` holds state",
            ram.instance
        )));
    }
    // As ports, the state registers outlive synthesis, and can be compared with the model's.
    let path = |register: &StateRegister| format!("{}.{}", register.instance, register.name);
    let ports =
        String::from_iter(project.state.iter().map(|register| format!("expose w:{}; ", path(register))));
    let script = format!(
        "{}; rename -enumerate; splitnets; opt_clean -purge; write_verilog -noattr product",
        to_luts(project, "-flatten", &format!("flatten; {ports}opt_clean"), "opt -full")
    );
    let (mut netlist, mut state) = (yosys(project, [], &script)?, project.state.clone());
    for register in &mut state {
        let name = format!("state_{}", path(register).replace('.', "_"));
        netlist = netlist.replace(&format!("\\{} ", path(register)), &format!("{name} "));
        (register.module, register.instance, register.name) =
            (project.board().top.clone(), String::new(), name);
    }
    let files = [("rtl/netlist.v", netlist), ("rtl/buffer.v", include_str!("fit/buffer.v").to_owned())];
    let files = files.map(|(path, text)| (path.to_owned(), text)).into();
    Ok(Project { files, state, storage: Vec::new(), is_edited: true, listed: None, ..project.clone() })
}

/// Fails unless the board suits a netlist, which shows only its pins and has only one clock.
fn require_all_at_pins(project: &Project) -> Result<(), ToolError> {
    let streams_sram = project.wiring.has("sdram") && !project.board().has("sram");
    if project.wiring.shows_all() && project.on_chip_sram.is_none() && !streams_sram {
        return Ok(());
    }
    Err(ToolError(format!(
        "a netlist cannot run on the {}, but only on a board with a VGA DAC, an SRAM and all the lights, such as the DE2",
        project.board().title
    )))
}

fn to_luts(project: &Project, flatten: &str, products: &str, memories: &str) -> String {
    format!(
        "{}; hierarchy -top {}; proc; tribuf; {products}; synth {flatten} -run coarse:fine; {memories}; \
         techmap; opt -fast; dfflegalize -cell $_DFFE_?P_ 0 -cell $_DFF_?_ 0; abc -lut {}; opt_clean",
        read_sources(project),
        project.board().top,
        project.board().family.lut_inputs
    )
}

pub(crate) fn read_sources(project: &Project) -> String {
    let read = |Source { path, language }| {
        format!("read_verilog {}\"./{path}\"", if language == Language::SystemVerilog { "-sv " } else { "" })
    };
    Vec::from_iter(project.listing().sources.into_iter().map(read)).join("; ")
}

/// Returns Yosys commands that run the command `synthesis` and write a netlist for nextpnr. Newer versions of Yosys
/// leave a `$scopeinfo` cell for each module, which older versions of nextpnr would try to place.
pub(crate) fn for_nextpnr(project: &Project, synthesis: &str) -> String {
    let (sources, top) = (read_sources(project), &project.board().top);
    format!("{sources}; {synthesis} -top {top}; delete t:$scopeinfo; write_json product")
}

/// Runs `script` among the project's files, and gives the text of the file `product` that it writes.
fn yosys(
    project: &Project,
    extra: impl IntoIterator<Item = (String, String)>,
    script: &str,
) -> Result<String, ToolError> {
    let mut files = for_synthesis(project)?.files;
    files.insert(
        PLL.to_owned(),
        "(* blackbox *) module VGA_PLL(input inclk0, output c0, output early_0, output locked); endmodule"
            .to_owned(),
    );
    files.extend(extra);
    run_yosys(&files, script)
}

/// Runs `script` among any `files`, or finds the result in the cache, and returns the text of the file `product`.
pub(crate) fn run_yosys(files: &Files, script: &str) -> Result<String, ToolError> {
    run_cached(files, &YOSYS.identity()?, script, |folder| {
        YOSYS.run(YOSYS.command().current_dir(folder).args(["-q", "-p", script]))
    })
}

fn run_cached(
    files: &Files,
    version: &str,
    recipe: &str,
    run: impl FnOnce(&Path) -> Result<String, ToolError>,
) -> Result<String, ToolError> {
    let inputs = files.iter().flat_map(|(path, text)| [path.as_str(), text]).chain([version, recipe]);
    let product = cache::get_or_build("product", inputs, |folder| {
        write_files(folder, files).and_then(|()| run(folder)).map(drop)
    })?;
    fs::read_to_string(product).map_err(ToolError::during("read the cache"))
}

/// Describes the board's RAM block to Yosys: one write port and one registered read port, 1 to 32 bits wide. This
/// decides only which memories go into blocks, and `RamBlock::needed_for` counts them.
fn ram_library(board: &Board) -> String {
    format!(
        "ram block $__RAM_BLOCK {{ abits {}; widths 1 2 4 8 16 32 global; cost 16; init any;
            port sw \"W\" {{ clock posedge; }} port sr \"R\" {{ clock posedge; rden; }} }}",
        board.family.ram_block.bits.ilog2()
    )
}

fn tally(
    netlist: &Netlist,
    memories: &Netlist,
    board: &Board,
    module: &str,
    totals: &mut BTreeMap<String, Resources>,
) {
    // Yosys names each block after its memory.
    let is_in_blocks = |memory: &String| {
        let prefix = format!("{memory}.");
        netlist.parts_of(module).any(|(name, part)| part.kind == "$__RAM_BLOCK" && name.starts_with(&prefix))
    };
    let in_blocks = memories.parts_of(module).filter(|(name, _)| is_in_blocks(name));
    totals.entry(module.to_owned()).or_default().ram_blocks +=
        in_blocks.map(|(_, it)| it.ram_blocks(board).expect("Yosys gives a memory's size")).sum::<u32>();
    for (_, part) in netlist.parts_of(module) {
        let own = totals.entry(module.to_owned()).or_default();
        match part.kind.as_str() {
            "$lut" => own.luts += 1,
            "$__MULTIPLIER" => own.multipliers += 1,
            kind if kind.starts_with("$_DFF") => own.registers += 1,
            kind if netlist.modules.contains_key(kind) => tally(netlist, memories, board, kind, totals),
            _ => {}
        }
    }
}
