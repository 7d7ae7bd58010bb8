//! The files that are compiled: the project's own, with only the vendor's primitives swapped, inside bench.v.

use std::collections::BTreeSet;
use std::ops::Range;

use sandgate_constraints::{Carried, DVI, Direction, Port, Signal, Wire, Wiring};
use sandgate_gen::project::{PLL, Project};
use sandgate_gen::verilog::{Purpose, Storage, WORDS};
use sandgate_hdl::cores::SramUse;
use sandgate_hdl::top::CORE;

use super::backdoor::WRITE_PORT;
use super::taps::{EACH_CYCLE, EACH_EDGE, LIGHTS, STIMULUS};
use super::{Upkeep, let_link_sleep};
use crate::compile::{Build, Files, ORDER};
use crate::pins::dvi::BITS_PER_CYCLE;
use crate::structure::in_its_language;
use crate::witness::Probe;

/// The top module's path in a simulation.
pub const TOP: &str = "TOP.bench.dut";
/// No project has a file of this name.
const BENCH: &str = "sandgate-bench.v";
/// The prefix that keeps a board's port names apart from the bench's own names.
const PIN: &str = "pin_";
const STATE: &str = "state.vlt";

/// Returns all the files to compile for a simulation. `project` must come from
/// [`for_simulation`](crate::structure::for_simulation).
pub fn sources(project: &Project, probe: Option<&Probe>, upkeep: Upkeep, build: Build) -> Files {
    let mut files = Files::from_iter(project.files.clone().into_iter().chain(in_its_language(project)));
    // A waveform should show every edge, and scrambled registers need theirs to recover.
    if build == Build::Fast && !upkeep.scrambles {
        let_link_sleep(project, &mut files);
    }
    // Only generated Verilog is known to use its clock for nothing but its registers.
    let falls = build != Build::Fast
        || project.is_edited
        || project.wiring.has(DVI.name)
        || project.sources().any(|file| files[file].contains("negedge"));
    let bench = bench(project).replace("@FALLS@", &level(falls, 1));
    let order = [STATE].into_iter().chain(project.sources().filter(|file| *file != PLL)).chain([PLL, BENCH]);
    let own = [
        (ORDER, order.map(|file| format!("{file}\n")).collect()),
        (PLL, include_str!("VGA_PLL.v").to_owned()),
        (BENCH, bench + if project.wiring.has(DVI.name) { include_str!("ODDRX1F.v") } else { "" }),
        (STATE, expose_state(project, probe, upkeep)),
    ];
    files.extend(own.map(|(path, text)| (path.to_owned(), text)));
    files
}

/// Returns the Verilator configuration that makes the state, and any probed signals, public. That is the only way into
/// the design besides its pins.
fn expose_state(project: &Project, probe: Option<&Probe>, upkeep: Upkeep) -> String {
    let probed = probe.into_iter().flat_map(|probe| probe.signals.iter().chain([&probe.trigger]));
    let is_state = |it: &&Storage| it.module == SramUse::BLOCKS[0] || matches!(it.purpose, Purpose::State(_));
    let rams = project.storage.iter().filter(|it| it.name == WORDS).filter(is_state);
    // With every register in reach, a simulation takes about 30% longer.
    let others =
        project.storage.iter().filter(|it| !is_state(it) && (upkeep.takes_snapshots || upkeep.scrambles));
    let read = probed
        .map(|it| (&it.module, it.name.as_str()))
        .chain(others.map(|it| (&it.module, it.name.as_str())))
        .chain(rams.clone().flat_map(|it| WRITE_PORT.map(|port| (&it.module, port))));
    let lines = project
        .state
        .iter()
        .map(|it| (it.module.as_str(), it.name.as_str()))
        .chain(rams.map(|it| (it.module.as_str(), WORDS)))
        .map(|(module, name)| format!("public_flat_rw -module \"{module}\" -var \"{name}\"\n"))
        .chain(read.map(|(module, name)| format!("public_flat_rd -module \"{module}\" -var \"{name}\"\n")));
    format!("`verilator_config\n{}", String::from_iter(BTreeSet::from_iter(lines)))
}

