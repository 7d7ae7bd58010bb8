//! The simulated waterfall beside its model. The design gets a request, and the model what should be left of it.

use std::sync::Arc;

use sandgate_base::Input;
use sandgate_sim::engine::{Simulation, Simulator};
use sandgate_sim::script::{Scene, Script};
use sandgate_sim::testbench::{Observation, Request, Violation};
use sandgate_sim::{Model, State};
use sandgate_waterfall::facts::Settings;
use sandgate_waterfall::model::Waterfall;
use sandgate_waterfall::{Golden, Particles};

use crate::common::{project, simulator};

pub fn sound() -> Simulator {
    simulator(&project("waterfall", "de2"))
}

pub struct Rig {
    rtl: Simulation,
    pub model: Golden,
    /// What arrived in the last frame. Nothing, if the next frame is the first after a reset.
    heard: Option<Input>,
}

impl Rig {
    pub fn power_up(simulator: &Simulator) -> Self {
        let model = Golden(Waterfall::new(Settings::DEFAULT, &[]));
        let scene = Scene {
            script: Script::default(),
            power_up: model.state(),
            start: Box::new(model.clone()),
            layout: Arc::new(Particles),
        };
        Self { rtl: simulator.start(&scene, &scene.power_up).unwrap(), model, heard: None }
    }

    pub fn observe(&mut self, request: Request) -> Result<Observation, Violation> {
        self.rtl.request(request);
        self.rtl.observe().unwrap()
    }

    #[track_caller]
    fn ends_alike(&mut self, request: Request, heard: Input) -> State {
        let seen = self.observe(request).unwrap();
        self.heard.replace(heard).iter().for_each(|input| self.model.advance(input));
        assert!(seen.state.memory == self.model.state().memory, "the memories differ");
        assert_eq!((seen.lights, seen.serial), (self.model.lights(), self.model.serial()));
        seen.state
    }

    /// The design gets `request`, which must have the effect of `heard`.
    #[track_caller]
    pub fn plays(&mut self, request: Request, heard: Input) {
        let seen = self.ends_alike(request, heard);
        let registers = self.model.state().registers;
        for name in ["bar left", "bar top", "bar right", "flow"] {
            assert_eq!(seen.registers[name], registers[name], "{name}");
        }
    }

    #[track_caller]
    pub fn plays_cleanly(&mut self, input: Input) {
        self.plays(Request::delivering(&input, 0), input);
    }

    #[track_caller]
    pub fn restarts(&mut self, request: Request) {
        (self.model, self.heard) = (Golden(Waterfall::new(Settings::DEFAULT, &[])), None);
        // The registers are read early in the frame, before the restart.
        self.ends_alike(request, Input::default());
    }
}
