//! What the trials need under momentum: pools, velocities and a pressure field.

use sand_facts::momentum::field::{FASTEST, MOST_PRESSURE};
use sand_facts::momentum::{GLOWING, Momentum};
use sand_facts::{Element, Motion};
use sand_model::World;
use sand_model::momentum::{Block, Cell, Field, Link, Physics};
use sandgate::geometry::{HEIGHT, Point, WIDTH};
use sandgate::{Saved, Script};

use super::{FRAMES, Maker};
use crate::field;
use crate::goals::Aim;

const POOL_DEPTH: usize = 96;
const SCRAPS: usize = 400;

impl Maker<'_> {
    /// Pours a band of liquid across the world for the pressure field to work on. It has a rough surface, a few things
    /// afloat, and scraps of other liquids, walls and air in it.
    pub(super) fn pour_a_pool(&mut self, image: &mut World, momentum: &Momentum) {
        let (liquid, top) = (self.member(momentum.liquids()), self.random.usize(..=HEIGHT - POOL_DEPTH));
        let mut surface = POOL_DEPTH / 8;
        for x in 0..WIDTH {
            surface = (surface + self.random.usize(..3)).clamp(2, POOL_DEPTH / 4) - 1;
            for depth in 0..POOL_DEPTH {
                let above = if depth + 1 == surface && self.random.u8(..32) == 0 {
                    self.anything()
                } else {
                    Element::BLANK
                };
                image.set(Point::new(x, top + depth), if depth < surface { above } else { liquid });
            }
        }
        for _ in 0..SCRAPS {
            let kinds = [Element::BLANK, self.rules.edge, self.member(momentum.liquids()), self.anything()];
            let [width, height] = [(); 2].map(|()| 1 << self.random.u8(..5));
            let corner = Point::new(
                self.random.usize(..=WIDTH - width),
                top + self.random.usize(..POOL_DEPTH - height),
            );
            let element = kinds[self.random.usize(..kinds.len())];
            (0..width * height)
                .for_each(|at| image.set(Point::new(corner.x + at % width, corner.y + at / width), element));
        }
    }

    /// Gives the cells random states, except in a stack of powder.
    pub(super) fn stir(&mut self, image: &mut World, momentum: &Momentum) {
        let physics = Physics::new(momentum);
        for point in Point::all() {
            let (element, matter) = (image.get(point), momentum.of(image.get(point)));
            let state = match matter.support {
                _ if self.random.u8(..4) == 0
                    || matter.motion == Some(Motion::Powder) && image.neighbour(point, 0, 1) == element =>
                {
                    0
                }
                Some(support) => support.span.saturating_sub(self.random.u8(..3)),
                None if matter.conducts.is_some() && self.random.bool() => GLOWING - 4 + self.random.u8(..8),
                None if matter.clones.is_empty() => self.random.u8(..),
                None => self.member(matter.clones).0,
            };
            image.put(point, physics.tamed(Cell { element, state }, Some));
        }
    }

    /// Writes a scene that starts with a random pressure field, which has values that a real one takes long to reach.
    pub(super) fn currents(&mut self, aims: &[Aim]) -> String {
        let (stage, mut field) = (self.stage(aims), Field::default());
        let random = &mut self.random;
        for place in Field::places() {
            let links = [(); 2].map(|()| Link {
                lines: [0, u8::MAX, u8::MAX >> random.u8(..8), random.u8(..)][random.usize(..4)],
                speed: (random.i32(-FASTEST..=FASTEST) >> random.u8(..8)) as i16,
                is_mouth: random.bool(),
            });
            let pressure = (random.i32(0..=MOST_PRESSURE) >> random.u8(..16)) as u16;
            field[place] = Block { is_wet: random.bool(), pressure, links };
        }
        let mut state = stage.clone().into_model().state();
        state.memory.splice(state.memory.len() - field::WORDS.., field::pack(&field));
        let script =
            Script { description: "Random currents".to_owned(), frames: FRAMES, ..Script::default() };
        script.to_toml(None, &(stage.to_toml(0) + &Saved { state, ..Saved::default() }.to_toml()))
    }
}
