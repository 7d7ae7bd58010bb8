use sand_model::World;
use sandgate_base::geometry::Point;

use super::{Sandbox, assert_chance};

/// Tiles the world with one cell and one neighbour, walled in so that neither moves, and runs one update. Also gives
/// where the cells are.
fn outcomes(cell: &str, neighbour: &str, (dx, dy): (isize, isize)) -> (Sandbox, Vec<Point>) {
    let is_site = |point: Point| point.x % 4 == 1 && point.y % 4 == 1;
    let mut sandbox = Sandbox::new();
    sandbox.paint_where("wall", |_| true);
    sandbox.paint_where(neighbour, |point| point.x as isize % 4 == 1 + dx && point.y as isize % 4 == 1 + dy);
    sandbox.paint_where(cell, is_site);
    sandbox.run(1);
    (sandbox, World::points().filter(|point| is_site(*point)).collect())
}

#[test]
fn each_chance_in_classic_is_met() {
    let (side, corner, below, above) = ((1, 0), (-1, -1), (0, 1), (0, -1));
    let cases = [
        ("blank", "spout", corner, "water", 1.0 / 16.0),
        ("water", "plant", side, "plant", 1.0),
        ("water", "plant", corner, "plant", 1.0 / 4.0),
        ("salt", "water", corner, "salt_water", 1.0),
        ("concrete", "wall", below, "wall", 1.0 / 16.0),
        ("wax", "fire0", above, "fire3", 1.0),
        ("wax", "fire0", corner, "fire3", 1.0 / 4.0),
        ("fire3", "wall", side, "fire2", 1.0 / 16.0),
        ("plant", "fire1", corner, "fire2", 1.0),
        ("oil", "fire0", side, "fire1", 1.0),
        ("oil", "fire0", corner, "fire1", 1.0 / 4.0),
        ("blank", "fire0", below, "fire1", 3.0 / 4.0),
        ("blank", "fire0", side, "fire1", 0.0),
        ("sand", "torch", side, "fire1", 3.0 / 4.0),
        ("wall", "torch", below, "fire1", 0.0),
        ("fire2", "wall", side, "fire1", 1.0),
        ("fire1", "wall", side, "fire0", 1.0 / 2.0),
        ("fire0", "wall", side, "blank", 1.0),
        ("water", "fire1", above, "blank", 1.0),
        ("water", "fire1", corner, "blank", 1.0 / 4.0),
        // Two chances meet here: the torch's 3/4 is lost, and then the flame's own 1/2 is won.
        ("fire1", "torch", below, "fire0", 1.0 / 8.0),
    ];
    for (cell, neighbour, place, product, chance) in cases {
        let (sandbox, sites) = outcomes(cell, neighbour, place);
        let hits =
            sites.iter().filter(|site| sandbox.game.world().get(**site) == sandbox.element(product)).count();
        assert_chance(&format!("{cell} near {neighbour} at {place:?}"), hits, sites.len(), chance);
    }
}

#[test]
fn a_plant_spreads_one_cell_a_frame_in_both_directions() {
    let mut sandbox = Sandbox::new();
    sandbox.paint("wall", 99..202, 99..102);
    sandbox.paint("water", 100..201, 100..101);
    sandbox.paint("plant", 150..151, 100..101);
    sandbox.run(10);
    assert_eq!(
        sandbox.cells("plant").iter().map(|point| point.x).collect::<Vec<_>>(),
        Vec::from_iter(140..=160)
    );
}

#[test]
fn a_torch_gives_a_flame() {
    let mut sandbox = Sandbox::new();
    sandbox.paint("torch", 200..400, 300..302);
    sandbox.run(100);
    let flames = [sandbox.cells("fire0"), sandbox.cells("fire1")].concat();
    assert!(flames.len() > 200 && flames.iter().any(|point| point.y < 294), "{} flames", flames.len());
    assert_eq!(sandbox.count("torch"), 400);
}

#[test]
fn concrete_sets_against_the_borders() {
    let mut sandbox = Sandbox::new();
    sandbox.paint_where("concrete", |point| (point.x == 0 || point.x == 639) && point.y < 100);
    sandbox.run(30);
    let set = sandbox.cells("wall");
    assert!(set.iter().any(|point| point.x == 0) && set.iter().any(|point| point.x == 639));
}
