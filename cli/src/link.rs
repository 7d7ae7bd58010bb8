//! `sandgate send` and `sandgate grab`, and how a command reaches a board.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sandgate_sim::ToolError;
use sandgate_sim::design::{generate, origin};
use sandgate_sim::link::{Link, LinkError, Shape, open_port, shape};
use sandgate_sim::script::Scene;

use crate::cli::frame_parser;
use crate::designs::Designs;
use crate::hardware::{Hardware, HardwareOrProjectArgs};
use crate::output::{self, Folder, Writer, note, say};
use crate::scenes::{self, Opened, SAVED};
use crate::{Design, Outcome, progress};

pub const DEFAULT_TIMEOUT: u16 = 10;

#[derive(clap::Args)]
#[command(after_help = "\
The board must be programmed with the scene's design and rules. Its screen is black while the state moves.

Examples:
  sandgate send SCENE --port /dev/ttyUSB0
  sandgate send world.png --rules pyro --port /dev/ttyUSB0")]
pub struct SendArgs {
    /// A built-in scene, a scene file or a saved state
    scene: PathBuf,
    /// Send the scene as the model has it at this frame
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = frame_parser())]
    frame: u32,
    #[command(flatten)]
    session: Session,
}

#[derive(clap::Args)]
#[command(after_help = "\
Writes the same state file as `sim`, and saved.toml, a scene that goes on from there. An earlier grab gets a number.
The board says which design it has, but rules of your own must be given.

Examples:
  sandgate grab --port /dev/ttyUSB0
  sandgate grab --rules mine.toml --port /dev/ttyUSB0 --out saved.png")]
pub struct GrabArgs {
    /// The folder for the state, or its file if the name has that file's extension
    #[arg(long, value_name = "DIR", default_value = "out/grab")]
    out: PathBuf,
    #[command(flatten)]
    session: Session,
}

#[derive(clap::Args)]
struct Session {
    /// The board's serial port, or the one that `sim --serial` offers
    #[arg(long)]
    port: String,
    /// Give up when the board has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// Leave the design stopped for the next command. It runs on by itself after 1,024 frames
    #[arg(long)]
    hold: bool,
    #[command(flatten)]
    hardware: HardwareOrProjectArgs,
}

impl Session {
    fn run<T>(&self, work: impl FnOnce(&mut Link) -> Result<T>) -> Result<T> {
        with_board(&self.port, self.timeout, self.hold, work)
    }
}

/// Opens the link to the board on `port`, and calls `work` with it. The design is stopped meanwhile. Afterwards it is
/// set running again, unless `hold` is set and the work succeeded.
pub fn with_board<T>(
    port: &str,
    timeout: u16,
    hold: bool,
    work: impl FnOnce(&mut Link) -> Result<T>,
) -> Result<T> {
    let mut opened = open_port(port).with_context(|| format!("cannot open the serial port {port}"))?;
    let session = || {
        let patience = Duration::from_secs(timeout.into());
        let mut link = progress::waiting("calling the board", || Link::greet(&mut opened, patience))?;
        let result = work(&mut link);
        let is_lost = result.as_ref().is_err_and(|error| error.is::<LinkError>());
        if link.retries() > 0 && !is_lost {
            note!("note: the line lost or damaged {} packets, which were sent again", link.retries());
        }
        if !is_lost && (!hold || result.is_err()) {
            link.release()?;
        }
        result
    };
    session().map_err(|error| match error.downcast_ref::<LinkError>() {
        Some(cause) => ToolError(format!("{port}: {cause}. {}", cause.advice())).into(),
        None => error,
    })
}

pub fn send(args: &SendArgs, designs: &Designs) -> Result<Outcome> {
    let hardware = args.session.hardware.open_unchecked(designs)?;
    let open = if args.frame == 0 { scenes::open_for_hardware } else { scenes::open };
    let Opened { design, scene, .. } = open(&args.scene, &hardware)?;
    let (shape, state) = (shape(&hardware, design.as_ref())?, scene.model_at(args.frame).state());
    args.session.run(|link| {
        check_design(link, design.as_ref(), &hardware)?;
        Ok(progress::moving("sending", |progress| link.send(&shape, &state, progress))?)
    })?;
    let input = scene.script.inputs.range(args.frame + 1..).next().map(|(frame, _)| *frame);
    if let Some(frame) = input.into_iter().chain(scene.start.next_edit(args.frame)).min() {
        note!(
            "note: the scene's events from frame {frame} on are not sent. --frame starts later, and `diff --port` plays them"
        );
    }
    say!("Sent frame {} of {} to {}.", args.frame, args.scene.display(), args.session.port);
    Ok(Outcome::Passed)
}

