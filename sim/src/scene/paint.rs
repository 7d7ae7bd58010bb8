//! Shapes that a scene paints.

use sandgate_rules::document::Value;
use sandgate_rules::geometry::{HEIGHT, Point, WIDTH};
use sandgate_rules::{Element, InputError, RuleSet};

use super::MAX_FRAMES;

const FIELDS: [&str; 9] =
    ["frame", "element", "rect", "circle", "line", "radius", "density", "stripes", "seed"];
const FAR: i64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// x, y, width, height.
    Rect([i64; 4]),
    /// x, y, radius.
    Circle([i64; 3]),
    /// x0, y0, x1, y1, and how far the line spreads to each side.
    Line([i64; 4], i64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub element: Element,
    pub shape: Shape,
    /// The share of the shape's cells that are painted. The others stay as they are.
    pub density: f64,
    /// Only even rows are painted.
    pub stripes: bool,
    /// Varies which cells `density` picks.
    pub seed: u32,
}

impl Shape {
    /// Left, top, right and bottom, all inclusive.
    fn bounds(self) -> [i64; 4] {
        match self {
            Self::Rect([x, y, width, height]) => [x, y, x + width - 1, y + height - 1],
            Self::Circle([x, y, radius]) => [x - radius, y - radius, x + radius, y + radius],
            Self::Line([x0, y0, x1, y1], radius) => {
                [x0.min(x1) - radius, y0.min(y1) - radius, x0.max(x1) + radius, y0.max(y1) + radius]
            }
        }
    }

    /// For a point within the bounds.
    fn covers(self, x: i64, y: i64) -> bool {
        match self {
            Self::Rect(_) => true,
            Self::Circle([centre_x, centre_y, radius]) => {
                (x - centre_x).pow(2) + (y - centre_y).pow(2) <= radius.pow(2)
            }
            Self::Line([x0, y0, x1, y1], radius) => {
                let (dx, dy) = (x1 - x0, y1 - y0);
                let (along, length_squared) = ((x - x0) * dx + (y - y0) * dy, dx * dx + dy * dy);
                if along <= 0 || along >= length_squared {
                    return Self::Circle(if along <= 0 { [x0, y0, radius] } else { [x1, y1, radius] })
                        .covers(x, y);
                }
                // Within radius + 1/2 of the line, in whole numbers.
                let across = i128::from((x - x0) * dy - (y - y0) * dx);
                4 * across.pow(2) <= i128::from(2 * radius + 1).pow(2) * i128::from(length_squared)
            }
        }
    }
}

impl Paint {
    /// The cells that this paints, clipped at the borders.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        let [left, top, right, bottom] = self.shape.bounds();
        let rows = (top.max(0)..=bottom.min(HEIGHT as i64 - 1)).filter(|y| !self.stripes || y % 2 == 0);
        let cells = rows.flat_map(move |y| (left.max(0)..=right.min(WIDTH as i64 - 1)).map(move |x| (x, y)));
        let picked = cells.filter(|&(x, y)| self.shape.covers(x, y) && self.chance(x, y) < self.density);
        picked.map(|(x, y)| Point::new(x as usize, y as usize))
    }

    /// From 0 up to 1, by SplitMix64's finaliser. It is part of the scene format.
    fn chance(&self, x: i64, y: i64) -> f64 {
        let key =
            (u64::from(self.seed) << 32 | (y as u64) << 16 | x as u64).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (key ^ key >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 32) as f64 / (1_u64 << 32) as f64
    }

    /// The paint at `position` in a scene's list, and its frame.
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
