//! From a [`Scene`] back to text that needs no other file.

use std::fmt::{self, Display};

use sandgate_model::sand::World;
use sandgate_model::{Inputs, Picture};
use sandgate_rules::document::FORMAT;
use toml::Value;

use super::{Paint, Scene, Shape, image};

impl Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "format = {FORMAT}")?;
        writeln!(f, "description = {}", Value::from(self.description.as_str()))?;
        writeln!(f, "frames = {}\nfaucets = {:?}", self.frames, self.faucets)?;
        writeln!(f, "rules_text = {}", Value::from(self.rules.source.as_str()))?;
        if self.image != World::blank(self.rules.edge) {
            writeln!(f, "image = \"{}\"", image::data_url(&Picture::of_world(&self.image, &self.rules)))?;
        }
        for (frame, paints) in &self.paints {
            paints.iter().try_for_each(|paint| self.write_paint(f, *frame, paint))?;
        }
        let mut before = &Inputs::default();
        for (frame, inputs) in &self.inputs {
            write_inputs(f, *frame, before, inputs)?;
            before = inputs;
        }
        Ok(())
    }
}

impl Scene {
    fn write_paint(&self, f: &mut fmt::Formatter<'_>, frame: u32, paint: &Paint) -> fmt::Result {
        writeln!(
            f,
            "\n[[paint]]\nframe = {frame}\nelement = {}",
            Value::from(self.rules.name(paint.element))
        )?;
        match paint.shape {
            Shape::Rect(rect) => writeln!(f, "rect = {rect:?}")?,
            Shape::Circle(circle) => writeln!(f, "circle = {circle:?}")?,
            Shape::Line(line, radius) => writeln!(f, "line = {line:?}\nradius = {radius}")?,
        }
        if paint.density < 1.0 {
            writeln!(f, "density = {:?}\nseed = {}", paint.density, paint.seed)?;
        }
        if paint.stripes {
            writeln!(f, "stripes = true")?;
        }
        Ok(())
    }
}

fn write_inputs(f: &mut fmt::Formatter<'_>, frame: u32, before: &Inputs, now: &Inputs) -> fmt::Result {
    let numbers =
        |mask: u32| (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1).map(|bit| bit.to_string()).collect();
    let mut lists: Vec<(&str, Vec<String>)> = vec![
        ("bytes", now.bytes.iter().map(|byte| format!("{byte:#04X}")).collect()),
        ("switch_up", numbers(now.switches & !before.switches)),
        ("switch_down", numbers(before.switches & !now.switches)),
        ("button_press", numbers((now.buttons & !before.buttons).into())),
        ("button_release", numbers((before.buttons & !now.buttons).into())),
    ];
    lists.retain(|(_, items)| !items.is_empty());
    if !lists.is_empty() {
        writeln!(f, "\n[[input]]\nframe = {frame}")?;
    }
    lists.iter().try_for_each(|(field, items)| writeln!(f, "{field} = [{}]", items.join(", ")))
}
