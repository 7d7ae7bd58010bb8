//! Plays a scene on the Verilog.

use std::ops::Range;

use sandgate_base::{Lights, Picture};
use sandgate_gen::verilog::StateRegister;

use super::{Engine, Failure, Simulation, Simulator, Span};
use crate::script::Scene;
use crate::testbench::{Observation, Request};
use crate::{State, ToolError};

/// A scene's hardware frames, from the one that follows power-up to the one that shows the last picture.
pub struct Frames {
    simulation: Simulation,
    unasked: Range<u32>,
    unseen: u32,
    /// One hardware frame, and the request that says what to watch in it.
    watched: Option<(u32, Request)>,
}

impl Frames {
    /// Powers the design up. `start` is the model's state at frame `span.from`.
    pub fn start(
        simulator: &Simulator,
        scene: &Scene,
        start: &State,
        span: Span,
        watched: Option<(u32, Request)>,
    ) -> Result<Self, ToolError> {
        let simulator = simulator.clone().at_frame(scene, span.from);
        let unasked = span.from + 1..span.to + 1 + u32::from(scene.layout.shows_late());
        let mut frames =
            Self { simulation: simulator.start(scene, start)?, unasked, unseen: span.from, watched };
        let first =
            Request { patches: start.patches_from(&scene.power_up), ..frames.request(scene, span.from) };
        frames.simulation.request(first);
        Ok(frames)
    }

    /// Returns the next hardware frame. It first requests the one after, so that the Verilog runs while the caller
    /// works.
    pub fn observe(&mut self, scene: &Scene) -> Result<Observation, Failure> {
        if let Some(frame) = self.unasked.next() {
            self.simulation
                .request(Request { patches: scene.start.patches(frame), ..self.request(scene, frame) });
        }
        self.unseen += 1;
        self.simulation.observe()?.map_err(|violation| Failure::Violation(self.unseen - 1, violation))
    }

    fn request(&self, scene: &Scene, frame: u32) -> Request {
        let Request { trace, probe, word, .. } =
            self.watched.clone().filter(|(own, _)| *own == frame).unwrap_or_default().1;
        Request { trace, probe, word, ..Request::after(scene, frame) }
    }
}

/// The Verilog in Verilator as an engine.
pub struct Playback<'a> {
    scene: &'a Scene,
    frames: Frames,
    held: Vec<StateRegister>,
    /// The hardware frame that ran the latest update. At first it is the one that follows power-up.
    now: Observation,
    /// The hardware frame after `now`, if that had to be run to get a late picture.
    next: Option<Observation>,
    /// The state that was loaded into the design, until its first update has run.
    loaded: Option<State>,
}

impl<'a> Playback<'a> {
    /// Powers the design up, runs its first hardware frame, and loads `start`, the model's state at frame `span.from`.
    pub fn start(simulator: &Simulator, scene: &'a Scene, start: State, span: Span) -> Result<Self, Failure> {
        let mut frames = Frames::start(simulator, scene, &start, span, None)?;
        Ok(Self {
            scene,
            now: frames.observe(scene)?,
            frames,
            held: simulator.registers.clone(),
            next: None,
            loaded: Some(start),
        })
    }

    pub(crate) fn observation(&self) -> &Observation {
        &self.now
    }

    fn take_next(&mut self) -> Result<Observation, Failure> {
        self.next.take().map_or_else(|| self.frames.observe(self.scene), Ok)
    }
}

impl Engine for Playback<'_> {
    fn advance(&mut self) -> Result<(), Failure> {
        (self.now, self.loaded) = (self.take_next()?, None);
        Ok(())
    }

    fn state(&self) -> State {
        let register = |(number, StateRegister { holds, .. }): (usize, &StateRegister)| {
            let seen = self.next.as_ref().filter(|_| self.scene.layout.lags(holds)).unwrap_or(&self.now);
            seen.readings[number].map(|[_, late]| (holds.clone(), late))
        };
        let ended =
            || self.now.state.clone().with_registers(self.held.iter().enumerate().filter_map(register));
        self.loaded.clone().unwrap_or_else(ended)
    }

    fn lights(&self) -> Lights {
        self.now.lights.clone()
    }

    fn serial(&self) -> Vec<u8> {
        self.now.serial.clone()
    }

    fn picture(&mut self) -> Result<Picture, Failure> {
        if !self.scene.layout.shows_late() {
            return Ok(self.now.picture.clone());
        }
        let next = self.take_next()?;
        Ok(self.next.insert(next).picture.clone())
    }
}
