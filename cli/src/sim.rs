//! `sandgate sim`.

mod film;
mod outside;
mod serial;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sandgate_sim::compile::Build;
use sandgate_sim::engine::{Engine, Failure, Golden, Playback, Span};
use sandgate_sim::testbench::Upkeep;
use sandgate_sim::witness::reached;

use self::film::Film;
use crate::cli::{EngineName, frame_parser};
use crate::designs::Designs;
use crate::hardware::{Hardware, HardwareOrProjectArgs};
use crate::output::{Folder, note, say};
use crate::outside::OutsideArgs;
use crate::scenes::{Opened, SAVED};
use crate::{Outcome, progress, scenes};

#[derive(clap::Args)]
#[command(after_help = "\
Writes screen.png, what the monitor shows, and saved.toml, a scene that goes on from there. Beside them are the design's
state in its own terms, and anything that it sent to a terminal. For Verilog of your own there is no state, and lights.csv
has each change of the displays and the LEDs.

Examples:
  sandgate sim SCENE --engine model --frames 2000
  sandgate sim SCENE --every 60
  sandgate sim out/sim/saved.toml --frames 500
  sandgate sim SCENE --rtl my-project --gif run.gif
  sandgate sim --rtl my-game --gif run.gif
  sandgate sim --serial --rules pyro")]
pub struct Args {
    /// A built-in scene, a scene file or a saved state. For Verilog of your own, a file of inputs or none
    #[arg(required_unless_present_any = ["serial", "rtl"])]
    scene: Option<PathBuf>,
    /// Be a board: run until Ctrl-C or --frames, from the scene's start if one is given, with the serial line on a
    /// pseudo-terminal
    #[arg(long, conflicts_with_all = ["engine", "every", "gif", "out"])]
    serial: bool,
    /// What runs the scene
    #[arg(long, value_enum, ignore_case = true, default_value_t = EngineName::Rtl)]
    engine: EngineName,
    #[command(flatten)]
    hardware: HardwareOrProjectArgs,
    /// How many updates to run [default: the scene's]
    #[arg(long, value_name = "N", value_parser = frame_parser())]
    frames: Option<u32>,
    /// Also keep every Nth screen: as frame-NNNNNNN.png, or in the GIF
    #[arg(long, value_name = "N", value_parser = frame_parser().range(1..))]
    every: Option<u32>,
    /// Write an animation of the screen, of every second frame unless --every says otherwise
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// The folder for the pictures
    #[arg(long, value_name = "DIR", default_value = "out/sim")]
    out: PathBuf,
    #[command(flatten)]
    outside: OutsideArgs,
    /// Power registers and memories up with random values, and not with zeros
    #[arg(long, value_name = "N", requires = "rtl")]
    seed: Option<u16>,
    /// Write this frame's waveforms to trace.fst
    #[arg(long, value_name = "FRAME", requires = "rtl", value_parser = frame_parser())]
    trace: Option<u32>,
}

