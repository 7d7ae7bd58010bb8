//! A stand-in for timing analysis: the design placed and routed on another fabric of four-input LUTs.

use sandgate_gen::project::{PLL, Project};
use serde::{Deserialize, Serialize};

use super::{for_nextpnr, run_cached, yosys};
use crate::bitstream::lack_of_room;
use crate::structure::Circuit;
use crate::tools::{NEXTPNR, NEXTPNR_ECP5, Tool, ToolError};

/// A ROM with more address bits than this would take most of the HX8K's RAM.
const WIDEST_ROM: usize = 13;
const STAND_IN_BITS: usize = 11;
const GATES: [&str; 7] = ["_SB_", "_LUT4", "_CCU2C", "_PFUMX", "_L6MUX", "_TRELLIS", "_MULT18"];
const ARGUMENTS: &str = "-q --json design.json --freq 50.4 --seed 1 --timing-allow-fail --report product";

/// A chip that nextpnr can place and route, and that stands in for the board's own.
pub struct Proxy {
    /// The chip's name, for reports.
    pub name: &'static str,
    synthesis: &'static str,
    router: Tool,
    device: &'static str,
}

/// The proxy for a design that has no multipliers and is small enough.
pub const ICE40: Proxy = Proxy {
    name: "iCE40 HX8K",
    synthesis: "synth_ice40 -abc9",
    router: NEXTPNR,
    device: "--hx8k --package ct256",
};
/// The proxy for a design that needs multipliers or more room. It is the chip's slowest speed grade.
pub const ECP5: Proxy = Proxy {
    name: "ECP5 45F",
    synthesis: "synth_ecp5",
    router: NEXTPNR_ECP5,
    device: "--45k --package CABGA554 --speed 6",
};

/// nextpnr's timing result on a [`Proxy`].
#[derive(Debug, Serialize)]
pub struct Speed {
    /// The highest frequency at which the slowest clock works.
    pub fmax_mhz: f64,
    /// The nets on the slowest path, each with the time in nanoseconds at which its signal arrives.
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

/// Places and routes a design on a proxy. Returns `None` if the design is too large for it.
pub fn speed(
    project: &Project,
    Proxy { synthesis, router, device, .. }: &Proxy,
) -> Result<Option<Speed>, ToolError> {
    let circuit = Circuit::of(project)?;
    let stand_ins = large_roms(project, &circuit).chain([(PLL.to_owned(), include_str!("pll.v").to_owned())]);
    let script = for_nextpnr(project, synthesis);
    let design = [("design.json".to_owned(), yosys(project, stand_ins, &script)?)].into();
    let arguments = format!("{device} {ARGUMENTS}");
    let report = run_cached(&design, &router.identity()?, &arguments, |folder| {
        router.run(router.command().current_dir(folder).args(arguments.split(' ')))
    });
    let report = match report {
        Err(error) if lack_of_room(&error).is_some() => return Ok(None),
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
        Some((
            GATES.iter().try_fold(segment.net?.as_str(), |net, gate| net.split(gate).next())?.to_owned(),
            arrival,
        ))
    });
    // A chain of gates can share one name. Only its last gate is kept, which has the chain's arrival time.
    let nets: Vec<(String, f64)> = nets.collect();
    Ok(Some(Speed {
        critical_path: nets.chunk_by(|a, b| a.0 == b.0).filter_map(|chain| chain.last().cloned()).collect(),
        fmax_mhz: fmax_mhz.ok_or_else(|| ToolError("nextpnr found no clock".into()))?,
    }))
}

/// Returns a small stand-in for each ROM that is too large for the proxy. It keeps only a few words, but uses every
/// address bit, so that the logic which makes the address is still timed.
fn large_roms(project: &Project, circuit: &Circuit) -> impl Iterator<Item = (String, String)> {
    let roms = project.files.keys().filter_map(|path| path.strip_prefix("rtl/")?.strip_suffix(".mem"));
    roms.filter_map(|name| {
        let [address, data] = ["address", "data"].map(|port| circuit.port_width(name, port));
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
