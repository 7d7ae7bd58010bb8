//! The simulated hardware that runs beside the model under `--engine rtl`.

use std::path::Path;

use anyhow::Result;
use sandgate_base::{Input, Lights, Picture};
use sandgate_gen::project::Project;
use sandgate_sim::Model;
use sandgate_sim::compile::Build;
use sandgate_sim::engine::{Simulation, Simulator};
use sandgate_sim::script::Scene;
use sandgate_sim::testbench::{Request, Upkeep, Violation};

pub struct Rtl {
    simulator: Simulator,
    simulation: Simulation,
    /// What was last at the pins. It is `None` until the first step, which loads the model's memory into the RTL.
    pub shown: Option<(Picture, Lights)>,
}

impl Rtl {
    pub fn start(program: &Path, project: &Project, scene: &Scene, model: &dyn Model) -> Result<Self> {
        let simulator =
            Simulator::with_probe(program, project, Build::Fast, scene.layout.probe(), Upkeep::default())?;
        Ok(Self { simulation: simulator.start(scene, &model.state())?, simulator, shown: None })
    }

    /// Starts again from the model's state.
    pub fn restart(&mut self, scene: &Scene, model: &dyn Model) -> Result<()> {
        (self.simulation, self.shown) = (self.simulator.start(scene, &model.state())?, None);
        Ok(())
    }

    /// Runs the frame after `last`, at which the model still is.
    pub fn step(
        &mut self,
        scene: &Scene,
        model: &dyn Model,
        last: u32,
        input: &Input,
    ) -> Result<Result<(), Violation>> {
        let patches = if self.shown.is_none() {
            model.state().patches_from(&scene.power_up)
        } else {
            model.patches(last)
        };
        self.simulation.request(Request { patches, ..Request::delivering(input, last) });
        Ok(self.simulation.observe()?.map(|seen| self.shown = Some((seen.picture, seen.lights))))
    }
}