fn bench(project: &Project) -> String {
    let registers = STIMULUS.0.iter().map(|(name, width)| format!("reg [{}:0] {name};", width - 1));
    let latch =
        format!("always @(posedge clock) {} <= stimulus[{}:0];", STIMULUS.packed(), STIMULUS.width() - 1);
    include_str!("bench.v")
        .replace("@STIMULUS@", &indented(registers.chain([latch])))
        .replace("@BOARD@", &indented(board(project, project.wiring.has(DVI.name))))
        .replace("@HAS_SDRAM@", &level(project.wiring.has("sdram"), 1))
        .replace("@EACH_CYCLE@", &EACH_CYCLE.packed())
        .replace("@EACH_EDGE@", &EACH_EDGE.packed())
        .replace("@LIGHTS@", &LIGHTS.packed())
}

/// Returns Verilog that instantiates the top module, and gives each peripheral's signals their own names again, from
/// whichever pins the board has them on. Unless the bench `reads_dvi`, a board with DVI gives the core's own video signals.
pub(crate) fn board(project: &Project, reads_dvi: bool) -> impl Iterator<Item = String> {
    let (wiring, core) = (&project.wiring, project.instance(CORE));
    let outputs = wiring.ports.iter().filter(|port| port.direction == Direction::Output);
    let pins = outputs.map(|port| format!("wire [{}:0] {PIN}{};", port.width - 1, port.name));
    let connections = wiring.ports.iter().map(|port| format!(".{}({})", port.name, connection(wiring, port)));
    let instance = format!("{} dut ({});", wiring.board.top, Vec::from_iter(connections).join(", "));

    let signals = Signal::all().filter(|signal| signal.direction == Direction::Output).map(move |signal| {
        let value = match signal.name {
            "vga_rgb" if reads_dvi => "{4'd0, dvi_3, dvi_2, dvi_1, dvi_0}".to_owned(),
            // The bench needs this sync to know when to read the lights. The DVI receiver decodes its own.
            name if wiring.has(DVI.name)
                && name.starts_with("vga_")
                && (name == "vga_vs_n" || !reads_dvi) =>
            {
                format!("dut.{core}.{name}")
            }
            "vga_rgb" => colors(wiring, signal),
            "vga_clk" | "vga_blank_n" if wiring.mask_of(signal) == 0 => level(false, 1),
            _ if wiring.wires_of(signal, false) != wiring.wires_of(signal, true) => {
                let [down, up] = [false, true].map(|is_shifted| output(wiring, core, signal, is_shifted));
                format!("shift ? {up} : {down}")
            }
            _ => output(wiring, core, signal, false),
        };
        format!("wire [{}:0] {} = {value};", signal.width - 1, signal.name)
    });
    let strays = wiring.wires.iter().filter_map(|wire| match wire.carries {
        Carried::Level(is_high) if outputs_on(wiring, wire) => {
            Some(format!(" || {} != {}", at_pins(wire), level(is_high, wire.bits.len())))
        }
        _ => None,
    });
    // A generic board's user has the PLL. The SDRAM then gets the pattern that our stand-in for one would give it.
    let clocks = match wiring.early_clock() {
        _ if wiring.board.is_generic() => {
            "wire locked = pll_locked; reg sdram_clk = 1'b0; always @(posedge clock) sdram_clk <= !sdram_clk;"
                .to_owned()
        }
        early => format!("wire sdram_clk = {};", early.map_or(level(false, 1), at_pins)),
    };
    pins.chain([clocks, instance])
        .chain(if reads_dvi { dvi(wiring, core) } else { Vec::new() })
        .chain(signals)
        .chain([format!("wire stray = 1'b0{};", String::from_iter(strays))])
}

fn outputs_on(wiring: &Wiring, wire: &Wire) -> bool {
    wiring.ports.iter().any(|port| port.name == wire.port && port.direction == Direction::Output)
}

