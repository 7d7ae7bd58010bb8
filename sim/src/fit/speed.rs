//! A stand-in for timing analysis: the design placed and routed on an iCE40 HX8K, another fabric of four-input LUTs.

use sandgate_gen::project::{PLL, Project};
use serde::{Deserialize, Serialize};

use super::{read_sources, run_cached, yosys};
use crate::tools::{NEXTPNR, ToolError};

/// A ROM with more address bits than this would take most of the HX8K's RAM.
const WIDEST_ROM: usize = 13;
const STAND_IN_BITS: usize = 11;
const ARGUMENTS: [&str; 12] = [
    "--hx8k",
    "--package",
    "ct256",
    "--json",
    "design.json",
    "--freq",
    "50.4",
    "--seed",
    "1",
    "--timing-allow-fail",
    "--report",
    "product",
];

#[derive(Debug, Serialize)]
pub struct Speed {
    pub fmax_mhz: f64,
    /// The nets on the slowest path, each with the time at which its signal has arrived.
    pub critical_path: Vec<(String, f64)>,
}

#[derive(Deserialize)]
struct Report {
    fmax: std::collections::BTreeMap<String, Fmax>,
    critical_paths: Vec<CriticalPath>,
}

#[derive(Deserialize)]
struct Fmax {
    achieved: f64,
}

#[derive(Deserialize)]
struct CriticalPath {
    from: String,
    to: String,
    path: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    delay: f64,
    net: Option<String>,
}

/// Nothing, if the design is too large for the HX8K.
pub fn speed(project: &Project) -> Result<Option<Speed>, ToolError> {
    let stand_ins = large_roms(project).chain([(PLL.to_owned(), include_str!("pll.v").to_owned())]);
    let script =
        format!("{}; synth_ice40 -abc9 -top {} -json product", read_sources(project), project.board().top);
    let design = [("design.json".to_owned(), yosys(project, stand_ins, &script)?)].into();
    let report = run_cached(&design, &NEXTPNR.identity()?, &ARGUMENTS.concat(), |folder| {
        NEXTPNR.run(NEXTPNR.command().current_dir(folder).arg("-q").args(ARGUMENTS))
    });
    let report = match report {
        Err(ToolError(log)) if log.contains("Unable to place") || log.contains("Failed to expand region") => {
            return Ok(None);
        }
        report => report?,
    };
    let report: Report = serde_json::from_str(&report).map_err(ToolError::during("read nextpnr's report"))?;

    let fmax_mhz = report.fmax.values().map(|clock| clock.achieved).reduce(f64::min);
    let slowest = report
        .critical_paths
        .into_iter()
        .find(|path| path.from == path.to && path.from.starts_with("posedge"));
    let mut arrival = 0.0;
    let nets = slowest.into_iter().flat_map(|path| path.path).filter_map(|segment| {
        arrival += segment.delay;
        // Yosys names each gate after a signal nearby, and appends the gates in between.
        Some((segment.net?.split("_SB_").next()?.to_owned(), arrival))
    });
    Ok(Some(Speed {
        critical_path: nets.collect(),
        fmax_mhz: fmax_mhz.ok_or_else(|| ToolError("nextpnr found no clock".into()))?,
    }))
}

/// A stand-in for each, which keeps a few words and every address bit in use.
fn large_roms(project: &Project) -> impl Iterator<Item = (String, String)> {
    let roms = project.files.keys().filter_map(|path| path.strip_prefix("rtl/")?.strip_suffix(".mem"));
    roms.filter_map(|name| {
        let [address, data] = ["address", "data"].map(|port| project.port_width(name, port));
        let defines = [
            ("NAME", name.to_owned()),
            ("ADDRESS", address.to_string()),
            ("DATA", data.to_string()),
            ("KEPT", STAND_IN_BITS.to_string()),
        ];
        let text = defines.iter().fold(include_str!("rom.v").to_owned(), |text, (name, value)| {
            text.replace(&format!("@{name}@"), value)
        });
        (address > WIDEST_ROM).then(|| (format!("rtl/{name}.v"), text))
    })
}
