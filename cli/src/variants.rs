//! The flag and the command that a design's [`Variants`] get.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use sandgate_base::document::{Kind, Source};

use crate::output::{note, say};
use crate::{Description, Outcome, Variants};

/// Marks the arguments that [`flag`] made.
const ID_PREFIX: &str = "variant ";

/// The flags such as `--rules` that were given, each as its name and its value.
pub struct VariantFlags(pub Vec<(String, PathBuf)>);

pub fn flag(Kind { name, noun, file_noun, built_in }: &Kind) -> Arg {
    let default = built_in[0].0;
    Arg::new(format!("{ID_PREFIX}{name}"))
        .long(name)
        .value_name("NAME|FILE")
        .value_parser(value_parser!(PathBuf))
        .help(format!(
            "A built-in {noun} or a {file_noun} [default: {default}, unless a scene names its own]"
        ))
}

impl FromArgMatches for VariantFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = matches.ids().filter_map(|id| {
            Some((
                id.as_str().strip_prefix(ID_PREFIX)?.to_owned(),
                matches.get_one::<PathBuf>(id.as_str())?.clone(),
            ))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// This adds no arguments. `cli::command` adds the flags, once the designs are known.
impl Args for VariantFlags {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

pub fn command(Kind { name, noun, file_noun, built_in }: &Kind) -> Command {
    let example = built_in[0].0;
    let which = Arg::new("which").value_name("NAME|FILE").value_parser(value_parser!(PathBuf));
    let source = Arg::new("source").long("source").action(ArgAction::SetTrue).requires("which");
    Command::new(name)
        .about(format!("Check a {file_noun} and print its table"))
        .arg(
            which.help(format!(
                "A built-in {noun} or a {file_noun}. Without one, the built-in ones are listed"
            )),
        )
        .arg(source.help("Print the file itself, to start from"))
        .after_help(format!(
            "Examples:\n  sandgate {name} {example} --source > mine.toml\n  sandgate {name} mine.toml"
        ))
}

pub fn run(variants: &dyn Variants, arguments: &ArgMatches) -> Result<Outcome> {
    let describe = |name: &Path| -> Result<(Description, String)> {
        let design = Source::open(name, Path::new(""), variants.kind())?
            .parse(|file, text| variants.parse(file, text))?;
        let variant = design.variants().unwrap_or(variants);
        Ok((variant.describe(), variant.source().to_owned()))
    };
    let Some(path) = arguments.get_one::<PathBuf>("which") else {
        for (name, _) in variants.kind().built_in {
            say!("{name:10}{}", describe(name.as_ref())?.0.summary);
        }
        return Ok(Outcome::Passed);
    };
    let (Description { summary, table, warnings }, source) = describe(path)?;
    if arguments.get_flag("source") {
        say!("{}", source.trim_end());
    } else {
        say!("{summary}\n\n{table}");
    }
    warnings.iter().for_each(|(line, warning)| note!("warning: {}:{line}: {warning}", path.display()));
    Ok(Outcome::Passed)
}