pub fn run(args: &Args, designs: &Designs) -> Result<Outcome> {
    ensure!(
        args.hardware.rtl.is_none() || args.engine == EngineName::Rtl,
        "--rtl names Verilog, which the model does not run"
    );
    if args.hardware.is_outside() {
        return outside::run(args);
    }
    args.outside.require_none()?;
    ensure!(
        args.seed.is_none() && args.trace.is_none(),
        "for sandgate's own designs, `diff` has --seed and --trace"
    );
    ensure!(args.scene.is_some() || args.serial, "a project that `gen` wrote needs a SCENE to run");
    let hardware = args.hardware.open(designs)?;
    let Some(argument) = args.scene.as_ref().filter(|_| !args.serial) else {
        return as_board(args, &hardware);
    };
    let mut opened = match args.engine {
        EngineName::Model => scenes::open(argument, &hardware)?,
        EngineName::Rtl => scenes::open_for_hardware(argument, &hardware)?,
    };
    let last = args.frames.unwrap_or(opened.scene.script.frames);
    scenes::late_events(argument, &opened.scene, last).iter().for_each(|warning| note!("warning: {warning}"));
    let inputs = [scenes::files_read(argument, designs), args.hardware.files(designs)].concat();
    inputs.iter().for_each(|input| Folder::keep_where_it_is(input));
    let mut film = Film::new(args, inputs, &[opened.scene.layout.state_file(), SAVED])?;
    film.reserve(last, opened.design.devices().terminal)?;
    if matches!(args.engine, EngineName::Rtl) && !hardware.is_sound(opened.design.as_ref())? {
        return film.abandon().map(|()| Outcome::Failed);
    }

    let (model, span) = (opened.scene.model_at(0), Span { from: 0, to: last });
    let ending = match args.engine {
        EngineName::Model => shoot(
            Golden::start(&opened.scene, model, 0, hardware.board.vga_port()),
            &opened,
            designs,
            last,
            &mut film,
        ),
        EngineName::Rtl => {
            let project = hardware.project(opened.design.as_ref())?;
            scenes::keep_to_board(argument, &mut opened.scene, &project)
                .iter()
                .for_each(|warning| note!("warning: {warning}"));
            let simulator =
                progress::build_simulator(&project, &opened.scene, Build::Fast, Upkeep::default())?;
            // The next input would reach the state registers before the last update has finished with them.
            let mut played = opened.scene.clone();
            played.script.inputs.retain(|frame, _| *frame <= last);
            let playback = Playback::start(&simulator, &played, model.state(), span).map_err(Cut::from);
            playback.and_then(|playback| shoot(playback, &opened, designs, last, &mut film))
        }
    };
    match ending {
        Ok(()) => say!("Ran {last} frames. The pictures are in {}.", args.out.display()),
        Err(Cut::Engine(Failure::Violation(frame, violation))) => {
            note!("frame {frame}: {}", violation.cause);
            return film.abandon().map(|()| Outcome::Failed);
        }
        Err(Cut::Engine(Failure::Tool(error))) => return Err(error.into()),
        Err(Cut::Film(error)) => return Err(error),
    }
    Ok(Outcome::Passed)
}

fn as_board(args: &Args, hardware: &Hardware) -> Result<Outcome> {
    let Opened { design, scene, .. } = match &args.scene {
        Some(scene) => scenes::open_for_hardware(scene, hardware)?,
        None => Opened::blank(hardware.design().clone())?,
    };
    let project = hardware.project(design.as_ref())?;
    ensure!(project.wiring.has("uart"), "this hardware has no serial line (`uart`)");
    if !hardware.is_sound(design.as_ref())? {
        return Ok(Outcome::Failed);
    }
    let simulator = progress::build_simulator(&project, &scene, Build::Fast, Upkeep::default())?;
    serial::offer(simulator.start_with_link(&scene, &scene.model_at(0).state())?, &scene, args.frames)
}

/// Why a run ended early.
enum Cut {
    Engine(Failure),
    Film(anyhow::Error),
}

impl From<Failure> for Cut {
    fn from(failure: Failure) -> Self {
        Self::Engine(failure)
    }
}

fn shoot(
    mut engine: impl Engine,
    opened: &Opened,
    designs: &Designs,
    last: u32,
    film: &mut Film,
) -> Result<(), Cut> {
    let (scene, mut serial) = (&opened.scene, Vec::new());
    for frame in progress::frames(u64::from(last) + 1).wrap_iter(0..=last) {
        if frame > 0 {
            engine.advance()?;
            serial.extend(engine.serial());
        }
        if film.wants(frame) {
            film.add(frame, &engine.picture()?).map_err(Cut::Film)?;
        }
    }
    let screen = engine.picture()?;
    let state = scene.layout.tidied(engine.state().patched(&scene.start.patches(last)));
    let limits = scene.start.restored(&state).map(|model| reached(model.as_ref()).limits);
    limits.into_iter().flatten().for_each(|limit| note!("warning: {limit}"));
    let own = scene.layout.save(&state);
    let saved = opened.save(designs, &scene.script, scene.start.clone().as_mut(), last, state);
    film.finish(&[(scene.layout.state_file(), &own), (SAVED, saved.as_bytes())], &serial, &screen)
        .map_err(Cut::Film)
}
