//! `diff` can fail, and says where.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::common::trace::Trace;
use crate::common::{Desk, PROGRAM};

const GRAIN: &str =
    "frames = 3\nfaucets = [0, 0, 0, 0]\npaint = [{ element = 'sand', rect = [100, 50, 1, 1], frame = 1 }]";

/// A generated project with one edit, and the scene grain.toml.
fn edited(file: &str, from: &str, to: &str) -> Desk {
    let desk = crate::common::edited(&[(file, from, to)]);
    desk.write("grain.toml", GRAIN);
    desk
}

fn fails_with(file: &str, from: &str, to: &str, message: &str) {
    edited(file, from, to).sandgate("diff grain.toml --rtl project").exits(1).says(message);
}

#[test]
fn a_wrong_cell_is_named_pictured_reported_and_traced() {
    let desk = edited("Particle_Movement", "target <= NEIGHBOUR_BELOW;", "target <= NEIGHBOUR_BELOW_AHEAD;");
    let name = "<i>&'x y.toml";
    desk.write(name, GRAIN);
    let run = desk.sandgate(&format!("diff \"{name}\" --rtl project --junit results.xml")).exits(1);
    let run = run.says("frame 2: cell (101, 51) is blank in the model but sand in the RTL; 2 cells differ");
    let run = run.says("    sand   blank  blank\n    blank  blank  blank\n    blank  blank  blank");

    let run = run.says("the first visit that differs is to (100, 50), in a row that runs to the right");
    let run = run.says("sand (line 16) moves down; (100, 50) becomes blank and (100, 51) becomes sand");
    let run = run.says("RTL    no rule fires, and the cell moves down and right");

    let folder = desk.path("out/diff/-i---x-y");
    let pixel = |name: &str| image::open(folder.join(name)).unwrap().into_rgb8()[(101, 51)].0;
    assert_eq!(
        ["model.png", "rtl.png", "difference.png"].map(pixel),
        [[0; 3], [0xee, 0xcc, 0x80], [255, 0, 0]]
    );
    let (page, junit) = (desk.read("out/diff/report.html"), desk.read("results.xml"));
    assert_eq!(page.matches("data:image/png").count(), 3);
    assert!(junit.contains("failures=\"1\"") && junit.contains("<failure message=\"frame 2: cell (101, 51)"));
    for text in [&page, &junit] {
        assert!(text.contains("&lt;i&gt;&amp;") && !text.contains("<i>"));
    }

    let command = run.stdout.lines().find(|line| line.ends_with("--trace")).unwrap();
    desk.shell(command).exits(1).says("gtkwave ");
    assert_eq!(desk.read("out/diff/report.html"), page);
    let folder = folder.join("again/-i---x-y");
    let trace = Trace::read(&folder);
    trace.assert_has_its_signals();
    let edges = trace.vcd.lines().filter(|line| line.starts_with('#')).count();
    assert!((10_000..30_000).contains(&edges), "{edges} edges are not just a few lines");
    assert_eq!(visit_at_marker(&trace), [50, 100, 1]);
    assert!(fs::read_to_string(folder.join("elements.txt")).unwrap().starts_with("0 blank\n"));
    assert!(fs::read_to_string(folder.join("targets.txt")).unwrap().contains("\n8 below_ahead\n"));
    assert!(fs::read_to_string(folder.join("rules.txt")).unwrap().contains("\n42 42: fire2 -> fire1\n"));

    let mismatch = &desk.json("diff grain.toml --rtl project --slice --jobs 3", 1)["scenes"][0]["mismatch"];
    assert_eq!(
        (&mismatch["frame"], &mismatch["rtl"], &mismatch["first"]["x"]),
        (&2.into(), &"sand".into(), &101.into())
    );
}

/// The row, the column, and whether a visit begins.
fn visit_at_marker(trace: &Trace) -> [u32; 3] {
    ["y[9:0]", "x_visit[9:0]", "decide"].map(|name| trace.at_marker(&format!("automaton.walker.{name}")))
}

#[test]
fn a_wrong_colour_fails_though_the_cells_are_right() {
    let message =
        "frame 1: pixel (100, 50) is #eecc80 in the model but #eecc81 on the monitor; 1 pixel differs";
    let desk = edited("ColorROM", "24'heecc80", "24'heecc81");
    desk.sandgate("diff grain.toml --rtl project --trace").exits(1).says(message);
    assert_eq!(Trace::read(&desk.path("out/diff/grain")).at_marker("vga_rgb[23:0]"), 0xee_cc81);
}

