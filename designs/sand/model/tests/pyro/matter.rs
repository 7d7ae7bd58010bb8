//! Motion, and the reactions that need no flame.

use crate::lab::{Lab, SCREEN, TANK, layer};

const LIQUIDS: [&str; 6] = ["water", "salt_water", "oil", "nitro", "napalm", "lava"];
const POWDERS: [&str; 7] = ["sand", "salt", "concrete", "gunpowder", "thermite", "plutonium", "fireworks"];

#[test]
fn a_column_of_water_levels_and_none_is_lost() {
    let mut lab = Lab::new(&[("wall", [0, 479, 640, 1]), ("water", [270, 279, 100, 200])]);
    let unevenness = |lab: &Lab| {
        let depths: Vec<_> = (0..640).map(|x| lab.count_in("water", [x, 0, 1, 480])).collect();
        depths.iter().max().unwrap() - depths.iter().min().unwrap()
    };
    let history: Vec<_> = (0..24).map(|_| unevenness(lab.run(100))).collect();
    println!("unevenness every 100 frames: {history:?}");
    assert!(history[23] <= 4, "{history:?}");
    assert_eq!(lab.count("water"), 100 * 200);
}

#[test]
fn every_liquid_levels() {
    for name in LIQUIDS {
        let mut lab = Lab::tank(&[(name, [100, 180, 10, 20])]);
        assert_eq!(lab.run(400).count_in(name, layer(194, 6)), 200, "{name}");
    }
}

#[test]
fn every_powder_falls_into_a_stable_heap() {
    for name in POWDERS {
        // Concrete would set on wall, but not on membrane.
        let mut lab = Lab::new(&[("membrane", [0, 200, 640, 1]), (name, [300, 120, 4, 50])]);
        let heap = lab.run(200).0.world().clone();
        assert_eq!(lab.count_in(name, [280, 180, 44, 20]), 200, "{name}");
        assert!(lab.top(name) < Some(192), "{name} lies flat");
        assert_eq!(*lab.run(50).0.world(), heap, "{name}");
    }
}

#[test]
fn fixed_elements_hang_in_the_air() {
    for name in ["wall", "plant", "wax", "c4", "fuse", "cord", "wood", "metal", "ice", "membrane", "pump"] {
        assert_eq!(Lab::new(&[(name, TANK)]).run(20).count_in(name, TANK), 4000, "{name}");
    }
}

#[test]
fn the_heavier_sinks() {
    let liquids = ["oil", "napalm", "water", "salt_water", "nitro", "plutonium"];
    let neighbours = liquids.windows(2).map(|pair| (pair[0], pair[1]));
    for (light, heavy) in neighbours.chain([("water", "nitro"), ("oil", "nitro"), ("water", "sand")]) {
        let mut lab = Lab::tank(&[(heavy, layer(180, 10)), (light, layer(190, 10))]);
        assert_eq!(lab.run(200).count_in(heavy, layer(186, 14)), 400, "{heavy} in {light}");
    }
}

#[test]
fn gas_rises_about_a_cell_a_frame_and_never_more_than_two() {
    for (gas, medium) in [("methane", "blank"), ("methane", "water"), ("steam", "blank"), ("steam", "oil")] {
        let mut lab = Lab::tank(&[(medium, TANK), (gas, layer(195, 5))]);
        let mut top = 195;
        for _ in 0..60 {
            let before = std::mem::replace(&mut top, lab.run(1).top(gas).unwrap());
            assert!(before <= top + 2, "{gas} in {medium} rose from {before} to {top}");
        }
        assert!(top < 165, "{gas} in {medium} only reached {top}");
    }
}

#[test]
fn each_grain_of_salt_uses_up_one_cell_of_water() {
    for (salt, water) in [(2, 10), (10, 2)] {
        let mut lab = Lab::tank(&[("salt", layer(170, salt)), ("water", layer(200 - water, water))]);
        let dissolved = lab.run(300).count("salt_water") / 2;
        assert!(dissolved >= 60, "{dissolved}");
        assert_eq!([lab.count("salt"), lab.count("water")], [salt, water].map(|rows| rows * 40 - dissolved));
    }
}

#[test]
fn a_membrane_passes_every_liquid_and_holds_sand() {
    for name in LIQUIDS {
        let mut lab =
            Lab::tank(&[("sand", layer(110, 2)), (name, layer(145, 5)), ("membrane", layer(150, 1))]);
        lab.run(200);
        assert_eq!((lab.count_in(name, layer(151, 49)), lab.count(name)), (200, 200), "{name}");
        assert_eq!(lab.count_in("sand", layer(140, 10)), 80);
    }
}

#[test]
fn a_stack_of_pumps_lifts_every_liquid_and_makes_none() {
    for name in LIQUIDS {
        let mut lab = Lab::tank(&[(name, layer(199, 1))]);
        (160..200).step_by(2).for_each(|y| lab.paint(&[("pump", layer(y, 1))]));
        lab.run(100);
        assert_eq!((lab.count_in(name, layer(159, 1)), lab.count(name)), (40, 40), "{name}");
    }
}

#[test]
fn concrete_sets_on_solids() {
    let mut lab = Lab::tank(&[("concrete", layer(180, 5))]);
    assert_eq!(lab.run(400).count_in("wall", TANK), 200);
}

#[test]
fn plant_grows_through_water_and_ice_freezes_it_slowly() {
    let [plant, ice] = ["plant", "ice"].map(|name| {
        let mut lab = Lab::tank(&[("water", layer(180, 20)), (name, layer(199, 1))]);
        lab.until(1000, |lab| lab.count_in(name, TANK) == 800)
    });
    assert!(plant == 19 && ice > 150, "{plant} and {ice} frames");
}

#[test]
fn salt_steam_and_heat_melt_ice() {
    for name in ["salt", "steam", "torch"] {
        let mut lab = Lab::tank(&[("ice", layer(100, 100)), (name, layer(150, 2))]);
        assert!(lab.run(10).count("ice") < 98 * 40 - 20, "{name}");
    }
}

#[test]
fn steam_condenses_to_as_much_water() {
    let mut lab = Lab::tank(&[("steam", layer(150, 2))]);
    assert!(lab.run(20).count("steam") > 40);
    assert_eq!(lab.run(1500).count("water"), 80);
}

#[test]
fn lava_and_water_give_wall_and_steam() {
    let mut lab = Lab::tank(&[("water", layer(190, 5)), ("lava", layer(195, 5))]);
    lab.run(1);
    assert_eq!([lab.count_in("wall", TANK), lab.count("steam")], [40, 40]);
}

#[test]
fn boiling_salt_water_leaves_salt() {
    let mut lab = Lab::tank(&[("salt_water", layer(198, 1)), ("torch", layer(199, 1))]);
    let [salt, steam] = ["salt", "steam"].map({
        let lab = lab.run(1);
        |name| lab.count_in(name, SCREEN)
    });
    assert!(salt > 10 && steam > 10 && salt + steam == 40, "{salt} salt, {steam} steam");
}
