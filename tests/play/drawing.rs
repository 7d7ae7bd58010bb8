//! The keys, the tools and the sliders, in the sand game.

use sandgate_base::geometry::{Point, WIDTH};
use sandgate_sand::facts::{CELLS, Element};

use super::{assert_recording_agrees, dry_desk, element, pause, play, replay};
use crate::common::Desk;

#[test]
fn keys_reach_the_game_and_can_be_undone_and_saved() {
    let (desk, plant, wall) = (dry_desk(), element("plant"), element("wall"));
    play(&desk, "@dry.toml", |user| {
        // Tab and Space would work the toolbar, if the window took them for itself.
        user.act("F6 Tab v - - - F6 F6 hold Right F6 F6 release Right");
        let cells = user.after("hold Space F6 release Space").filled_cells();
        let brushed = [(322, 239), (321, 240), (322, 240), (323, 240), (322, 241)];
        assert_eq!(cells[..5], brushed.map(|(x, y)| (Point::new(x, y), plant)));
        assert!(!user.status().is_browsing);

        let (drawn, filled) = (user.after(""), user.after("c Escape F6"));
        assert_eq!(filled.count(wall), CELLS);
        assert_eq!(user.after("F4 F6").filled_cells(), []);
        assert_eq!([user.after("ctrl+z"), user.after("ctrl+z")], [filled, drawn]);

        // The keys that wait for the next frame are saved too.
        let (saved, later) = (user.save_after("v hold Left hold Space"), user.after("F6 F6 F6"));
        assert_eq!(replay(&desk, &format!("out/play/saved-{saved}.toml --frames 3")), later);
    });
}

#[test]
fn each_tool_draws_and_the_recording_replays_on_the_model_and_the_rtl() {
    let (desk, blank) = (dry_desk(), Element::BLANK);
    let [wall, plant, wax] = ["wall", "plant", "wax"].map(element);
    let (mut from, mut last) = (0, None);
    play(&desk, "@dry.toml --record @run.toml", |user| {
        from = pause(user);
        let mut along = |script| {
            let world = user.after(script);
            [95, 96, 150, 204, 205].map(|x| world.get(Point::new(x, 100)))
        };
        assert_eq!(along("to 100 100 down 1 to 200 100 up 1"), [blank, wall, wall, wall, blank]);
        assert_eq!(along("to 150 100 down 3 up 3 F6"), [blank, wall, blank, wall, blank]);

        user.click("Rectangle");
        let before = user.after("").count(wall);
        assert_eq!(user.after("to 399 349 down 1 to 9 9 to 300 300 up 1 F6").count(wall), before + 100 * 50);
        user.act(
            "to 310 310 down 3 to 329 319 up 3 to 330 320 down 3 to 339 329 up 3 to 310 320 down 3 up 3",
        );
        user.click("Fill");
        user.click("plant");
        // The second hole touches the first only at a corner.
        assert_eq!(user.after("to 315 315 down 1 up 1").count(plant), 20 * 10 + 1);
        let flooded = user.after("to 0 0 down 1 up 1");
        assert_eq!(flooded.count(blank), 10 * 10);
        user.act("ctrl+z");

        user.click("Pick");
        user.act("to 12 401 down 1 up 1");
        assert_eq!(user.after("to 500 50 down 1 up 1").get(Point::new(500, 50)), wax);
        user.click("Line");
        user.slide("radius", 0.0);
        user.wait("the brush shrinks", |status| status.game.as_ref().unwrap().panel.brush == Some(0));
        let before = user.after("").count(wax);
        assert_eq!(user.after("to 400 200 down 1 to 450 9 to 499 200 up 1").count(wax), before + 100);
        // The game's own brush has been wall all along, and its key takes the mouse back to that.
        assert_eq!(user.after("c to 9 9 down 1 up 1").get(Point::new(9, 9)), wall);
        last = Some(user.after("F6"));
    });
    assert_eq!(Some(replay(&desk, "run.toml")), last);
    assert_recording_agrees(&desk, from);
}

