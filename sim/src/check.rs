//! Plays a scene on the Verilog and on the model, and stops at the first difference.

mod inquiry;
pub(crate) mod mismatch;
mod moment;
pub(crate) mod registers;
mod slices;

use std::ops::ControlFlow;

use sandgate_base::Picture;
use sandgate_gen::verilog::StateRegister;

pub use self::inquiry::{find_cause, trace};
pub use self::mismatch::Mismatch;
pub use self::moment::LINES_EITHER_SIDE;
pub(crate) use self::moment::{Moment, cycles_to};
pub use self::slices::{Finish, Part, diff_in_slices};
use crate::coverage::Reached;
use crate::engine::{Engine, Failure, Golden, Playback, Simulator, Span};
use crate::script::Scene;
use crate::seam::Snapshot;
use crate::testbench::Observation;
use crate::{Difference, Model, State, ToolError};

pub enum Verdict {
    /// With the last picture on the monitor.
    Agreed(Picture),
    Differed(Box<Mismatch>),
    /// The caller asked to stop.
    Stopped,
}

/// What is known of a frame that agreed.
pub struct Agreement<'a> {
    pub picture: &'a Picture,
    pub reached: Reached,
    /// If the simulator takes them.
    pub snapshot: Option<Snapshot>,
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

/// Compares every frame of `span`: the memory, the lights, the serial line, the picture and the state registers. `model` is
/// the scene's at frame `span.from`, and `checked` is called with each frame's number once all of those have agreed.
pub fn diff(
    simulator: &Simulator,
    scene: &Scene,
    model: Box<dyn Model>,
    span: Span,
    checked: impl FnMut(u32, Agreement) -> ControlFlow<()>,
) -> Result<Verdict, ToolError> {
    let run = || {
        let rtl = Playback::start(simulator, scene, model.state(), span)?;
        check_power_up(scene, span.from, rtl.observation())?;
        compare(scene, Golden::start(scene, model, span.from), rtl, &simulator.registers, span, checked)
    };
    let mut mismatch = match run() {
        Ok(verdict) => return Ok(verdict),
        Err(Stop::Differed(mismatch)) => mismatch,
        Err(Stop::Failed(Failure::Violation(frame, violation))) => {
            Mismatch::new(frame, Difference::of_pins(&violation))
        }
        Err(Stop::Failed(Failure::Tool(error))) => return Err(error),
    };
    mismatch.input = scene.script.input_in_words(mismatch.frame).filter(|_| !mismatch.while_clearing);
    Ok(Verdict::Differed(mismatch))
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
    mut model: Golden,
    mut rtl: Playback,
    held: &[StateRegister],
    span: Span,
    mut checked: impl FnMut(u32, Agreement) -> ControlFlow<()>,
) -> Result<Verdict, Stop> {
    let mut shown = Picture::default();
    for frame in span.from..=span.to {
        let mut in_registers = None;
        if frame == span.from && !scene.shows_its_start(&model.state()) {
            continue;
        }
        if frame > span.from {
            let before = model.state();
            model.advance()?;
            let expected = model.state();
            rtl.advance()?;
            let lights = [model.lights(), rtl.lights()];
            agree(
                of_memories(scene, &before, &expected, &rtl.state()).map(|it| Mismatch::in_memory(frame, it)),
            )?;
            let difference = (lights[0] != lights[1])
                .then(|| Difference::of_lights(&lights[0], &lights[1]))
                .or_else(|| Difference::of_serial(&model.serial(), &rtl.serial()));
            agree(difference.map(|difference| Mismatch::new(frame, difference)))?;
            in_registers = registers::difference(
                held,
                &scene.layout.expected_registers(&before.registers, &expected.registers),
                &rtl.observation().readings,
            )
            .map(|difference| Mismatch::new(frame, difference));
        }
        let expected = model.picture()?;
        // A picture says more than a register, but a late one takes the next frame, which may fail for its own reasons.
        shown =
            rtl.picture().map_err(|failure| in_registers.take().map_or(failure.into(), Stop::Differed))?;
        let difference = Difference::of_pictures(&expected, &shown);
        agree(
            difference.map(|difference| Mismatch::on_monitor(frame, difference, scene.layout.shows_late())),
        )?;
        agree(in_registers)?;
        let agreement = Agreement {
            picture: &shown,
            reached: model.reached(),
            snapshot: rtl.observation().snapshot.clone(),
        };
        if frame > span.from && checked(frame, agreement).is_break() {
            return Ok(Verdict::Stopped);
        }
    }
    Ok(Verdict::Agreed(shown))
}

fn of_memories(scene: &Scene, before: &State, model: &State, rtl: &State) -> Option<Difference> {
    (model.memory != rtl.memory).then(|| scene.layout.explain(before, model, rtl).or_at_write(model, rtl))
}

fn agree(mismatch: Option<Box<Mismatch>>) -> Result<(), Stop> {
    mismatch.map_or(Ok(()), |mismatch| Err(Stop::Differed(mismatch)))
}
