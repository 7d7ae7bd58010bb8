//! Water surges and sloshes as measurements and theory say that it should.

use std::f64::consts::{PI, TAU};

use crate::GRAVITY;
use crate::placing::{PLACINGS, Placing};

/// Martin and Moyce (1952), figure 3, for a column of width a and height 2a: the time in units of sqrt(a / 2g), and the
/// front's distance from the back wall in units of a.
const FRONTS: [[f64; 2]; 5] =
    [[1.219, 1.474], [1.997, 2.292], [2.547, 2.995], [3.345, 4.134], [4.034, 4.944]];

#[test]
fn a_column_collapses_as_martin_and_moyce_measured() {
    for (width, placing) in [28, 32, 40, 50].into_iter().flat_map(|width| PLACINGS.map(|it| (width, it))) {
        let column = [16, 464 - 2 * width, width, 2 * width];
        let mut lab =
            placing.lab(&[("wall", [0, 300, 16, 164]), ("wall", [0, 464, 600, 8]), ("water", column)]);
        let fronts = FRONTS.map(|[time, _]| {
            let frame = (time * (width as f64 / 2.0 / GRAVITY).sqrt()).round() as usize;
            lab.run(frame - lab.0.controls().frame as usize);
            // Single drops run ahead of the surge, so the front is where the water stops being two cells deep.
            let is_deep = |x: &usize| lab.volume("water", placing.of([15 + x, 456, 1, 8])) >= 2;
            (1..500).take_while(is_deep).count() as f64 / width as f64
        });
        println!("a column {width} wide at {placing:?} has its front at {fronts:.2?}");
        assert!(fronts.iter().zip(FRONTS).all(|(front, [_, paper])| (front / paper - 1.0).abs() <= 0.15));
    }
}

#[test]
fn a_falling_pool_leaves_no_spire_on_its_wall() {
    for placing in PLACINGS {
        let mut lab = placing.lab(&[
            ("wall", [0, 200, 8, 264]),
            ("wall", [0, 464, 630, 8]),
            ("water", [8, 264, 100, 200]),
        ]);
        lab.run(140);
        let [wall, near] =
            [[8, 200, 1, 264], [16, 200, 8, 264]].map(|part| placing.depth(&lab, "water", part));
        assert!(wall < near + 10.0, "{wall} and {near}");
    }
}

#[test]
fn a_tilted_tank_sloshes_with_the_period_of_a_standing_wave() {
    for ([length, depth], placing) in [[160, 40], [101, 30], [300, 60]].into_iter().zip(PLACINGS) {
        let wavenumber = PI / length as f64;
        let period = TAU / (GRAVITY * wavenumber * (wavenumber * depth as f64).tanh()).sqrt();
        let mut paints = vec![("wall", [96, 300, length + 16, 172]), ("blank", [104, 300, length, 164])];
        paints.extend((0..length).map(|x| {
            let height = (depth as f64 * (1.25 - 0.5 * (x as f64 + 0.5) / length as f64)).round() as usize;
            ("water", [104 + x, 464 - height, 1, height])
        }));
        let mut lab = placing.lab(&paints);
        let tilts = Vec::from_iter((0..period as usize).map(|_| {
            let moment = |x: usize| {
                (x as f64 - (length - 1) as f64 / 2.0) * placing.depth(&lab, "water", [104 + x, 300, 1, 164])
            };
            let tilt: f64 = (0..length).map(moment).sum();
            lab.run(1);
            tilt
        }));
        let is_back = |tilt: &f64| tilt / tilts[0] < 0.0;
        let half = tilts.iter().rposition(is_back).unwrap() + 1 - tilts.iter().position(is_back).unwrap();
        let (ratio, swing) = (2.0 * half as f64 / period, -tilts[period as usize / 2] / tilts[0]);
        println!("a {length}x{depth} tank has {ratio:.2} of the period, and swings back by {swing:.2}");
        assert!((ratio - 1.0).abs() <= 0.1 && swing >= 0.4);
    }
}

/// A broad weir passes sqrt(g) (2h / 3)^1.5 under a head of h.
#[test]
fn a_weir_drains_at_the_rate_of_a_broad_crest_with_no_upright_face() {
    for placing in [Placing(0, 0, false), Placing(3, 5, true)] {
        let mut lab = placing.lab(&[
            ("wall", [0, 360, 8, 112]),
            ("wall", [0, 464, 458, 8]),
            ("water", [8, 354, 420, 110]),
            ("wall", [428, 394, 30, 70]),
        ]);
        let rate = GRAVITY.sqrt() * (2.0_f64 / 3.0).powf(1.5) / 420.0;
        for frame in [120, 300, 600] {
            lab.run(frame - lab.0.controls().frame as usize);
            let head = placing.depth(&lab, "water", [8, 300, 420, 94]);
            let ideal = (40.0_f64.powf(-0.5) + rate * frame as f64 / 2.0).powi(-2);
            let level = |x: usize| placing.depth(&lab, "water", [x, 300, 4, 94]);
            let steepest = (8..450).map(|x| level(x) - level(x + 4)).fold(0.0, f64::max);
            println!(
                "at frame {frame} the head is {head:.1}, not {ideal:.1}, and falls by at most {steepest} in 4 cells"
            );
            assert!(head < ideal + 5.0 && steepest <= 6.0);
        }
    }
}