#[test]
fn a_resting_brush_pours_in_every_frame() {
    play(&dry_desk(), "@dry.toml", |user| {
        pause(user);
        user.click("sand");
        let first = user.after("to 300 50 down 1").count(element("sand"));
        let later = user.after("F6 F6 F6 F6 F6 F6 F6 F6 up 1").count(element("sand"));
        assert!(first > 0 && later > first, "{first} and then {later}");
        assert_eq!(user.after("F6 F6").count(element("sand")), later);
        assert_eq!(user.after("ctrl+z").count(element("sand")), 0);
    });
}

#[test]
fn lines_the_wheel_zoom_and_the_floor_can_be_undone_and_still_replay() {
    let (desk, wall) = (dry_desk(), element("wall"));
    let mut last = None;
    play(&desk, "@dry.toml --record @run.toml", |user| {
        let start = user.after("");
        let lined =
            user.after("to 100 100 wheel -4 hold shift down 1 to 150 300 to 199 100 up 1 release shift");
        assert_eq!((lined.count(wall), lined.get(Point::new(150, 100))), (100, wall));
        let floored = user.after("F9");
        assert_eq!(floored.count(wall), 100 + WIDTH);
        assert_eq!([user.after("ctrl+z"), user.after("ctrl+z")], [lined.clone(), start.clone()]);
        assert_eq!([user.after("ctrl+y ctrl+shift+z"), user.after("F3")], [floored.clone(), start]);
        assert_eq!([user.after("ctrl+z"), user.after("ctrl+z")], [floored, lined]);

        // The pointer stays on its cell while the picture grows round it.
        let zoomed = user.after("to 400 200 F8 hold ctrl wheel 1 release ctrl down 1 up 1");
        assert_eq!((zoomed.count(wall), zoomed.get(Point::new(400, 200))), (101, wall));
        assert!(user.shows("zoom 4×"));
        user.click("Zoom out");
        assert!(user.shows("zoom 2×"));
        last = Some(zoomed);
    });
    assert_eq!(Some(replay(&desk, "run.toml")), last);
}

#[test]
fn the_palette_has_groups_and_tooltips_from_the_rules() {
    play(&dry_desk(), "@dry.toml --rules pyro", |user| {
        assert!(["Powders", "Liquids", "Gases", "Fixed", "Sources"].iter().all(|group| user.shows(group)));
        assert!(user.shows("fire0") && !user.shows("fire2"), "only a rule makes the later flames");
        assert!(!user.shows("-> plant"));
        user.point_at(user.widget("water").rect().center());
        user.harness.run_steps(60);
        assert!(user.shows("liquid") && user.shows("water near plant"));
        user.point_at(user.widget("sand").rect().center());
        user.harness.run_steps(60);
        user.point_at(user.widget("oil").rect().center());
        user.harness.run_steps(60);
        assert!(user.shows("oil near fire1/fire0/torch or 12 more (sides) -> fire1"));
    });
}

#[test]
fn a_slider_works_a_faucets_key() {
    let (desk, mut from) = (Desk::new(), 0);
    play(&desk, "--record @run.toml", |user| {
        from = pause(user);
        user.slide("faucet 2", 1.0);
        user.assert_reaches(1, 7.0);
        user.slide("faucet 2", 0.3);
        user.assert_reaches(1, 2.0);
        let saved = user.save_after("");
        assert!(desk.read(&format!("out/play/saved-{saved}.toml")).contains("\"faucet 1\" = 2"));
    });
    assert_recording_agrees(&desk, from);
}

#[test]
fn the_buttons_pause_step_and_set_the_speed() {
    play(&dry_desk(), "@dry.toml", |user| {
        user.click("Pause");
        user.save_after("");
        let frame = |user: &super::User| user.status().game.unwrap().frame;
        let paused = frame(user);
        user.click("Step");
        user.wait("it steps", |status| status.game.as_ref().unwrap().frame > paused);
        user.click("Speed");
        user.click("4×");
        user.save_after("");
        assert_eq!((frame(user), user.status().speed), (paused + 1, 4.0));
        user.click("Pause");
        user.wait("it runs", |status| status.game.as_ref().unwrap().frame > paused + 9);
    });
}
