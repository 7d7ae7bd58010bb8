//! The `sandgate` program: arguments in, files and an exit code out.

mod cli;
mod diff;
mod doctor;
mod fit;
mod generate;
mod output;
mod play;
mod progress;
mod rules;
mod scenes;
mod sim;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use sandgate_sim::ToolError;
use sandgate_sim::rtl::{self, WORKER_ARGUMENT};

use self::cli::{Cli, Command};
use self::output::{note, say};

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const TOOL_FAILED: u8 = 3;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    Failed,
    /// Its arguments made no sense, as has been said.
    Misused,
}

impl Outcome {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == WORKER_ARGUMENT) {
        // The worker's only way to end is a closed pipe, and then nobody is listening.
        _ = rtl::serve();
        return ExitCode::SUCCESS;
    }
    let ending = Cli::try_parse().map_or_else(|error| explain(&error), |cli| run(cli.command));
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
    if arguments.first().is_some_and(|command| command == "diff") {
        diff::Reports::named_in(&arguments).fail(error);
    }
    Ok(Outcome::Misused)
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    if !matches!(command, Command::Play(_)) {
        output::exit_cleanly_on_interrupt()?;
    }
    match command {
        Command::Gen(args) => generate::run(&args),
        Command::Sim(args) => sim::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::Scenes(args) => scenes::run(&args),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "sandgate", &mut script);
            say!("{}", String::from_utf8_lossy(&script));
            Ok(Outcome::Passed)
        }
    }
}
