//! What `sim` leaves opens again as a scene.

use std::collections::BTreeSet;

use crate::common::{Desk, replace, scene};

fn sim(desk: &Desk, arguments: &str) {
    desk.sandgate(&format!("sim --engine model {arguments}")).exits(0);
}

/// The picture in a folder of results, and the registers and memory.
fn result(desk: &Desk, folder: &str) -> (Vec<u8>, [Option<toml::Value>; 2]) {
    let scene: toml::Table = desk.read(&format!("{folder}/saved.toml")).parse().unwrap();
    let state = ["registers", "memory"].map(|part| scene["saved"].get(part).cloned());
    assert!(state.iter().all(Option::is_some));
    (desk.bytes(&format!("{folder}/screen.png")), state)
}

/// Stops at each of the `frames`, and goes on from the saved scene.
fn assert_resumes(scene: &str, frames: &[u32], desk: &Desk) {
    sim(desk, &format!("{scene} --frames {} --out whole", frames.last().unwrap()));
    let (mut from, mut start) = (0, scene.to_owned());
    for (part, to) in frames.iter().enumerate() {
        sim(desk, &format!("{start} --frames {} --out {part}", to - from));
        (from, start) = (*to, format!("{part}/saved.toml"));
    }
    assert!(
        result(desk, &(frames.len() - 1).to_string()) == result(desk, "whole"),
        "{scene}, through {frames:?}"
    );
}

/// Each with the frames in which it has an input or an edit.
fn built_in_scenes() -> impl Iterator<Item = (&'static str, BTreeSet<u32>)> {
    scene::built_in().map(|(name, text)| {
        let scene: toml::Table = text.parse().unwrap();
        let items = scene.values().filter_map(toml::Value::as_array).flatten();
        (*name, items.filter_map(|item| Some(item.get("frame")?.as_integer()? as u32)).collect())
    })
}

/// Stops in up to `count` of each scene's events before frame `end`, which is between a tap's press and its release.
fn assert_all_resume(count: usize, end: u32) {
    let desk = Desk::new();
    for (scene, mut events) in built_in_scenes() {
        events.retain(|frame| *frame < end);
        let mut frames = Vec::from_iter(events.iter().copied().step_by(events.len().div_ceil(count).max(1)));
        frames.extend([3, frames.last().unwrap_or(&0) + 6]);
        frames.sort_unstable();
        assert_resumes(scene, &frames, &desk);
    }
}

#[test]
fn every_built_in_scene_goes_on_as_if_it_had_not_stopped() {
    assert_all_resume(2, 30);
}

#[test]
#[ignore = "stops at every event of every scene"]
fn slow_every_built_in_scene_goes_on_from_each_of_its_events() {
    assert_all_resume(usize::MAX, u32::MAX);
}

/// A key's bytes are cut in three, a switch and a button are held, and an edit is still to come.
const CUT: &str = "input = [
    { frame = 1, bytes = 0xE0, switch_up = [16, 17, 1, 8], button_press = 3 },
    { frame = 2, bytes = [0x75, 0xE0, 0xF0] },
    { frame = 3, bytes = [0x75, 0xF0] },
    { frame = 4, bytes = 0x32, tap = 'b' },
]";

/// Checks a scene that has these `fields` and stops in the middle of a key, on both engines.
pub fn assert_resumes_in_a_key(fields: &str) {
    let desk = Desk::new();
    desk.write("cut.toml", format!("{fields}\n{CUT}"));
    assert_resumes("cut.toml", &[0, 1, 2, 3, 4, 6], &desk);
    assert_the_rtl_saves_the_same(&desk);
}

fn assert_the_rtl_saves_the_same(desk: &Desk) {
    sim(desk, "cut.toml --frames 3");
    desk.sandgate("sim cut.toml --frames 3 --out rtl").exits(0);
    assert!(desk.read("rtl/saved.toml") == desk.read("out/sim/saved.toml"));
    desk.sandgate("diff rtl/saved.toml --frames 2").exits(0);
}

#[test]
fn so_does_a_scene_that_stops_in_the_middle_of_a_key_or_of_the_self_test() {
    assert_resumes_in_a_key(
        "faucets = [7, 0, 3, 1]\npaint = { frame = 4, element = 'sand', circle = [99, 99, 30], density = 0.5 }",
    );
    // A self-test works out its signature all through a frame.
    let desk = Desk::new();
    desk.write("cut.toml", "input = [{ button_press = [1, 2] }, { frame = 2, button_release = 1 }]");
    assert_the_rtl_saves_the_same(&desk);
}

#[test]
fn a_saved_scene_can_be_edited_but_not_into_a_state_that_cannot_be() {
    let desk = Desk::new();
    sim(&desk, "demo --frames 3");
    let saved = desk.read("out/sim/saved.toml");
    desk.write("wide.toml", replace(&saved, "radius = 4", "radius = 9").replace('\n', "\r\n"));
    sim(&desk, "wide.toml --frames 1");
    assert!(desk.read("out/sim/saved.toml").contains("\nradius = 9\n"));
    for (from, to, cause) in [
        ("radius = 4", "radius = 99", "`radius` is 99, where it would have 15"),
        ("radius = 4", "raduis = 4", "did you mean `radius`?"),
        ("memory = '''\ne", "memory = '''\nf", "`memory` is damaged"),
    ] {
        desk.write("wrong.toml", replace(&saved, from, to));
        desk.sandgate("sim wrong.toml --engine model").exits(2).says(cause);
    }
    desk.sandgate("sim wide.toml --rules starter").exits(2).says("only under its own rules");
}

#[test]
fn a_world_carries_its_rules() {
    let desk = Desk::new();
    desk.write("image.toml", "image = 'first/world.png'");
    for rules in ["pyro", "momentum"] {
        sim(&desk, &format!("default --rules {rules} --frames 9 --out first"));
        sim(&desk, &format!("first/world.png --rules {rules} --frames 2 --out told"));
        for scene in ["first/world.png", "image.toml"] {
            sim(&desk, &format!("{scene} --frames 2"));
            assert!(result(&desk, "out/sim") == result(&desk, "told"), "{scene} with {rules}");
        }
    }
}

/// As a spreadsheet in much of Europe saves a table that was given a title.
fn saved_again(table: &str) -> String {
    let (heading, rows) = table.split_once('\n').unwrap();
    let table = format!("Run 1,,\n,,\n{}\n{},,\n", heading.to_uppercase(), rows.replace("true", "TRUE"));
    format!("\u{feff}{}", table.replace(',', ";").replace('.', ",").replace('\n', "\r\n"))
}

/// The table `file` that a `scene` leaves must open with all that it holds.
pub fn assert_table_opens(scene: &str, file: &str) {
    let desk = Desk::new();
    sim(&desk, &format!("{scene} --frames 20 --out first"));
    let table = desk.read(&format!("first/{file}"));
    desk.write("Sheet 1.CSV", saved_again(&table));
    for start in [&format!("first/{file}"), "'Sheet 1.CSV'"] {
        sim(&desk, &format!("{start} --frames 0"));
        assert!(desk.read(&format!("out/sim/{file}")) == table, "{start}");
    }
    desk.sandgate(&format!("diff first/{file} --frames 1")).exits(0);
    desk.sandgate(&format!("sim first/{file} --design sand")).exits(2).says("not for `sand`");
}

pub fn assert_table_is_refused(table: &str, cause: &str) {
    let desk = Desk::new();
    desk.write("a.csv", table);
    desk.sandgate("sim a.csv --engine model").exits(2).says(cause);
}
