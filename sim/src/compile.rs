//! Compiles Verilog into a shared library, with Verilator.
//!
//! The C++ compiler is called directly, because Verilator's makefile refuses folders with spaces and would compile its
//! runtime again for every design.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sandgate_verilated_sys::SHIM;

use crate::cache;
use crate::tools::{CXX, ToolError, VERILATOR};

/// Each file's text, by its relative path.
pub type Files = BTreeMap<String, String>;

/// The file that lists the sources to compile, one to a line. Other files are only included, or read as data.
pub const ORDER: &str = "order.txt";
/// The file that lists any further flags for Verilator, one to a line.
pub const FLAGS: &str = "flags.txt";
const LIBRARY: &str = "model.so";
const RUNTIME: &str = "runtime.o";
const TINY: &str = "
module sandgate$bench (input tick, input [63:0] stimulus, output reg [63:0] each_cycle, each_edge, output [127:0] on_demand);
    always @(posedge tick) each_cycle <= stimulus;
endmodule
";

/// Verilator's flags for every build.
///
/// Registers start from random values, so every run also checks that reset is enough. Two modules with one name are an
/// error, because Verilator would keep the first, which may be a backup that Quartus never sees. The top module has a
/// name that no design would use, and is plain `bench` in paths.
///
/// Verilator 5.006 gets some wiring wrong when it merges the tests of neighbouring bits, so it must not merge them.
const VERILATE: [&str; 16] = [
    "--cc",
    "--top-module",
    "sandgate$bench",
    "--prefix",
    "Vbench",
    "--l2-name",
    "bench",
    "--Mdir",
    "obj",
    "--x-initial",
    "unique",
    "-Wno-fatal",
    "-Wno-lint",
    "-Werror-MODDUP",
    "--no-timing",
    "-fno-const-bit-op-tree",
];
/// The C++ compiler's flags for every build. The `VL_USER_` macros let the shim supply its own handlers. Without
/// `VL_TIME_CONTEXT` the runtime needs a weak symbol, which macOS will not link.
const COMPILE: [&str; 9] = [
    "-std=gnu++17",
    "-fPIC",
    "-w",
    "-fvisibility=hidden",
    "-DVL_USER_FINISH",
    "-DVL_USER_STOP",
    "-DVL_USER_FATAL",
    "-DVL_USER_WARN",
    "-DVL_TIME_CONTEXT",
];

/// The ways to compile a simulation, which trade build time against speed and features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    /// An optimised build, which suits most runs.
    Fast,
    /// A build that can write waveforms to an FST file.
    Traced,
    /// A build with Verilator's default flags, as the benchmark's baseline.
    Stock,
}

impl Build {
    fn verilator_flags(self) -> &'static [&'static str] {
        match self {
            // Verilator would look a table up in every cycle, even for a display that changes once a line. It would
            // also split a block by its variables, and test an idle block's enable once for each.
            Self::Fast => &["-O3", "--x-assign", "fast", "-fno-table", "-fno-split"],
            Self::Traced => &["--trace-fst"],
            Self::Stock => &[],
        }
    }

    fn compiler_flags(self) -> &'static [&'static str] {
        match self {
            Self::Fast => &["-O2", "-DVM_TRACE=0"],
            Self::Traced => &["-O1", "-DVM_TRACE=1"],
            Self::Stock => &["-Os", "-DVM_TRACE=0"],
        }
    }
}

/// Compiles `files`, whose top module is `sandgate$bench`, or finds the result in the cache. Returns the library's
/// path. Its folder holds a copy of the files, so the simulation must run there for `$readmemh` to find them.
pub fn compile(files: &Files, build: Build) -> Result<PathBuf, ToolError> {
    let versions = versions()?;
    let flags = [build.verilator_flags(), &VERILATE, &COMPILE, build.compiler_flags()].concat();
    let contents = files.iter().flat_map(|(path, text)| [path.as_str(), text]);
    let inputs = versions.iter().map(String::as_str).chain(flags).chain([SHIM]).chain(contents);
    cache::get_or_build(LIBRARY, inputs, |folder| build_library(folder, files, build, &versions))
}

fn versions() -> Result<[String; 2], ToolError> {
    Ok([VERILATOR.identity()?, CXX.identity()?])
}

/// Builds a tiny design without the cache, to show that the tools work together. Their version numbers cannot show
/// that.
pub fn try_tools() -> Result<(), ToolError> {
    let folder = tempfile::tempdir().map_err(ToolError::during("make a temporary folder"))?;
    let files = [("bench.v".to_owned(), TINY.to_owned())].into();
    build_library(folder.path(), &files, Build::Fast, &versions()?)
}

