//! sandgate's commands, and all that a design is written against.
//!
//! The `sandgate` crate gives these same names to its users. The built-in designs take them from here, so that they can
//! use nothing that an outside design cannot.

// Some of the shared parts serve only the window.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod boards;
mod build;
mod cli;
mod designs;
mod diff;
mod doctor;
mod fit;
mod generate;
mod hardware;
mod link;
mod output;
mod outside;
mod play;
#[cfg(feature = "window")]
mod player;
mod progress;
mod scenes;
mod sim;
mod variants;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches, Subcommand};
pub use sandgate_base::*;
pub use sandgate_gen::escape_markdown;
pub use sandgate_hdl::{Target, cores, kit as hdl};
use sandgate_sim::ToolError;
use sandgate_sim::engine::{self, WORKER_ARGUMENT};
pub use sandgate_sim::pins::CYCLES_PER_LINE;
pub use sandgate_sim::saved::Saved;
pub use sandgate_sim::script::{MAX_FRAMES, Script, random_trials};
pub use sandgate_sim::{
    Description, Design, Devices, Difference, Layout, Model, Patch, Region, Registers, State, Variants,
    Waves, coverage, csv, editor, png, scenes, witness,
};

use self::cli::Command;
use self::designs::Designs;
use self::output::{note, say};

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const TOOL_FAILED: u8 = 3;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
    /// The arguments could not be parsed, and the reason has been printed.
    Misused,
}

impl Outcome {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Runs the command on the process's command line, and returns its exit code: 0 if it passed, 1 if a check failed, 2
/// for bad input or usage, and 3 if a tool is missing or failed.
///
/// The first of the `designs` is the default. Panics if there are none.
pub fn main(designs: Vec<Box<dyn Design>>) -> ExitCode {
    let workers = [
        (WORKER_ARGUMENT, engine::serve as fn() -> _),
        (sandgate_outside::WORKER_ARGUMENT, sandgate_outside::serve),
    ];
    let first = std::env::args_os().nth(1).unwrap_or_default();
    if let Some((_, serve)) = workers.iter().find(|(argument, _)| first == *argument) {
        // This process is a simulation worker that another one started. It ends only when its pipe closes, and then
        // nobody is left to hear of an error.
        _ = serve();
        return ExitCode::SUCCESS;
    }
    let designs = Designs::new(designs);
    let arguments = cli::command(&designs).try_get_matches();
    let ending = arguments.map_or_else(|error| explain(&error), |arguments| run(&arguments, &designs));
    match ending.and_then(|outcome| output::check_printed().map(|()| outcome)) {
        Ok(Outcome::Misused) => BAD_INPUT.into(),
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => CHECK_FAILED.into(),
        Err(error) => {
            note!("error: {error:#}");
            if error.is::<ToolError>() { TOOL_FAILED } else { BAD_INPUT }.into()
        }
    }
}

/// Runs `sandgate play` with these `arguments`, and hands its window to `show` in place of opening it on the desktop.
/// That lets a test work the window in egui's harness. `program` is the executable that has the same `designs`.
///
/// Returns whether the hardware behaved.
#[cfg(feature = "window")]
pub fn play_in(
    designs: Vec<Box<dyn Design>>,
    program: &std::path::Path,
    arguments: &[&str],
    show: impl FnOnce(sandgate_window::Window, sandgate_window::Shared),
) -> anyhow::Result<bool> {
    let designs = Designs::new(designs);
    let matches =
        cli::command(&designs).try_get_matches_from(["sandgate", "play"].iter().chain(arguments))?;
    let args = play::Args::from_arg_matches(matches.subcommand_matches("play").unwrap_or(&matches))?;
    let outcome = player::run(&args, &designs, program, |window, shared| {
        show(window, shared);
        Ok(())
    });
    Ok(outcome? == Outcome::Passed)
}

/// Prints the help, the version, or what is wrong with the arguments.
fn explain(error: &clap::Error) -> anyhow::Result<Outcome> {
    if !error.use_stderr() {
        return match error.print() {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(Outcome::Passed),
        };
    }
    _ = error.print();
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let command = arguments.iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"));
    for (name, out) in [("diff", diff::DEFAULT_OUT), ("check", diff::check::DEFAULT_OUT)] {
        if command.is_some_and(|word| word == name) {
            diff::Reports::named_in(&arguments, out).iter_mut().for_each(|reports| reports.fail(error));
        }
    }
    Ok(Outcome::Misused)
}

fn run(arguments: &ArgMatches, designs: &Designs) -> anyhow::Result<Outcome> {
    if let Some((name, arguments)) = arguments.subcommand().filter(|(name, _)| !Command::has_subcommand(name))
    {
        return variants::run(designs.variants_named(name), arguments);
    }
    let command = Command::from_arg_matches(arguments)?;
    if !matches!(command, Command::Play(_)) {
        output::exit_cleanly_on_interrupt()?;
    }
    match command {
        Command::Gen(args) => generate::run(&args, designs),
        Command::Build(args) => build::run(&args, designs),
        Command::Send(args) => link::send(&args, designs),
        Command::Grab(args) => link::grab(&args, designs),
        Command::Boards(args) => boards::run(&args),
        Command::Sim(args) => sim::run(&args, designs),
        Command::Diff(args) => diff::run(&args, designs),
        Command::Check(args) => diff::check::run(args, designs),
        Command::Play(args) => play::run(&args, designs),
        Command::Fit(args) => fit::run(&args, designs),
        Command::Designs => designs::run(designs),
        Command::Scenes(args) => scenes::run(&args, designs),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut cli::command(designs), cli::program_name(), &mut script);
            say!("{}", String::from_utf8_lossy(&script));
            Ok(Outcome::Passed)
        }
    }
}
