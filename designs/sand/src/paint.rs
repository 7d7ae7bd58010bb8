//! One entry of a scene's `paint` list.

use sand_facts::{Element, RuleSet};
use sandgate::MAX_FRAMES;
use sandgate::document::{InputError, Value};
use sandgate::geometry::Point;

use super::Shape;

const FIELDS: [&str; 9] =
    ["frame", "element", "rect", "circle", "line", "radius", "density", "stripes", "seed"];
const FAR: i64 = 100_000;

/// An edit that sets the cells of a shape to one element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// The element that the cells get. Blank erases them.
    pub element: Element,
    /// The area that is painted.
    pub shape: Shape,
    /// The share of the shape's cells that are painted, from 0 to 1. The others stay as they are.
    pub density: f64,
    /// Whether only even rows are painted.
    pub stripes: bool,
    /// The seed that decides which cells `density` picks.
    pub seed: u32,
}

impl Paint {
    /// Creates a paint that covers every cell of `shape`.
    pub fn solid(element: Element, shape: Shape) -> Self {
        Self { element, shape, density: 1.0, stripes: false, seed: 0 }
    }

    /// The cells that this paints, clipped at the borders.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        let picks = self.picker();
        let row = |y| self.shape.spans(y).flatten().map(move |x| Point::new(x, y));
        self.rows().flat_map(row).filter(move |point| picks(*point))
    }

    /// Returns the rows in which this paint may change a cell.
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        let rows = if self.density > 0.0 { self.shape.rows() } else { 0..0 };
        rows.filter(|y| !self.stripes || y % 2 == 0)
    }

    /// Returns a test of whether `density` picks a cell. The hash is SplitMix64's finaliser. It is part of the scene
    /// format, so it must not change.
    pub(super) fn picker(&self) -> impl Fn(Point) -> bool {
        let (seed, threshold) = (u64::from(self.seed), (self.density * (1_u64 << 32) as f64).ceil() as u64);
        move |Point { x, y }| {
            let key = (seed << 32 | (y as u64) << 16 | x as u64).wrapping_add(0x9E37_79B9_7F4A_7C15);
            let mixed = (key ^ key >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            mixed >> 32 < threshold
        }
    }

    /// Reads a paint and its frame. `position` is its index in the scene's list, which is its default seed.
    pub(super) fn parse(item: Value, position: u32, rules: &RuleSet) -> Result<(u32, Self), InputError> {
        let table = item.table(&FIELDS)?;
        let number = |value: Value| value.integer(-FAR..=FAR);
        let radius = table.read("radius", |value| value.integer(0..=FAR))?;
        let shape = match (table.get("rect"), table.get("circle"), table.get("line"), radius) {
            (Some(rect), None, None, None) => Shape::Rect(rect.array(number)?),
            (None, Some(circle), None, None) => Shape::Circle(circle.array(number)?),
            (None, None, Some(line), _) => Shape::Line(line.array(number)?, radius.unwrap_or(0)),
            _ => {
                return Err(item.error(
                    "a paint takes one of `rect`, `circle` and `line`, and `radius` only with `line`",
                ));
            }
        };
        if let Shape::Rect([_, _, ..0, _] | [_, _, _, ..0]) | Shape::Circle([_, _, ..0]) = shape {
            return Err(item.error("a width, height or radius cannot be negative"));
        }
        let name = table.require("element")?;
        let known = rules.elements.iter().map(|spec| spec.name.as_str());
        let paint = Self {
            element: rules.element(name.text()?).ok_or_else(|| name.unknown("element", known))?,
            shape,
            density: table.read("density", Value::share)?.unwrap_or(1.0),
            stripes: table.read("stripes", Value::flag)?.unwrap_or(false),
            seed: table.read("seed", |value| value.integer(0..=u32::MAX))?.unwrap_or(position),
        };
        Ok((table.read("frame", |value| value.integer(0..=MAX_FRAMES))?.unwrap_or(0), paint))
    }
}
