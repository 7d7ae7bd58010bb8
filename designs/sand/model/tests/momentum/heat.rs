//! Heat, sparks, and the other things that players build.

use sand_facts::RuleSet;
use sand_model::{Game, World};

use crate::lab::{Lab, RULES, SCREEN, TANK, layer, points};
use crate::placing::{PLACINGS, Placing};
use crate::{FLOOR, distance};

fn kettle(placing: Placing, fire: &str) -> Lab {
    placing.lab(&[
        ("metal", [60, 300, 160, 100]),
        ("blank", [63, 303, 154, 94]),
        ("water", [63, 350, 154, 47]),
        ("blank", [130, 300, 20, 3]),
        (fire, [70, 410, 140, 4]),
    ])
}

#[test]
fn a_kettle_boils_over_a_fire_and_not_without_one() {
    for placing in PLACINGS {
        let steam = kettle(placing, "torch").run(200).count("steam");
        println!("{steam} cells of steam");
        assert!(steam > 1000);
        let mut cold = kettle(placing, "wall");
        assert!((0..200).all(|_| cold.run(1).count("steam") + cold.count("hot_metal") == 0));
    }
}

#[test]
fn a_sealed_boiler_loses_no_water() {
    let mut lab = Lab::tank(&[("water", layer(130, 67)), ("metal", layer(197, 2)), ("torch", layer(199, 1))]);
    assert!((0..600).all(|_| lab.run(1).volume("water", TANK) + lab.count_in("steam", TANK) == 40 * 67));
    assert!(lab.count("steam") > 100);
}

#[test]
fn two_conductors_do_not_keep_each_other_hot() {
    let added =
        "{ name = 'tin', color = '#123456', conducts = { from = 'hot', reach = 9, glows = 'hot_tin' } },
        { name = 'hot_tin', color = '#654321', tags = 'hot' },";
    let rules = RuleSet::parse("tin", &RULES.source.replacen("\n]", &format!("{added}]"), 1)).unwrap();
    let (mut world, glowing) =
        (World::blank(rules.edge), ["hot_metal", "hot_tin"].map(|it| rules.element(it).unwrap()));
    points([100, 100, 8, 8]).for_each(|point| world.set(point, glowing[point.x % 2]));
    let mut lab = Lab(Game::new(&rules, world, [0; 4]));
    assert_eq!(glowing.map(|it| lab.run(20).0.world().count(it)), [0, 0]);
}

#[test]
fn metal_glows_as_far_as_its_reach_and_cools_once_the_fire_is_out() {
    let mut lab =
        Lab::new(&[("wall", [99, 99, 103, 3]), ("metal", [100, 100, 101, 1]), ("torch", [150, 100, 1, 1])]);
    lab.run(200);
    assert_eq!([100, 151].map(|left| lab.count_in("hot_metal", [left, 100, 50, 1])), [12, 12]);
    lab.paint(&[("metal", [150, 100, 1, 1])]);
    assert!(lab.until(300, |lab| lab.count("metal") == 101) > 60);
}

#[test]
fn a_cased_bomb_bursts_and_digs_a_crater() {
    for (placing, radius) in PLACINGS.into_iter().zip([21.0, 14.0, 26.0]) {
        let [x, y, ..] = placing.of([340, 401 - radius as usize, 1, 1]).map(|it| it as f64);
        let mut lab = placing.lab(&[("wall", [0, 464, 630, 8]), ("sand", [0, 400, 630, 64])]);
        lab.paint_where("metal", |point| distance(point, [x, y]) <= radius + 3.0);
        lab.paint_where("c4", |point| distance(point, [x, y]) <= radius);
        let (case, ground) = (lab.count("metal"), placing.of([315, 400, 50, 64]));
        let before = lab.count_in("sand", ground);
        lab.paint(&placing.paints(&[("flash", [342 - radius as usize, 401 - radius as usize, 1, 1])]));
        lab.run(300);
        let (left, dug) = (lab.count("metal") + lab.count("hot_metal"), lab.count_in("blank", ground));
        println!("{left} of {case} cells of the case are left, and {dug} of {before} under it are dug out");
        assert!(left < case / 4 && dug > 100);
    }
}

#[test]
fn lava_melts_sand_into_glass() {
    let mut lab = Lab::tank(&[("sand", [100, 180, 40, 20]), ("lava", [100, 170, 40, 10])]);
    assert!(lab.run(200).count("glass") >= 40);
}

#[test]
fn a_spark_runs_once_along_a_wire_and_sets_off_a_charge() {
    let wire = [("metal", [100, 100, 200, 2]), ("metal", [298, 100, 2, 100]), ("c4", [295, 200, 8, 8])];
    for placing in PLACINGS {
        let mut lab = placing.lab(&[&wire[..], &[("spark", [100, 100, 1, 1])]].concat());
        let frames = lab.until(400, |lab| lab.count("c4") < 64);
        assert!((290..310).contains(&frames), "{frames}");
        assert_eq!(lab.run(60).count("spark") + lab.count("c4"), 0);
    }
}

#[test]
fn a_tree_stands_until_its_trunk_burns_through() {
    let mut lab = Lab::new(&[FLOOR, ("tree", [300, 279, 8, 200]), ("tree", [260, 279, 88, 10])]);
    assert_eq!(lab.run(300).count("tree"), 8 * 190 + 880);
    lab.paint(&[("ember", [300, 460, 8, 2])]);
    lab.until(600, |lab| lab.count_in("tree", [0, 0, 640, 400]) == 0);
    assert!(lab.count_in("timber", SCREEN) > 1000, "{}", lab.count("timber"));
}
