//! Explosives.

use sand_facts::controls::switch::{SW_BOARD, SW_PAUSE};
use sandgate_base::Input;
use sandgate_base::geometry::Point;

use crate::lab::{Lab, SCREEN, TANK, layer, points};

/// Sets off one cell of an explosive at the centre of each of `count` squares of wood, lit from each side in turn.
fn quarry(name: &str, count: usize, reach: usize) -> (Lab, Vec<Point>) {
    let mut lab = Lab::new(&[]);
    let grid = points([0, 0, 8, 6]).map(|at| Point::new(40 + 79 * at.x, 40 + 79 * at.y));
    let charges: Vec<_> = grid.take(count).collect();
    let sides: Vec<_> = points([0, 0, 3, 3]).filter(|side| *side != Point::new(1, 1)).collect();
    for (at, side) in charges.iter().zip(sides.iter().cycle()) {
        lab.paint(&[
            ("wood", [at.x - reach, at.y - reach, 2 * reach + 1, 2 * reach + 1]),
            (name, [at.x, at.y, 1, 1]),
            ("fire0", [at.x + side.x - 1, at.y + side.y - 1, 1, 1]),
        ]);
    }
    (lab, charges)
}

#[test]
fn one_cell_of_c4_clears_wood_eight_cells_away() {
    // Chances depend on the frame, so a pause gives each round others.
    let rounds = (0..5).map(|delay| {
        let (mut lab, charges) = quarry("c4", 48, 12);
        (0..delay)
            .for_each(|_| lab.0.advance(&Input::default().with_switches(1 << SW_BOARD | 1 << SW_PAUSE)));
        lab.0.advance(&Input::default().with_switches(1 << SW_BOARD));
        let squares = lab.run(19).find("wood", SCREEN).flat_map(|wood| {
            charges.iter().map(move |at| wood.x.abs_diff(at.x).pow(2) + wood.y.abs_diff(at.y).pow(2))
        });
        squares.min().unwrap()
    });
    let nearest = (rounds.min().unwrap() as f64).sqrt();
    println!("nearest wood: {nearest:.1} cells");
    assert!(nearest > 8.0, "{nearest}");
}

#[test]
fn craters_grow_from_cord_to_gunpowder_to_nitro_to_c4() {
    let craters = ["cord", "gunpowder", "nitro", "c4"]
        .map(|name| 51 * 51 - quarry(name, 8, 25).0.run(30).count("wood") / 8);
    println!("cells of wood that one cell of cord, gunpowder, nitro and c4 clears: {craters:?}");
    assert!(craters.windows(2).all(|pair| 3 * pair[0] < 2 * pair[1]), "{craters:?}");
}

#[test]
fn every_blast_dies_out() {
    for level in 1..=6 {
        // Stars leave less behind than fire to stop a wave from turning back.
        for chaser in ["blank", "star"] {
            let mut lab =
                Lab::new(&[(&format!("blast{level}"), [20, 240, 600, 1]), (chaser, [20, 241, 600, 1])]);
            let frames = lab.until(300, |lab| !lab.is_blasting());
            println!("a line of blast{level} beside {chaser} lasts {frames} frames");
        }
    }
}

#[test]
fn a_block_of_c4_leaves_nothing() {
    let mut lab = Lab::new(&[("c4", [280, 200, 80, 80]), ("fire0", [320, 240, 1, 1])]);
    assert_eq!(lab.run(400).0.world().filled_cells(), []);
}

#[test]
fn c4_eats_all_but_wall() {
    for name in ["metal", "sand", "water", "ice", "torch", "pump", "membrane", "lava_spout", "wall"] {
        let mut lab = Lab::tank(&[(name, TANK), ("c4", [120, 150, 1, 1]), ("fire0", [120, 151, 1, 1])]);
        let left = lab.run(3).count_in(name, [118, 148, 5, 5]);
        assert_eq!(left, if name == "wall" { 23 } else { 0 }, "{name}");
    }
}

#[test]
fn metal_withstands_smaller_blasts() {
    let mut lab = Lab::tank(&[("metal", TANK), ("nitro", layer(150, 5)), ("fire0", [120, 150, 1, 1])]);
    assert_eq!([lab.run(100).count("nitro"), lab.count("metal")], [0, 95 * 40]);
}

#[test]
fn explosives_wait_for_heat_and_cord_sets_them_off() {
    for name in ["gunpowder", "nitro", "c4", "plutonium"] {
        let mut lab = Lab::tank(&[(name, layer(190, 10)), ("cord", [120, 110, 1, 85])]);
        assert_eq!(lab.run(50).count(name), 395, "{name}");
        lab.paint(&[("fire0", [120, 109, 1, 1])]);
        assert_eq!(lab.run(120).count(name), 0, "{name}");
    }
}

#[test]
fn plutonium_goes_off_only_when_packed() {
    for (depth, goes_off) in [(1, false), (3, true)] {
        let mut lab =
            Lab::tank(&[("plutonium", layer(200 - depth, depth)), ("fire0", layer(199 - depth, 1))]);
        assert_eq!(lab.run(1).is_blasting(), goes_off);
        assert_eq!(lab.run(50).count("plutonium"), if goes_off { 0 } else { 40 });
    }
}

#[test]
fn lit_fireworks_climb_and_burst() {
    let mut lab = Lab::new(&[("wall", [0, 470, 640, 1]), ("fireworks", [20, 469, 600, 1])]);
    assert_eq!(lab.run(10).count("fireworks"), 600);
    lab.paint(&[("fire0", [20, 468, 600, 1])]);
    assert_eq!(lab.run(101).top("rocket"), Some(369));
    lab.until(300, |lab| lab.count_in("glitter", [0, 0, 640, 300]) > 300);
    assert_eq!(lab.run(900).0.world().filled_cells().len(), 640);
}
