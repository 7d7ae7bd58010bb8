//! Counts, sides, copies and belts.

use std::collections::{HashMap, HashSet};

use sand_facts::RuleSet;
use sandgate_base::geometry::Point;

use crate::{Sandbox, assert_chance};

const WORKSHOP: &str = include_str!("../../../tests/data/workshop.toml");

fn workshop(more_rules: &str) -> Sandbox {
    let text = WORKSHOP.replacen("rule = [", &format!("rule = [{more_rules}"), 1);
    Sandbox::with_rules(RuleSet::parse("workshop", &text).unwrap())
}

type Cells = HashSet<(i64, i64)>;

fn life(rows: &[&str], (left, top): (i64, i64)) -> (Sandbox, Cells) {
    let marks =
        (top..).zip(rows).flat_map(|(y, row)| (left..).zip(row.chars()).map(move |(x, mark)| ((x, y), mark)));
    let cells = Cells::from_iter(marks.filter(|(_, mark)| *mark == 'O').map(|(place, _)| place));
    let mut sandbox = Sandbox::with_rules(RuleSet::built_in("life").unwrap());
    sandbox.paint_where("alive", |point| cells.contains(&(point.x as i64, point.y as i64)));
    (sandbox, cells)
}

fn alive(sandbox: &Sandbox) -> Cells {
    sandbox.cells("alive").into_iter().map(|point| (point.x as i64, point.y as i64)).collect()
}

/// Conway's rules on a plane with no end.
fn generation(cells: &Cells) -> Cells {
    let mut crowds: HashMap<(i64, i64), u8> = HashMap::new();
    for ((x, y), at) in cells.iter().flat_map(|cell| [0, 1, 2, 3, 5, 6, 7, 8].map(|at| (cell, at))) {
        *crowds.entry((x + at % 3 - 1, y + at / 3 - 1)).or_default() += 1;
    }
    crowds
        .into_iter()
        .filter(|(place, crowd)| *crowd == 3 || *crowd == 2 && cells.contains(place))
        .map(|it| it.0)
        .collect()
}

#[test]
fn a_glider_moves_one_cell_diagonally_in_four_frames() {
    let shapes = [
        ([".O.", "..O", "OOO"], (1, 1)),
        ([".O.", "O..", "OOO"], (-1, 1)),
        (["OOO", "..O", ".O."], (1, -1)),
        (["OOO", "O..", ".O."], (-1, -1)),
    ];
    for ((shape, (dx, dy)), corner) in shapes.into_iter().flat_map(|it| [(it, (62, 10)), (it, (301, 333))]) {
        let (mut sandbox, cells) = life(&shape, corner);
        sandbox.run(4);
        assert_eq!(alive(&sandbox), cells.iter().map(|(x, y)| (x + dx, y + dy)).collect());
    }
}

#[test]
fn the_r_pentomino_has_its_published_populations() {
    let (mut sandbox, mut plane) = life(&[".OO", "OO.", ".O."], (300, 200));
    let mut populations = Vec::new();
    for _ in 1..=1103 {
        sandbox.run(1);
        plane = generation(&plane);
        populations.push((plane.len(), sandbox.count("alive")));
    }
    assert_eq!(populations.iter().max(), Some(&(319, 319)));
    assert_eq!((populations[821 - 1].1, populations[1103 - 1].0), (319, 116));
    // By then its gliders span more rows than the screen has, and one that meets a border is lost.
    let is_inland = |(x, y): &&(i64, i64)| (4..636).contains(x) && (4..476).contains(y);
    assert_eq!(
        Cells::from_iter(alive(&sandbox).iter().filter(is_inland).copied()),
        plane.iter().filter(is_inland).copied().collect()
    );
}

