//! The waterfall's Verilog against its model.

mod budget;
mod mutants;
mod pins;
mod rig;
mod sdram;
mod tool;

use crate::common::unknowns::in_icarus;
use crate::common::{self, Desk, project, with_edits};

#[test]
fn the_check_scenes_agree() {
    Desk::new().sandgate("diff waterfall-keys waterfall-walls").exits(0);
    Desk::new().sandgate("diff waterfall-keys --frames 3 --board ulx3s").exits(0);
}

#[test]
fn faults_at_the_pins_do_no_lasting_harm() {
    let sound = rig::sound();
    pins::TRIALS.iter().for_each(|trial| trial(&sound));
}

#[test]
fn no_output_is_unknown_after_reset() {
    let (sound, bench) = (project("waterfall", "de2"), include_str!("no_x.v"));
    in_icarus(&sound, bench).says("no unknown outputs");
    let unseeded = with_edits(sound, &[("Particle_Source", "random <= SEED;", ";")]);
    in_icarus(&unseeded, bench).says("unknown output at");
}

#[test]
fn the_gallery_agrees_once_it_flows() {
    let desk = Desk::new();
    desk.sandgate("diff waterfall --from 160 --frames 175").exits(0).says("15 frames agree");
    desk.sandgate("diff geyser pegboard weirs --from 200 --frames 203").exits(0);
}

#[test]
fn a_slice_can_start_at_any_frame_on_either_board() {
    let desk = Desk::new();
    for part in 1..=3 {
        desk.sandgate(&format!("diff waterfall-keys --slice --jobs 4 --shard {part}/3 --seed {part}"))
            .passes_in_slices();
    }
    desk.sandgate("diff waterfall-self-test --from 14 --board de2-115").exits(0);
}

#[test]
fn both_engines_write_the_same_particles() {
    let desk = Desk::new();
    desk.write(
        "two.toml",
        "design = 'waterfall'\nframes = 2\nparticles = 3\nflow = 1\ngravity = 1\ndrag = [0, 0]\ninput = { serial = '?' }
        particle = [{ at = [100, 50], velocity = [4, 0] }, { at = [0, 0], velocity = [-1, 0] }]",
    );
    desk.sandgate("sim two.toml --out rtl").exits(0);
    desk.sandgate("sim two.toml --engine model --out model").exits(0);
    assert!(common::snapshot(&desk.path("rtl")) == common::snapshot(&desk.path("model")));
    assert!(desk.read("rtl/serial.txt").starts_with("w a s d move the bar"));
    let table = desk.read("rtl/particles.csv");
    assert!(
        table.starts_with("id,x,y,vx,vy,color\n0,108,53,4,2,blue\n2,") && table.lines().count() == 4,
        "{table}"
    );
}

#[test]
fn a_mismatch_names_the_first_particle_with_its_state_before_and_both_results() {
    let desk = Desk::new();
    desk.sandgate("gen --design waterfall --out project").exits(0);
    desk.edit("project/rtl/Particle_Rebound.v", "turns <= hit;", "turns <= 1'b0;");
    desk.write(
        "wall.toml",
        "design = 'waterfall'\nparticles = 0\ngravity = 0\ndrag = [0, 0]\nscatter = 0\nsolids = [[110, 0, 1, 99]]
        particle = [{ at = [9, 9] }, { at = [100, 50], velocity = [6, 0] }]",
    );
    desk.sandgate("diff wall.toml --rtl project --trace")
        .exits(1)
        .says("frame 2: particle 1 differs; 1 particle differs")
        .says("before  blue at (106, 50) with velocity (6, 0)")
        .says("model   white at (109.984375, 50) with velocity (-3, 0)")
        .says("RTL     white at (109.984375, 50) with velocity (3, 0)");
    common::trace::Trace::read(&desk.path("out/diff/wall")).assert_has_its_signals();
}

#[test]
fn a_bad_scene_is_refused_with_its_line() {
    let desk = Desk::new();
    let seventeen = format!("solids = [{}]", "[1, 1, 1, 1], ".repeat(17));
    let crowd = format!("particle = [{}]", "{ at = [1, 1] }, ".repeat(993));
    for (line, cause) in [
        ("particles = 84001", "from 0 to 84000"),
        ("gravity = -1", "`gravity` must be a number from 0 to 8"),
        ("gravity = nan", "`gravity` must be"),
        ("drag = [0.1, 1.5]", "from 0 to 1"),
        ("bounce = 0.5", "a list of 2"),
        ("scatter = 5", "from 0 to 4"),
        ("flow = 8001", "from 0 to 8000"),
        ("launch = [25, 0]", "from -24 to 24"),
        ("source = [630, 0]", "reach past the screen"),
        ("bar = [600, 0, 41, 5]", "reach past the screen"),
        ("solids = [[5, 5, 0, 5]]", "at least one pixel"),
        ("solids = [5, 5, 9, 5]", "a list of rectangles"),
        (&seventeen, "17 solids, and the limit is 16"),
        (&crowd, "room to place 992"),
        ("particle = { at = [640, 0] }", "on the screen"),
        ("particle = { at = [1, 1], velocity = [33, 0] }", "from -32 to 32"),
        ("particle = { velocity = [1, 0] }", "`at` is missing"),
        ("faucets = [1, 1, 1, 1]", "belongs to the design `sand`"),
        ("rules = 'pyro'", "belongs to the design `sand`"),
        ("input = { mouse = [256, 0] }", "from -255 to 255"),
        (&format!("input = {{ serial = '{}' }}", "w".repeat(177)), "177 serial bytes"),
    ] {
        desk.write("bad.toml", format!("design = 'waterfall'\n\n{line}\n"));
        desk.sandgate("sim bad.toml --engine model").exits(2).says("bad.toml:3: ").says(cause);
    }
    for line in ["gravity = 1", "input = { serial = 'w' }", "input = { mouse = [1, 1] }"] {
        desk.write("sand.toml", format!("frames = 1\n{line}\n"));
        desk.sandgate("sim sand.toml --engine model").exits(2).says("sand.toml:2: ");
    }
}
