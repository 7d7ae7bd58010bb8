//! Blasts are round, and throw things.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use sandgate_base::geometry::Point;

use crate::lab::{Lab, SCREEN, element};
use crate::{FLOOR, distance};

/// How far a round charge reaches in each `group` of 16 directions: nine in ten of the places that it sweeps lie nearer.
fn reaches(centre: [f64; 2], radius: f64, group: fn(usize) -> usize) -> Vec<f64> {
    let (mut lab, flying) = (Lab::new(&[]), ["blast", "puff"].map(element));
    lab.paint_where("flash", |point| distance(point, centre) <= radius);
    let (mut swept, mut groups) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for _ in 0..20 {
        let cells = lab.run(1).0.world().filled_cells().into_iter();
        swept.extend(cells.filter(|(_, code)| flying.contains(code)).map(|(point, _)| (point.x, point.y)));
    }
    for (x, y) in swept {
        let turns = (y as f64 - centre[1]).atan2(x as f64 - centre[0]) / TAU + 1.0;
        let direction = (turns * 16.0).round() as usize % 16;
        groups.entry(group(direction)).or_default().push(distance(Point::new(x, y), centre));
    }
    let reach = |mut distances: Vec<f64>| {
        distances.sort_by(f64::total_cmp);
        distances[distances.len() * 9 / 10]
    };
    groups.into_values().map(reach).collect()
}

/// One direction holds too few particles for a steady figure. So axes are compared with diagonals, which would be 31%
/// apart for a square, and each quarter with the others.
#[test]
fn a_blast_in_the_open_is_round() {
    let groupings: [fn(usize) -> usize; 2] = [|it| [0, 1, 2, 1][it % 4], |it| (it + 2) % 16 / 4];
    for (centre, radius) in [([320.0, 240.0], 10.0), ([150.5, 301.5], 14.0), ([501.0, 130.5], 20.0)] {
        for radii in groupings.map(|group| reaches(centre, radius, group)) {
            let [least, most] = [f64::min, f64::max].map(|pick| radii.iter().copied().reduce(pick).unwrap());
            println!(
                "a charge of radius {radius} reaches {radii:.0?}: {:.0}% apart",
                100.0 * (most / least - 1.0)
            );
            assert!(least > 2.0 * radius && most / least <= 1.15);
        }
    }
}

#[test]
fn a_buried_charge_throws_sand_both_ways() {
    let mut lab = Lab::new(&[
        FLOOR,
        ("sand", [0, 419, 640, 60]),
        ("c4", [310, 430, 20, 20]),
        ("flash", [320, 440, 1, 1]),
    ]);
    let aloft =
        |lab: &Lab| lab.count_in("sand", [0, 0, 310, 395]).min(lab.count_in("sand", [330, 0, 310, 395]));
    let most = (0..80).map(|_| aloft(lab.run(1))).max();
    assert!(most > Some(10), "{most:?}");
    assert_eq!(lab.count_in("sand", SCREEN), 640 * 60 - 400);
}

#[test]
fn a_painted_blast_flies() {
    let mut lab = Lab::new(&[("blast", [300, 200, 9, 9])]);
    assert!(lab.run(6).count_in("blast", [295, 195, 19, 19]) < lab.count("blast") / 2);
}
