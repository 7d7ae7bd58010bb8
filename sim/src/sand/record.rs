//! From a [`Stage`] back to text that needs no other file.

use sandgate_model::Picture;
use sandgate_model::sand::World;
use toml::Value;

use super::{Paint, Shape, Stage};
use crate::png::data_url;

impl Stage {
    /// With the paints up to frame `last`.
    pub fn to_toml(&self, last: u32) -> String {
        let mut text = format!(
            "faucets = {:?}\nrules_text = {}\n",
            self.faucets,
            Value::from(self.rules.source.as_str())
        );
        if self.image != World::blank(self.rules.edge) {
            text += &format!("image = \"{}\"\n", data_url(&Picture::of_world(&self.image, &self.rules)));
        }
        for (frame, paints) in self.paints.range(..=last) {
            text.extend(paints.iter().map(|paint| self.paint_to_toml(*frame, paint)));
        }
        text
    }

    fn paint_to_toml(&self, frame: u32, paint: &Paint) -> String {
        let element = Value::from(self.rules.name(paint.element));
        let shape = match paint.shape {
            Shape::Rect(rect) => format!("rect = {rect:?}"),
            Shape::Circle(circle) => format!("circle = {circle:?}"),
            Shape::Line(line, radius) => format!("line = {line:?}\nradius = {radius}"),
        };
        let mut text = format!("\n[[paint]]\nframe = {frame}\nelement = {element}\n{shape}\n");
        text.extend(
            (paint.density < 1.0).then(|| format!("density = {:?}\nseed = {}\n", paint.density, paint.seed)),
        );
        text.extend(paint.stripes.then_some("stripes = true\n"));
        text
    }
}
