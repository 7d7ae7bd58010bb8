//! Implements [`Model`] for the rigid bodies.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodies_model::{Bodies, Body, World, picture};
use sandgate::editor::Editor;
use sandgate::witness::Witness;
use sandgate::{Difference, Input, Lights, Model, Patch, Picture, ScanCodes, State};

use super::editor::Hand;
use super::layout::{newcomer_patches, pack, unpack};
use super::scene::to_toml;

/// The golden model, with what a scene and the mouse add to it.
#[derive(Clone)]
pub struct Stage {
    pub bodies: Bodies,
    /// The world at frame 0, from which a recording starts.
    pub(super) start: Arc<World>,
    /// The bodies that join later, keyed by the frame in which each joins. Each becomes the newcomer one frame earlier.
    pub(super) arrivals: Arc<BTreeMap<u32, Body>>,
    pub(super) hand: Hand,
}

impl Stage {
    pub(super) fn new(bodies: Bodies, arrivals: BTreeMap<u32, Body>) -> Self {
        Self {
            start: Arc::new(bodies.world.clone()),
            bodies,
            arrivals: Arc::new(arrivals),
            hand: Hand::default(),
        }
    }
}

impl Model for Stage {
    fn advance(&mut self, input: &Input) {
        self.bodies.advance(input);
    }

    fn picture(&self) -> Picture {
        picture(&self.bodies.world.bodies, &self.bodies.editor)
    }

    fn state(&self) -> State {
        let Bodies { decoder, self_test, .. } = &self.bodies;
        State::default()
            .with_registers(decoder.state())
            .with_registers(self_test.state())
            .with_memory(pack(&self.bodies))
    }

    fn restored(&self, state: &State) -> Option<Box<dyn Model>> {
        let (mut bodies, register) = (self.bodies.clone(), |name: &str| state.register(name));
        unpack(state, &mut bodies);
        (bodies.decoder, bodies.self_test) =
            (ScanCodes::restored(register), bodies.self_test.restored(register));
        Some(Box::new(Self { bodies, ..self.clone() }))
    }

    fn lights(&self) -> Lights {
        self.bodies.lights()
    }

    fn edit(&mut self, frame: u32) {
        self.bodies.newcomer = self.arrivals.get(&(frame + 1)).copied().or(self.bodies.newcomer);
    }

    fn patches(&self, frame: u32) -> Vec<Patch> {
        self.arrivals.get(&(frame + 1)).map(newcomer_patches).unwrap_or_default()
    }

    fn next_edit(&self, frame: u32) -> Option<u32> {
        self.arrivals.range(frame + 1..).next().map(|(frame, _)| *frame)
    }

    fn editor(&mut self) -> Option<&mut dyn Editor> {
        Some(self)
    }

    fn witness(&self) -> Option<&dyn Witness> {
        Some(self)
    }
}

impl Witness for Stage {
    /// Returns one scene with all the bodies. A scene cannot hold impulses, so those of the previous frame are lost.
    fn stills(&self, _: &Difference) -> Vec<String> {
        vec![to_toml(&self.bodies.world, self.bodies.newcomer.into_iter().map(|body| (1, body)))]
    }
}
