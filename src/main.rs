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
    match run(Cli::parse().command) {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => CHECK_FAILED.into(),
        Err(error) => {
            note!("error: {error:#}");
            if error.is::<ToolError>() { TOOL_FAILED } else { BAD_INPUT }.into()
        }
    }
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
