//! What `sim`, `diff` and `play` share when `--rtl` names Verilog that sandgate did not write.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sandgate_base::document::read_text;
use sandgate_constraints::Board;
use sandgate_outside::{Choices, Design, Frame, Options, Project, Request, Run};
use sandgate_sim::ToolError;
use sandgate_sim::compile::Build;
use sandgate_sim::pins::terminal::BAUD;
use sandgate_sim::script::Script;

use crate::hardware::HardwareOrProjectArgs;
use crate::output::{self, note};
use crate::{Outcome, progress};

/// A large design can have hundreds of undriven nets, which would hide all else.
const MOST_LISTED: usize = 12;

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "For Verilog of your own")]
pub struct OutsideArgs {
    /// The top module [default: the project's, or the only one that nothing instantiates]
    #[arg(long, value_name = "MODULE", requires = "rtl")]
    top: Option<String>,
    /// Also look for modules and files in this folder
    #[arg(long, value_name = "DIR", requires = "rtl")]
    search_path: Vec<PathBuf>,
    /// The serial line's rate [default: 115200]
    #[arg(long, value_name = "N", requires = "rtl", value_parser = clap::value_parser!(u32).range(300..=3_000_000))]
    baud: Option<u32>,
    /// Fail on any departure from the standards, though a real board would forgive it
    #[arg(long, requires = "rtl")]
    pub strict: bool,
}

/// A frame, or how the Verilog ended the simulation.
pub type Seen = Result<Frame, String>;

/// A design that has been read, and what it is to be run with.
pub struct Outside {
    pub design: Design,
    /// The executable that the simulation's child process runs.
    pub program: PathBuf,
    options: Options,
}

impl OutsideArgs {
    /// Fails if any of these flags was given, for a command that runs one of sandgate's own designs.
    pub fn require_none(&self) -> Result<()> {
        ensure!(
            *self == Self::default(),
            "--top, --search-path, --baud and --strict are for Verilog that sandgate did not write"
        );
        Ok(())
    }

    pub fn open(&self, hardware: &HardwareOrProjectArgs, seed: Option<u16>) -> Result<Outside> {
        let (path, board) = hardware.as_outside()?;
        output::protect(board.iter().flat_map(|board| Board::files(board)));
        let choices = Choices { top: self.top.clone(), board, search_path: self.search_path.clone() };
        let design =
            progress::waiting("reading the Verilog", || Design::read(&Project::open(path, &choices)?))?;
        output::protect(design.paths.clone());
        Ok(Outside {
            design,
            program: progress::this_program()?,
            options: Options { seed, baud: self.baud.unwrap_or(BAUD), has_mouse: false },
        })
    }

    /// Prints the departures and any `failure` of a run that only shows a design. Its faults count as departures, since
    /// a picture may help to find them.
    pub fn judge(&self, design: &Design, log: &Log, failure: Option<String>) -> Outcome {
        let mut departures = [&design.faults[..], &log.departures, &design.departures].concat();
        let strictly = if self.strict { std::mem::take(&mut departures) } else { Vec::new() };
        let failures = Vec::from_iter(strictly.into_iter().chain(failure));
        list(&departures);
        failures.iter().for_each(|failure| note!("FAILED  {failure}"));
        Outcome::passed_if(failures.is_empty())
    }

    /// The flags that change what is simulated, for a command that reproduces a run.
    pub fn flags(&self) -> Vec<(String, PathBuf)> {
        let own = [("top", self.top.clone()), ("baud", self.baud.map(|baud| baud.to_string()))];
        let own = own.into_iter().filter_map(|(flag, value)| Some((flag.to_owned(), value?.into())));
        own.chain(self.search_path.iter().map(|path| ("search-path".to_owned(), path.clone()))).collect()
    }
}

/// Reads a scene that has only inputs. With no scene, the player does nothing.
pub fn script(scene: Option<&Path>) -> Result<Script> {
    let Some(scene) = scene else { return Ok(Script::default()) };
    output::protect([scene.to_owned()]);
    Ok(Script::of_inputs(&scene.display().to_string(), &read_text(scene)?)?)
}

