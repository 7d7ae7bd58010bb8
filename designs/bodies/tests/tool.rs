//! The tool's commands on the rigid bodies.

use sandgate_gen::project::Project;
use sandgate_sim::link::shape;

use crate::boards::generate_on;
use crate::common::{Desk, check, design, names, project, replace, with_edits};
use crate::files::{SIM, assert_spares};
use crate::link::assert_is_sent_grabbed_and_checked;
use crate::play::{assert_recording_agrees, pause, play};
use crate::{released, saved};

#[test]
fn the_mouse_throws_and_fixes_bodies_and_changes_gravity_and_the_recording_replays() {
    let desk = Desk::new();
    desk.write("void.toml", "design = 'bodies'\ngravity = 0\nbody = []");
    let mut from = 0;
    play(&desk, "@void.toml --record @run.toml", |user| {
        from = pause(user);
        user.act("to 100 100 down 1 to 140 84 up 1 to 300 300 down 3 to 340 340 up 3");
        user.slide("gravity", 1.0);
        let saved = user.save_after("");
        desk.sandgate(&format!("sim out/play/saved-{saved}.toml --engine model --frames 2")).exits(0);
        let later = user.save_after("F6 F6");
        assert_eq!(desk.read("out/sim/bodies.csv"), desk.read(&format!("out/play/bodies-{later}.csv")));
    });

    let recording = desk.read("run.toml");
    assert!(
        recording.contains("{ box = [100.0, 100.0, 28.0, 28.0], velocity = [5.0, -2.0], frame = "),
        "{recording}"
    );
    assert!(
        recording.contains("{ box = [300.0, 300.0, 28.0, 28.0], angle = 45, fixed = true, frame = "),
        "{recording}"
    );
    assert!(recording.contains("{ gravity = 2, frame = "), "{recording}");
    assert_recording_agrees(&desk, from);
}

#[test]
fn a_saved_scene_that_is_continued_or_was_edited_is_kept() {
    let desk = Desk::new();
    desk.sandgate(SIM).exits(0);
    assert_eq!(desk.sandgate(SIM).exits(0).stderr, "");
    let first = desk.read("out/sim/saved.toml");
    desk.sandgate("sim out/sim/saved.toml --engine model --frames 1").exits(0).says("out/sim/saved-1.toml");
    desk.edit("out/sim/saved.toml", "radius = 4", "radius = 9");
    desk.write("out/sim/world.png", "painted over");
    let edited = desk.read("out/sim/saved.toml");
    desk.sandgate("sim pyramid --engine model --frames 1").exits(0).says("out/sim/saved-2.toml");
    let kept = ["saved-1.toml", "saved-2.toml", "world-1.png"];
    assert_eq!(kept.map(|file| desk.read(&format!("out/sim/{file}"))), [&first, &edited, "painted over"]);
    assert_eq!(names(&desk.path("out/sim")).len(), kept.len() + 3);

    let start = desk.read("out/sim/saved.toml");
    desk.sandgate("sim out/sim/saved.toml --engine model --frames 1 --out elsewhere").exits(0);
    desk.sandgate(SIM).exits(0);
    assert_eq!(desk.read("out/sim/saved-3.toml"), start);
}

#[test]
fn what_it_saves_opens_again() {
    saved::assert_resumes_in_a_key(
        "design = 'bodies'\nbody = [{ box = [99, 450, 40, 40], spin = 3 }, { circle = [99, 99, 9], frame = 4 }]",
    );
    saved::assert_table_opens("ramp", "bodies.csv");
    let crowd = format!("id,shape,x,y,angle,vx,vy,spin\n{}", "0,box,99,99,0,0,0,0\n".repeat(129));
    saved::assert_table_is_refused(&crowd, "a.csv:130: there may be at most 128");
    released::assert_table_opens("bodies.csv").says("has no `width`");
    assert_spares("bodies.csv", "sim pyramid --engine model");
}

#[test]
fn block_ram_stands_in_for_the_sram_if_there_is_enough() {
    let without_sram = |file: &str| file.split("[wiring.sram]").next().unwrap().to_owned();
    generate_on(without_sram, "--design bodies").exits(0);
    let small = |file: &str| replace(&without_sram(file), "ram_blocks = 432", "ram_blocks = 50");
    generate_on(small, "--design bodies").exits(2).says("blocks of RAM (M9K) where it has 50");
}

#[test]
fn a_board_is_alike_only_if_its_chain_and_its_layout_are_ours() {
    let ours = project("bodies", "de2");
    let reported = |project: &Project| shape::reported_by(project).unwrap();
    assert!(shape::is_alike(reported(&project("bodies", "ulx3s")), &ours, None));
    let layout = shape::layout_text(design("bodies").layout().as_ref());
    for (core, layout) in [("bodies", ""), ("classic", &layout)] {
        let core = |target: &_| design(core).core(target);
        let other = Project::generate(ours.origin.clone(), layout, core, ours.board()).unwrap();
        assert!(!shape::is_alike(reported(&other), &ours, Some(&other)));
    }

    // A link of the last release reports no shape, so its project must show that the chain is ours.
    let mut released = ours.clone();
    released.files.values_mut().for_each(|text| {
        *text = text.split_inclusive('\n').filter(|line| !line.contains("state_shape")).collect();
    });
    let narrower = with_edits(
        released.clone(),
        &[("SelfTest_Controller", "{age[6:0], state_in}", "{2'd0, age[4:0], state_in}")],
    );
    let verdicts = [Some(&released), None, Some(&ours), Some(&narrower)]
        .map(|saved| shape::is_alike(reported(&released), &ours, saved));
    assert_eq!(verdicts, [true, false, false, false]);
}

#[test]
#[ignore = "make test-slow"]
fn slow_it_passes_on_lanes_through_the_link_and_with_its_scratch_scrambled() {
    let desk = Desk::new();
    desk.sandgate("diff bodies-keys bodies-joints --engine lanes").passes_in_slices();
    desk.sandgate("diff bodies-keys bodies-crowd bodies-joints --scramble").exits(0);
    desk.sandgate("diff bodies-keys --frames 20 --board ulx3s --scramble").exits(0);
    assert_is_sent_grabbed_and_checked("--design bodies", "bodies-joints");
}

#[test]
fn check_passes_sound_hardware_and_shrinks_a_fault() {
    check::assert_passes("bodies");
    check::assert_shrinks("bodies", ("Solver_Normal", "most <= least + TOP_IMPULSE;", "most <= 0;"), "body");
}