fn build_library(
    folder: &Path,
    files: &Files,
    build: Build,
    versions: &[String; 2],
) -> Result<(), ToolError> {
    write_files(folder, files)?;
    let include = headers()?;
    let (runtime, model) = std::thread::scope(|scope| {
        let runtime = std::thread::Builder::new()
            .spawn_scoped(scope, || runtime(versions, &include, build == Build::Traced));
        let model = model(folder, files, &include, build);
        (runtime.map(|thread| thread.join().expect("compiling does not panic")), model)
    });
    let runtime = model.and(runtime.map_err(ToolError::during("start the compiler"))?)?;
    let mut link = CXX.command();
    link.current_dir(folder).args(["-shared", "-pthread", "-o", LIBRARY, "obj/model.o"]).arg(runtime);
    if build == Build::Traced {
        // Verilator's older FST writer brings its own LZ4.
        link.arg("-lz").args((!include.join("gtkwave/lz4.c").exists()).then_some("-llz4"));
    }
    CXX.run(&mut link)?;
    fs::remove_dir_all(folder.join("obj")).map_err(ToolError::during("tidy the cache"))
}

/// Returns the folder that holds Verilator's headers and the sources of its runtime.
pub(crate) fn headers() -> Result<PathBuf, ToolError> {
    let root = VERILATOR.run(VERILATOR.command().args(["--getenv", "VERILATOR_ROOT"]))?;
    // Perl may add warnings about the locale.
    let root = Path::new(root.lines().next().unwrap_or_default());
    if root.join("include/verilated.h").exists() {
        return Ok(root.join("include"));
    }
    Err(ToolError(format!(
        "VERILATOR_ROOT is {}, which has no include/verilated.h. Unset it, or set it to the folder that has",
        root.display()
    )))
}

pub(crate) fn write_files(folder: &Path, files: &Files) -> Result<(), ToolError> {
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)
            .and_then(|()| fs::write(&path, text))
            .map_err(ToolError::during(format!("write {}", path.display())))
    })
}

/// Compiles obj/model.o.
fn model(folder: &Path, files: &Files, include: &Path, build: Build) -> Result<(), ToolError> {
    let of_kind = |kind| files.keys().map(String::as_str).filter(move |path| path.ends_with(kind));
    let sources: Vec<&str> = match files.get(ORDER) {
        Some(order) => order.lines().collect(),
        None => of_kind(".vlt").chain(of_kind(".v")).collect(),
    };
    let sources = sources.into_iter().map(as_argument);
    let own = files.get(FLAGS).into_iter().flat_map(|flags| flags.lines());
    // `-O3` turns every optimisation on, so it must come first.
    let flags = build.verilator_flags().iter().chain(&VERILATE).copied().chain(own);
    VERILATOR.run(VERILATOR.command().current_dir(folder).args(flags).args(sources))?;

    // One translation unit lets the compiler inline the whole model into the shim.
    let listing = fs::read_dir(folder.join("obj")).map_err(ToolError::during("read Verilator's output"))?;
    let mut parts: Vec<String> =
        listing.flatten().map(|entry| entry.file_name().display().to_string()).collect();
    parts.retain(|name| name.ends_with(".cpp"));
    parts.sort();
    compile_unit(&folder.join("obj"), "model.o", &(includes(&parts) + SHIM), include, build.compiler_flags())
}

/// Spells a user's file name so that it cannot be taken for an option.
pub(crate) fn as_argument(file: &str) -> String {
    if file.starts_with(['-', '+']) { format!("./{file}") } else { file.to_owned() }
}

/// Only a trace spends any time in the runtime.
fn runtime(versions: &[String; 2], include: &Path, traces: bool) -> Result<PathBuf, ToolError> {
    let parts = ["verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp", "verilated_fst_c.cpp"];
    let source = includes(&parts[..if traces { 4 } else { 3 }]);
    let inputs = versions.iter().map(String::as_str).chain(COMPILE).chain([source.as_str()]);
    cache::get_or_build(RUNTIME, inputs, |folder| {
        compile_unit(folder, RUNTIME, &source, include, &[if traces { "-O1" } else { "-O0" }])
    })
}

fn includes(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("#include \"{}\"\n", name.as_ref())).collect()
}

fn compile_unit(
    folder: &Path,
    object: &str,
    source: &str,
    include: &Path,
    flags: &[&str],
) -> Result<(), ToolError> {
    fs::write(folder.join("unit.cc"), source).map_err(ToolError::during("write to the cache"))?;
    let mut command = CXX.command();
    command
        .current_dir(folder)
        .args(COMPILE)
        .args(flags)
        .arg("-I")
        .arg(include)
        .arg("-I")
        .arg(include.join("vltstd"));
    CXX.run(command.args(["-c", "unit.cc", "-o", object])).map(drop)
}
