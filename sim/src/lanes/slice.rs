//! Slices of a scene, each with the results that the model expects of its frames.

use std::ops::ControlFlow;

use sandgate_base::Lights;
use sandgate_constraints::VgaPort;
use sandgate_gen::verilog::StateRegister;

use super::bench::{Fault, Sighting};
use super::chips;
use super::signature::Signature;
use crate::check::registers;
use crate::coverage::Reached;
use crate::engine::Span;
use crate::pins::monitor::as_shown;
use crate::script::Scene;
use crate::testbench::Request;
use crate::{Model, Registers, State, pool, witness};

/// The first thing that went wrong in a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneFailure {
    /// The frame of the scene that is to blame.
    pub frame: u32,
    /// How many hardware frames the lane had run before the failure was seen.
    pub(super) step: u32,
    /// Why the lane could not go on, or `None` if it only differed from the model.
    pub fault: Option<Fault>,
}

/// What the model expects of one frame.
#[derive(Clone, Default)]
struct Frame {
    memory: Signature,
    /// It is `None` in the frame that follows power-up, where the lights are not compared.
    lights: Option<Lights>,
    serial: Vec<u8>,
    /// It is `None` for a starting picture that the monitor cannot show.
    picture: Option<Signature>,
    registers: Registers,
    reached: Reached,
}

/// Consecutive frames of a scene for one lane to run, with the state to start from and what the model expects of each.
pub struct Slice<'a> {
    pub(super) scene: &'a Scene,
    /// The frames that this slice checks.
    pub span: Span,
    pub(super) start: State,
    /// One for each frame from `span.from` on. The first expects the memory of power-up, and the last may be the first
    /// frame of the next slice.
    frames: Vec<Frame>,
}

impl<'a> Slice<'a> {
    /// Advances `model` through `spans`, which follow each other, and returns a slice for each. Its pictures
    /// are those that the `port` can show.
    ///
    /// Every slice but the last runs one frame into the next, so that their seam can be checked. The last does so too
    /// if it has no frames of its own. Only the model's updates must run in order, so `threads` share the drawing and
    /// the signatures. `done` is called with each frame's number, and if it stops the work the result is empty.
    pub fn cut(
        scene: &'a Scene,
        model: &mut Box<dyn Model>,
        spans: &[Span],
        port: VgaPort,
        threads: usize,
        done: impl Fn(u32) -> ControlFlow<()> + Sync,
    ) -> Vec<Self> {
        let (first, end) = (spans[0].from, spans[spans.len() - 1]);
        let last = end.to + u32::from(end.frames() == 0);
        let (regions, is_late) = (scene.layout.regions(), scene.layout.shows_late());
        let frames = (first..=last).take_while(|number| done(*number).is_continue()).map(|number| {
            if number == first {
                return (number, model.clone());
            }
            let mut beyond = (number > end.to).then(|| model.clone());
            let model = beyond.as_mut().unwrap_or(model);
            model.advance(&scene.script.input_at(number));
            let unedited = model.clone();
            model.edit(number);
            (number, unedited)
        });
        let digest = |(number, mut model): (u32, Box<dyn Model>)| {
            let State { memory, registers } = model.state();
            let memory = chips::signature(&regions, &memory);
            let (lights, serial, reached) =
                (Some(model.lights()), model.serial(), witness::reached(model.as_ref()));
            let sign = |model: &dyn Model| Signature::of(as_shown(model.picture(), port).rgb());
            let unedited = (!is_late).then(|| sign(model.as_ref()));
            if number > first {
                model.edit(number);
            }
            let picture = unedited.or_else(|| Some(sign(model.as_ref())));
            let start = spans.binary_search_by_key(&number, |span| span.from).ok().map(|_| model.state());
            (number, Frame { memory, lights, serial, picture, registers, reached }, start)
        };
        let mut digests = pool::feed(threads, frames, digest);
        if digests.len() <= (last - first) as usize {
            return Vec::new();
        }
        digests.sort_by_key(|(number, ..)| *number);
        let memory = chips::signature(&regions, &scene.power_up.memory);
        let held = Vec::from_iter(digests.iter().map(|(_, frame, _)| frame.registers.clone()));
        for ((_, frame, _), before) in digests.iter_mut().skip(1).zip(held) {
            frame.registers = scene.layout.expected_registers(&before, &frame.registers);
        }
        let slice = |span: &Span| {
            let own = &mut digests[(span.from - first) as usize..=(last.min(span.to + 1) - first) as usize];
            let mut frames = Vec::from_iter(own.iter().map(|(_, frame, _)| frame.clone()));
            let start = own[0].2.take().unwrap_or_default();
            frames[0] = Frame {
                memory,
                picture: frames[0].picture.filter(|_| scene.shows_its_start(&start)),
                ..Frame::default()
            };
            Self { scene, span: *span, start, frames }
        };
        spans.iter().map(slice).collect()
    }

    pub(super) fn add_to(&self, reached: &mut Reached) {
        self.frames[..=self.span.frames() as usize].iter().for_each(|frame| reached.add(&frame.reached));
    }

    fn lag(&self) -> u32 {
        self.scene.layout.shows_late().into()
    }

    /// How many hardware frames the slice takes to run.
    pub(super) fn length(&self) -> u32 {
        (1 + self.span.frames() + self.lag()).max(self.frames.len() as u32)
    }

    /// Returns the request for the slice's hardware frame number `step`, counted from 0.
    pub(super) fn request(&self, step: u32) -> Request {
        let frame = self.span.from + step;
        let patches =
            if (1..self.length()).contains(&step) { self.scene.start.patches(frame) } else { Vec::new() };
        Request { patches, ..Request::after(self.scene, frame) }
    }

    /// Compares hardware frame number `step` with the model. A failure blames the same frame as a run in Verilator
    /// would.
    pub(super) fn judge(
        &self,
        step: u32,
        seen: Result<Sighting, Fault>,
        black: Signature,
        held: &[StateRegister],
    ) -> Option<LaneFailure> {
        let failure = |blamed: u32, fault| Some(LaneFailure { frame: self.span.from + blamed, step, fault });
        let Ok(seen) = seen else { return failure(step, seen.err()) };
        let shown = step.checked_sub(self.lag());
        if shown
            .map_or(Some(black), |step| self.frames[step as usize].picture)
            .is_some_and(|it| it != seen.picture)
        {
            return failure(shown.unwrap_or(0), None);
        }
        let Frame { memory, lights, serial, registers, .. } = self.frames.get(step as usize)?;
        let agrees = registers::wrong(held, registers, &seen.readings).next().is_none()
            && *memory == seen.memory
            && lights.iter().all(|it| *it == seen.lights)
            && *serial == seen.serial;
        if agrees { None } else { failure(step, None) }
    }
}
