//! Drawing with the mouse.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sand_facts::{Brush, Element, RuleSet};
use sand_model::World;
use sand_model::momentum::{Cell, Physics};
use sandgate::document::InputError;
use sandgate::editor::{Editor, Panel, Swatch};
use sandgate::geometry::{HEIGHT, Point, WIDTH};
use sandgate::{Key, Model};

use super::golden::Sandbox;
use super::{Paint, Shape, Stage};

const WIDEST_BRUSH: i64 = 64;

impl Sandbox {
    fn palette(&self) -> Vec<Element> {
        let rules = &self.stage.rules;
        rules.select(|_| true).without(self.hidden).iter().collect()
    }

    fn apply(&mut self, frame: u32, paint: Paint) {
        self.game.paint(&Vec::from_iter(paint.cells().map(|point| (point, paint.element))));
        Arc::make_mut(&mut self.stage).paints.entry(frame).or_default().push(paint);
        self.painted += 1;
    }
}

impl Editor for Sandbox {
    /// Replaces frame 0's paints with the image that they made, since a recording needs only the result.
    fn begin(&mut self) {
        let stage = Arc::make_mut(&mut self.stage);
        (stage.image, self.painted) = (self.game.world().clone(), 0);
        stage.paints.remove(&0);
    }

    fn panel(&self) -> Panel {
        let (rules, controls) = (&self.stage.rules, self.game.controls());
        let palette = self.palette().into_iter().map(|element| {
            let spec = &rules.elements[element.index()];
            let key =
                rules.key_for(element).map(|(key, presses)| key.name().repeat(presses)).unwrap_or_default();
            Swatch {
                color: spec.color,
                label: format!("{key:2} {}", spec.name),
                is_chosen: element == self.tool,
            }
        });
        Panel {
            is_paused: controls.paused,
            status: format!("radius {}  faucets {:?}", self.radius, controls.faucets),
            brush: Some(self.radius),
            palette: palette.collect(),
        }
    }

    /// Gives the mouse the element of this key. Following the game's selection is not enough, because that does not
    /// change if the game has this element already or its controls are locked.
    fn press(&mut self, key: Key) {
        self.tool = self.stage.rules.select(|spec| spec.key == Some(key)).iter().next().unwrap_or(self.tool);
    }

    fn choose(&mut self, swatch: usize) {
        self.tool = self.palette()[swatch];
    }

    fn drag(&mut self, frame: u32, line: [i64; 4], is_left: bool) {
        let element = if is_left { self.tool } else { Element::BLANK };
        let brush = self.stage.rules.elements[element.index()].brush;
        let paint = Paint {
            element,
            shape: Shape::Line(line, self.radius),
            density: if let Brush::Share(share) = brush { share.probability() } else { 1.0 },
            stripes: brush == Brush::Stripes,
            seed: self.painted as u32,
        };
        self.apply(frame, paint);
    }

    fn resize(&mut self, by: i64) {
        self.radius = (self.radius + by).clamp(0, WIDEST_BRUSH);
    }

    fn toggle_floor(&mut self, frame: u32) {
        let floor = Paint::solid(self.stage.rules.edge, Shape::Rect([0, HEIGHT as i64 - 1, WIDTH as i64, 1]));
        let is_laid = floor.cells().all(|point| self.game.world().get(point) == floor.element);
        self.apply(frame, if is_laid { Paint { element: Element::BLANK, ..floor } } else { floor });
    }

    fn name_at(&self, point: Point) -> Option<String> {
        Some(self.stage.rules.name(self.game.world().get(point)))
    }

    fn edits(&self) -> usize {
        self.painted
    }

    fn record(&self, frame: u32) -> String {
        self.stage.to_toml(frame)
    }

    fn changes(&self, frames: RangeInclusive<u32>, earlier_by: u32) -> String {
        self.stage.rules_to_toml() + "\n" + &self.stage.paints_to_toml(frames, earlier_by)
    }

    /// Carries the world over to the rules in `source`. Elements are matched by name, and those that are missing become
    /// blank.
    fn continued(&self, source: Option<&str>) -> Result<Box<dyn Model>, InputError> {
        let rules = RuleSet::parse("the rules", source.unwrap_or(&self.stage.rules.source))?;
        let renamed: [Option<Element>; Element::LIMIT] =
            std::array::from_fn(|code| rules.element(&self.stage.rules.name(Element(code as u8))));
        let tool = renamed[self.tool.index()].unwrap_or(rules.edge);
        let mut image = World::from_fn(rules.edge, |point| {
            renamed[self.game.world().get(point).index()].unwrap_or_default()
        });
        if let Some(physics) = rules.momentum().map(Physics::new) {
            for point in Point::all() {
                let cell = Cell { element: image.get(point), ..self.game.world().cell(point) };
                image.put(point, physics.tamed(cell, |code| *renamed.get(code.index())?));
            }
        }
        let stage = Stage { image, faucets: self.game.controls().faucets, ..Stage::blank(rules) };
        Ok(Box::new(Self { tool, radius: self.radius, ..Self::new(stage) }))
    }
}