/// Returns Verilog that collects the last bits of each DVI pair, with the latest highest.
fn dvi(wiring: &Wiring, core: &str) -> Vec<String> {
    let (pairs, top) = (&DVI.signals[0], BITS_PER_CYCLE - 1);
    let history = (0..pairs.width).flat_map(|pair| {
        let shift = format!("dvi_{pair} <= {{dvi[{pair}], dvi_{pair}[{top}:1]}}");
        [
            format!("reg [{top}:0] dvi_{pair};"),
            format!("always @(posedge fast_clock or negedge fast_clock) {shift};"),
        ]
    });
    let pins = format!("wire [{}:0] dvi = {};", pairs.width - 1, output(wiring, core, pairs, false));
    [pins].into_iter().chain(history).collect()
}

/// Returns the expression for the colour that the monitor gets. A colour's pins span the range from black to full,
/// however few they are, so they are repeated to fill its eight bits.
fn colors(wiring: &Wiring, signal: &Signal) -> String {
    let (wires, mask) = (wiring.wires_of(signal, false), wiring.mask_of(signal));
    if mask.count_ones() as usize == signal.width {
        return concatenation(wires.into_iter().map(|(wire, _)| at_pins(wire)).collect());
    }
    let pin = |bit: usize| {
        let (wire, low) = wires.iter().find(|(wire, low)| (*low..low + wire.bits.len()).contains(&bit))?;
        Some(format!("{PIN}{}[{}]", wire.port, wire.bits.start + bit - low))
    };
    let color = |low: usize| {
        let pins = Vec::from_iter((low..low + 8).rev().filter_map(pin));
        if pins.is_empty() { vec![level(false, 8)] } else { pins.into_iter().cycle().take(8).collect() }
    };
    concatenation([16, 8, 0].into_iter().flat_map(color).collect())
}

/// Returns the expression for an output signal, taken from its pins with the shift switch in this position. A light that
/// has no pin is read where it leaves the core, so that it is checked on every board.
fn output(wiring: &Wiring, core: &str, signal: &Signal, is_shifted: bool) -> String {
    let inside =
        |bits: Range<usize>| (!bits.is_empty()).then(|| part(&format!("dut.{core}.{}", signal.name), &bits));
    let (mut parts, mut above) = (Vec::new(), signal.width);
    for (wire, low) in wiring.wires_of(signal, is_shifted) {
        parts.extend(inside(low + wire.bits.len()..above).into_iter().chain([at_pins(wire)]));
        above = low;
    }
    if !wiring.unwired.contains(&signal) && parts.is_empty() {
        return level(signal.idles_high, signal.width);
    }
    parts.extend(if signal.width == 1 && above == 1 {
        Some(format!("dut.{core}.{}", signal.name))
    } else {
        inside(0..above)
    });
    concatenation(parts)
}

fn at_pins(wire: &Wire) -> String {
    as_wired(wire, part(&format!("{PIN}{}", wire.port), &wire.bits))
}

fn as_wired(wire: &Wire, value: String) -> String {
    if wire.is_inverted { format!("~{value}") } else { value }
}

fn connection(wiring: &Wiring, port: &Port) -> String {
    if port.direction == Direction::Output {
        return format!("{PIN}{}", port.name);
    }
    let mut wires: Vec<&Wire> = wiring.wires.iter().filter(|wire| wire.port == port.name).collect();
    wires.sort_by_key(|wire| wire.bits.start);
    let source = |wire: &Wire| match wire.carries {
        Carried::Oscillator | Carried::EarlyClock => "clock".to_owned(),
        Carried::Shift => "shift".to_owned(),
        Carried::Level(is_high) => level(is_high, wire.bits.len()),
        Carried::Signal(signal, _) if signal.width == wire.bits.len() => signal.name.to_owned(),
        Carried::Signal(signal, low) => part(signal.name, &(low..low + wire.bits.len())),
    };
    concatenation(wires.into_iter().rev().map(|wire| as_wired(wire, source(wire))).collect())
}

fn part(name: &str, bits: &Range<usize>) -> String {
    format!("{name}[{}:{}]", bits.end - 1, bits.start)
}

pub(crate) fn level(is_high: bool, width: usize) -> String {
    format!("{{{width}{{1'b{}}}}}", u8::from(is_high))
}

fn concatenation(parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.concat() } else { format!("{{{}}}", parts.join(", ")) }
}

pub(crate) fn indented(lines: impl Iterator<Item = String>) -> String {
    Vec::from_iter(lines.map(|line| format!("    {line}"))).join("\n")
}
