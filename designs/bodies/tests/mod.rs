//! The rigid bodies' Verilog against their model.

mod budget;
mod joints;
mod mutants;
mod tool;

use crate::common::trace::Trace;
use crate::common::unknowns::in_icarus;
use crate::common::{self, Desk, project, with_edits};

#[test]
fn the_check_scenes_agree() {
    Desk::new().sandgate("diff bodies-keys bodies-crowd bodies-joints bodies-self-test").exits(0);
    Desk::new().sandgate("diff bodies-keys --frames 3 --board ulx3s").exits(0);
}

#[test]
fn the_gallery_agrees_in_mid_scene() {
    Desk::new().sandgate("diff pyramid dominoes ball-pit ramp squares --from 70 --frames 75").exits(0);
    Desk::new().sandgate("diff cradle bridge wrecking-ball chain-reaction --from 66 --frames 70").exits(0);
}

#[test]
fn a_slice_can_start_at_any_frame_on_either_board() {
    let desk = Desk::new();
    desk.sandgate("diff bodies-keys --slice --jobs 4 --seed 7").passes_in_slices();
    desk.sandgate("diff bodies-self-test --from 14 --board de2-115").exits(0);
}

/// The engine's longest frames, which `diff` fails if they end late: a crowd with every joint, and a pyramid for each key.
#[test]
fn the_longest_frames_are_on_time_and_a_crowd_lights_its_led() {
    let desk = Desk::new();
    let heap = (0..128).map(|number| format!("{{ box = [320, 440, 20, 20], angle = {number} }}"));
    let rods = String::from_iter(
        (0..32).map(|number| format!("{{ rod = [{number}], to = [{}, 9] }}, ", 20 * number)),
    );
    let keys =
        "input = { frame = 3, press = ['space', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'p', 'p'] }";
    desk.write(
        "heap.toml",
        format!("design = 'bodies'\nframes = 3\nbody = [{}]\njoint = [{rods}]\ngrab = {{ body = 0, to = [9, 9] }}\n{keys}", Vec::from_iter(heap).join(", ")),
    );
    desk.sandgate("diff heap.toml").exits(0).says("heap.toml: a frame had more pairs or contacts");

    let dark = with_edits(
        project("bodies", "de2"),
        &[("Rigid_Bodies", "crowded <= engine_put_value[16];", "crowded <= 1'b0;")],
    );
    desk.sandgate("gen --design bodies --out dark").exits(0);
    desk.write("dark/rtl/Rigid_Bodies.v", &dark.files["rtl/Rigid_Bodies.v"]);
    desk.sandgate("diff heap.toml --rtl dark")
        .exits(1)
        .says("the model \"   00128\" with LEDs 000000000000000001");
}

#[test]
fn both_engines_write_the_same_bodies() {
    let desk = Desk::new();
    desk.write(
        "two.toml",
        "design = 'bodies'\nframes = 2\ngravity = 0
        body = [{ box = [100, 50, 40, 20], angle = -30, velocity = [4, 0.5] }, { circle = [300, 200, 16], density = 2.5 }]",
    );
    desk.sandgate("sim two.toml --out rtl").exits(0);
    desk.sandgate("sim two.toml --engine model --out model").exits(0);
    assert!(common::snapshot(&desk.path("rtl")) == common::snapshot(&desk.path("model")));
    assert_eq!(
        desk.read("rtl/bodies.csv"),
        "id,shape,x,y,angle,vx,vy,spin,width,height,fixed,density\n0,box,108,51,-30,4,0.5,0,40,20,false,1\n1,circle,300,200,0,0,0,0,32,32,false,2.5\n"
    );
    let screen = image::open(desk.path("rtl/screen.png")).unwrap().into_rgb8();
    let colors =
        [(2, 2), (108, 51), (122, 43), (122, 59), (292, 200), (308, 200)].map(|place| screen[place].0);
    let (body, background) = ([0xF0, 0x60, 0x50], [0x14, 0x1A, 0x26]);
    assert_eq!(colors, [[0x5A, 0x64, 0x78], body, body, background, [0x40, 0xB0, 0xF0], [0x2B, 0x76, 0xA0]]);
}

#[test]
fn the_keys_edit_only_in_a_pause() {
    let desk = Desk::new();
    let motion = |row: &str| row.rsplitn(5, ',').last().unwrap().to_owned();
    let after = |keys: &str| {
        let taps: String = (1..)
            .zip(keys.split(' '))
            .map(|(frame, key)| format!("[[input]]\nframe = {frame}\ntap = '{key}'\n"))
            .collect();
        let frames = keys.split(' ').count();
        desk.write(
            "keys.toml",
            format!(
                "design = 'bodies'\nframes = {frames}\ngravity = 0\nbody = {{ circle = [99, 99, 9] }}\n{taps}"
            ),
        );
        desk.sandgate("sim keys.toml --engine model").exits(0);
        desk.read("out/sim/bodies.csv").lines().skip(1).map(motion).collect::<Vec<_>>()
    };
    assert_eq!(after("esc n c r p 5"), ["0,circle,99,99,0,0,0,0"]);
    assert_eq!(after("space esc n left down down . 3"), ["0,box,312,80,15,3,0,0"]);
    assert_eq!(after("space esc c 2 d d d d d d enter z z"), ["0,circle,320,68,0,0,2,0"]);
    assert_eq!(after("space esc n 9 f enter z"), ["0,box,320,64,0,0,0,0"]);
    assert_eq!(after("space esc c up up up up up up = ="), ["0,circle,320,28,0,0,0,0"]);
    assert!(!after("space r")[0].ends_with(",0,0,0") && after("space p b").len() == 121);
}

