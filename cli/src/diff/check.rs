//! `sandgate check`: a `diff` that makes its own scenes.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::checker::EngineName;
use super::jobs::Shard;
use super::{Options, Purpose, Reports};
use crate::Script;
use crate::cli::frame_parser;
use crate::designs::Designs;
use crate::{Outcome, output, progress};

pub const DEFAULT_OUT: &str = "out/check";
const HEADING: &str = "# Remade by each `check`. Copy it elsewhere to keep it.\n";

#[derive(clap::Args)]
#[command(after_help = "\
Makes scenes that are aimed at every rule, or random ones for a design with no rules, and runs them as `diff` does.
It then runs the self-test and any animation, and holds a session over the serial link, if the design has those.
It stops at the first that fails, and shrinks it. --seed picks the scenes too.

Examples:
  sandgate check --rules mine.toml
  sandgate check --rtl my-project --require-coverage
  sandgate check --design NAME --frames 5000")]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// How many frames of random play to run
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = frame_parser().range(1..))]
    frames: u32,
    /// What runs the Verilog [default: whichever will finish first]
    #[arg(long, value_enum, ignore_case = true)]
    engine: Option<EngineName>,
    /// The folder for the report, the scenes, and a folder of results for each
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
}

pub fn run(Args { options, frames, engine, out }: Args, designs: &Designs) -> Result<Outcome> {
    let reports = Reports::new(&out, DEFAULT_OUT, options.junit.clone(), options.json);
    super::report_on(reports, |reports| {
        output::protect(options.hardware.files(designs));
        reports.begin()?;
        let hardware = options.hardware.open(designs)?;
        let design = hardware.design();
        let mut trials = progress::waiting("making scenes", || design.trials(options.seed(), frames));
        let self_test = design.self_test().map(|(frames, _)| Script::self_test(frames));
        trials.extend(self_test.map(|it| ("self-test".to_owned(), it.to_toml(Some(design.name()), ""))));
        let (folder, mut scenes) = (reports.folder()?, Vec::new());
        let earlier =
            fs::read_dir(out.join("scenes")).into_iter().flatten().flatten().map(|item| item.path());
        folder.inherit(earlier.filter(|path| output::bears(path, HEADING.as_bytes())));
        for (name, text) in trials {
            let path = out.join(format!("scenes/{name}.toml"));
            folder.stage(&path, [HEADING, &text].concat().as_bytes())?;
            scenes.push(path);
        }
        folder.add()?;
        let (shard, purpose) = (Shard::WHOLE, Purpose::Check);
        let (frames, from, slice, netlist, shrink) = (None, 0, false, false, true);
        let args = super::Args {
            scenes,
            options,
            engine,
            frames,
            from,
            slice,
            shard,
            netlist,
            port: None,
            timeout: None,
            shrink,
            out,
            outside: Default::default(),
            expect: None,
            model: None,
            purpose,
        };
        super::compare(&args, &hardware, reports)
    })
}
