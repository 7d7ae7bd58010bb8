//! Which engine a `diff` picks by itself.

use crate::common::{Desk, edited};

#[test]
fn a_short_run_is_in_verilator_and_a_long_one_on_lanes() {
    let desk = Desk::new();
    desk.write("short.toml", "frames = 1");
    let run = desk.sandgate("diff short.toml keyboard").passes_in_slices();
    run.says("1 frames agree (1 to 1) in Verilator").says("350 frames agree (1 to 350) on lanes");
}

#[test]
fn what_is_built_already_counts() {
    let desk = Desk::new();
    let engine = |cache: &str, flags: &str| {
        let run =
            desk.shell(&format!("{cache} sandgate diff demo --frames 24 --jobs 1 --json {flags}")).exits(0);
        serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["scenes"][0]["engine"].clone()
    };
    assert_eq!(engine("SANDGATE_CACHE=empty", ""), "verilator");
    engine("", "--engine lanes");
    assert_eq!(engine("", ""), "lanes");
    assert_eq!(engine("YOSYS=missing", ""), "verilator");
}

#[test]
fn edited_verilog_stays_in_verilator_which_sees_an_idle_link_go_wrong() {
    // The link holds the design at its first tick, though no computer has spoken.
    let desk = edited(&[(
        "Link_Executor",
        "silent_frames <= silent_frames + 10'd1;",
        "silent_frames <= silent_frames + 10'd1; holding <= 1'b1;",
    )]);
    let scene = &desk.json("diff default --frames 5000 --rtl project", 1)["scenes"][0];
    assert_eq!((&scene["engine"], &scene["passed"]), (&"verilator".into(), &false.into()));
}
