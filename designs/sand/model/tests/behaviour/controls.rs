use sand_facts::CELLS;
use sand_model::{Game, World};
use sandgate_base::geometry::Point;
use sandgate_base::{Color, Input};

use super::{Sandbox, assert_chance};

/// The cells within 4 of a point.
const BRUSH_AREA: usize = 49;

#[test]
fn fill_leaves_one_element_even_in_a_pause() {
    let mut sandbox = Sandbox::new();
    sandbox.paint_where("sand", |point| (point.x + point.y) % 3 == 0);
    sandbox.tap(&["a", "esc"]);
    assert_eq!(sandbox.count("blank"), CELLS);
    sandbox.tap(&["p", "f", "esc"]);
    assert_eq!(sandbox.count("water"), CELLS);
}

#[test]
fn the_eraser_erases_a_disc_and_lets_nothing_through() {
    let mut sandbox = Sandbox::new();
    sandbox.paint("wall", 300..340, 220..260);
    sandbox.press(&["a", "space"]);
    assert_eq!(sandbox.count("wall"), 1600 - BRUSH_AREA);

    sandbox.paint("sand", 320..321, 244..245);
    sandbox.paint("blank", 319..322, 245..250);
    sandbox.run(1);
    assert_eq!(sandbox.count("sand"), 0);
}

#[test]
fn a_held_brush_pours_but_not_in_a_pause() {
    let mut sandbox = Sandbox::new();
    sandbox.press(&["g", "space"]);
    sandbox.run(50);
    assert!(sandbox.count("sand") > 6 * BRUSH_AREA);

    let mut paused = Sandbox::new();
    paused.press(&["p", "g", "space"]);
    paused.run(50);
    assert_eq!(paused.count("sand"), BRUSH_AREA);
}

#[test]
fn a_thin_brush_covers_its_share() {
    for (key, name, share) in [("s", "fire0", 0.75), ("d", "torch", 0.5)] {
        let mut sandbox = Sandbox::new();
        sandbox.press(&["p", key, "space"]);
        let covered = (0..100).map(|_| (sandbox.run(1), sandbox.count(name)).1).sum();
        assert_chance(name, covered, 100 * BRUSH_AREA, share);
    }
}

#[test]
fn faucets_pour_four_cells_for_each_size_and_wrap() {
    let mut sandbox = Sandbox::new();
    sandbox.tap(&["1", "2", "2", "4"]);
    let columns = |name| sandbox.cells(name).iter().map(|point| point.x).collect::<Vec<_>>();
    assert_eq!(
        ["sand", "water", "salt", "oil"].map(columns),
        [120..124, 248..256, 0..0, 504..508].map(Vec::from_iter)
    );
    sandbox.tap(&["2"; 6]);
    assert_eq!(sandbox.game.controls().faucets, [1, 0, 0, 1]);
}

#[test]
fn key_repeat_toggles_and_steps_once() {
    let mut sandbox = Sandbox::new();
    (0..4).for_each(|_| sandbox.press(&["p", "=", "1"]));
    let controls = sandbox.game.controls();
    assert_eq!((controls.paused, controls.radius, controls.faucets[0]), (true, 5, 1));
}

#[test]
fn the_cursor_is_drawn_over_the_world_and_stops_at_the_borders() {
    let mut sandbox = Sandbox::new();
    let cross = |game: &Game| {
        let picture = game.picture();
        World::points().filter(|point| picture.get(*point) == sand_facts::CURSOR_COLOR).count()
    };
    assert_eq!(cross(&sandbox.game), 17);
    sandbox.press(&["left", "down"]);
    sandbox.run(400);
    assert_eq!((sandbox.game.controls().cursor, cross(&sandbox.game)), (Point::new(0, 479), 9));
    assert_eq!(sandbox.count("blank"), CELLS);
}

#[test]
fn the_troll_lights_a_sixteenth_runs_120_frames_and_freezes_in_a_pause() {
    let mut sandbox = Sandbox::new();
    let is_shown = |sandbox: &Sandbox| sandbox.game.picture().get(Point::new(320, 100)) == Color::WHITE;
    sandbox.tap(&["t"]);
    assert_chance("flames", sandbox.count("fire3"), CELLS, 1.0 / 16.0);
    sandbox.tap(&["p"]);
    sandbox.run(200);
    sandbox.tap(&["p"]);
    sandbox.run(118);
    assert!(is_shown(&sandbox));
    sandbox.run(1);
    assert!(!is_shown(&sandbox));
}

#[test]
fn the_switches_rule_only_while_sw16_is_up_and_two_buttons_reset() {
    let mut sandbox = Sandbox::new();
    let mut show = |switches: u32, buttons: u8| {
        sandbox.game.advance(&Input::default().with_switches(switches).with_buttons(buttons));
        sandbox.game.lights().text
    };
    let settings = 7 | 10 << 6 | 2 << 10 | 1 << 14;
    assert_eq!(show(settings, 0), "0C 40000");
    assert_eq!(show(settings | 1 << 16 | 1 << 12, 0), "07PA0010");
    assert_eq!(show(23 | 1 << 16, 0), "00 00010");
    assert_eq!(show(0, 0b1001), "0C 41111");
}
