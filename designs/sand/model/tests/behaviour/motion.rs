use sand_facts::RuleSet;

use super::{Sandbox, assert_chance};

#[test]
fn nothing_is_made_or_lost_in_a_closed_box_without_reactions() {
    let classic = RuleSet::default().source;
    let mut sandbox =
        Sandbox::with_rules(RuleSet::parse("inert", &classic[..classic.find("rule = [").unwrap()]).unwrap());
    let names: Vec<String> = sandbox.rules.elements.iter().map(|spec| spec.name.clone()).collect();
    for (code, name) in names.iter().enumerate() {
        sandbox.paint_where(name, |point| (point.x * point.x + 7 * point.y + point.x * point.y) % 61 == code);
    }
    sandbox.paint("wall", 0..640, 479..480);
    let (before, world) =
        (names.iter().map(|name| sandbox.count(name)).collect::<Vec<_>>(), sandbox.game.world().clone());
    sandbox.run(200);
    assert_ne!(*sandbox.game.world(), world);
    assert_eq!(names.iter().map(|name| sandbox.count(name)).collect::<Vec<_>>(), before);
}

#[test]
fn a_lone_grain_stays_one_grain_falls_straight_and_leaves_at_the_bottom() {
    let mut sandbox = Sandbox::new();
    sandbox.paint("sand", 300..301, 380..381);
    for _ in 0..99 {
        sandbox.run(1);
        assert_eq!(sandbox.cells("sand").iter().map(|point| point.x).collect::<Vec<_>>(), [300]);
    }
    sandbox.run(40);
    assert_eq!(sandbox.count("sand"), 0);
}

#[test]
fn a_free_grain_hangs_one_time_in_sixteen() {
    let mut sandbox = Sandbox::new();
    sandbox.paint_where("sand", |point| point.x % 4 == 2 && point.y % 5 == 1);
    sandbox.run(1);
    let grains = sandbox.cells("sand");
    assert_chance(
        "hanging",
        grains.iter().filter(|point| point.y % 5 == 1).count(),
        grains.len(),
        1.0 / 16.0,
    );
}

#[test]
fn a_heaps_drift_on_an_even_and_an_odd_floor_cancels() {
    let [even, odd] = [400, 401].map(|floor| {
        let mut sandbox = Sandbox::new();
        sandbox.paint("wall", 0..640, floor..floor + 1);
        sandbox.paint("sand", 310..330, floor - 300..floor - 100);
        sandbox.run(600);
        sandbox.mean("sand", |point| point.x) - 319.5
    });
    assert!(even * odd < 0.0 && (even + odd).abs() < 1.5, "drifts of {even} and {odd}");
}

#[test]
fn both_borders_hold() {
    let mut sandbox = Sandbox::new();
    sandbox.paint("wall", 0..640, 479..480);
    sandbox.paint("water", 0..10, 0..300);
    sandbox.paint("oil", 630..640, 0..300);
    sandbox.run(600);
    assert_eq!([sandbox.count("water"), sandbox.count("oil")], [3000, 3000]);
    assert!(sandbox.cells("water").iter().all(|point| point.x < 320), "water came round the side");
}

#[test]
fn sand_ends_under_water_and_water_under_oil() {
    for (heavy, light) in [("sand", "water"), ("water", "oil")] {
        let mut sandbox = Sandbox::new();
        sandbox.paint("wall", 99..141, 340..401);
        sandbox.paint(heavy, 100..140, 340..370);
        sandbox.paint(light, 100..140, 370..400);
        sandbox.run(1000);
        let [below, above] = [heavy, light].map(|name| sandbox.mean(name, |point| point.y));
        assert!(below - above > 29.0, "mean rows: {light} {above}, {heavy} {below}");
    }
}