#[test]
fn a_mismatch_names_the_first_body_and_its_contacts() {
    let desk = Desk::new();
    desk.sandgate("gen --design bodies --out project").exits(0);
    desk.edit("project/rtl/Solver_Impulse.v", "friction <= put_value[17:0];", "friction <= 18'd0;");
    desk.write("slide.toml", "design = 'bodies'\nbody = [{ circle = [99, 99, 9] }, { circle = [300, 462, 10], velocity = [3, 0] }]");
    desk.sandgate("diff slide.toml --rtl project --trace")
        .exits(1)
        .says("frame 1: body 1 differs; 1 record differs")
        .says("before  20x20 circle at (300, 462), angle 0, velocity (3, 0), spin 0")
        .says("RTL     20x20 circle at (303, ")
        .says("in the RTL:\n        wall 0 with body 1: impulses 0.0");
    Trace::read(&desk.path("out/diff/slide")).assert_has_its_signals();
}

#[test]
fn the_self_test_shows_the_readmes_value_only_on_sound_hardware() {
    let desk = Desk::new();
    desk.sandgate("gen --design bodies --out project").exits(0);
    let readme = desk.read("project/README.md");
    let promised = &readme.split_once("should read\n\n    ").unwrap().1[..8];
    // A mismatch in the lights alone says what the model shows, and the check scene holds the hardware to that.
    desk.edit("project/rtl/Count_Readout.v", "signature[3:0]", "~signature[3:0]");
    desk.sandgate("diff bodies-self-test --rtl project")
        .exits(1)
        .says(&format!("but the model \"{promised}\""));
    desk.edit("project/rtl/SelfTest_Signature.v", "if (absorb)", "if (absorb && word != 16'd0)");
    desk.sandgate("diff bodies-self-test --rtl project").exits(1).says("frame 2: `signature` is");
}

#[test]
fn no_output_is_unknown_after_reset() {
    in_icarus(&project("bodies", "de2"), include_str!("no_x.v")).says("no unknown outputs");
}

#[test]
fn a_bad_scene_is_refused_with_its_line() {
    let desk = Desk::new();
    desk.write("bare.toml", "gravity = 1");
    let owners = sandgate::built_in_designs().into_iter().filter(|it| it.fields().contains(&"gravity"));
    let owners = Vec::from_iter(owners.map(|it| format!("`{}`", it.name()))).join(" or ");
    desk.sandgate("sim bare.toml").exits(2).says(&format!("the design {owners}"));
    let crowd = format!("body = [{}]", "{ circle = [99, 99, 9] }, ".repeat(129));
    for (line, cause) in [
        (crowd.as_str(), "at most 128 bodies"),
        ("gravity = 3", "from 0 to 2"),
        ("bounce = 1.1", "from 0 to 1"),
        ("friction = -1", "from 0 to 2"),
        ("body = { box = [99, 99, 7.9, 20] }", "moving box's sides must be from 8 to 128"),
        ("body = { box = [99, 99, 20, 129] }", "from 8 to 128"),
        ("body = { circle = [200, 200, 65] }", "circle's diameter must be from 8 to 128"),
        ("body = { box = [320, 99, 641, 8], fixed = true }", "from 8 to 640"),
        ("body = { circle = [16, 99, 9] }", "inside the walls"),
        ("body = { box = [320, 440, 100, 8], angle = 90 }", "inside the walls"),
        ("body = { box = [700, 99, 20, 20], fixed = true }", "inside the walls"),
        ("body = { circle = [99, 99, 9], density = 0 }", "from 0.1 to 10"),
        ("body = { circle = [99, 99, nan] }", "`circle` must be a number"),
        ("body = { circle = [99, 99, 9], box = [99, 99, 9, 9] }", "either `box` or `circle`"),
        ("body = { circle = [99, 99, 9], velocity = [17, 0] }", "from -16 to 16"),
        ("body = { circle = [99, 99, 9], fixed = true, spin = 1 }", "a fixed body cannot"),
        (
            "body = [{ circle = [99, 99, 9], frame = 2 }, { circle = [99, 99, 9], frame = 2 }]",
            "only one body",
        ),
        ("drag = [0, 0]", "belongs to the design `waterfall`"),
    ] {
        desk.write("bad.toml", format!("design = 'bodies'\n\n{line}\n"));
        desk.sandgate("sim bad.toml --engine model").exits(2).says("bad.toml:3: ").says(cause);
    }
}