#[test]
fn the_marker_is_on_the_visit_however_many_draws_the_rules_take() {
    let desk = Desk::new();
    desk.sandgate("gen --rules starter --out project").exits(0);
    desk.edit(
        "project/rtl/Particle_Movement.v",
        "target <= NEIGHBOUR_BELOW;",
        "target <= NEIGHBOUR_BELOW_AHEAD;",
    );
    desk.write("grain.toml", GRAIN);
    desk.sandgate("diff grain.toml --rtl project --trace --window 0,1").exits(1).says("cell (101, 51)");
    let trace = Trace::read(&desk.path("out/diff/grain"));
    assert_eq!(visit_at_marker(&trace), [50, 100, 1]);
    assert_eq!(trace.vcd.lines().filter(|line| line.starts_with('#')).count(), 2 * 1600);
    desk.sandgate("diff grain.toml --trace --window 999").exits(2).says("525");
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_command_to_reproduce_runs_from_the_furthest_start() {
    let desk = edited("Status_Lights", "<= DARK", "<= DASH");
    desk.write("still.toml", "frames = 2\nfaucets = [0, 0, 0, 0]");
    let run = desk.sandgate("diff still.toml --rtl project --from 1000000").exits(1);
    let command = run.stdout.lines().find_map(|line| line.strip_suffix("--trace")).unwrap();
    desk.shell(command).exits(1).says("frame 1000001: the board shows");
}

#[test]
fn wrong_lights_fail() {
    fails_with("Status_Lights", "<= DARK", "<= DASH", "the board shows \"0C-40000\"");
}

#[test]
fn verilog_that_finishes_fails() {
    let finish = "always @(posedge clock) if (y == 10'd100) begin $display(\"bye\"); $finish; end\nendmodule";
    fails_with("VGA_Controller", "endmodule", finish, "called $finish");
}

#[test]
fn verilog_that_oscillates_fails() {
    // The check of the structure takes a vector that reads a part of itself for a chain of carries.
    let ring = "wire [1:0] ring = {2{y == 10'd100}} & ~{y[0], ring[0]};
        always @(posedge clock) if (&ring) $display(\"ring\");
        endmodule";
    fails_with("VGA_Controller", "endmodule", ring, "oscillates");
}

#[test]
fn verilog_that_does_not_wait_for_the_pll_fails() {
    fails_with(
        "Reset_Delay",
        "{locked_sync[0], locked}",
        "{locked_sync[0], 1'b1}",
        "before the PLL had locked",
    );
}

#[test]
fn verilog_that_hangs_ends_with_sandgate() {
    let spin = "always @(posedge clock) if (y == 10'd100) begin $display(\"spinning\"); while (y == 10'd100) $fflush; end\nendmodule";
    let desk = edited("VGA_Controller", "endmodule", spin);
    let mut command = desk.command(PROGRAM);
    let mut sandgate =
        command.args(["diff", "grain.toml", "--rtl", "project"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(sandgate.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap() == "spinning"));
    sandgate.kill().unwrap();
    sandgate.wait().unwrap();

    // The simulation shares the log, which closes once it has ended.
    let (closed, has_closed) = mpsc::channel();
    std::thread::spawn(move || closed.send(log.count()));
    has_closed.recv_timeout(Duration::from_secs(120)).expect("the simulation outlived sandgate");
}

#[test]
fn verilog_that_loses_sync_fails() {
    fails_with("VGA_Controller", "H_SYNC = 10'd96", "H_SYNC = 10'd97", "horizontal sync is out of time");
    fails_with(
        "VGA_Controller",
        "V_SYNC_START = V_VISIBLE",
        "V_SYNC_START = 10'd500 + V_VISIBLE",
        "first vertical sync",
    );
}

#[test]
fn bus_contention_fails() {
    fails_with(
        "SRAM_Controller",
        "drive = 1'b0;",
        "drive = sram_last_drive;",
        "SRAM: OE_N fell with no turnaround",
    );
}

#[test]
fn nothing_passes_by_default() {
    let desk = edited("Reset_Delay", "endmodule", "this is not Verilog");
    desk.sandgate("diff grain.toml --rtl project").exits(3).says("Reset_Delay.v");
    desk.sandgate("diff grain.toml --frames 0").exits(2).says("zero frames");
}
