//! A project's Verilog, read, checked and wired to its board.

mod data;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sandgate_constraints::{Direction, VgaPort};
use sandgate_gen::project::on_a_large_stack;
use sandgate_sim::ToolError;
use sandgate_sim::compile::{Build, FLAGS, Files, ORDER, compile};
use sandgate_sim::structure::Findings;

use self::text::{Elaborated, PRELUDE};
use crate::bench::{self, Plug};
use crate::clocks::{self, Clock};
use crate::parts;
use crate::project::Project;
use crate::sockets::{Controls, Role, Sockets, TINY_TAPEOUT};
use crate::sources::Sources;
use crate::verilog::blocking::SIMULATED;
use crate::verilog::resets::PRESET;

const BENCH: &str = "sandgate-bench.sv";
/// Verilator must unroll a loop that gives an array's words values with `<=`. It is told to only where it asks, since
/// the other loops would take long to compile.
const UNROLL: &str = "--unroll-count\n70000\n--unroll-stmts\n10000000\n";

/// A design that is ready to compile.
pub struct Design {
    /// Its top module and its board, in words.
    pub title: String,
    /// What the board's controls and lights are.
    pub controls: Controls,
    /// What the board's VGA port can show.
    pub port: VgaPort,
    /// Nets with two drivers, and combinational loops. A simulation cannot say what a board would do with these.
    pub faults: Vec<String>,
    /// What is irregular in its Verilog and its settings, but may well work.
    pub departures: Vec<String>,
    /// The files that it was read from.
    pub paths: Vec<PathBuf>,
    pub(crate) clocks: Vec<Clock>,
    falling: u16,
    pub(crate) sdram_address_bits: usize,
    files: Files,
}

impl Design {
    /// Reads a project's Verilog. An error is a [`ToolError`] if a tool failed, and is otherwise the project's.
    pub fn read(project: &Project) -> Result<Self> {
        // A long chain of `else if` is read by recursion.
        on_a_large_stack(|| Self::of(project, Sources::find(project)?))
    }

