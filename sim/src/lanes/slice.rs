//! Slices of a scene, each with what the model made of its frames.

use std::ops::ControlFlow;

use sandgate_base::Lights;
use sandgate_gen::verilog::StateRegister;

use super::bench::{Fault, Sighting};
use super::chips;
use super::signature::Signature;
use crate::check::registers;
use crate::coverage::Reached;
use crate::engine::Span;
use crate::script::Scene;
use crate::testbench::Request;
use crate::{Model, Registers, State, pool, witness};

/// The first thing that went wrong in a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneFailure {
    pub frame: u32,
    /// How many hardware frames the lane had run before it was seen.
    pub(super) step: u32,
    /// Nothing, if the lane only differed from the model.
    pub fault: Option<Fault>,
}

#[derive(Clone, Default)]
struct Frame {
    memory: Signature,
    /// Nothing, in the frame that follows power-up.
    lights: Option<Lights>,
    serial: Vec<u8>,
    /// Nothing, if the monitor cannot show it.
    picture: Option<Signature>,
    registers: Registers,
    reached: Reached,
}

pub struct Slice<'a> {
    pub(super) scene: &'a Scene,
    pub span: Span,
    pub(super) start: State,
    /// From `span.from`, where the memory is that of power-up. The last may be the first of the next slice.
    frames: Vec<Frame>,
}

impl<'a> Slice<'a> {
    /// Takes `model` through `spans`, which follow each other. Each but the last runs one frame into the next, and so
    /// does the last if it has no frames of its own. Only the model's updates must be in order, so `threads` share the
    /// rest. `done` is called with each frame's number. If it ends the work, there are no slices.
    pub fn cut(
        scene: &'a Scene,
        model: &mut Box<dyn Model>,
        spans: &[Span],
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
            let sign = |model: &dyn Model| Signature::of(model.picture().rgb());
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

    /// How many hardware frames it takes.
    pub(super) fn length(&self) -> u32 {
        (1 + self.span.frames() + self.lag()).max(self.frames.len() as u32)
    }

    /// For the hardware frame that is `step` after the first.
    pub(super) fn request(&self, step: u32) -> Request {
        let frame = self.span.from + step;
        let patches =
            if (1..self.length()).contains(&step) { self.scene.start.patches(frame) } else { Vec::new() };
        Request { patches, ..Request::after(self.scene, frame) }
    }

    /// Judges that frame, and blames the one that `check` would.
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
