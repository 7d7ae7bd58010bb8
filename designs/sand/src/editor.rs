//! Drawing with the mouse.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sand_facts::{Brush, Element, RuleSet};
use sand_model::World;
use sand_model::momentum::{Cell, Physics};
use sandgate::document::InputError;
use sandgate::editor::{Editor, Effect, Gesture, Panel, Swatch, Tool, WIDEST_BRUSH};
use sandgate::geometry::{HEIGHT, Point, WIDTH};
use sandgate::{Key, Model};

use super::golden::Sandbox;
use super::{Paint, Shape, Stage, flood, palette};

const fn tool(name: &'static str, gesture: Gesture, help: &'static str) -> Tool {
    Tool { name, help, gesture, effect: Effect::AtOnce, uses_palette: true }
}

const TOOLS: [Tool; 5] = [
    tool(
        "Brush",
        Gesture::Stroke,
        "Draws while the button is down. The right button erases, and Shift makes a straight line.",
    ),
    tool("Line", Gesture::Line, "Drag to draw a line as wide as the brush. The right button erases."),
    tool("Rectangle", Gesture::Rectangle, "Drag from corner to corner. The right button erases."),
    tool(
        "Fill",
        Gesture::Click,
        "Replaces the patch of one element that you click. The right button erases it.",
    ),
    Tool {
        effect: Effect::Choice,
        uses_palette: false,
        ..tool("Pick", Gesture::Click, "Chooses the element that you click.")
    },
];

impl Sandbox {
    fn paint(&mut self, frame: u32, paint: Paint) {
        self.game.paint(&Vec::from_iter(paint.cells().map(|point| (point, paint.element))));
        Arc::make_mut(&mut self.stage).paints.entry(frame).or_default().push(paint);
        self.painted += 1;
    }

    /// Returns the paint that the brush leaves along a line, in the pattern that the rules give the element.
    fn brushed(&self, element: Element, line: [i64; 4]) -> Paint {
        let brush = self.stage.rules.elements[element.index()].brush;
        Paint {
            element,
            shape: Shape::Line(line, self.radius),
            density: if let Brush::Share(share) = brush { share.probability() } else { 1.0 },
            stripes: brush == Brush::Stripes,
            seed: self.painted as u32,
        }
    }
}

impl Editor for Sandbox {
    /// Replaces frame 0's paints with the image that they made, since a recording needs only the result.
    fn begin(&mut self) {
        let stage = Arc::make_mut(&mut self.stage);
        (stage.image, self.painted) = (self.game.world().clone(), 0);
        stage.paints.remove(&0);
    }

    fn tools(&self) -> &'static [Tool] {
        &TOOLS
    }

    fn palette(&self) -> Vec<Swatch> {
        palette::swatches(&self.stage.rules, &self.choices)
    }

    fn panel(&self) -> Panel {
        Panel {
            is_paused: self.game.controls().paused,
            status: String::new(),
            chosen: self.choices.iter().position(|element| *element == self.tool),
            brush: Some(self.radius),
        }
    }

    /// Gives the mouse the element of this key. Following the game's selection is not enough, because that does not
    /// change if the game has this element already or its controls are locked.
    fn press(&mut self, key: Key) {
        self.tool = self.stage.rules.select(|spec| spec.key == Some(key)).iter().next().unwrap_or(self.tool);
    }

    fn choose(&mut self, swatch: usize) {
        self.tool = self.choices[swatch];
    }

    fn apply(&mut self, frame: u32, tool: usize, line @ [x0, y0, x1, y1]: [i64; 4], is_left: bool) {
        let element = if is_left { self.tool } else { Element::BLANK };
        let (world, point) = (self.game.world(), Point::checked(x1, y1));
        let solid = |rect| Paint::solid(element, Shape::Rect(rect));
        let paints = match (TOOLS[tool].gesture, TOOLS[tool].effect) {
            (Gesture::Stroke | Gesture::Line, _) => vec![self.brushed(element, line)],
            (Gesture::Rectangle, _) => {
                vec![solid([x0.min(x1), y0.min(y1), (x1 - x0).abs() + 1, (y1 - y0).abs() + 1])]
            }
            (Gesture::Click, Effect::Choice) => {
                let picked = point.map(|point| world.get(point));
                self.tool =
                    picked.filter(|it| it.index() < self.stage.rules.elements.len()).unwrap_or(self.tool);
                Vec::new()
            }
            (Gesture::Click, _) => {
                let start = point.filter(|point| world.get(*point) != element);
                start.into_iter().flat_map(|start| flood::patch(world, start)).map(solid).collect()
            }
        };
        paints.into_iter().for_each(|paint| self.paint(frame, paint));
    }

    fn resize(&mut self, by: i64) {
        self.radius = (self.radius + by).clamp(0, WIDEST_BRUSH);
    }

    fn toggle_floor(&mut self, frame: u32) {
        let floor = Paint::solid(self.stage.rules.edge, Shape::Rect([0, HEIGHT as i64 - 1, WIDTH as i64, 1]));
        let is_laid = floor.cells().all(|point| self.game.world().get(point) == floor.element);
        self.paint(frame, if is_laid { Paint { element: Element::BLANK, ..floor } } else { floor });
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