    fn of(project: &Project, sources: Sources) -> Result<Self> {
        let (top, place) = (&sources.top, project.path.display());
        let sockets =
            project.sockets.clone().or(top.starts_with("tt_um_").then(|| Sockets::tiny_tapeout(None)));
        let sockets = sockets.with_context(|| {
            format!("{place}: with no .qsf to name the device, give --board: one that `boards` lists, {TINY_TAPEOUT}, or a file")
        })?;
        let Elaborated { circuit, mut files, order, stand_ins, doubts } =
            text::elaborate(project, &sources, &sockets)?;
        parts::check_values(&circuit, |module| stand_ins.contains(module))?;

        let mut departures = project.departures.clone();
        let whole = circuit.parts().next().context("Verilator found no top module")?;
        let plugs = Vec::from_iter(circuit.top_ports().into_iter().map(|port| Plug {
            roles: sockets.plug(&port, &project.locations, &mut departures),
            origins: whole.origins(&port.name),
            port,
        }));
        let origin = |net: &str| {
            let (plug, bit, _) = bench::source(&plugs, net, 0)?;
            (plugs[plug].port.direction != Direction::Input).then(|| plugs[plug].origins[bit])
        };
        let board = sockets.title();
        let hint = |word: &str, departures: &[String]| {
            String::from_iter(
                departures.iter().filter(|it| it.contains(word)).map(|it| format!("\n    {it}")),
            )
        };
        ensure!(
            origin("vga_hs_n").and(origin("vga_vs_n")).is_some(),
            "{place}: `{top}` has no video, as no outputs of it are on the {board}'s pins VGA_HS and VGA_VS{}",
            hint("VGA_", &departures)
        );

        let bits = plugs.iter().flat_map(|plug| plug.roles.iter().zip(&plug.origins));
        let oscillators = BTreeMap::from_iter(bits.filter_map(|(role, origin)| match role {
            Some(Role::Oscillator { hz }) => Some((*origin, *hz)),
            _ => None,
        }));
        let plls = Vec::from_iter(
            circuit.parts().filter(|it| clocks::is_pll(it.module()) && stand_ins.contains(it.module())),
        );
        let outputs = plugs.iter().filter(|plug| plug.port.direction != Direction::Input);
        let watched = outputs.flat_map(|plug| {
            plug.roles.iter().zip(&plug.origins).filter_map(|(role, it)| role.and(Some(*it)))
        });
        let watched = Vec::from_iter(watched);
        let clocks = clocks::find(&circuit, &plls, &oscillators, &watched, &mut departures)?;
        ensure!(
            !clocks.made.is_empty(),
            "{place}: `{top}` has no clock, as none of the {board}'s oscillators reaches its logic{}",
            hint("CL", &departures)
        );

        let mut paths = [vec![project.path.clone()], sources.paths.clone()].concat();
        paths.extend(data::stage(project, &circuit, &mut files)?);
        let presets = circuit.parts().filter(|part| part.module() == PRESET);
        let presets = Vec::from_iter(presets.map(|part| (part.path(), part.is_constant("level"))));
        files.insert(BENCH.to_owned(), bench::write(top, &plugs, &clocks, &presets, sockets.vga_port()));
        files.insert(PRELUDE.to_owned(), format!("`define {SIMULATED}\n{}", files[PRELUDE]));
        files.insert(ORDER.to_owned(), [order, vec![BENCH.to_owned()]].concat().join("\n"));
        let Findings { faults, doubts: structural } = circuit.findings();
        let is_users = |finding: &String| !finding.starts_with(parts::FOLDER);
        departures.extend(worth_listing(doubts.into_iter().chain(structural).filter(is_users), &plugs));
        let counts = sockets.counts();
        Ok(Self {
            title: format!("{top} on the {board}"),
            controls: Controls::of(&counts),
            port: sockets.vga_port(),
            faults: faults.into_iter().filter(is_users).collect(),
            departures,
            paths,
            clocks: clocks.made,
            falling: clocks.falling,
            sdram_address_bits: counts.get("sdram_address").copied().unwrap_or(0),
            files,
        })
    }

    /// The mask of the clocks whose falling edges are simulated. A waveform should show them all.
    pub(crate) fn falling(&self, build: Build) -> u16 {
        if build == Build::Traced { u16::MAX } else { self.falling }
    }

    /// Compiles it, or finds it in the cache, and returns the library's path.
    pub(crate) fn compile(&self, build: Build) -> Result<PathBuf, ToolError> {
        let mut files = self.files.clone();
        files
            .insert(BENCH.to_owned(), files[BENCH].replace(bench::FALLING, &self.falling(build).to_string()));
        compile(&files, build).or_else(|error| {
            files.insert(FLAGS.to_owned(), UNROLL.to_owned());
            if error.0.contains("BLKLOOPINIT") { compile(&files, build) } else { Err(error) }
        })
    }
}

/// Thins out what the structural checks doubt. The rewriting has dealt with z and with `=`. A line that has
/// many instances is named once. Terasic's top modules declare every pin of a board, so unused outputs share one line.
fn worth_listing(doubts: impl Iterator<Item = String>, plugs: &[Plug]) -> Vec<String> {
    let (mut listed, mut places, mut unused) = (Vec::new(), BTreeSet::new(), Vec::new());
    for doubt in doubts.filter(|doubt| !doubt.contains("is given z") && !doubt.ends_with("use `<=`")) {
        let (place, words) = doubt.split_once(": ").unwrap_or_default();
        let undriven = words.strip_suffix(" has no driver").and_then(|net| net.split('[').next());
        match plugs.iter().find(|plug| Some(plug.port.name.as_str()) == undriven) {
            Some(plug) => unused.push(plug.port.name.as_str()),
            None => listed.extend(places.insert(place.to_owned()).then_some(doubt)),
        }
    }
    let more = unused.len().checked_sub(5).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
    let names = unused[..unused.len().min(5)].join(", ") + &more.unwrap_or_default();
    listed.extend((!unused.is_empty()).then(|| format!("some outputs have no driver: {names}")));
    listed
}
