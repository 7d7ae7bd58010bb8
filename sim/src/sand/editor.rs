//! Drawing with the mouse.

use std::sync::Arc;

use sandgate_model::sand::World;
use sandgate_rules::sand::{Brush, Element, RuleSet};
use sandgate_rules::{InputError, Key};

use super::model::Sandbox;
use super::{Paint, Shape, Stage};
use crate::Model;
use crate::editor::{Editor, Panel, Swatch};

impl Editor for Sandbox {
    /// However many paints made the first frame, the recording needs only its picture.
    fn begin(&mut self) {
        let stage = Arc::make_mut(&mut self.stage);
        (stage.image, self.painted) = (self.game.world().clone(), 0);
        stage.paints.remove(&0);
    }

    fn panel(&self) -> Panel {
        let (rules, controls) = (&self.stage.rules, self.game.controls());
        let palette = rules.iter().map(|(element, spec)| {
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
            status: format!("radius {}  faucets {:?}", controls.radius, controls.faucets),
            palette: palette.collect(),
        }
    }

    /// The game may have this element already, or be stopped, and then no change would tell the mouse.
    fn press(&mut self, key: Key) {
        self.tool = self.stage.rules.select(|spec| spec.key == Some(key)).iter().next().unwrap_or(self.tool);
    }

    fn choose(&mut self, swatch: usize) {
        self.tool = Element(swatch as u8);
    }

    fn drag(&mut self, frame: u32, line: [i64; 4], is_left: bool) {
        let element = if is_left { self.tool } else { Element::BLANK };
        let brush = self.stage.rules.elements[element.index()].brush;
        let paint = Paint {
            element,
            shape: Shape::Line(line, self.game.controls().radius.into()),
            density: if let Brush::Share(share) = brush { share.probability() } else { 1.0 },
            stripes: brush == Brush::Stripes,
            seed: self.painted as u32,
        };
        self.game.paint(&Vec::from_iter(paint.cells().map(|point| (point, element))));
        Arc::make_mut(&mut self.stage).paints.entry(frame).or_default().push(paint);
        self.painted += 1;
    }

    fn edits(&self) -> usize {
        self.painted
    }

    fn record(&self, frame: u32) -> String {
        self.stage.to_toml(frame)
    }

    /// Elements keep their names, or vanish.
    fn continued(&self, source: Option<&str>) -> Result<Box<dyn Model>, InputError> {
        let rules = RuleSet::parse("the rules", source.unwrap_or(&self.stage.rules.source))?;
        let renamed: [Option<Element>; Element::LIMIT] =
            std::array::from_fn(|code| rules.element(&self.stage.rules.name(Element(code as u8))));
        let tool = renamed[self.tool.index()].unwrap_or(rules.edge);
        let image = World::from_fn(rules.edge, |point| {
            renamed[self.game.world().get(point).index()].unwrap_or_default()
        });
        let stage = Stage { image, faucets: self.game.controls().faucets, ..Stage::blank(rules) };
        Ok(Box::new(Self { tool, ..Self::new(stage) }))
    }
}
