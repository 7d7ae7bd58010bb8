//! What the update with momentum does under the rule set `momentum`, seen on the model.

mod blasts;
mod buildings;
mod elements;
mod heat;
#[path = "../lab/mod.rs"]
mod lab;
mod liquids;
mod moves;
mod pipes;
mod placing;
mod waves;

use sandgate_base::geometry::Point;

use self::lab::{Lab, Rect, element, points};

const RULE_SET: &str = "momentum";
/// In cells a frame, each frame.
const GRAVITY: f64 = 7.0 / 64.0;
const FLOOR: (&str, Rect) = ("wall", [0, 479, 640, 1]);

impl Lab {
    /// The units of a liquid in a rectangle, with their surplus.
    fn volume(&self, name: &str, rect: Rect) -> usize {
        self.0.world().volume(element(name), points(rect))
    }

    /// How much of the liquid each of these columns holds.
    fn depths(&self, name: &str, columns: impl Iterator<Item = usize>) -> Vec<usize> {
        columns.map(|x| self.volume(name, [x, 0, 1, 480])).collect()
    }

    fn paint_where(&mut self, name: &str, covers: impl Fn(Point) -> bool) {
        let code = element(name);
        self.0.paint(&Vec::from_iter(Point::all().filter(|it| covers(*it)).map(|point| (point, code))));
    }
}

fn mirrored([left, top, width, height]: Rect) -> Rect {
    [640 - left - width, top, width, height]
}

fn spread(values: &[usize]) -> usize {
    values.iter().max().unwrap() - values.iter().min().unwrap()
}

fn distance(point: Point, [x, y]: [f64; 2]) -> f64 {
    (point.x as f64 - x).hypot(point.y as f64 - y)
}
