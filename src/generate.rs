//! `sandgate gen`.

use std::path::PathBuf;

use anyhow::Result;

use crate::Outcome;
use crate::designs::Designs;
use crate::hardware::HardwareArgs;
use crate::output::{self, say};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sandgate gen --out my-project
  sandgate gen --board de2-115")]
pub struct Args {
    #[command(flatten)]
    hardware: HardwareArgs,
    /// The project's folder. Files that sandgate did not write are left alone
    #[arg(long, value_name = "DIR", default_value = "out/quartus")]
    out: PathBuf,
    /// Replace generated files that have been edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, designs: &Designs) -> Result<Outcome> {
    let hardware = args.hardware.open(designs)?;
    let design = hardware.design().as_ref();
    let project = hardware.project(design)?.with_readme(design.summary(), &design.manual());
    output::uninterrupted(|| project.save(&args.out, args.force))?;
    say!(
        "Wrote a Quartus project for the {} to {}. Its README has the next steps.",
        hardware.board.title,
        args.out.display()
    );
    Ok(Outcome::Passed)
}
