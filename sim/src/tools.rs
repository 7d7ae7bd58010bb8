//! The outside programs that sandgate runs.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{self, Path};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::process;

/// A tool is missing or failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ToolError(pub String);

impl ToolError {
    /// Returns a function for `map_err`, whose message reads "cannot `action`: " and then the cause.
    pub(crate) fn during<E: Display>(action: impl Display) -> impl Fn(E) -> Self {
        move |error| Self(format!("cannot {action}: {error}"))
    }
}

/// An outside program, with how to find it and how to tell the user to install it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    /// The program's name on `PATH`.
    pub name: &'static str,
    /// The environment variable that names another program to use in its place.
    pub variable: &'static str,
    /// What sandgate uses it for, in words that follow "needed for".
    pub needed_for: &'static str,
    /// The Debian package to suggest when it is missing.
    pub debian_package: &'static str,
    version_flag: &'static str,
    oldest: (u32, u32),
    /// How to get it, if Debian 12 has no package.
    source: Option<&'static str>,
}

const fn tool(name: &'static str, variable: &'static str, needed_for: &'static str) -> Tool {
    Tool {
        name,
        variable,
        needed_for,
        debian_package: name,
        version_flag: "--version",
        oldest: (0, 0),
        source: None,
    }
}

/// Verilator, which reads the Verilog and turns it into C++.
pub const VERILATOR: Tool =
    Tool { oldest: (5, 0), ..tool("verilator", "VERILATOR", "reading and simulating the Verilog") };
/// The C++ compiler, for Verilator's output and for the lanes.
pub const CXX: Tool = Tool { debian_package: "g++", ..tool("c++", "CXX", "compiling Verilator's output") };
/// Yosys, which synthesizes the Verilog.
pub const YOSYS: Tool = Tool {
    version_flag: "-V",
    oldest: (0, 23),
    ..tool("yosys", "YOSYS", "build, lanes, fit, diff --netlist and the proofs")
};
/// nextpnr for the iCE40, which `fit` uses to estimate a design's speed.
pub const NEXTPNR: Tool = tool("nextpnr-ice40", "NEXTPNR_ICE40", "fit");
/// nextpnr for the ECP5, which places and routes a design.
pub const NEXTPNR_ECP5: Tool = Tool {
    source: Some(ECP5_TOOLS),
    ..tool("nextpnr-ecp5", "NEXTPNR_ECP5", "build, and fit with multipliers")
};
/// The packer that turns nextpnr's result into an ECP5 bitstream.
pub const ECPPACK: Tool = Tool { source: Some(ECP5_TOOLS), ..tool("ecppack", "ECPPACK", "build") };
/// The programmer that loads a bitstream into an ECP5.
pub const OPEN_FPGA_LOADER: Tool = Tool {
    debian_package: "openfpgaloader",
    version_flag: "--Version",
    ..tool("openFPGALoader", "OPENFPGALOADER", "programming an ECP5")
};
/// Quartus's command-line shell.
pub const QUARTUS: Tool = Tool {
    source: Some("download Quartus from Altera, and put its `quartus/bin` on PATH"),
    ..tool("quartus_sh", "QUARTUS_SH", "building for an Altera board")
};
const ECP5_TOOLS: &str = "`make build-tools` in sandgate's source does, or see YosysHQ's OSS CAD Suite";

/// How much of a failed tool's output is shown.
const LOG_LINES: usize = 25;

/// Reads an environment variable. One that is empty counts as unset.
pub(crate) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.as_encoded_bytes().trim_ascii().is_empty())
}

/// Reads an environment variable that must hold a whole number above 0, if it is set.
pub(crate) fn number(name: &str) -> Result<Option<u64>, ToolError> {
    let parse = |value: OsString| {
        let number = value.to_str().and_then(|text| text.trim().parse().ok()).filter(|number| *number > 0);
        number.ok_or_else(|| ToolError(format!("{name} must be a whole number above 0, not {value:?}")))
    };
    variable(name).map(parse).transpose()
}

/// Makes a relative path absolute, because tools run in other folders. A bare name is left for `PATH` to resolve.
fn anchored(path: OsString) -> OsString {
    let is_path = Path::new(&path).components().count() > 1 && Path::new(&path).exists();
    path::absolute(&path).ok().filter(|_| is_path).map_or(path, Into::into)
}

