//! `sandgate play`.

use std::path::PathBuf;

use anyhow::Result;
use sandgate_sim::ToolError;

use crate::Outcome;
use crate::cli::EngineName;
use crate::designs::Designs;
use crate::hardware::HardwareOrProjectArgs;
use crate::outside::OutsideArgs;

#[derive(clap::Args)]
#[command(after_help = "\
Without a scene, a design or --record, it opens a gallery of scenes. Saving a file that the design is made from reloads it.

Examples:
  sandgate play
  sandgate play SCENE
  sandgate play --record run.toml
  sandgate play SCENE --engine rtl
  sandgate play --rtl my-game --record run.toml")]
pub struct Args {
    /// A built-in scene, a scene file or a saved state
    pub scene: Option<PathBuf>,
    /// What runs the scene
    #[arg(long, value_enum, ignore_case = true, default_value_t = EngineName::Model, conflicts_with = "rtl")]
    pub engine: EngineName,
    #[command(flatten)]
    pub hardware: HardwareOrProjectArgs,
    /// Write the run as a scene that `diff` replays exactly
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The folder for saved states, checks and animations
    #[arg(long, value_name = "DIR", default_value = "out/play")]
    pub out: PathBuf,
    /// Open the window large enough to show the picture at twice its size
    #[arg(long)]
    pub large: bool,
    #[command(flatten)]
    pub outside: OutsideArgs,
    /// Power registers and memories up with random values, and not with zeros
    #[arg(long, value_name = "N", requires = "rtl")]
    pub seed: Option<u16>,
    /// Plug a mouse into the PS/2 socket, and not a keyboard
    #[arg(long, requires = "rtl")]
    pub mouse: bool,
}

#[cfg(feature = "window")]
pub fn run(args: &Args, designs: &Designs) -> Result<Outcome> {
    crate::player::run(args, designs, &crate::progress::this_program()?, |window, shared| {
        // Ctrl-C closes the window, so that the drawing and the recording are still saved.
        ctrlc::set_handler(move || shared.update(|status| status.is_over = true))?;
        let advice =
            "It needs X11 or XWayland, and OpenGL. Without a display, `sandgate sim --gif` shows a scene";
        Ok(window.show(args.large).map_err(|cause| {
            ToolError(format!("cannot open a window: {}. {advice}", cause.trim_end_matches('.')))
        })?)
    })
}

#[cfg(not(feature = "window"))]
pub fn run(_: &Args, _: &Designs) -> Result<Outcome> {
    let advice = "Build it again with that, or see a scene with `sandgate sim --gif`";
    Err(ToolError(format!("this program was built without sandgate's `window` feature. {advice}")).into())
}