#[test]
fn a_belt_carries_a_grain_a_cell_a_frame_and_a_train_alike_either_way() {
    for (y, cargo) in [(100, "sand"), (101, "sand"), (100, "water"), (101, "water")] {
        let [right, left] = [("belt", 300..306), ("return", 334..340)].map(|(belt, train)| {
            let mut sandbox = workshop("");
            sandbox.paint(belt, 200..440, y + 1..y + 2);
            sandbox.paint(cargo, train, y..y + 1);
            sandbox.run(30);
            sandbox.cells(cargo)
        });
        assert_eq!(right, [325, 327, 329, 331, 333, 335].map(|x| Point::new(x, y)), "{cargo} in row {y}");
        assert!(
            left.iter().rev().map(|point| Point::new(639 - point.x, point.y)).eq(right),
            "{cargo} in row {y}"
        );
    }
}

#[test]
fn cargo_waits_at_a_wall_falls_off_the_end_and_still_reacts() {
    let mut sandbox = workshop("{ cell = 'water', near = 'cloner', becomes = 'sand' },");
    sandbox.paint_where("belt", |Point { x, y }| (100..120).contains(&x) && [50, 80].contains(&y));
    sandbox.paint_where("wall", |point| point == Point::new(115, 49) || point.y == 90);
    sandbox.paint("cloner", 105..106, 48..49);
    sandbox.paint_where("water", |point| point == Point::new(100, 49));
    sandbox.paint("sand", 100..101, 79..80);
    sandbox.run(60);
    assert!(matches!(
        sandbox.cells("sand")[..],
        [Point { x: 114, y: 49 }, .., Point { x: 119..=122, y: 89 }]
    ));
}

#[test]
fn a_cloner_copies_through_itself_and_stays() {
    for (dx, dy) in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
        let mut sandbox = workshop("");
        let is_at = |point: Point, steps: i64| {
            [point.x as i64 - dx * steps, point.y as i64 - dy * steps].map(|it| it % 5) == [2, 2]
        };
        sandbox.paint_where("cloner", |point| is_at(point, 0));
        sandbox.paint_where("glass", |point| is_at(point, -1));
        let cloners = sandbox.count("cloner");
        sandbox.run(1);
        let copies = Vec::from_iter(sandbox.cells("glass").into_iter().filter(|point| !is_at(*point, -1)));
        assert!(sandbox.count("cloner") == cloners && copies.iter().all(|point| is_at(*point, 1)));
        assert_chance("a copy", copies.len(), cloners, 0.25);
    }
}

#[test]
fn left_and_right_do_not_depend_on_the_row() {
    let places = [("left", 1, 0), ("right", -1, 0), ("above_left", 1, 1), ("below_right", -1, -1)];
    for ((place, dx, dy), y) in places.into_iter().flat_map(|it| [(it, 10), (it, 11)]) {
        let mut sandbox =
            workshop(&format!("{{ cell = 'blank', near = 'wall', at = '{place}', becomes = 'glass' }},"));
        sandbox.paint("wall", 64..65, y..y + 1);
        sandbox.run(1);
        let inland = sandbox.cells("glass").into_iter().filter(|point| (1..639).contains(&point.x));
        assert!(inland.eq(Point::checked(64 + dx, y as i64 + dy)), "{place} in row {y}");
    }
}

#[test]
fn near_and_touching_must_both_hold() {
    let rule = "{ cell = 'wall', near = 'belt', near_at = 'above', touching = 'blank', touching_at = 'right', leaves = 'glass' },";
    let mut sandbox = workshop(rule);
    sandbox.paint_where("wall", |Point { x, y }| x == 100 && y % 5 == 1);
    sandbox.paint_where("belt", |Point { x, y }| x == 100 && y % 10 == 0);
    sandbox.run(80);
    assert!(sandbox.cells("glass").into_iter().eq((0..48).map(|number| Point::new(101, 10 * number + 1))));
    assert_eq!(sandbox.count("wall"), 96);
}

#[test]
fn a_faucet_of_the_blank_element_pours_nothing() {
    let (mut sandbox, block) = life(&["OO", "OO"], (120, 0));
    sandbox.tap(&["1", "2", "3", "4"]);
    sandbox.run(2);
    assert_eq!((sandbox.game.controls().faucets, alive(&sandbox)), ([1; 4], block));
}
