//! Implements [`Witness`] for the sand game: its coverage, the cause of a mismatch, and small scenes that reproduce
//! one.

use sand_facts::Element;
use sandgate::coverage::Reached;
use sandgate::geometry::{Point, WIDTH};
use sandgate::witness::Witness;
use sandgate::{Difference, Input};

use super::golden::Sandbox;
use super::{Paint, Shape, Stage, cause, goals};

/// How much of the world each reproducing scene keeps round the faulty cell: the distance sideways, and then up and
/// down. The last keeps whole rows, because a liquid can come from anywhere in its row.
const REACHES: [[usize; 2]; 5] = [[1, 1], [2, 2], [6, 4], [9, 9], [WIDTH, 1]];

impl Witness for Sandbox {
    fn reached(&self) -> Reached {
        goals::reached(&self.aims, self.game.tally())
    }

    fn cause(&self, input: &Input, samples: &mut dyn Iterator<Item = &[Option<u32>]>) -> Option<Difference> {
        cause::cause(&self.stage.rules, self.game.clone(), input, samples)
    }

    fn stills(&self, difference: &Difference) -> Vec<String> {
        let (world, controls) = (self.game.world(), self.game.controls());
        let blank =
            Stage { faucets: [0; 4], start_frame: controls.frame, ..Stage::blank(self.stage.rules.clone()) };
        let crop = |centre: Point, [across, down]: [usize; 2]| {
            let is_near =
                |point: &Point| point.x.abs_diff(centre.x) <= across && point.y.abs_diff(centre.y) <= down;
            let cells = Point::all().filter(is_near).filter(|point| world.get(*point) != Element::BLANK);
            if self.stage.rules.momentum().is_some() {
                // A paint cannot give a cell a velocity, so these cells go in an image.
                let mut image = blank.image.clone();
                cells.for_each(|point| image.put(point, world.cell(point)));
                return Stage { image, ..blank.clone() };
            }
            let paints = cells.map(|point| {
                Paint::solid(world.get(point), Shape::Rect([point.x as i64, point.y as i64, 1, 1]))
            });
            Stage { paints: [(0, paints.collect())].into(), ..blank.clone() }
        };
        let crops =
            difference.focus().into_iter().flat_map(|centre| REACHES.map(|reach| crop(centre, reach)));
        let pouring = Stage { faucets: controls.faucets, ..blank.clone() };
        let whole = Stage { image: world.clone(), ..pouring.clone() };
        crops.chain([pouring, whole]).map(|stage| stage.to_short_toml()).collect()
    }
}
