//! Implements [`Model`] for the sand game.

use std::sync::Arc;

use sand_facts::controls::{Control, MAX_FAUCET_SIZE};
use sand_facts::troll::FRAMES_PER_PICTURE;
use sand_facts::{CellWidth, Element};
use sand_model::{Controls, Game};
use sandgate::editor::{Editor, Setting};
use sandgate::witness::Witness;
use sandgate::{Input, Key, Lights, Model, Patch, Picture, State};

use super::goals::{Aim, aims};
use super::layout::{pack, patches};
use super::restore::restore;
use super::{Stage, field, palette, states};

const FAUCETS: [(&str, Control); 4] = [
    ("faucet 1", Control::Faucet1),
    ("faucet 2", Control::Faucet2),
    ("faucet 3", Control::Faucet3),
    ("faucet 4", Control::Faucet4),
];

/// The golden model, with the scene that it runs and the mouse's state.
#[derive(Clone)]
pub struct Sandbox {
    pub stage: Arc<Stage>,
    pub game: Game,
    /// The element that the mouse draws. It follows the keys, but a click can also pick an element that has no key.
    pub tool: Element,
    /// The radius of the mouse's brush, in cells. It follows the keys too, but the wheel can make it larger than they
    /// can.
    pub radius: i64,
    /// The number of paints that have been applied. It seeds the mouse's next paint.
    pub painted: usize,
    /// The elements of the palette, in its order.
    pub choices: Arc<[Element]>,
    pub aims: Arc<[Aim]>,
}

impl Sandbox {
    pub fn new(stage: Stage) -> Self {
        let game = Game::new(&stage.rules, stage.image.clone(), stage.faucets).at_frame(stage.start_frame);
        Self {
            tool: stage.rules.edge,
            radius: game.controls().radius.into(),
            choices: palette::elements(&stage.rules).into(),
            aims: aims(&stage.rules).into(),
            stage: Arc::new(stage),
            game,
            painted: 0,
        }
    }
}

impl Model for Sandbox {
    fn advance(&mut self, input: &Input) {
        let &Controls { element, radius, .. } = self.game.controls();
        self.game.advance(input);
        let now = self.game.controls();
        if now.element != element {
            self.tool = now.element;
        }
        if now.radius != radius {
            self.radius = now.radius.into();
        }
    }

    fn picture(&self) -> Picture {
        self.game.picture()
    }

    fn state(&self) -> State {
        state(&self.game, self.stage.rules.cell_width())
    }

    fn restored(&self, state: &State) -> Option<Box<dyn Model>> {
        let game = restore(&self.stage.rules, state);
        let &Controls { element, radius, .. } = game.controls();
        Some(Box::new(Self { game, tool: element, radius: radius.into(), ..self.clone() }))
    }

    fn lights(&self) -> Lights {
        self.game.lights()
    }

    fn edit(&mut self, frame: u32) {
        self.game.paint(&self.stage.paint_at(frame));
        self.painted += self.stage.paints.get(&frame).map_or(0, Vec::len);
    }

    fn patches(&self, frame: u32) -> Vec<Patch> {
        let (rules, cells) = (&self.stage.rules, self.stage.paint_at(frame));
        let rests =
            cells.iter().filter(|_| rules.momentum().is_some()).map(|(point, _)| states::cleared(*point));
        patches(&cells, rules.cell_width()).into_iter().chain(rests).collect()
    }

    fn next_edit(&self, frame: u32) -> Option<u32> {
        self.stage.paints.range(frame + 1..).next().map(|(frame, _)| *frame)
    }

    fn editor(&mut self) -> Option<&mut dyn Editor> {
        Some(self)
    }

    fn settings(&self) -> Vec<Setting> {
        let pours = self.stage.rules.faucets != [Element::BLANK; 4];
        let sizes = FAUCETS.into_iter().zip(self.game.controls().faucets).filter(|_| pours);
        let most = MAX_FAUCET_SIZE.into();
        sizes.map(|((name, _), size)| Setting { name, value: size.into(), most, step: 1.0 }).collect()
    }

    /// A faucet's key only makes it larger, and takes it from the largest size to off.
    fn adjust(&mut self, _: u32, faucet: usize, size: f64) -> Vec<Key> {
        let sizes = MAX_FAUCET_SIZE + 1;
        let taps = (size as u8 + sizes - self.game.controls().faucets[faucet]) % sizes;
        vec![FAUCETS[faucet].1.key(); taps.into()]
    }

    fn witness(&self) -> Option<&dyn Witness> {
        Some(self)
    }
}

pub fn state(game: &Game, width: CellWidth) -> State {
    let mut memory = pack(&game.stored(), width);
    memory.extend(states::pack(game.world()));
    memory.extend(game.field().into_iter().flat_map(field::pack));
    registers(game.controls()).with_memory(memory)
}

pub fn registers(controls: &Controls) -> State {
    let (keyboard, age) = (controls.keyboard, controls.troll_age.unwrap_or(0));
    let faucets = controls
        .faucets
        .iter()
        .enumerate()
        .map(|(faucet, size)| (format!("faucet {faucet}"), u32::from(*size)));
    State::default()
        .with_registers(faucets)
        .with_registers(keyboard.decoder.state())
        .with_registers(controls.self_test.state())
        .with_registers([
            ("frame", controls.frame),
            ("cursor x", controls.cursor.x as u32),
            ("cursor y", controls.cursor.y as u32),
            ("radius", controls.radius.into()),
            ("element", controls.element.0.into()),
            ("paused", controls.paused.into()),
            ("switches", controls.switches),
            ("held controls", keyboard.held.into()),
            ("held element key", keyboard.held_element_key.unwrap_or(0).into()),
            ("troll waits", controls.troll_waits.into()),
            ("troll runs", controls.troll_age.is_some().into()),
            ("troll changes", (age / FRAMES_PER_PICTURE).into()),
            ("troll ticks", (age % FRAMES_PER_PICTURE).into()),
        ])
}
