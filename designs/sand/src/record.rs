//! Writes a [`Stage`] as the text of a scene that needs no other file.

use std::ops::RangeInclusive;

use sand_facts::{CELLS, Element, RuleSet};
use sandgate::png::embedded;
use toml::Value;

use super::{Paint, Shape, Stage, image};

impl Stage {
    /// Writes the stage as a scene's fields, with its rules and image embedded, and its paints up to and including
    /// frame `last`.
    pub fn to_toml(&self, last: u32) -> String {
        self.to_toml_with(&self.rules_to_toml(), last)
    }

    pub(super) fn rules_to_toml(&self) -> String {
        format!("rules_text = {}", Value::from(self.rules.source.as_str()))
    }

    /// Writes the stage with only frame 0's paints. Built-in rules are named and not embedded.
    pub(super) fn to_short_toml(&self) -> String {
        let built_in = RuleSet::KIND.built_in.iter().find(|(_, text)| *text == self.rules.source);
        built_in
            .map_or_else(|| self.to_toml(0), |(name, _)| self.to_toml_with(&format!("rules = \"{name}\""), 0))
    }

    fn to_toml_with(&self, rules: &str, last: u32) -> String {
        let mut text = format!("faucets = {:?}\n{rules}\n", self.faucets);
        text.extend((self.start_frame > 0).then(|| format!("start_frame = {}\n", self.start_frame)));
        if self.image.count(Element::BLANK) < CELLS {
            text += &format!("image = \"{}\"\n", embedded(&image::encode(&self.image, &self.rules)));
        }
        text + &self.paints_to_toml(0..=last, 0)
    }

    pub(super) fn paints_to_toml(&self, frames: RangeInclusive<u32>, earlier_by: u32) -> String {
        let mut text = String::new();
        for (frame, paints) in self.paints.iter().filter(|(frame, _)| frames.contains(frame)) {
            text.extend(paints.iter().map(|paint| self.paint_to_toml(frame - earlier_by, paint)));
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