pub fn grab(args: &GrabArgs, designs: &Designs) -> Result<Outcome> {
    let hardware = args.session.hardware.open_unchecked(designs)?;
    output::protect(args.session.hardware.files(designs));
    let [own, saved] = args.session.run(|link| {
        let found = built_in(link, designs).filter(|_| !hardware.is_exact);
        let design = match (&hardware.design, found) {
            (Some(given), Some((_, found))) if given.name() == found.name() => found,
            (Some(given), _) => given.clone(),
            (None, found) => found.map_or(designs.default().clone(), |(_, design)| design),
        };
        check_design(link, design.as_ref(), &hardware)?;
        let (shape, blank) = (shape(&hardware, design.as_ref())?, Opened::blank(design)?);
        let Scene { layout, power_up, .. } = &blank.scene;
        let [own, saved] = grabbed_files(&args.out, layout.state_file());
        let is_a_state = output::bears(&own, opening(&layout.save(power_up)));
        let folder = Folder::claim(own.parent().unwrap_or(Path::new("")), Writer::Grab, is_a_state)?;
        [&own, &saved].into_iter().try_for_each(|path| folder.reserve(path))?;
        let state = layout.tidied(progress::moving("grabbing", |progress| link.grab(&shape, progress))?);
        folder.stage(&own, layout.save(&state).as_slice())?;
        folder.stage(&saved, blank.save_grabbed(designs, state).as_bytes())?;
        folder.add().map(|()| [own, saved])
    })?;
    say!("Saved the board's state as {}, and as the scene {}.", own.display(), saved.display());
    Ok(Outcome::Passed)
}

/// Returns the paths for the design's state file and for the saved scene. `--out mine.png` gives `mine.png` and
/// `mine.saved.toml`.
fn grabbed_files(out: &Path, state_file: &str) -> [PathBuf; 2] {
    let extensions = Path::new(state_file).extension().zip(out.extension());
    match extensions.is_some_and(|(own, given)| own.eq_ignore_ascii_case(given)) && !out.is_dir() {
        true => [out.to_owned(), out.with_extension(SAVED)],
        false => [out.join(state_file), out.join(SAVED)],
    }
}

/// Returns the bytes that every file like this `state` begins with, by which an earlier grab is recognised. They are
/// a PNG's size and kind, or the first columns of a table.
fn opening(state: &[u8]) -> &[u8] {
    let heading = std::str::from_utf8(state).ok().and_then(|text| text.lines().next());
    &state[..heading.map_or(state.len(), str::len).min(26)]
}

pub fn shape(hardware: &Hardware, design: &dyn Design) -> Result<Shape> {
    Ok(Shape::of(&hardware.project(design)?, design.layout().as_ref()))
}

/// Finds which built-in design or variant is on the board, and returns it with the flag that chooses it.
fn built_in(link: &Link, designs: &Designs) -> Option<(String, Arc<dyn Design>)> {
    let plain = designs.iter().filter(|design| design.variants().is_none());
    let plain = plain.map(|design| (format!("--design {}", design.name()), design.clone()));
    let variants = designs.variants().flat_map(|variants| {
        let (flag, built_in) = (variants.kind().name, variants.kind().built_in.iter());
        built_in.filter_map(move |(name, text)| {
            Some((format!("--{flag} {name}"), variants.parse(name, text).ok()?))
        })
    });
    plain.chain(variants).find(|(_, design)| origin(design.as_ref()).identity() == link.identity)
}

/// Refuses a board that has another design, or keeps its state in other places than we would read and write.
pub fn check_design(link: &Link, design: &dyn Design, hardware: &Hardware) -> Result<()> {
    if let Some(name) = sandgate_sim::link::shape::out_of_reach(design.layout().as_ref()) {
        bail!("this design keeps `{name}` in a `Ram`, which the serial link cannot reach");
    }
    if origin(design).identity() != link.identity {
        match built_in(link, hardware.designs) {
            Some((flag, _)) => {
                bail!(
                    "the board was built with `{flag}`, and this needs other hardware; build and program it again"
                )
            }
            None => bail!(
                "the board has other hardware than this needs: it was built from other rules, another design or another \
                 version of sandgate. Give its project with --rtl, or build and program it again"
            ),
        }
    }
    let saved = hardware.saved.as_ref().map(|saved| &saved.project);
    let advice = match (link.shape, saved) {
        (shape::UNKNOWN, None) => "Give its project with --rtl, or run",
        _ => "Run",
    };
    ensure!(
        shape::is_alike(link.shape, &generate(design, &hardware.board)?, saved),
        "the board has this design, but from another version, whose registers or memory may be laid out differently. \
         {advice} `gen` again, and build and program the board"
    );
    Ok(())
}
