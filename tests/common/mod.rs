//! Runs the `sandgate` program as a user would.
#![allow(dead_code, reason = "each test program uses its own part of this")]

pub mod random;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use sandgate_constraints::Board;
use sandgate_gen::Project;
use sandgate_rules::RuleSet;
use sandgate_sim::pins::{Change, Waveform};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_sandgate");

/// The project for a built-in rule set on a board.
pub fn project(rules: &str, board: &str) -> Project {
    Project::generate(&RuleSet::built_in(rules).unwrap(), &Board::named(board).unwrap()).unwrap()
}

/// The PLL loses its lock in cycle `at`, for this many cycles.
pub fn pll_outage(at: u32, cycles: u32) -> Waveform {
    vec![(at, Change::PllLocked(false)), (at + cycles, Change::PllLocked(true))]
}

/// Replaces the first `from` in `text`, which must hold one.
#[track_caller]
pub fn replace(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "there is no `{from}` to replace");
    text.replacen(from, to, 1)
}

/// An empty folder to work in.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap_or(Path::new(""))).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        self.write(name, replace(&self.read(name), from, to));
    }

    /// Any program, to be run in this folder.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// Runs `sandgate` with these arguments, split as a shell would.
    pub fn sandgate(&self, arguments: &str) -> Run {
        Run::of(self.command(PROGRAM).args(shlex::split(arguments).unwrap()))
    }
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// A missing tool fails the test.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that the text is in either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
