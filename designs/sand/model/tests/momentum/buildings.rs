//! Brick stands while support reaches it.

use sand_facts::RuleSet;
use sand_model::{Game, World};

use crate::FLOOR;
use crate::lab::{Lab, RULES, points};

#[test]
fn a_tower_stands_for_ever_and_falls_as_rubble_once_its_foot_is_cut() {
    for [left, top, width] in [[300, 179, 30], [7, 20, 1], [450, 200, 85]] {
        let (height, mut lab) = (479 - top, Lab::new(&[FLOOR, ("brick", [left, top, width, 479 - top])]));
        // Fixed cells draw no chances, so a world that has stopped changing never will again.
        let settled = lab.run(50).0.world().clone();
        assert!(*lab.run(1000).0.world() == settled && lab.count("brick") == width * height);

        lab.paint(&[("blank", [left, 476, width, 3])]);
        println!("{width}x{height} is rubble in {} frames", lab.until(200, |lab| lab.count("brick") == 0));
        assert_eq!(lab.run(900).count("rubble"), width * (height - 3));
        assert!(lab.top("rubble") > Some(top + height / 4), "{:?}", lab.top("rubble"));
    }
}

#[test]
fn a_beam_reaches_as_far_as_its_span_on_either_side() {
    let mut lab = Lab::new(&[("wall", [320, 100, 1, 9]), ("brick", [260, 99, 121, 1])]);
    lab.run(100);
    assert_eq!([[0, 99, 320, 1], [321, 99, 319, 1]].map(|side| lab.count_in("brick", side)), [32, 32]);
}

#[test]
fn a_ring_cannot_hold_itself_up() {
    let mut lab = Lab::new(&[("brick", [100, 100, 20, 20]), ("blank", [102, 102, 16, 16])]);
    lab.until(100, |lab| lab.count("brick") == 0);
}

#[test]
fn each_element_stands_on_its_own_set() {
    let added =
        "{ name = 'moss', color = '#123456', support = { on = 'brick', span = 2, otherwise = 'blank' } },";
    let rules = RuleSet::parse("mossy", &RULES.source.replacen("\n]", &format!("{added}]"), 1)).unwrap();
    let (mut world, moss) = (World::blank(rules.edge), rules.element("moss").unwrap());
    let paints = [
        ("wall", [100, 100, 9, 1]),
        ("brick", [108, 99, 30, 1]),
        ("moss", [100, 99, 3, 1]),
        ("moss", [130, 98, 4, 1]),
    ];
    for (name, rect) in paints {
        points(rect).for_each(|point| world.set(point, rules.element(name).unwrap()));
    }
    assert_eq!(Lab(Game::new(&rules, world, [0; 4])).run(99).0.world().count(moss), 4);
}
