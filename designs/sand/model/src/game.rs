//! The game from frame to frame.

use std::borrow::Cow;
use std::sync::Arc;

use sand_facts::chance::{COIN_DRAW, MOVE_DRAW};
use sand_facts::{Element, RuleSet};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};
use sandgate_base::{Input, Lights, Picture};

use crate::chances::RowChances;
use crate::controls::{Controls, FRAME_COUNT, Task};
use crate::fast::{ALL, Fast};
use crate::momentum::fast::Fast as FastDrift;
use crate::momentum::{Cell, Drift, Field, Physics};
use crate::plain::paint::Painter;
use crate::plain::{Risen, RulesOf, Update, Visit};
use crate::story::{Story, Tally};
use crate::world::World;

/// How updates are worked out. All three give the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The definition: it visits every cell.
    Plain,
    /// It skips the cells that cannot change, and uses vector instructions.
    Fast,
    /// `Fast` without vector instructions, as it runs on processors that lack them.
    Portable,
}

/// Which update the rules ask for, with what its [`Method`] remembers from frame to frame.
#[derive(Clone)]
enum Updater {
    Plain,
    Fast(Fast),
    PlainMomentum(Arc<Physics>),
    FastMomentum(Arc<Physics>, Fast, Box<FastDrift>),
}

impl Updater {
    fn new(rules: &RuleSet, world: &World, method: Method) -> Self {
        let use_vectors = method == Method::Fast;
        match (rules.momentum().map(|momentum| Arc::new(Physics::new(momentum))), method) {
            (None, Method::Plain) => Self::Plain,
            (None, _) => Self::Fast(Fast::new(rules, use_vectors)),
            (Some(physics), Method::Plain) => Self::PlainMomentum(physics),
            (Some(physics), _) => {
                let drift = FastDrift::new(&physics, world, use_vectors);
                Self::FastMomentum(physics, Fast::new(rules, use_vectors), Box::new(drift))
            }
        }
    }

    fn physics(&self) -> Option<Arc<Physics>> {
        match self {
            Self::PlainMomentum(physics) | Self::FastMomentum(physics, ..) => Some(physics.clone()),
            _ => None,
        }
    }

    fn fast(&mut self) -> Option<&mut Fast> {
        match self {
            Self::Fast(fast) | Self::FastMomentum(_, fast, _) => Some(fast),
            _ => None,
        }
    }

    fn wake_all(&mut self) {
        self.fast().into_iter().for_each(Fast::wake_all);
        if let Self::FastMomentum(.., drift) = self {
            drift.stirred.fill(ALL);
        }
    }
}

/// The elements as the previous frame left them, which rules look at. Between updates they equal the world's own, so a
/// copy of the game goes without them until it is updated. Most copies are only looked at.
#[derive(Default)]
struct Previous(Option<World>);

impl Clone for Previous {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// The whole state of the game, and its rules.
#[derive(Clone)]
pub struct Game {
    rules: Arc<RuleSet>,
    rules_of: Arc<RulesOf>,
    controls: Controls,
    world: World,
    /// Only momentum has one.
    field: Option<Field>,
    old: Previous,
    chances: RowChances,
    tally: Tally,
    updater: Updater,
}

impl Game {
    /// The game at frame 0.
    pub fn new(rules: &RuleSet, mut world: World, faucets: [u8; 4]) -> Self {
        world.states.resize(if rules.momentum().is_some() { world.codes.len() } else { 0 }, 0);
        let reactions = rules.reactions();
        let own = |code: usize| {
            reactions
                .iter()
                .cloned()
                .enumerate()
                .filter(|(_, rule)| rule.cells.contains(Element(code as u8)))
                .collect()
        };
        Self {
            rules: Arc::new(rules.clone()),
            rules_of: Arc::new(std::array::from_fn(own)),
            tally: Tally::new(reactions.len()),
            controls: Controls { faucets, ..Controls::at_power_up(rules) },
            updater: Updater::new(rules, &world, Method::Fast),
            field: rules.momentum().map(|_| Field::default()),
            old: Previous::default(),
            world,
            chances: RowChances::default(),
        }
    }

    /// The same game, worked out by another `method`.
    pub fn using(self, method: Method) -> Self {
        Self { updater: Updater::new(&self.rules, &self.world, method), ..self }
    }

    /// The same game, with other settings and counters.
    pub fn with_controls(self, controls: Controls) -> Self {
        Self { controls, ..self }
    }

    /// The same game, with another pressure field. Without momentum it has none, and stays as it is.
    pub fn with_field(self, field: Field) -> Self {
        Self { field: self.field.map(|_| field), ..self }
    }

    /// The pressure field as the last update left it, under momentum.
    pub fn field(&self) -> Option<&Field> {
        self.field.as_ref()
    }

    /// The cells as the last update left them.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The settings and counters as the last update left them.
    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    /// What the monitor shows of this frame.
    pub fn picture(&self) -> Picture {
        let cells = match self.rules.momentum() {
            Some(momentum) => self.stored().shaded(momentum),
            None => self.world.picture(&self.rules),
        };
        self.controls.overlay(cells)
    }

