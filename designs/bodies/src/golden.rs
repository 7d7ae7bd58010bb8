//! Implements [`Model`] for the rigid bodies.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodies_facts::Limit;
use bodies_model::{Bodies, Body, Fixed, Joint, Real, World, picture};
use sandgate::coverage::Reached;
use sandgate::editor::{Editor, Setting};
use sandgate::witness::Witness;
use sandgate::{Difference, Input, Key, Lights, Model, Patch, Picture, ScanCodes, State};

use super::editor::Hand;
use super::joints::to_remake;
use super::layout::{pack, patches, unpack};
use super::scene::{SETTINGS, to_toml};

const LIMITS: [(Limit, &str); 6] = [
    (
        Limit::Crowd,
        "a frame had more pairs or contacts than it has time for, so some bodies passed through each other",
    ),
    (Limit::Speed, "a body was held to the top speed or spin, and so lost energy"),
    (Limit::Knock, "a small body was knocked so far in one frame that it may have passed through another"),
    (Limit::Overlap, "two bodies overlapped by more than 3 pixels, as when a heavy one lands on a light one"),
    (
        Limit::Stretch,
        "a joint was stretched by more than 3 pixels, as when a light body holds a very heavy one",
    ),
    (
        Limit::LostJoint,
        "a joint was not made, because one of its bodies was missing or the world had 32 already",
    ),
];

/// What a scene or the mouse brings to the world at the start of one frame.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub body: Option<Body>,
    /// A joint that is still to be [made](World::join).
    pub joint: Option<Joint>,
    /// The mouse's new hold, or `Some(None)` if it lets go.
    pub grab: Option<Option<Joint>>,
    /// New values for the world's [`SETTINGS`].
    pub settings: [Option<Fixed>; 3],
}

/// The world at frame 0, as a scene gives it.
#[derive(Clone)]
pub struct Start {
    /// The settings and the bodies.
    pub world: World,
    /// The joints, still to be [made](World::join).
    pub joints: Vec<Joint>,
}

impl Start {
    /// Returns the nearest to a running `world` that a scene can give. Its impulses are lost, and its pins are closed.
    pub fn like(world: &World) -> Self {
        let World { gravity, bounce, friction, .. } = *world;
        let joints = world.joints.iter().filter_map(|joint| to_remake(world, joint)).collect();
        Self {
            world: World { gravity, bounce, friction, bodies: world.bodies.clone(), ..World::default() },
            joints,
        }
    }
}

/// The golden model, with what a scene and the mouse add to it.
#[derive(Clone)]
pub struct Stage {
    pub bodies: Bodies,
    /// Where a recording starts.
    pub(super) start: Arc<Start>,
    /// What comes later, keyed by the frame in which it takes effect. It is handed to the hardware one frame earlier.
    pub(super) arrivals: Arc<BTreeMap<u32, Arrival>>,
    pub(super) hand: Hand,
}

impl Stage {
    pub(super) fn new(start: Start, arrivals: BTreeMap<u32, Arrival>) -> Self {
        let mut bodies = Bodies::power_up();
        bodies.world = start.world.clone();
        start.joints.iter().for_each(|joint| bodies.world.join(*joint));
        Self { bodies, start: Arc::new(start), arrivals: Arc::new(arrivals), hand: Hand::default() }
    }
}

impl Model for Stage {
    fn advance(&mut self, input: &Input) {
        self.bodies.advance(input);
    }

    fn picture(&self) -> Picture {
        picture(&self.bodies.world, &self.bodies.editor)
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
        let (Arrival { body, joint, grab, settings }, bodies) =
            (self.arrivals.get(&(frame + 1)).copied().unwrap_or_default(), &mut self.bodies);
        (bodies.newcomer, bodies.new_joint) = (body.or(bodies.newcomer), joint.or(bodies.new_joint));
        let World { grab: held, gravity, bounce, friction, .. } = &mut bodies.world;
        *held = grab.unwrap_or(*held);
        for (setting, value) in [gravity, bounce, friction].into_iter().zip(settings) {
            *setting = value.unwrap_or(*setting);
        }
    }

    fn patches(&self, frame: u32) -> Vec<Patch> {
        self.arrivals.get(&(frame + 1)).map(patches).unwrap_or_default()
    }

    fn next_edit(&self, frame: u32) -> Option<u32> {
        self.arrivals.range(frame + 1..).next().map(|(frame, _)| *frame)
    }

    fn editor(&mut self) -> Option<&mut dyn Editor> {
        Some(self)
    }

    fn settings(&self) -> Vec<Setting> {
        let World { gravity, bounce, friction, .. } = self.bodies.world;
        let values = SETTINGS.into_iter().zip([gravity, bounce, friction]);
        values.map(|((name, most), value)| Setting { name, value: value.exact(), most, step: 0.01 }).collect()
    }

    fn adjust(&mut self, frame: u32, setting: usize, value: f64) -> Vec<Key> {
        self.bring(frame, |arrival| arrival.settings[setting] = Some(Fixed::of(value)));
        Vec::new()
    }

    fn witness(&self) -> Option<&dyn Witness> {
        Some(self)
    }
}

impl Witness for Stage {
    fn reached(&self) -> Reached {
        let limits = LIMITS.into_iter().filter(|(limit, _)| self.bodies.world.reached & *limit as u8 != 0);
        Reached { limits: limits.map(|(_, warning)| warning).collect(), ..Reached::default() }
    }

    /// Returns a scene with all the bodies, and then one with the joints too. A scene cannot hold impulses, so those of the
    /// previous frame are lost.
    fn stills(&self, _: &Difference) -> Vec<String> {
        let Bodies { world, newcomer, new_joint, .. } = &self.bodies;
        let (start, loose) = (Start::like(world), Arrival { body: *newcomer, ..Arrival::default() });
        let joined = Arrival { joint: *new_joint, grab: world.grab.map(Some), ..loose };
        let mut stills = vec![
            to_toml(&Start { joints: Vec::new(), ..start.clone() }, [(1, loose)]),
            to_toml(&start, [(1, joined)]),
        ];
        stills.dedup();
        stills
    }
}
