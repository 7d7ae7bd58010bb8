//! What holds for every move.

use sand_facts::{Element, ElementSet, RuleSet};
use sand_model::momentum::Cell;
use sand_model::{Game, World};
use sandgate_base::Input;
use sandgate_base::geometry::Point;

use crate::distance;
use crate::lab::{Lab, RULES, SCREEN, element, points};

fn loose() -> ElementSet {
    RULES.momentum().unwrap().select(|matter| matter.motion.is_some())
}

fn without_reactions(world: World) -> Game {
    let (elements, _) = RULES.source.split_once("\nrule = [").unwrap();
    Game::new(&RuleSet::parse("inert", elements).unwrap(), world, [0; 4])
}

fn walled() -> World {
    World::from_fn(RULES.edge, |point| if point.y % 479 == 0 { RULES.edge } else { Element::BLANK })
}

/// A number that looks random.
fn hash(point: Point, salt: usize) -> usize {
    let mix = |bits: usize| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(point.x + 640 * point.y + (salt << 20))) >> 32
}

fn at_any_speed(element: Element, point: Point) -> Cell {
    Cell::moving(element, [1, 2].map(|salt| (hash(point, salt) % 15) as i8 - 7))
}

#[test]
fn a_grain_speeds_up_and_falls_400_cells_within_170_frames() {
    for (x, y) in [(0, 0), (77, 31), (320, 20), (639, 5)] {
        let mut lab = Lab::new(&[("sand", [x, y, 1, 1])]);
        let [early, later] = [10, 10].map(|frames| lab.run(frames).top("sand").unwrap() - y);
        let frames = 20 + lab.until(150, |lab| lab.top("sand") >= Some(y + 400));
        println!("{early} cells in 10 frames, {later} in 20, and 400 in {frames}");
        assert!(later - early > early);
    }
}

/// One cell of each element, so that each can be followed, is jostled in a crowd of blasts or of sand.
#[test]
fn nothing_moves_more_than_four_places_each_way() {
    let mut farthest = 0;
    for crowd in ["blank", "blast", "sand"].map(element) {
        let (mut world, followed) = (walled(), loose().without([crowd].into_iter().collect()));
        points([200, 150, 240, 180])
            .filter(|point| hash(*point, 0).is_multiple_of(3) && crowd != Element::BLANK)
            .for_each(|point| world.put(point, at_any_speed(crowd, point)));
        for code in followed.iter() {
            let point = Point::new(200 + 4 * code.index(), 240);
            world.put(point, at_any_speed(code, point));
        }
        let mut game = without_reactions(world);
        let places = |game: &Game| {
            let mut cells = game.world().filled_cells();
            cells.retain(|(_, code)| followed.contains(*code));
            cells.sort_by_key(|(_, code)| code.0);
            cells
        };
        for _ in 0..60 {
            let before = places(&game);
            game.advance(&Input::default());
            for ((from, _), (to, _)) in before.into_iter().zip(places(&game)) {
                farthest = farthest.max(from.x.abs_diff(to.x)).max(from.y.abs_diff(to.y));
            }
        }
    }
    assert_eq!(farthest, 4);
}

#[test]
fn without_reactions_every_count_is_conserved() {
    let (mut world, codes) = (walled(), Vec::from_iter(loose().iter().chain([RULES.edge])));
    for point in points([0, 1, 640, 478]).filter(|point| hash(*point, 0).is_multiple_of(2)) {
        let code = if point.y > 400 { element("water") } else { codes[hash(point, 3) % codes.len()] };
        world.put(
            point,
            if code == RULES.edge { Cell { element: code, state: 0 } } else { at_any_speed(code, point) },
        );
    }
    let mut game = without_reactions(world);
    let counts =
        |game: &Game| Vec::from_iter(codes.iter().map(|code| game.world().volume(*code, points(SCREEN))));
    let before = counts(&game);
    (0..100).for_each(|_| game.advance(&Input::default()));
    assert_eq!(counts(&game), before);
}

/// A block spreads over a floor or under a roof. Its width is odd or even, and so is its place. One trial's drift is noise
/// of up to 8% of its spread, so all the elements together are held far tighter than each.
#[test]
fn no_element_drifts_to_one_side() {
    let drift = |code: Element, trial: usize| {
        let (mut world, left, width) = (walled(), 300 + trial % 2, 38 + trial / 2 % 4);
        points([0, 360, 640, 1]).for_each(|point| world.set(point, RULES.edge));
        points([left, 400 + trial / 4 % 2, width, 30]).for_each(|point| world.set(point, code));
        let mut game = without_reactions(world).at_frame((1237 * (trial + 8 * code.index())) as u32);
        (0..120).for_each(|_| game.advance(&Input::default()));
        let places = points([0, 360, 640, 120]).filter(|it| game.world().get(*it) == code);
        let offsets = Vec::from_iter(places.map(|it| it.x as f64 - left as f64 - (width - 1) as f64 / 2.0));
        offsets.iter().sum::<f64>() / offsets.iter().map(|it| it.abs()).sum::<f64>()
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let each = |set: ElementSet| {
        Vec::from_iter(set.iter().map(|code| mean(&Vec::from_iter((0..8).map(|trial| drift(code, trial))))))
    };
    let liquids = RULES.momentum().unwrap().liquids();
    for drifts in [liquids, loose().without(liquids)].map(each) {
        println!("drifts of {drifts:.2?}, and {:.3} together", mean(&drifts));
        assert!(drifts.iter().all(|it| it.abs() < 0.08) && mean(&drifts).abs() < 0.02);
    }
}

/// A ring has a wall at every angle. This one is so thin that many of its cells meet only at their corners.
#[test]
fn nothing_crosses_a_one_cell_wall() {
    for (centre, radius) in [([320.0, 240.0], 60.0), ([101.5, 300.5], 33.0)] {
        let is_inside = |point| distance(point, centre) < radius;
        let touches = |Point { x, y }| {
            [(x + 1, y), (x.max(1) - 1, y), (x, y + 1), (x, y.max(1) - 1)]
                .into_iter()
                .any(|(x, y)| is_inside(Point { x, y }))
        };
        let mut lab = Lab::new(&[]);
        lab.paint_where("wall", touches);
        let fillings = [
            "blank",
            "blank",
            "blank",
            "water",
            "sand",
            "methane",
            "nitro",
            "blast",
            "steam",
            "acid",
            "lightning",
        ];
        for (number, name) in fillings.into_iter().enumerate() {
            lab.paint_where(name, |point| is_inside(point) && hash(point, 0) % fillings.len() == number);
        }
        let wall = Vec::from_iter(lab.find("wall", SCREEN));
        for _ in 0..200 {
            assert!(lab.run(1).0.world().filled_cells().into_iter().all(|(point, _)| touches(point)));
        }
        assert!(lab.find("wall", SCREEN).eq(wall));
    }
}
