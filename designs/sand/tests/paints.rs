//! Paints cover the cells that the scene format defines, at a cost that follows what shows.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sandgate_base::geometry::Point;
use sandgate_sand::facts::{CELLS, Element, RuleSet};
use sandgate_sand::model::World;
use sandgate_sand::{Paint, Shape, Stage};

/// The definition of each shape, a cell at a time.
fn covers(shape: Shape, x: i64, y: i64) -> bool {
    match shape {
        Shape::Rect([left, top, width, height]) => {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        }
        Shape::Circle([centre_x, centre_y, radius]) => {
            (x - centre_x).pow(2) + (y - centre_y).pow(2) <= radius.pow(2)
        }
        Shape::Line([x0, y0, x1, y1], radius) => {
            let (dx, dy) = (x1 - x0, y1 - y0);
            let (along, length_squared) = ((x - x0) * dx + (y - y0) * dy, dx * dx + dy * dy);
            if along <= 0 || along >= length_squared {
                return covers(
                    Shape::Circle(if along <= 0 { [x0, y0, radius] } else { [x1, y1, radius] }),
                    x,
                    y,
                );
            }
            let within = |at, from: i64, to| (from.min(to) - radius..=from.max(to) + radius).contains(&at);
            let across = i128::from((x - x0) * dy - (y - y0) * dx);
            within(x, x0, x1)
                && within(y, y0, y1)
                && 4 * across.pow(2) <= i128::from(2 * radius + 1).pow(2) * i128::from(length_squared)
        }
    }
}

fn solid(shape: Shape) -> Paint {
    Paint { element: Element(1), shape, density: 1.0, stripes: false, seed: 0 }
}

fn visible(paints: Vec<Paint>) -> Vec<(Point, Element)> {
    Stage { paints: [(0, paints)].into(), ..Stage::blank(RuleSet::default()) }.paint_at(0)
}

/// As many paints as a scene may hold, each with its own seed.
fn most(paint: Paint) -> Vec<Paint> {
    (0..200_000).map(|seed| Paint { seed, ..paint }).collect()
}

/// Looking at the whole screen for each of these paints would take minutes for each case.
#[test]
fn the_most_paints_cost_only_what_shows() {
    let screen = solid(Shape::Rect([0, 0, 640, 480]));
    for (paint, cells) in [
        (screen, CELLS),
        (Paint { density: 0.01, ..screen }, CELLS),
        (Paint { density: 0.0, ..screen }, 0),
        (Paint { stripes: true, ..screen }, CELLS / 2),
        (solid(Shape::Rect([1, 0, 640, 480])), CELLS - 480),
        (solid(Shape::Line([0, 0, 479, 479], 0)), 480),
    ] {
        assert_eq!(visible(most(paint)).len(), cells, "{paint:?}");
    }
}

/// Small shapes, where rounding and ties matter most, then those of the screen's size, then the largest.
fn shape() -> impl Strategy<Value = Shape> {
    prop::sample::select(&[(-2..12, 5), (-50..700, 90), (-100_000..100_001, 100_001)][..]).prop_flat_map(
        |(places, sizes): (std::ops::Range<i64>, i64)| {
            (prop::array::uniform4(places), 0..sizes, 0..6).prop_map(
                |([x, y, a, b], radius, kind)| match kind {
                    0 => Shape::Rect([x, y, a.abs(), b.abs()]),
                    1 => Shape::Circle([x, y, radius]),
                    _ => Shape::Line([x, y, a, b], radius),
                },
            )
        },
    )
}

fn paint() -> impl Strategy<Value = Paint> {
    (0..16_u8, shape(), prop_oneof![Just(1.0), 0.0..1.0], any::<bool>(), any::<u32>()).prop_map(
        |(code, shape, density, stripes, seed)| Paint {
            element: Element(code),
            shape,
            density,
            stripes,
            seed,
        },
    )
}

fn cases(count: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(count)
    }
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn a_shape_covers_the_cells_of_its_definition(shape in shape()) {
        let defined = World::points().filter(|point| covers(shape, point.x as i64, point.y as i64));
        prop_assert!(solid(shape).cells().eq(defined));
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_stack_shows_what_painting_in_order_leaves(paints in prop::collection::vec(paint(), 0..8)) {
        let mut left = BTreeMap::new();
        for paint in &paints {
            left.extend(paint.cells().map(|point| (point.index(), paint.element)));
        }
        prop_assert!(visible(paints).into_iter().map(|(point, element)| (point.index(), element)).eq(left));
    }
}
