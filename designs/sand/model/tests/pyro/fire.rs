//! What burns, and how fast.

use crate::lab::{Lab, TANK, layer};

/// Frames that a thread of 60 cells takes to burn from a torch at its end.
fn burning_time(name: &str) -> usize {
    let mut lab = Lab::new(&[(name, [100, 200, 60, 1]), ("torch", [99, 200, 1, 1])]);
    lab.until(6000, |lab| lab.count_in(name, [100, 200, 60, 1]) == 0)
}

#[test]
fn cord_runs_a_cell_a_frame_and_fuse_and_wood_ever_slower() {
    let times = ["cord", "fuse", "wood"].map(burning_time);
    println!("frames for 60 cells of cord, fuse and wood: {times:?}");
    assert!(matches!(times, [60, 180..=480, 1000..=6000]), "{times:?}");
}

#[test]
fn a_thin_fuse_never_goes_out_by_itself() {
    let mut lab = Lab::new(&[]);
    for y in (20..460).step_by(20) {
        lab.paint(&[("fuse", [100, y, 60, 1]), ("ember", [99, y, 1, 1])]);
    }
    assert_eq!(lab.run(600).count("fuse"), 0);
}

#[test]
fn water_puts_out_a_fuse() {
    let mut lab =
        Lab::tank(&[("water", layer(150, 50)), ("fuse", [120, 130, 1, 70]), ("ember", [120, 129, 1, 1])]);
    assert!((40..=52).contains(&lab.run(600).count("fuse")), "{}", lab.count("fuse"));
}

#[test]
fn a_flame_dies_down_and_a_torch_burns_on() {
    assert_eq!(Lab::new(&[("fire0", layer(200, 2))]).run(200).0.world().filled_cells(), []);
    assert!(Lab::new(&[("torch", layer(200, 1))]).run(200).count("fire1") > 20);
}

#[test]
fn fuels_burn_away() {
    for name in ["plant", "oil", "wax", "wood", "napalm", "thermite"] {
        let mut lab = Lab::tank(&[(name, layer(194, 6)), ("torch", [118, 196, 4, 1])]);
        lab.until(1500, |lab| lab.count_in(name, TANK) == 0);
    }
}

#[test]
fn methane_flashes() {
    let mut lab = Lab::tank(&[("methane", TANK), ("fire0", [120, 150, 1, 1])]);
    assert!(lab.run(55).count("methane") < 40);
}

#[test]
fn napalm_burns_longer_and_taller_than_oil() {
    let [oil, napalm] = ["oil", "napalm"].map(|name| {
        let mut lab = Lab::tank(&[(name, layer(190, 10)), ("fire0", layer(189, 1))]);
        let flames = |lab: &Lab, rect| {
            ["fire0", "fire1", "flare"].map(|name| lab.count_in(name, rect)).iter().sum::<usize>()
        };
        let high: usize = (0..60).map(|_| flames(lab.run(1), layer(100, 70))).sum();
        (high, 60 + lab.until(3000, |lab| flames(lab, TANK) == 0))
    });
    assert!(napalm.0 > 4 * oil.0 && napalm.1 > 4 * oil.1, "oil {oil:?}, napalm {napalm:?}");
}

#[test]
fn metal_is_fireproof() {
    for name in ["torch", "lava", "blaze"] {
        let mut lab = Lab::tank(&[(name, layer(140, 10)), ("metal", layer(150, 5))]);
        assert_eq!(lab.run(200).count("metal"), 200, "{name}");
    }
}

#[test]
fn thermite_cuts_metal_even_under_water() {
    for medium in ["blank", "water"] {
        let charge = [("thermite", [110, 140, 20, 10]), ("fire0", [120, 148, 1, 1])];
        let mut lab = Lab::tank(&[(medium, layer(110, 40)), ("metal", layer(150, 4))]);
        lab.paint(&charge);
        assert!(lab.run(300).count_in("metal", layer(153, 1)) < 35, "in {medium}");
    }
}

#[test]
fn lava_ignites_wood() {
    let mut lab = Lab::tank(&[("lava", layer(190, 2)), ("wood", layer(195, 5))]);
    assert_eq!(lab.run(600).count("wood"), 0);
}

#[test]
fn lightning_strikes_down_and_ignites() {
    let mut lab = Lab::new(&[("lightning", [300, 100, 1, 1]), ("plant", [200, 200, 200, 3])]);
    let strike = lab.until(170, |lab| lab.count("plant") < 600);
    assert!(strike >= 99 && lab.count("glitter") > 10, "{strike}");
    assert_eq!(lab.run(400).count("plant") + lab.count("lightning"), 0);
}
