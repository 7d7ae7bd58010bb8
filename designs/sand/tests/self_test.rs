//! The self-test shows the value that the generated README promises, and only on a sound board.

use sandgate_sim::engine::{Engine, Playback, Simulator, Span};
use sandgate_sim::pins::sram::StuckLines;

use crate::common::{Desk, project, simulator};
use crate::sand::draft::Draft;

const BANK_LINE: u8 = 17;

/// The value that stands alone on a line of the README.
fn promised(rules: &str) -> String {
    let desk = Desk::new();
    desk.sandgate(&format!("gen --rules {rules} --out project")).exits(0);
    let readme = desk.read("project/README.md");
    readme
        .lines()
        .map(str::trim)
        .find(|line| is_signature(line))
        .expect("the README gives a value")
        .to_owned()
}

fn is_signature(text: &str) -> bool {
    text.len() == 8 && text.chars().all(|digit| digit.is_ascii_hexdigit())
}

/// What the displays show once the dashes of a running test have gone.
fn shown(rules: &str, stuck: StuckLines) -> String {
    let project = project(rules, "de2");
    let simulator = Simulator { stuck, ..simulator(&project) };
    let text = format!("rules = '{rules}'\n{}", include_str!("../scenes/self-test.toml"));
    let scene = Draft::parse(&text).unwrap().scene();
    let span = Span { from: 0, to: scene.script.frames };
    let mut playback = Playback::start(&simulator, &scene, scene.start.state(), span).unwrap();

    let displays = (0..span.to).map(|_| playback.advance().map(|()| playback.lights().text).unwrap());
    let is_running = |text: &String| text == "--------";
    let result = displays.skip_while(|text| !is_running(text)).find(|text| !is_running(text));
    result.filter(|text| is_signature(text)).expect("the self-test ends with a value")
}

#[track_caller]
fn is_found(rules: &str, stuck: StuckLines) {
    assert_ne!(shown(rules, stuck), promised(rules), "{rules} with {stuck:?}");
}

#[test]
fn a_sound_board_shows_the_value_in_the_readme() {
    for rules in ["classic", "pyro"] {
        assert_eq!(shown(rules, StuckLines::default()), promised(rules), "{rules}");
    }
}

#[test]
fn a_stuck_data_line_changes_it() {
    for (rules, line, level) in [("classic", 0, false), ("classic", 15, true), ("pyro", 5, false)] {
        is_found(rules, StuckLines { data: Some((line, level)), address: None });
    }
}

#[test]
fn a_stuck_address_line_changes_it() {
    for (rules, line, level) in [("classic", 0, true), ("classic", 8, false), ("pyro", 16, false)] {
        is_found(rules, StuckLines { address: Some((line, level)), data: None });
    }
}

#[test]
fn a_stuck_bank_line_changes_it() {
    for level in [false, true] {
        is_found("classic", StuckLines { address: Some((BANK_LINE, level)), data: None });
    }
}
