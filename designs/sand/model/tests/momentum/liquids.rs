//! Liquids come to rest, splash, and act on other matter.

use sand_model::momentum::Field;
use sandgate_base::geometry::Point;

use crate::lab::{Lab, SCREEN, layer};
use crate::placing::PLACINGS;
use crate::{FLOOR, mirrored, spread};

#[test]
fn a_column_is_level_to_four_cells_by_frame_1800() {
    for column in [[70, 279, 100, 200], mirrored([333, 278, 101, 201]), [3, 389, 50, 90]] {
        let mut lab = Lab::new(&[FLOOR, ("water", column)]);
        let depths = lab.run(1800).depths("water", 0..640);
        println!("{column:?} is level to {} cells", spread(&depths));
        assert!(spread(&depths) <= 4 && depths.iter().sum::<usize>() == column[2] * column[3]);
    }
}

#[test]
fn a_calm_pool_stays_calm() {
    for ([width, depth, wall], placing) in
        [[160, 64, 8], [150, 70, 1], [131, 150, 3]].into_iter().zip(PLACINGS)
    {
        let water = [104, 300, width, depth];
        let tank = [104 - wall, 280, width + 2 * wall, depth + 20 + wall];
        let mut lab = placing.lab(&[("wall", tank), ("blank", [104, 280, width, 20]), ("water", water)]);
        let [left, ..] = placing.of(water);
        let worst = (0..30).map(|_| spread(&lab.run(10).depths("water", left..left + width))).max();
        assert!(worst <= Some(2), "{worst:?}");
        let settled = lab.run(300).0.world().clone();
        assert!(
            lab.count_in("water", placing.of(water)) == width * depth && *lab.run(100).0.world() == settled
        );
    }
}

#[test]
fn a_v_of_one_cell_walls_holds_a_calm_pool() {
    for placing in PLACINGS {
        let walls = (0..90).flat_map(|y| [231 + y, 410 - y].map(|x| ("wall", [x, 300 + y, 1, 1])));
        let water = (31..89).map(|y| ("water", [232 + y, 300 + y, 178 - 2 * y, 1]));
        let mut lab = placing.lab(&Vec::from_iter(walls.chain(water)));
        let volume = lab.volume("water", SCREEN);
        assert_eq!(lab.run(400).volume("water", placing.of([231, 329, 180, 60])), volume);
    }
}

#[test]
fn the_pressure_in_a_pool_is_the_weight_above_it() {
    let mut lab = Lab::new(&[FLOOR, ("water", [0, 399, 640, 80]), ("oil", [0, 351, 640, 48])]);
    let field: &Field = lab.run(200).0.field().unwrap();
    // The block's centre is 61 cells down in the water, and oil weighs two thirds as much. A block of water adds 223.
    let expected = 223.0 * (61.0 + 48.0 * 2.0 / 3.0) / 8.0;
    assert!((f64::from(field[Point { x: 40, y: 57 }].pressure) / expected - 1.0).abs() < 0.03);
}

#[test]
fn a_current_carries_sand_downstream_and_scours_a_heap() {
    for placing in PLACINGS {
        let heap = (0..16).map(|y| ("sand", [200 - y, 448 + y, 2 * y + 2, 1]));
        let paints = [("wall", [0, 300, 8, 164]), ("wall", [0, 464, 630, 8]), ("water", [8, 324, 140, 140])];
        let mut lab = placing.lab(&Vec::from_iter(paints.into_iter().chain(heap)));
        lab.run(60).paint(&placing.paints(&[("rubble", [200, 425, 10, 2])]));
        lab.run(140);
        let [scoured, carried] =
            ["sand", "rubble"].map(|it| lab.count_in(it, placing.of([230, 300, 400, 164])));
        println!("{scoured} of 272 grains are scoured off, and {carried} of 20 that fall in are carried off");
        assert!(scoured >= 15 && carried >= 15);
    }
}

#[test]
fn a_charge_under_water_throws_it_high() {
    for placing in PLACINGS {
        let pool =
            [("wall", [100, 300, 400, 172]), ("blank", [108, 300, 384, 164]), ("water", [108, 404, 384, 60])];
        let mut lab = placing.lab(&pool);
        lab.run(30).paint(&placing.paints(&[("c4", [290, 424, 20, 20]), ("flash", [300, 434, 1, 1])]));
        let aloft = (0..80).map(|_| lab.run(1).volume("water", placing.of([108, 0, 384, 380]))).max();
        println!("{aloft:?} cells are thrown over 24 cells high");
        assert!(aloft > Some(200));
    }
}

#[test]
fn lava_is_thick() {
    let [water, lava] = ["water", "lava"].map(|name| {
        let mut lab = Lab::new(&[FLOOR, (name, [0, 399, 40, 80])]);
        lab.run(70).depths(name, 0..640).iter().rposition(|depth| *depth >= 2).unwrap() - 40
    });
    println!("in 70 frames water runs {water} cells, and lava {lava}");
    assert!(lava > 20 && 2 * lava < water);
}

#[test]
fn a_pump_loses_none_of_a_surplus() {
    let stripes = (0..10).map(|number| ("pump", [110, 170 + 2 * number, 20, 1]));
    let mut lab = Lab::tank(&Vec::from_iter(
        [("water", [100, 100, 10, 100]), ("water", layer(191, 9))].into_iter().chain(stripes),
    ));
    let volume = lab.volume("water", SCREEN);
    assert!((0..300).all(|_| lab.run(1).volume("water", layer(100, 100)) == volume));
}

#[test]
fn sinking_sand_lifts_no_block_of_water() {
    for left in [100, 301] {
        let mut lab = Lab::new(&[FLOOR, ("water", [0, 379, 640, 100]), ("sand", [left, 319, 60, 60])]);
        let highest = (0..300).map(|_| lab.run(1).count_in("water", [left, 0, 60, 360])).max();
        assert!(highest < Some(200), "{highest:?}");
        assert!(lab.top("sand") > Some(390) && lab.count("sand") == 3600);
    }
}

#[test]
fn a_fall_of_water_splashes() {
    let mut lab = Lab::new(&[FLOOR, ("water", [0, 459, 640, 20]), ("water", [310, 100, 20, 60])]);
    let spray =
        |lab: &Lab| lab.count_in("water", [0, 0, 290, 445]).min(lab.count_in("water", [350, 0, 290, 445]));
    let most = (0..240).map(|_| spray(lab.run(1))).max();
    assert!(most > Some(5), "{most:?}");
}

#[test]
fn layers_settle_by_weight() {
    let mut lab = Lab::tank(&[("sand", layer(140, 20)), ("water", layer(160, 20)), ("oil", layer(180, 20))]);
    lab.run(600);
    for (name, top) in [("oil", 140), ("water", 160), ("sand", 180)] {
        assert!(lab.count_in(name, layer(top, 20)) > 700 && lab.volume(name, SCREEN) == 800, "{name}");
    }
}