    /// The codes as the SRAM holds them, where foam has its own.
    pub fn stored(&self) -> Cow<'_, World> {
        self.updater
            .physics()
            .map_or(Cow::Borrowed(&self.world), |physics| Cow::Owned(physics.stored(&self.world)))
    }

    /// What the board's displays and LEDs show.
    pub fn lights(&self) -> Lights {
        self.controls.lights()
    }

    /// Changes cells from outside the game.
    pub fn paint(&mut self, cells: &[(Point, Element)]) {
        for &(point, element) in cells {
            match self.rules.momentum() {
                Some(_) => self.world.put(point, Cell { element, state: 0 }),
                None => self.world.set(point, element),
            }
        }
        if !cells.is_empty() {
            self.start_afresh();
        }
    }

    /// What the last update used.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Sets the counter that chances depend on.
    pub fn at_frame(mut self, frame: u32) -> Self {
        self.controls.frame = frame % FRAME_COUNT;
        self
    }

    /// Runs one update, after `input` has arrived.
    pub fn advance(&mut self, input: &Input) {
        self.update_with(input, None);
    }

    /// The same, and `listen` hears of every visit. A fill has none, nor has a pause in which nothing is drawn.
    pub fn narrate(&mut self, input: &Input, listen: &mut dyn FnMut(Story)) {
        self.update_with(input, Some(listen));
    }

    fn update_with(&mut self, input: &Input, listen: Option<&mut dyn FnMut(Story)>) {
        self.tally = Tally::new(self.tally.fired.len());
        let task = self.controls.latch(input, &self.rules);
        if self.controls.self_test.is_running() {
            self.absorb_world();
        }
        match task {
            Task::Clear => self.replace_world(World::blank(self.rules.edge)),
            Task::Fill => self.replace_world(World::from_fn(self.rules.edge, |_| self.controls.element)),
            Task::Noise => {
                let noise = self.noise();
                self.replace_world(noise);
            }
            Task::Visit { .. } if self.controls.stands_still() && !self.controls.drawing => {}
            Task::Visit { flames } => {
                let old = self.old.0.take().unwrap_or_else(|| self.world.clone());
                let was_fast = self.visit(&old, flames, listen);
                self.drift(&old);
                match self.updater.fast().filter(|_| was_fast) {
                    Some(fast) => fast.catch_up(self.old.0.insert(old), &self.world),
                    None => self.start_afresh(),
                }
            }
        }
    }

    fn replace_world(&mut self, world: World) {
        self.world.codes = world.codes;
        self.world.states.fill(0);
        self.field.iter_mut().for_each(|field| *field = Field::default());
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.old = Previous::default();
        self.updater.wake_all();
    }

    /// Says whether the fast method could do it.
    fn visit(&mut self, old: &World, flames: bool, listen: Option<&mut dyn FnMut(Story)>) -> bool {
        let update = Update {
            rules: &self.rules,
            rules_of: &self.rules_of,
            painter: Painter { rules: &self.rules, controls: &self.controls, flames },
            frame: self.controls.frame,
            paused: self.controls.stands_still(),
            old,
            world: &mut self.world,
            risen: Risen::new(),
            chances: &mut self.chances,
            tally: &mut self.tally,
        };
        let fast = self.updater.fast().filter(|_| !flames && !update.paused && listen.is_none());
        let is_fast = fast.is_some();
        match (fast, listen) {
            (Some(fast), _) => fast.run(update),
            (None, Some(listen)) => update.narrate(listen),
            (None, None) => update.run(),
        }
        is_fast
    }

    fn drift(&mut self, old: &World) {
        let (Some(physics), Some(field)) = (&self.updater.physics(), &mut self.field) else { return };
        let world = &mut self.world;
        if self.controls.stands_still() {
            return physics.renew_all(old, world);
        }
        let (frame, chances, tally) = (self.controls.frame, &mut self.chances, &mut self.tally);
        let drift = Drift { physics, frame, old, field, world, chances, tally };
        match &mut self.updater {
            Updater::FastMomentum(.., fast) => fast.run(drift),
            _ => drift.run(),
        }
        field.update(physics, &self.world);
        if let Updater::FastMomentum(_, fast, drift) = &mut self.updater {
            fast.wake(&drift.stirred);
        }
    }

    /// Frames 1 and 3 write one bank, and 2 and 4 the other: each gets a pattern and its complement.
    fn noise(&mut self) -> World {
        let (frame, mut world) = (self.controls.frame, World::blank(self.rules.edge));
        let physics = self.updater.physics();
        let (flip, mask) =
            (if frame & 2 == 0 { 0 } else { u8::MAX }, (1 << self.rules.cell_width().bits()) - 1);
        for y in 0..HEIGHT {
            self.chances.start(frame % 2, y, 2);
            for number in 0..WIDTH {
                let noise = self.chances.draw(COIN_DRAW, number) << 4 | self.chances.draw(MOVE_DRAW, number);
                let code = Element((noise ^ flip) & mask);
                world.set(Visit::new(y, number).point, physics.as_ref().map_or(code, |it| it.element(code)));
            }
        }
        world
    }

    /// Folds the world into the signature, in reading order.
    fn absorb_world(&mut self) {
        let stored = self.stored().into_owned();
        self.controls.self_test.absorb(stored.rows().flatten().map(|code| u16::from(*code)));
    }
}
