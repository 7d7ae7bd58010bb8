//! Liquids slump, splash and find their level.

use crate::lab::{Lab, SCREEN, layer};
use crate::{FLOOR, mirrored, spread};

#[test]
fn a_column_is_level_by_frame_900() {
    for column in [[70, 279, 100, 200], mirrored([70, 279, 100, 200]), [333, 278, 101, 201]] {
        let mut lab = Lab::new(&[FLOOR, ("water", column)]);
        let level = |lab: &Lab| spread(&lab.depths("water", 0..640)) <= 3;
        println!("{column:?} is level at frame {}", lab.until(900, level));
        assert!(level(lab.run(900 - lab.0.controls().frame as usize)));
        assert_eq!(lab.count("water"), column[2] * column[3]);
    }
}

#[test]
fn a_tall_column_slumps_from_its_foot_and_does_not_peel() {
    let mut lab = Lab::new(&[FLOOR, ("water", [270, 179, 100, 300])]);
    let width_at = |lab: &Lab, y| lab.count_in("water", [0, y, 640, 1]);
    lab.run(60);
    let (foot, middle) = (width_at(&lab, 475), width_at(&lab, 380));
    assert!(
        lab.top("water") > Some(189) && foot > 150 && middle.abs_diff(100) < 5,
        "{:?}, {foot}, {middle}",
        lab.top("water")
    );
}

#[test]
fn the_arms_of_a_u_are_level_by_frame_600() {
    for (left, arm, is_mirrored) in [(199, 40, false), (199, 40, true), (20, 25, false), (401, 9, true)] {
        let paints = [
            ("wall", [left, 60, 202, 420]),
            ("water", [left + 1, 439, 200, 40]),
            ("blank", [left + 1, 60, arm, 39]),
            ("water", [left + 1, 99, arm, 340]),
            ("blank", [left + 201 - arm, 60, arm, 379]),
        ];
        let paints = paints.map(|(name, rect)| (name, if is_mirrored { mirrored(rect) } else { rect }));
        let arms = [paints[3].1, paints[4].1].into_iter().flat_map(|[x, _, width, _]| x..x + width);
        let depths = Lab::new(&paints).run(600).depths("water", arms);
        println!("arms {arm} wide differ by {}", spread(&depths));
        assert!(spread(&depths) <= 3, "{paints:?}: {depths:?}");
    }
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
        assert!(lab.count_in(name, layer(top, 20)) > 700 && lab.count_in(name, SCREEN) == 800, "{name}");
    }
}
