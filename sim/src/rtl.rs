//! The testbench in a child process. Edited Verilog can finish, oscillate or hang, and none of that may look like
//! a pass: the only good news is an observation of each frame.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use sandgate_gen::Project;
use sandgate_model::Controls;
use sandgate_rules::CellWidth;
use sandgate_verilated_sys::{FATAL, FINISHED};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bench::{Bench, Observation, Request, Setup, Violation, sources};
use crate::compile::{Build, compile};
use crate::pins::sram::StuckLines;
use crate::tools::ToolError;

/// The argument that makes the `sandgate` program call [`serve`].
pub const WORKER_ARGUMENT: &str = "internal-rtl-worker";
/// A netlist on a slow machine takes seconds a frame. Only a loop that never ends takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const MAX_MESSAGE_BYTES: u32 = 64 << 20;

/// A compiled design, and how to run it.
#[derive(Clone, Debug)]
pub struct Simulator {
    /// The `sandgate` program.
    pub program: PathBuf,
    pub library: PathBuf,
    pub cell_width: CellWidth,
    pub seed: u16,
    pub stuck: StuckLines,
}

impl Simulator {
    pub fn build(program: &Path, project: &Project, build: Build) -> Result<Self, ToolError> {
        Ok(Self {
            program: program.to_owned(),
            library: compile(&sources(project), build)?,
            cell_width: project.rules.cell_width(),
            seed: 0,
            stuck: StuckLines::default(),
        })
    }

    /// Powers the design up. With `controls`, it takes those in place of its own.
    pub fn start(&self, controls: Option<Controls>) -> Result<Rtl, ToolError> {
        let mut command = Command::new(&self.program);
        command.arg(WORKER_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.current_dir(self.library.parent().unwrap_or(Path::new(".")));
        // Ctrl-C must not look like the design's fault. The child ends when its pipes close.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(ToolError::during("start the simulation"))?;
        let (mut stdin, mut stdout) =
            (child.stdin.take().expect("piped"), child.stdout.take().expect("piped"));

        let Self { cell_width, seed, stuck, .. } = *self;
        let setup = Setup { library: self.library.clone(), cell_width, seed, controls, stuck };
        let loaded = send(&mut stdin, &setup).and_then(|()| receive::<Result<(), String>>(&mut stdout));
        // A child that has gone already met a `$finish` at power-up, which the first frame will report.
        loaded.unwrap_or(Ok(())).map_err(ToolError)?;

        let (requests, pending) = mpsc::channel::<Request>();
        let (answer, answers) = mpsc::sync_channel(1);
        std::thread::spawn(move || pending.iter().try_for_each(|request| send(&mut stdin, &request)));
        std::thread::spawn(move || {
            std::iter::from_fn(|| receive(&mut stdout).ok()).try_for_each(|found| answer.send(found).ok())
        });
        Ok(Rtl { child, requests, answers })
    }
}

/// A running simulation. It answers requests in order, and several may be outstanding.
pub struct Rtl {
    child: Child,
    requests: Sender<Request>,
    answers: Receiver<Result<Observation, Violation>>,
}

impl Rtl {
    pub fn request(&mut self, request: Request) {
        // If the child has gone, `observe` says why.
        _ = self.requests.send(request);
    }

    pub fn observe(&mut self) -> Result<Observation, Violation> {
        let cause = match self.answers.recv_timeout(PATIENCE) {
            Ok(answer) => return answer,
            Err(RecvTimeoutError::Timeout) => {
                format!("the simulation hung for {} seconds", PATIENCE.as_secs())
            }
            Err(RecvTimeoutError::Disconnected) => {
                _ = self.child.kill();
                match self.child.wait().map(|status| (status.code(), status)) {
                    Ok((Some(FINISHED), _)) => "the Verilog called $finish or $stop".to_owned(),
                    Ok((Some(FATAL), _)) => "Verilator gave up, as it does when logic oscillates".to_owned(),
                    Ok((_, status)) => format!("the simulation ended early ({status})"),
                    Err(error) => format!("the simulation was lost: {error}"),
                }
            }
        };
        Err(Violation { cause, cycle: None })
    }
}

impl Drop for Rtl {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The child's side. It ends when either pipe closes, even if the Verilog hangs.
pub fn serve() -> io::Result<()> {
    let (mut stdin, mut stdout) = (io::stdin(), io::stdout().lock());
    let setup = receive(&mut stdin)?;
    let (requests, pending) = mpsc::channel();
    std::thread::spawn(move || {
        std::iter::from_fn(|| receive(&mut stdin).ok()).for_each(|request| _ = requests.send(request));
        std::process::exit(0)
    });
    let bench = Bench::power_up(setup);
    send(&mut stdout, &bench.as_ref().map(drop).map_err(ToString::to_string))?;
    let Ok(mut bench) = bench else { return Ok(()) };
    pending.iter().try_for_each(|request| send(&mut stdout, &bench.run_frame(request)))
}

fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    pipe.write_all(&(bytes.len() as u32).to_le_bytes())?;
    pipe.write_all(&bytes)?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    pipe.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    if length > MAX_MESSAGE_BYTES {
        return Err(io::Error::other("the pipe carries something other than messages"));
    }
    let mut bytes = vec![0; length as usize];
    pipe.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
