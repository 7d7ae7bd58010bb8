//! Joints in scenes, from the keys and from the mouse, and the warnings of a run's limits.

use crate::common::{Desk, scene};
use crate::play::{assert_recording_agrees, pause, play};
use crate::saved;

const TWO: &str = "design = 'bodies'\nbody = [{ circle = [99, 99, 9] }, { box = [199, 99, 20, 20] }]";

/// Runs a scene on the model, and returns each body's x and y.
fn places(desk: &Desk, scene: &str) -> Vec<[f64; 2]> {
    desk.write("run.toml", scene);
    desk.sandgate("sim run.toml --engine model").exits(0);
    let place = |row: &str| [2, 3].map(|column| row.split(',').nth(column).unwrap().parse().unwrap());
    desk.read("out/sim/bodies.csv").lines().skip(1).map(place).collect()
}

fn distance([ax, ay]: [f64; 2], [bx, by]: [f64; 2]) -> f64 {
    (ax - bx).hypot(ay - by)
}

#[test]
fn the_manuals_example_drives_and_swings() {
    let manual = include_str!("../README.md").split_once("### Joints").unwrap().1;
    let example = manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
    let [chassis, .., ball] = places(&Desk::new(), &format!("frames = 100\n{example}"))[..] else { panic!() };
    assert!(
        chassis[0] > 235.0 && (distance(ball, [320.0, 100.0]) - 100.0).abs() < 0.1,
        "{chassis:?} {ball:?}"
    );
}

#[test]
fn bodies_are_numbered_as_the_scene_lists_them() {
    let scene = "design = 'bodies'\nframes = 30\njoint = { pin = [1], at = [300, 99] }
        body = [{ circle = [99, 99, 9], frame = 2 }, { circle = [300, 99, 9] }]";
    assert!(distance(places(&Desk::new(), scene)[0], [300.0, 99.0]) < 0.1);
}

#[test]
fn the_keys_pin_a_body_and_hang_another_from_it() {
    let keys = "space esc n j c right right right right right l enter".split(' ');
    let taps = String::from_iter(
        (1..).zip(keys).map(|(frame, key)| format!("{{ frame = {frame}, tap = '{key}' }}, ")),
    );
    let [pinned, hung] =
        places(&Desk::new(), &format!("design = 'bodies'\nframes = 32\ninput = [{taps}]"))[..]
    else {
        panic!()
    };
    assert!(
        distance(pinned, [320.0, 64.0]) < 0.1
            && (distance(pinned, hung) - 40.0).abs() < 0.1
            && hung[1] > 95.0
    );
}

#[test]
fn the_mouse_pins_joins_and_grabs_and_the_recording_replays() {
    let desk = Desk::new();
    desk.write("three.toml", "design = 'bodies'\ngravity = 0\nbody = [{ circle = [99, 99, 20] }, { circle = [199, 99, 20] }, { box = [299, 299, 40, 40] }]");
    let mut from = 0;
    play(&desk, "@three.toml --record @run.toml", |user| {
        from = pause(user);
        for (tool, script) in [
            ("Pin", "to 105 99 down 3 up 3"),
            ("Rod", "to 199 99 down 1 to 199 20 up 1"),
            ("Grab", "to 304 299 down 1 to 400 350 F6 up 1"),
        ] {
            user.click(tool);
            user.act(script);
        }
    });

    let recording = desk.read("run.toml");
    for made in [
        "pin = [0], at = [105.0, 99.0], motor = 4,",
        "rod = [1], to = [199.0, 20.0],",
        "body = 2, by = [5.0, 0.0], to = [400.0, 350.0],",
    ] {
        assert!(recording.contains(made), "{recording}");
    }
    assert_recording_agrees(&desk, from);
}

#[test]
fn a_saved_scene_keeps_its_joints_and_those_to_come() {
    let (_, text) = scene::built_in().find(|(name, _)| *name == "bodies-joints").unwrap();
    saved::assert_resumes_in_a_key(text.split("input =").next().unwrap());
}

#[test]
fn sim_warns_of_a_limit_on_either_engine_and_only_if_it_is_reached() {
    let desk = Desk::new();
    desk.write(
        "fast.toml",
        "design = 'bodies'\nframes = 2\nbody = { circle = [99, 99, 9], velocity = [0, 15.6] }",
    );
    for engine in ["model", "rtl"] {
        desk.sandgate(&format!("sim fast.toml --engine {engine}"))
            .exits(0)
            .says("warning: a body was held to the top speed");
    }
    assert_eq!(desk.sandgate("sim fast.toml --engine model --frames 1").exits(0).stderr, "");
}

#[test]
fn a_bad_joint_is_refused_with_its_line() {
    let desk = Desk::new();
    let crowd = format!("joint = [{}]", "{ rod = [0, 1] }, ".repeat(33));
    for (line, cause) in [
        (crowd.as_str(), "at most 32 joints"),
        ("joint = { pin = [0, 2], at = [9, 9] }", "there is no body 2"),
        ("joint = { rod = [0, 2], frame = 5 }", "there is no body 2"),
        ("joint = { pin = [], at = [9, 9] }", "one body's number, or of two"),
        ("joint = { rod = [0, 1, 1] }", "one body's number, or of two"),
        ("joint = { rod = [-1, 1] }", "from 0 to 127"),
        ("joint = { pin = [1, 1], at = [9, 9] }", "to itself"),
        ("joint = { at = [9, 9] }", "either `pin` or `rod`"),
        ("joint = { pin = [0] }", "`at`"),
        ("joint = { rod = [0] }", "`to`"),
        ("joint = { rod = [0, 1], to = [9, 9] }", "has no `to`"),
        ("joint = { rod = [0, 1], motor = 1 }", "a rod has no `motor`"),
        ("joint = { pin = [0], at = [9, 9], stiffness = 1 }", "a pin has no `stiffness`"),
        ("joint = { pin = [0], at = [641, 9] }", "on the screen"),
        ("joint = { pin = [0], at = [9, 9], motor = 29 }", "from -28 to 28"),
        ("joint = { pin = [0], at = [9, 9], torque = 5 }", "limits a `motor`"),
        ("joint = [{ rod = [0, 1], frame = 2 }, { rod = [0, 1], frame = 2 }]", "only one joint"),
        ("grab = { body = 2, to = [9, 9] }", "there is no body 2"),
        ("grab = { to = [9, 9] }", "`body`"),
        ("grab = [{ frame = 2 }, { frame = 2 }]", "only one grab"),
    ] {
        desk.write("bad.toml", format!("{TWO}\n{line}\n"));
        desk.sandgate("sim bad.toml --engine model").exits(2).says("bad.toml:3: ").says(cause);
    }
}
