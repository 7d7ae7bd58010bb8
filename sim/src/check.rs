//! Plays a scene on the Verilog and on the model, and stops at the first difference.

pub(crate) mod mismatch;
mod moment;

use std::ops::ControlFlow;
use std::path::Path;

use sandgate_model::Picture;

pub use self::mismatch::Mismatch;
pub(crate) use self::moment::{Moment, cycles_to};
use crate::engine::{Engine, Failure, Frames, Golden, Playback, Simulator, Span, Trace};
use crate::script::Scene;
use crate::testbench::Observation;
use crate::{Difference, Model, State, ToolError};

pub enum Verdict {
    /// With the last picture on the monitor.
    Agreed(Picture),
    Differed(Box<Mismatch>),
    /// The caller asked to stop.
    Stopped,
}

enum Stop {
    Differed(Box<Mismatch>),
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

/// Compares every frame of `span`: the memory, the lights, the serial line and the picture. `model` is the scene's at
/// frame `span.from`, and `checked` is called with each frame's number once all have agreed.
pub fn diff(
    simulator: &Simulator,
    scene: &Scene,
    model: Box<dyn Model>,
    span: Span,
    checked: impl FnMut(u32) -> ControlFlow<()>,
) -> Result<Verdict, ToolError> {
    let run = || {
        let rtl = Playback::start(simulator, scene, model.state(), span)?;
        check_power_up(scene, span.from, rtl.observation())?;
        compare(scene, Golden::start(scene, model, span.from), rtl, span, checked)
    };
    run().or_else(|stop| match stop {
        Stop::Differed(mismatch) => Ok(Verdict::Differed(mismatch)),
        Stop::Failed(Failure::Violation(frame, violation)) => {
            Ok(Verdict::Differed(Mismatch::new(frame, Difference::of_pins(&violation))))
        }
        Stop::Failed(Failure::Tool(error)) => Err(error),
    })
}

/// The first frame must make the memory ready, and show nothing of it.
fn check_power_up(scene: &Scene, frame: u32, seen: &Observation) -> Result<(), Stop> {
    let shown =
        || Difference::of_pictures(&Picture::default(), &seen.picture).filter(|_| scene.layout.shows_late());
    let difference = of_memories(scene, &scene.power_up, &scene.power_up, &seen.state)
        .or_else(shown)
        .or_else(|| Difference::of_serial(&[], &seen.serial));
    agree(difference.map(|difference| Mismatch::while_clearing(frame, difference)))
}

fn compare(
    scene: &Scene,
    mut model: impl Engine,
    mut rtl: impl Engine,
    span: Span,
    mut checked: impl FnMut(u32) -> ControlFlow<()>,
) -> Result<Verdict, Stop> {
    let mut shown = Picture::default();
    for frame in span.from..=span.to {
        if frame > span.from {
            let before = model.state();
            model.advance()?;
            let expected = model.state();
            rtl.advance()?;
            let lights = [model.lights(), rtl.lights()];
            let difference = of_memories(scene, &before, &expected, &rtl.state())
                .or_else(|| (lights[0] != lights[1]).then(|| Difference::of_lights(&lights[0], &lights[1])))
                .or_else(|| Difference::of_serial(&model.serial(), &rtl.serial()));
            agree(difference.map(|difference| Mismatch::new(frame, difference)))?;
        }
        let expected = model.picture()?;
        shown = rtl.picture()?;
        let difference = Difference::of_pictures(&expected, &shown);
        agree(
            difference.map(|difference| Mismatch::on_monitor(frame, difference, scene.layout.shows_late())),
        )?;
        if frame > span.from && checked(frame).is_break() {
            return Ok(Verdict::Stopped);
        }
    }
    Ok(Verdict::Agreed(shown))
}

fn of_memories(scene: &Scene, before: &State, model: &State, rtl: &State) -> Option<Difference> {
    (model.memory != rtl.memory).then(|| scene.layout.explain(before, model, rtl))
}

fn agree(mismatch: Option<Box<Mismatch>>) -> Result<(), Stop> {
    mismatch.map_or(Ok(()), |mismatch| Err(Stop::Differed(mismatch)))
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
    let Moment { frame, .. } = mismatch.moment;
    let trace = Trace { frame, cycles: mismatch.moment.surroundings(), path: path.to_owned() };
    let (start, span) = (scene.model_at(from).state(), Span { from, to: frame });
    let mut frames = Frames::start(simulator, scene, &start, span, Some(trace))?;
    match (from..=frame).try_for_each(|_| frames.observe(scene).map(drop)) {
        Err(Failure::Tool(error)) => Err(error),
        // A violation is expected to happen again, and by then the file is written.
        Ok(()) | Err(Failure::Violation(..)) => Ok(mismatch.moment.picoseconds()),
    }
}
