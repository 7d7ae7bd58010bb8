//! Finds the patch of cells that the fill tool replaces.
//!
//! A scene's paints cannot depend on the world, so a fill is recorded as the rectangles that it covered.

use std::collections::BTreeSet;

use sand_model::World;
use sandgate::geometry::{HEIGHT, Point, WIDTH};

/// Returns rectangles, each as its x, y, width and height, that cover the cells which `start` reaches through the sides
/// of cells of its own element.
pub fn patch(world: &World, start: Point) -> Vec<[i64; 4]> {
    let element = world.get(start);
    let matches = |x: usize, y: usize| world.get(Point::new(x, y)) == element;
    let (mut seeds, mut is_taken, mut spans) = (vec![start], vec![[false; WIDTH]; HEIGHT], BTreeSet::new());
    while let Some(Point { x, y }) = seeds.pop() {
        if is_taken[y][x] || !matches(x, y) {
            continue;
        }
        let left = (0..x).rfind(|x| !matches(*x, y)).map_or(0, |other| other + 1);
        let end = (x..WIDTH).find(|x| !matches(*x, y)).unwrap_or(WIDTH);
        is_taken[y][left..end].fill(true);
        spans.insert([left, end - left, y].map(|number| number as i64));
        let rows = [y.wrapping_sub(1), y + 1].into_iter().filter(|y| *y < HEIGHT);
        seeds.extend(rows.flat_map(|y| (left..end).map(move |x| Point::new(x, y))));
    }

    // In the set's order, a span comes straight after an equal one in the row above.
    let mut rectangles: Vec<[i64; 4]> = Vec::new();
    for [x, width, y] in spans {
        match rectangles.last_mut() {
            Some([left, top, wide, high]) if [*left, *wide, *top + *high] == [x, width, y] => *high += 1,
            _ => rectangles.push([x, y, width, 1]),
        }
    }
    rectangles
}