impl Tool {
    /// Returns a command that runs the tool. Its variable may hold a path or, as for `make`, a command such as
    /// `ccache g++`.
    pub fn command(&self) -> Command {
        let value = variable(self.variable).unwrap_or_else(|| self.name.into());
        let words = value.to_str().filter(|text| !Path::new(text).is_file()).and_then(shlex::split);
        let mut words = words.into_iter().flatten().map(OsString::from).map(anchored);
        let mut command = Command::new(words.next().unwrap_or_else(|| anchored(value)));
        command.args(words);
        command.envs(variable("VERILATOR_ROOT").map(|root| ("VERILATOR_ROOT", anchored(root))));
        command
    }

    /// Returns the tool's version, arguments and environment, for a cache key. Verilator takes a tenth of a second to
    /// give its version, so each tool is asked only once.
    pub fn identity(&self) -> Result<String, ToolError> {
        static VERSIONS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
        let command = self.command();
        let (arguments, variables) = (Vec::from_iter(command.get_args()), Vec::from_iter(command.get_envs()));
        let version =
            match VERSIONS.lock().unwrap_or_else(PoisonError::into_inner).entry(format!("{command:?}")) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(unknown) => unknown.insert(self.version()?).clone(),
            };
        Ok(format!("{version} {arguments:?} {variables:?}"))
    }

    pub(crate) fn is_at_least(&self, version: (u32, u32)) -> Result<bool, ToolError> {
        Ok(version_in(&self.identity()?).is_none_or(|own| own >= version))
    }

    /// Returns the first line of the tool's version text. Fails if the tool is missing or too old.
    pub fn version(&self) -> Result<String, ToolError> {
        let text = self.run(self.command().arg(self.version_flag))?;
        let line = text.lines().next().unwrap_or_default();
        if version_in(line).is_some_and(|version| version < self.oldest) {
            let (major, minor) = self.oldest;
            return Err(ToolError(format!(
                "{line} is too old: {major}.{minor} or later is needed. Debian 12 and Ubuntu 24.04 have that, and so \
                 does conda-forge (`conda install -c conda-forge {}`); set {} to use it",
                self.name, self.variable
            )));
        }
        Ok(line.to_owned())
    }

    fn not_found(&self, program: &str) -> ToolError {
        let packaged = format!("on Debian or Ubuntu, `sudo apt-get install {}`", self.debian_package);
        let (source, Self { needed_for, variable, .. }) = (self.source.unwrap_or(&packaged), self);
        ToolError(format!(
            "{program} was not found, and is needed for {needed_for}. Install it ({source}), or set {variable} to its path"
        ))
    }

    /// Runs a command made by [`command`](Self::command), and returns all that it printed. Fails unless it exits with
    /// success.
    pub fn run(&self, command: &mut Command) -> Result<String, ToolError> {
        self.attempt(command)?.require_success()
    }

    /// Like [`run`](Self::run), but fails only if the tool cannot be started, so that the caller can read its errors.
    pub fn attempt(&self, command: &mut Command) -> Result<Attempt, ToolError> {
        let program = command.get_program().display().to_string();
        let output =
            process::tether(command.stdin(Stdio::null())).and_then(Command::output).map_err(|error| {
                match error.kind() {
                    ErrorKind::NotFound => self.not_found(&program),
                    _ => ToolError(format!("cannot run {program}: {error}")),
                }
            })?;
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        Ok(Attempt { program, status: output.status, stdout, stderr })
    }
}

/// A tool that has run to its end.
pub struct Attempt {
    program: String,
    status: ExitStatus,
    /// What it printed on standard output.
    pub stdout: String,
    /// What it printed on standard error.
    pub stderr: String,
}

impl Attempt {
    /// Returns its standard output, followed by its standard error.
    pub fn printed(&self) -> String {
        [self.stdout.as_str(), &self.stderr].concat()
    }

    /// Returns all that the tool printed if it succeeded, and otherwise an error with the last lines of that.
    pub fn require_success(&self) -> Result<String, ToolError> {
        let text = self.printed();
        if self.status.success() {
            return Ok(text);
        }
        let lines: Vec<&str> = text.lines().collect();
        let tail = lines[lines.len().saturating_sub(LOG_LINES)..].join("\n");
        Err(ToolError(format!("{} failed ({}):\n{tail}", self.program, self.status)))
    }
}

fn version_in(line: &str) -> Option<(u32, u32)> {
    line.split_whitespace().find_map(|word| {
        let mut numbers = word.split(|letter: char| !letter.is_ascii_digit()).map(str::parse::<u32>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    })
}