/// Whether a scene uses the mouse before the keyboard, and so starts with that in the PS/2 socket.
pub fn starts_with_mouse(script: &Script) -> bool {
    let first =
        script.inputs.values().find(|it| !it.bytes.is_empty() || it.mouse != [0, 0] || it.mouse_buttons != 0);
    first.is_some_and(|input| input.bytes.is_empty())
}

impl Outside {
    pub fn start(&self, build: Build, has_mouse: bool) -> Result<Run, ToolError> {
        let options = Options { has_mouse, ..self.options };
        progress::waiting("compiling the Verilog", || Run::start(&self.program, &self.design, build, options))
    }

    /// Plays frames 0 to `last`.
    ///
    /// `trace` is a frame and the file for its waveforms. The child works one frame ahead of the caller.
    pub fn frames<'a>(
        &self,
        script: &'a Script,
        last: u32,
        wants_picture: impl Fn(u32) -> bool + 'a,
        trace: Option<(u32, PathBuf)>,
    ) -> Result<impl Iterator<Item = (u32, Result<Seen, ToolError>)> + 'a, ToolError> {
        let mut run =
            self.start(if trace.is_some() { Build::Traced } else { Build::Fast }, starts_with_mouse(script))?;
        let request = move |frame: u32| Request {
            input: script.input_at(frame),
            wants_picture: wants_picture(frame),
            trace: trace.clone().filter(|(traced, _)| *traced == frame).map(|(_, path)| path),
        };
        run.request(&request(0));
        Ok(progress::frames(u64::from(last) + 1).wrap_iter(0..=last).map(move |frame| {
            (frame < last).then(|| run.request(&request(frame + 1)));
            (frame, run.frame())
        }))
    }

    /// Says which of a scene's switches and buttons the board lacks.
    pub fn unplugged(&self, script: &Script) -> Option<String> {
        let controls = self.design.controls;
        let lacked = script.inputs.values().flat_map(|input| {
            let used =
                [("SW", input.switches, controls.switches), ("KEY", input.buttons.into(), controls.buttons)];
            used.into_iter()
                .filter(|(_, bits, count)| bits >> count != 0)
                .map(|(kind, bits, _)| format!("{kind}{}", bits.ilog2()))
        });
        lacked.into_iter().next().map(|name| format!("the scene uses {name}, which this board lacks"))
    }
}

/// What a run has seen of the video signal and the pins.
#[derive(Default)]
pub struct Log {
    pub departures: Vec<String>,
    /// The mode of the last picture, if there has been one.
    pub mode: Option<String>,
    /// Why the last frame that had no picture had none.
    cause: Option<String>,
}

impl Log {
    pub fn add(&mut self, number: u32, frame: &Frame) {
        self.departures
            .extend(frame.departures.iter().map(|departure| format!("frame {number}: {departure}")));
        match &frame.signal {
            Ok(signal) => self.mode = Some(signal.mode.clone()),
            Err(cause) => {
                if self.cause.replace(cause.clone()).is_none() {
                    self.departures.push(format!("frame {number}: VGA: there is no picture: {cause}"));
                }
            }
        }
    }

    /// Says why the monitor has never shown a picture, if it has not.
    pub fn never_synced(&self) -> Option<String> {
        let hint = "If it waits for a switch or a button, give a scene that sets that";
        let cause = self.cause.as_ref().filter(|_| self.mode.is_none())?;
        Some(format!("the design never syncs, so the monitor shows nothing: {cause}. {hint}"))
    }
}

/// Prints departures that do not fail the run.
pub fn list(departures: &[String]) {
    departures.iter().take(MOST_LISTED).for_each(|departure| note!("departure: {departure}"));
    if let Some(rest) = departures.len().checked_sub(MOST_LISTED).filter(|rest| *rest > 0) {
        note!("departure: and {rest} more, which --strict lists");
    }
}
