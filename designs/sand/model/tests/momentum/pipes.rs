//! Pressure drives water through holes, pipes and the bend of a U.

use crate::lab::{Lab, Rect, SCREEN};
use crate::placing::{PLACINGS, Placing};
use crate::{GRAVITY, mirrored, spread};

/// Returns the share of Torricelli's ideal flow that leaves by a `hole` in a tank's wall or floor. The tank's inside ends
/// at x = 520 and y = 320, and it is filled to `depth` above the hole's middle.
fn discharge(placing: Placing, hole @ [x, y, width, height]: Rect, depth: usize) -> f64 {
    const FRAMES: usize = 64;
    let (size, middle) = if y == 320 { (width, y) } else { (height, y + height / 2) };
    let (inside, top) = ([80, 150, 440, 170], middle - depth);
    let tank = [("wall", [72, 150, 452, 174]), ("blank", inside), ("water", [80, top, 440, 320 - top])];
    let mut lab = placing.lab(&tank);
    lab.run(10).paint(&placing.paints(&[("blank", hole)]));
    // The surface sinks first near the hole.
    let parts = [inside, [x.min(460) - 60, 150, 120, 170]];
    let [before, after] = [32, FRAMES].map(|frames| {
        lab.run(frames);
        parts.map(|part| placing.depth(&lab, "water", part))
    });
    let head = (before[1] + after[1]) / 2.0 - (320 - middle) as f64;
    (before[0] - after[0]) * 440.0 / FRAMES as f64 / (size as f64 * (2.0 * GRAVITY * head).sqrt())
}

#[test]
fn four_times_the_depth_gives_about_twice_the_flow() {
    for hole in [[520, 304, 4, 4], [520, 304, 4, 8], [520, 300, 4, 12], [296, 320, 8, 4]] {
        for placing in PLACINGS {
            let shares @ [shallow, deep] = [20, 80].map(|depth| discharge(placing, hole, depth));
            let ratio = 2.0 * deep / shallow;
            println!(
                "{hole:?} at {placing:?} passes {shares:.2?} of the ideal, and {ratio:.2} times as much when deep"
            );
            assert!(shallow.min(deep) >= 0.4 && (1.4..=2.6).contains(&ratio));
        }
    }
}

#[test]
fn a_deep_hole_jets_and_passes_far_more_than_a_shallow_one() {
    for placing in PLACINGS {
        let [shallow, deep] = [20, 280].map(|depth| {
            let (inside, water) = ([104, 100, 100, 300], [104, 393 - depth, 100, depth + 7]);
            let paints = [
                ("wall", [100, 100, 108, 304]),
                ("blank", inside),
                ("water", water),
                ("blank", [204, 390, 4, 6]),
            ];
            let mut lab = placing.lab(&paints);
            let before = lab.run(30).volume("water", placing.of(inside));
            let lost = before - lab.run(100).volume("water", placing.of(inside));
            (lost, lab.volume("water", placing.of([238, 380, 200, 60])))
        });
        println!("in 100 frames, {} leave under 20 and {} under 280", shallow.0, deep.0);
        assert!(deep.0 >= 2 * shallow.0 && deep.1 > 30, "{deep:?}");
    }
}

/// At the top speed, a jet rises 56 cells.
#[test]
fn a_nozzle_under_a_high_head_makes_a_fountain() {
    for placing in PLACINGS {
        let mut lab = placing.lab(&[
            ("wall", [16, 140, 144, 332]),
            ("wall", [160, 400, 100, 72]),
            ("water", [24, 140, 128, 324]),
            ("water", [152, 432, 80, 32]),
            ("water", [224, 400, 8, 32]),
        ]);
        let aloft = (0..100).map(|_| lab.run(1).volume("water", placing.of([170, 200, 200, 165]))).max();
        println!("{aloft:?} cells rise more than 35 above the nozzle");
        assert!(aloft > Some(50));
    }
}

#[test]
fn the_arms_of_a_u_are_level_by_frame_1500() {
    for (left, arm, is_mirrored) in [(199, 40, false), (20, 25, true), (401, 9, true)] {
        let paints = [
            ("wall", [left, 60, 202, 420]),
            ("water", [left + 1, 439, 200, 40]),
            ("blank", [left + 1, 60, arm, 39]),
            ("water", [left + 1, 99, arm, 340]),
            ("blank", [left + 201 - arm, 60, arm, 379]),
        ];
        let paints = paints.map(|(name, rect)| (name, if is_mirrored { mirrored(rect) } else { rect }));
        let arms = [paints[3].1, paints[4].1].into_iter().flat_map(|[x, _, width, _]| x..x + width);
        let depths = Lab::new(&paints).run(1500).depths("water", arms);
        println!("arms {arm} wide differ by {}", spread(&depths));
        assert!(spread(&depths) <= 4, "{paints:?}: {depths:?}");
    }
}

/// 120 cells of oil weigh as much as 80 of water.
#[test]
fn oil_in_one_arm_of_a_u_presses_the_water_into_the_other() {
    let arms = [[210, 100, 30, 310], [300, 100, 30, 310]];
    for placing in PLACINGS {
        let mut lab = placing.lab(&[
            ("wall", [200, 100, 140, 320]),
            ("blank", arms[0]),
            ("blank", arms[1]),
            ("water", [210, 390, 120, 20]),
            ("water", [210, 300, 30, 90]),
            ("water", [300, 300, 30, 90]),
            ("oil", [210, 180, 30, 120]),
        ]);
        lab.run(1500);
        let [low, high] = arms.map(|arm| 410.0 - placing.depth(&lab, "water", arm));
        println!("the water stands at {low:.1} and {high:.1}");
        assert!((low - high - 80.0).abs() <= 2.0 && (low - 340.0).abs() <= 3.0);
        assert_eq!([lab.volume("water", SCREEN), lab.volume("oil", SCREEN)], [7800, 3600]);
    }
}

#[test]
fn a_pipe_one_cell_high_levels_two_tanks() {
    let tanks = [[110, 200, 40, 210], [250, 200, 40, 210]];
    for placing in PLACINGS {
        let mut lab = placing.lab(&[
            ("wall", [100, 200, 200, 220]),
            ("blank", tanks[0]),
            ("blank", tanks[1]),
            ("blank", [110, 409, 180, 1]),
            ("water", [110, 210, 40, 200]),
        ]);
        lab.run(3000);
        let levels = tanks.map(|tank| 410.0 - placing.depth(&lab, "water", tank));
        println!("the tanks stand at {levels:.1?}");
        assert!(levels.iter().all(|level| (level - 311.0).abs() <= 2.0));
    }
}

#[test]
fn a_bent_pipe_narrower_than_a_block_levels_two_tanks() {
    let tanks = [[110, 300, 20, 80], [190, 300, 20, 80]];
    for (bore, shift) in [2, 4].into_iter().flat_map(|bore| (0..8).map(move |shift| (bore, shift))) {
        let placing = Placing(shift, 3 * shift % 8, shift % 2 == 1);
        let pipe = [[118, 380, bore, 30], [197, 380, bore, 30], [118, 410, 79 + bore, bore]];
        let mut paints = vec![("wall", [100, 300, 130, 130]), ("blank", tanks[1]), ("water", tanks[0])];
        paints.extend(pipe.map(|rect| ("blank", rect)));
        let is_level =
            |lab: &Lab| placing.depth(lab, "water", tanks[0]) - placing.depth(lab, "water", tanks[1]) < 4.0;
        println!(
            "a bore of {bore} at {placing:?} takes {} frames",
            placing.lab(&paints).until(3000, is_level)
        );
    }
}
