//! The commands, and the options that several of them share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use sandgate_constraints::Board;
use sandgate_rules::InputError;
use sandgate_rules::sand::RuleSet;
use sandgate_sim::scene::MAX_FRAMES;

use crate::{diff, fit, generate, play, rules, scenes, sim};

/// A falling-sand game as FPGA hardware, checked frame by frame against a golden model.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  sandgate play garden            Play in a window
  sandgate gen --out my-project   Write a Quartus project for the DE2
  sandgate diff demo              Check the Verilog against the model

Exit codes: 0 passed, 1 a check failed, 2 bad input or usage, 3 a tool is missing or failed."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a Quartus project
    Gen(generate::Args),
    /// Run a scene and save pictures of it
    Sim(sim::Args),
    /// Run scenes on the Verilog and on the model, and compare every frame
    Diff(diff::Args),
    /// Play in a window
    Play(play::Args),
    /// Estimate the design's size and speed with Yosys and nextpnr
    Fit(fit::Args),
    /// Check a rule file and print its table
    Rules(rules::Args),
    /// List the built-in scenes, or print one
    Scenes(scenes::Args),
    /// Say which outside tools are ready, and how to get the rest
    Doctor,
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  sandgate completions bash > ~/.local/share/bash-completion/completions/sandgate"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct RulesOption {
    /// A built-in rule set or a rule file [default: classic, unless a scene names its own]
    #[arg(long = "rules", value_name = "NAME|FILE")]
    pub rules: Option<PathBuf>,
}

impl RulesOption {
    pub fn open(&self) -> Result<Option<RuleSet>, InputError> {
        self.rules.as_deref().map(|rules| RuleSet::open(rules, Path::new(""))).transpose()
    }

    /// The rule file, unless the rules are built in.
    pub fn file(&self) -> Option<PathBuf> {
        self.rules.clone().filter(|rules| rules.to_str().and_then(RuleSet::built_in).is_none())
    }
}

#[derive(Args)]
pub struct BoardOption {
    /// The board to wire the game to
    #[arg(long, default_value = "de2", ignore_case = true, value_parser = board_parser())]
    pub board: Board,
}

fn board_parser() -> impl TypedValueParser<Value = Board> {
    PossibleValuesParser::new(Board::all().map(|board| board.name))
        .try_map(|name| Board::named(&name).ok_or("no such board"))
}

pub fn frame_parser() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(..=i64::from(MAX_FRAMES))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Engine {
    /// The Verilog in Verilator, seen at its pins
    Rtl,
    /// The golden model, which needs no other tool
    Model,
}
