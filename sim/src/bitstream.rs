//! From a project to an ECP5's bitstream, by Yosys, nextpnr and ecppack.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use sandgate_constraints::{DVI, Ecp5};
use sandgate_gen::project::{LPF, Project};
use serde::{Deserialize, Serialize};

use crate::cache;
use crate::compile::write_files;
use crate::fit::{Resources, read_sources, run_yosys};
use crate::tools::{ECPPACK, NEXTPNR_ECP5, ToolError};

const BITSTREAM: &str = "design.bit";
const REPORT: &str = "report.json";
/// The report says whether the clocks are met, and by how much.
const PLACE: &str = "-q --json design.json --textcfg design.config --timing-allow-fail";
/// What nextpnr says when the chip is too small.
const NO_ROOM: [&str; 3] = ["Unable to place", "Failed to expand region", "Unable to find legal placement"];

pub struct Placement {
    pub used: Resources,
    pub clocks: Vec<Clock>,
    /// In the cache.
    pub bitstream: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct Clock {
    pub name: &'static str,
    pub needed_mhz: f64,
    pub fmax_mhz: f64,
}

impl Clock {
    pub fn is_met(&self) -> bool {
        self.fmax_mhz >= self.needed_mhz
    }
}

#[derive(Deserialize)]
struct Report {
    fmax: BTreeMap<String, Fmax>,
    utilization: BTreeMap<String, Share>,
}

#[derive(Deserialize)]
struct Fmax {
    achieved: f64,
    constraint: f64,
}

#[derive(Deserialize)]
struct Share {
    used: u32,
}

/// The inner error is nextpnr's reason why the design does not fit the chip.
pub fn place(project: &Project, chip: &Ecp5, seed: u16) -> Result<Result<Placement, String>, ToolError> {
    let versions = [NEXTPNR_ECP5.identity()?, ECPPACK.identity()?];
    let script = format!("{}; synth_ecp5 -top {} -json product", read_sources(project), project.board().top);
    let sources = project
        .files
        .clone()
        .into_iter()
        .filter(|(path, _)| !path.ends_with(".md") && !path.ends_with(".core"));
    let netlist = run_yosys(&sources.collect(), &script)?;
    let arguments =
        format!("{} {PLACE} --lpf {LPF} --report {REPORT} --seed {seed}", chip.nextpnr_arguments().join(" "));
    let inputs = [&versions[0], &versions[1], &arguments, &netlist, &project.files[LPF]].map(String::as_str);
    let built = cache::get_or_build(BITSTREAM, inputs, |folder| {
        let files = [("design.json", &netlist), (LPF, &project.files[LPF])];
        write_files(folder, &files.map(|(path, text)| (path.to_owned(), text.clone())).into())?;
        NEXTPNR_ECP5.run(NEXTPNR_ECP5.command().current_dir(folder).args(arguments.split(' ')))?;
        ECPPACK.run(ECPPACK.command().current_dir(folder).args([
            "--compress",
            "design.config",
            BITSTREAM,
        ]))?;
        let mut bulky = ["design.json", "design.config"].into_iter();
        bulky
            .try_for_each(|file| fs::remove_file(folder.join(file)))
            .map_err(ToolError::during("tidy the cache"))
    });
    let bitstream = match built {
        Ok(bitstream) => bitstream,
        Err(error) => return lack_of_room(&error).map(Err).ok_or(error),
    };
    let report =
        fs::read(bitstream.with_file_name(REPORT)).map_err(ToolError::during("read nextpnr's report"))?;
    let report: Report =
        serde_json::from_slice(&report).map_err(ToolError::during("read nextpnr's report"))?;
    let used = |kind: &str| report.utilization.get(kind).map_or(0, |share| share.used);
    let used = Resources {
        luts: used("TRELLIS_COMB"),
        registers: used("TRELLIS_FF"),
        ram_blocks: used("DP16KD"),
        multipliers: used("MULT18X18D"),
    };
    Ok(Ok(Placement { used, clocks: clocks(project, &report)?, bitstream }))
}

/// The line in which a failed nextpnr says that the chip is too small, if it does.
pub(crate) fn lack_of_room(ToolError(log): &ToolError) -> Option<String> {
    log.lines().find(|line| NO_ROOM.iter().any(|words| line.contains(words))).map(str::to_owned)
}

/// A clock that nextpnr held to another frequency, or did not find, has not been checked at all.
fn clocks(project: &Project, report: &Report) -> Result<Vec<Clock>, ToolError> {
    let pll = project.board().pll();
    let dvi = project.wiring.has(DVI.name).then(|| ("DVI", pll.vco_mhz() / f64::from(pll.dvi_output())));
    let clock = |(name, needed_mhz): (&'static str, f64)| {
        let own = report.fmax.values().filter(|clock| (clock.constraint / needed_mhz - 1.0).abs() < 0.001);
        let fmax_mhz = own.map(|clock| clock.achieved).reduce(f64::min);
        let untimed =
            || ToolError(format!("nextpnr timed no clock of {needed_mhz} MHz, so the design is unchecked"));
        Ok(Clock { name, needed_mhz, fmax_mhz: fmax_mhz.ok_or_else(untimed)? })
    };
    [("system", pll.system_mhz())].into_iter().chain(dvi).map(clock).collect()
}
