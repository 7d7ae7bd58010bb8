//! What `check` must do for any design whose state is a list of things.

use super::{Desk, Edit, in_folder, project, with_edits};

pub fn assert_passes(design: &str) {
    let run = Desk::new().sandgate(&format!("check --design {design} --frames 16")).exits(0);
    run.says("random-4.toml: 4 frames agree").says("self-test.toml: 20 frames agree").says("ok      link: ");
}

/// The scene that shows the `fault` must shrink to two frames and three items of its `list`.
pub fn assert_shrinks(design: &str, fault: Edit, list: &str) {
    let desk = in_folder(&with_edits(project(design, "de2"), &[fault]));
    let results = desk.json("check --rtl project --frames 8", 1);
    let shrunk = &results["scenes"].as_array().unwrap().last().unwrap()["shrunk"];
    let text = desk.read(shrunk["scene"].as_str().unwrap());
    assert!(shrunk["frames"].as_u64() <= Some(2), "{text}");
    assert!((1..=3).contains(&text.matches(&format!("[[{list}]]")).count()), "{text}");
}
