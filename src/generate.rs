//! `sandgate gen`.

use std::path::PathBuf;

use anyhow::Result;
use sandgate_gen::Project;
use sandgate_model::sand::self_test_signature;

use crate::Outcome;
use crate::cli::{BoardOption, RulesOption};
use crate::output::{self, say};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sandgate gen --out my-project
  sandgate gen --rules mine.toml --board de2-115")]
pub struct Args {
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    board: BoardOption,
    /// The project's folder. Files that sandgate did not write are left alone
    #[arg(long, value_name = "DIR", default_value = "out/quartus")]
    out: PathBuf,
    /// Replace generated files that have been edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (rules, board) = (args.rules.open()?.unwrap_or_default(), &args.board.board);
    let project = Project::generate(&rules, board)?.with_readme(self_test_signature(&rules));
    output::uninterrupted(|| project.save(&args.out, args.force))?;
    say!(
        "Wrote a Quartus project for the {} to {}. Its README has the next steps.",
        board.title,
        args.out.display()
    );
    Ok(Outcome::Passed)
}
