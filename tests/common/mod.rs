//! Runs the `sandgate` program as a user would.

pub mod board;
pub mod budget;
pub mod check;
pub mod faulty;
pub mod lint;
pub mod scene;
pub mod trace;
pub mod unknowns;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sandgate::Design;
use sandgate_constraints::Board;
use sandgate_gen::project::Project;
use sandgate_sim::compile::Build;
use sandgate_sim::design::generate;
use sandgate_sim::engine::Simulator;
use sandgate_sim::pins::{Change, Waveform};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_sandgate");
const LEDGER: &str = ".sandgate-files.json";

/// A built-in design, or a built-in variant of one, such as a rule set.
pub fn design(name: &str) -> Arc<dyn Design> {
    let named = sandgate::built_in_designs().into_iter().find_map(|design| {
        let variant = design.variants().and_then(|variants| {
            let (_, text) = variants.kind().built_in.iter().find(|(known, _)| *known == name)?;
            variants.parse(name, text).ok()
        });
        variant.or((design.name() == name).then(|| design.into()))
    });
    named.unwrap_or_else(|| panic!("no design is called {name}"))
}

/// The project of the [`design`] of this name, on a board. Each is generated once.
pub fn project(name: &str, board: &str) -> Project {
    static MADE: Mutex<BTreeMap<[String; 2], Project>> = Mutex::new(BTreeMap::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.entry([name, board].map(String::from))
        .or_insert_with(|| project_of(design(name).as_ref(), board))
        .clone()
}

pub fn project_of(design: &dyn Design, board: &str) -> Project {
    generate(design, &Board::named(board).unwrap()).unwrap()
}

/// A module, some of its text, and what replaces that.
pub type Edit<'a> = (&'a str, &'a str, &'a str);

#[track_caller]
pub fn with_edits(mut project: Project, edits: &[Edit]) -> Project {
    for (module, from, to) in edits {
        let text = project.files.get_mut(&format!("rtl/{module}.v")).unwrap();
        *text = replace(text, from, to);
    }
    project
}

/// A desk with the `project` in its folder `project`.
pub fn in_folder(project: &Project) -> Desk {
    let desk = Desk::new();
    project.save(&desk.path("project"), false).unwrap();
    desk
}

/// The same for `classic` on the DE2, with these edits.
pub fn edited(edits: &[Edit]) -> Desk {
    in_folder(&with_edits(project("classic", "de2"), edits))
}

pub fn simulator(project: &Project) -> Simulator {
    Simulator::build(PROGRAM.as_ref(), project, Build::Fast).unwrap()
}

pub fn saved(project: &Project) -> Desk {
    let desk = Desk::new();
    project.save(&desk.path(""), false).unwrap();
    desk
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

/// Every file under `folder`, hidden ones included, but for the ledger of what runs have written there.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|it| it.file_name() != LEDGER) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(snapshot(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

pub fn names(folder: &Path) -> Vec<String> {
    snapshot(folder).into_keys().map(|path| path.display().to_string()).collect()
}

/// Only a hang fails this.
#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(300), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(name: &str, process: u32) {
    Run::of(Command::new("sh").args(["-c", &format!("kill -{name} {process}")])).exits(0);
}

/// Each with its command line, from Linux's /proc.
pub fn children_of(parent: u32) -> Vec<(u32, String)> {
    let processes = fs::read_dir("/proc").unwrap().flatten().filter_map(|item| {
        let read = |file: &str| fs::read_to_string(item.path().join(file)).ok();
        read("status").filter(|status| status.contains(&format!("\nPPid:\t{parent}\n")))?;
        Some((item.file_name().to_str()?.parse().ok()?, read("cmdline")?))
    });
    processes.collect()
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

    pub fn script(&self, name: &str, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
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

    /// Runs `sandgate` with `--json`, and checks its exit code.
    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> serde_json::Value {
        serde_json::from_str(&self.sandgate(&format!("{arguments} --json")).exits(code).stdout).unwrap()
    }

    /// Runs a script in which `sandgate` is the program under test.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.command("sh").args([
            "-c",
            &format!("sandgate() {{ \"$0\" \"$@\"; }}; {script}"),
            PROGRAM,
        ]))
    }
}

/// Leaves a command running, for [`Run::ending`].
pub fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// A missing tool fails the test.
    pub fn of(command: &mut Command) -> Self {
        Self::from(command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")))
    }

    pub fn ending(child: Child) -> Self {
        Self::from(child.wait_with_output().unwrap())
    }

    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that it passed, and that no scene had to run again unsliced.
    #[track_caller]
    pub fn passes_in_slices(self) -> Self {
        assert!(!self.stderr.contains("hidden history"), "{}", self.stderr);
        self.exits(0)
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
