//! Plays a scene on the RTL and on the model, and stops at the first difference.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use sandgate_model::Picture;
use sandgate_model::sand::{Controls, Game, World};

use crate::bench::{Observation, Request, Violation};
use crate::mismatch::Mismatch;
use crate::moment::Moment;
use crate::rtl::{Rtl, Simulator, either_failure};
use crate::scene::Scene;
use crate::tools::ToolError;

/// The RTL starts from the model's frame `from`, and every later frame up to `to` is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub from: u32,
    pub to: u32,
}

impl Span {
    pub fn frames(self) -> u32 {
        self.to.saturating_sub(self.from)
    }

    /// Cuts this into `count` nearly equal spans, each starting on the frame where the one before ends.
    pub fn cut(self, count: u32) -> impl Iterator<Item = Self> {
        let count = count.min(self.frames());
        let boundary = move |part: u32| {
            self.from + (u64::from(self.frames()) * u64::from(part) / u64::from(count)) as u32
        };
        (0..count).map(move |part| Self { from: boundary(part), to: boundary(part + 1) })
    }
}

/// A scene under way on the RTL.
pub struct Playback<'a> {
    scene: &'a Scene,
    rtl: Rtl,
    /// The hardware frames not yet asked for.
    unasked: Range<u32>,
    trace: Option<(u32, Range<u32>, &'a Path)>,
}

impl<'a> Playback<'a> {
    /// Starts the RTL from `game`, the model at frame `span.from`. The first observation is of the clearing frame,
    /// and the last is of the frame that shows picture `span.to`.
    pub fn start(
        simulator: &Simulator,
        scene: &'a Scene,
        game: &Game,
        span: Span,
    ) -> Result<Self, ToolError> {
        Self::start_tracing(simulator, scene, game, span, None)
    }

    fn start_tracing(
        simulator: &Simulator,
        scene: &'a Scene,
        game: &Game,
        span: Span,
        trace: Option<(u32, Range<u32>, &'a Path)>,
    ) -> Result<Self, ToolError> {
        let controls =
            Some(game.controls().clone()).filter(|controls| *controls != Controls::at_power_up(&scene.rules));
        let mut playback =
            Self { scene, rtl: simulator.start(controls)?, unasked: span.from + 1..span.to + 2, trace };
        playback.rtl.request(Request { paint: game.world().filled_cells(), ..playback.request(span.from) });
        Ok(playback)
    }

    /// Asks a frame ahead, so that the RTL runs while the caller works. The errors are [`Rtl::try_observe`]'s.
    pub fn try_observe(&mut self) -> Result<Result<Observation, Violation>, ToolError> {
        if let Some(frame) = self.unasked.next() {
            self.rtl.request(self.request(frame));
        }
        self.rtl.try_observe()
    }

    /// For callers to whom both failures are alike.
    pub fn observe(&mut self) -> Result<Observation, Violation> {
        either_failure(self.try_observe())
    }

    fn request(&self, frame: u32) -> Request {
        let trace = self.trace.clone().filter(|(traced, ..)| *traced == frame);
        Request {
            paint: self.scene.paint_at(frame),
            trace: trace.map(|(_, cycles, path)| (cycles, path.to_owned())),
            ..Request::delivering(&self.scene.inputs_at(frame + 1), frame)
        }
    }
}

pub enum Verdict {
    /// With the last picture on the monitor.
    Agreed(Picture),
    Differed(Box<Mismatch>),
    /// The caller asked to stop.
    Stopped,
}

/// Compares every frame of `span`: the cells in the SRAM, the picture on the monitor and the lights. `checked` is
/// called with each frame's number once all three have agreed.
pub fn diff(
    simulator: &Simulator,
    scene: &Scene,
    span: Span,
    checked: impl FnMut(u32) -> ControlFlow<()>,
) -> Result<Verdict, ToolError> {
    diff_from(simulator, scene, scene.game_at(span.from), span, checked)
}

/// Like [`diff`], for a caller who has `game`, the model at frame `span.from`.
pub fn diff_from(
    simulator: &Simulator,
    scene: &Scene,
    game: Game,
    span: Span,
    mut checked: impl FnMut(u32) -> ControlFlow<()>,
) -> Result<Verdict, ToolError> {
    let playback = Playback::start(simulator, scene, &game, span)?;
    compare(playback, game, span, &mut checked).or_else(|stop| match stop {
        Stop::Differed(mismatch) => Ok(Verdict::Differed(mismatch)),
        Stop::Lost(error) => Err(error),
    })
}

enum Stop {
    Differed(Box<Mismatch>),
    Lost(ToolError),
}

impl From<Box<Mismatch>> for Stop {
    fn from(mismatch: Box<Mismatch>) -> Self {
        Self::Differed(mismatch)
    }
}

/// Runs up to `mismatch` again, and writes the lines round it to an FST file. `simulator` must be a traced build.
/// Gives the mismatch's time in that file, in picoseconds.
pub fn trace(
    simulator: &Simulator,
    scene: &Scene,
    from: u32,
    mismatch: &Mismatch,
    path: &Path,
) -> Result<u64, ToolError> {
    let moment = Moment::of(mismatch, &scene.rules);
    let (frame, cycles) = (moment.frame, moment.surroundings());
    let span = Span { from, to: frame };
    let mut playback =
        Playback::start_tracing(simulator, scene, &scene.game_at(from), span, Some((frame, cycles, path)))?;
    // A violation is expected to happen again, and by then the file is written.
    for _ in from..=frame {
        if playback.try_observe()?.is_err() {
            break;
        }
    }
    Ok(moment.picoseconds())
}

fn compare(
    mut playback: Playback,
    mut game: Game,
    span: Span,
    checked: &mut impl FnMut(u32) -> ControlFlow<()>,
) -> Result<Verdict, Stop> {
    let (scene, rules) = (playback.scene, &playback.scene.rules);
    let mut observe = |frame| {
        let seen = playback.try_observe().map_err(Stop::Lost)?;
        seen.map_err(|violation| Stop::Differed(Mismatch::at_pins(frame, violation)))
    };

    let (clearing, blank) = (observe(span.from)?, World::blank(rules.edge));
    Mismatch::check_cells(span.from, &blank, &blank, &clearing, rules).map_err(Mismatch::while_clearing)?;
    Mismatch::check_picture(span.from, &Picture::default(), &clearing.picture)
        .map_err(Mismatch::while_clearing)?;

    let mut shown = clearing.picture;
    for frame in span.from..=span.to {
        let (picture, before) = (game.picture(), game.world().clone());
        game.update(&scene.inputs_at(frame + 1));
        let next = observe(frame + 1)?;
        Mismatch::check_picture(frame, &picture, &next.picture)?;
        if frame > span.from && checked(frame).is_break() {
            return Ok(Verdict::Stopped);
        }
        if frame < span.to {
            Mismatch::check_cells(frame + 1, &before, game.world(), &next, rules)?;
            Mismatch::check_lights(frame + 1, game.lights(), next.lights)?;
            game.paint(&scene.paint_at(frame + 1));
        }
        shown = next.picture;
    }
    Ok(Verdict::Agreed(shown))
}
