//! `sandgate sim`.

mod film;

use std::path::PathBuf;

use anyhow::Result;
use sandgate_gen::Project;
use sandgate_model::Picture;
use sandgate_model::sand::World;
use sandgate_sim::Scene;
use sandgate_sim::bench::Violation;
use sandgate_sim::compile::Build;
use sandgate_sim::diff::{Playback, Span};

use self::film::Film;
use crate::cli::{BoardOption, Engine, RulesOption, frame_parser};
use crate::output::{note, say};
use crate::{Outcome, progress, scenes};

#[derive(clap::Args)]
#[command(after_help = "\
Writes world.png, the cells in their exact colours, and screen.png, what the monitor shows.

Examples:
  sandgate sim hourglass --engine model --frames 2000
  sandgate sim candle --every 60
  sandgate sim oil-fire --gif fire.gif")]
pub struct Args {
    /// A built-in scene, a scene file or a saved world
    scene: PathBuf,
    /// What runs the scene
    #[arg(long, value_enum, ignore_case = true, default_value_t = Engine::Rtl)]
    engine: Engine,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    board: BoardOption,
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
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut scene = scenes::open(&args.scene, args.rules.open()?.as_ref())?;
    let last = args.frames.unwrap_or(scene.frames);
    scenes::late_events(&args.scene, &scene, last).iter().for_each(|warning| note!("warning: {warning}"));
    scene.frames = last;
    let mut film = Film::new(args, scenes::files_read(&args.scene, &args.rules))?;
    let ending = match args.engine {
        Engine::Model => Ok(on_model(&scene, &mut film)?),
        Engine::Rtl => on_rtl(args, &scene, &mut film)?,
    };
    let (world, screen) = match ending {
        Ok(ending) => ending,
        Err((frame, violation)) => {
            note!("frame {frame}: {}", violation.cause);
            return film.clear().map(|()| Outcome::Failed);
        }
    };
    film.finish(&Picture::of_world(&world, &scene.rules), &screen)?;
    say!("Ran {} frames. The pictures are in {}.", scene.frames, args.out.display());
    Ok(Outcome::Passed)
}

fn on_model(scene: &Scene, film: &mut Film) -> Result<(World, Picture)> {
    let mut game = scene.game_at(0);
    for frame in progress::frames(u64::from(scene.frames) + 1).wrap_iter(0..=scene.frames) {
        if frame > 0 {
            scene.advance(&mut game, frame);
        }
        if film.wants(frame) {
            film.add(frame, &game.picture())?;
        }
    }
    Ok((game.world().clone(), game.picture()))
}

fn on_rtl(args: &Args, scene: &Scene, film: &mut Film) -> Result<Result<(World, Picture), (u32, Violation)>> {
    let simulator = progress::build_simulator(
        &Project::generate(&scene.rules, &args.board.board)?,
        Build::for_frames(scene.frames.into())?,
    )?;
    let start = scene.game_at(0);
    let mut playback = Playback::start(&simulator, scene, &start, Span { from: 0, to: scene.frames })?;
    let (mut world, mut screen) = (start.world().clone(), Picture::default());
    // The monitor is one frame behind the SRAM.
    for frame in progress::frames(u64::from(scene.frames) + 2).wrap_iter(0..=scene.frames + 1) {
        let seen = match playback.try_observe()? {
            Ok(seen) => seen,
            Err(violation) => return Ok(Err((frame, violation))),
        };
        if frame > 0 && frame == scene.frames {
            world = seen.world(&scene.rules);
            scene.paint_at(frame).into_iter().for_each(|(point, element)| world.set(point, element));
        }
        screen = seen.picture;
        if frame > 0 && film.wants(frame - 1) {
            film.add(frame - 1, &screen)?;
        }
    }
    Ok(Ok((world, screen)))
}
