//! Lanes give Verilator's verdicts.

use crate::common::faulty::{Fault, assert_engines_agree};
use crate::common::{Desk, edited, project, scene, with_edits};

/// A module, its text with an expression marked, what replaces that, and what Verilator then says.
#[rustfmt::skip]
const FAULTS: [(&str, &str, &str, &str); 30] = [
    ("VGA_Controller", "hs_n <= «x < H_SYNC_START» ||", "x <= H_SYNC_START", "horizontal sync"),
    ("VGA_Controller", "vs_n <= y < V_SYNC_START || «y >= V_SYNC_END»", "y > V_SYNC_END", "vertical sync is out"),
    ("VGA_Controller", "blank_n <= «1'b1»", "x != 10'd300", "blanking"),
    ("VGA_Controller", "    rgb <= «24'd0»;\n                hs_n", "{23'd0, y == 10'd7}", "colour in a porch"),
    ("VGA_Controller", "vga_clk <= «!second_cycle»", "!second_cycle || y == 10'd9", "did not fall"),
    ("VGA_Controller", "if («second_cycle») begin", "!second_cycle", "VGA_CLK rose"),
    ("VGA_Controller", "blank_n <= 1'b0;\n            rgb <= «24'd0»", "24'd1", "before the first vertical sync"),
    ("VGA_Controller", "vs_n <= «1'b1»", "1'b0", "during reset"),
    ("Reset_Delay", "running <= «locked_for == SETTLED»", "1'b0", "no vertical sync"),
    ("DE2_TOP", "VGA_SYNC = «1'b0»", "!VGA_HS", "must be constant"),
    ("DE2_TOP", ".locked(«pll_locked»),\n        .switches", "pll_locked && VGA_VS", "VGA: "),
    ("SRAM_Controller", "cycle <= «cycle + 5'd1»", "cycle == 5'd0 ? 5'd2 : cycle + 5'd1", "less than two cycles"),
    ("SRAM_Controller", "oe_n = «1'b1»", "rows_block != 8'd9", "SRAM: "),
    ("SRAM_Controller", "drive = «1'b0»", "rows_block == 8'd9", "turnaround"),
    ("SRAM_Controller", "strobe_n = «1'b1»", "rows_block != 8'd9", "SRAM: "),
    ("SRAM_Controller", "drive = «in_row && rows_store_row < ROWS»", "1'b0", "nothing drove DQ"),
    ("SRAM_Controller", "strobe_n = «!(in_row && rows_store_row < ROWS)»", "!(in_row && rows_store_row < 10'd479)", "words were written"),
    ("SRAM_Port", "drive ? «access_last_data» :", "access_last_data ^ {15'd0, access_last_strobe_n}", "the data moved"),
    ("DE2_TOP", "SRAM_CE_N = «1'b0»", "1'b1", "must be constant"),
    ("PS2_Keyboard", "reader_pull_clk ? «1'b0» :", "1'b1", "without first holding the clock"),
    ("PS2_Port", "pull_clk <= «1'b1»", "waited < 20'd999", "less than 100 us"),
    ("PS2_Port", "shifter <= {«!(^command_data)»", "^command_data", "bad parity"),
    ("PS2_Port", "pull_dat <= «!shifter[0]»", "!shifter[0] || bits_seen == 4'd9", "no stop bit"),
    ("ColorROM", "color <= «24'heecc80»", "24'heecc81", "on the monitor"),
    ("Status_Lights", "glyphs_5 <= «DARK»", "DASH", "the board shows"),
    ("Player_Settings", "radius <= «radius + 4'd1»", "radius + 4'd2", "frame 3"),
    ("Particle_Movement", "target <= «NEIGHBOUR_BELOW»;", "NEIGHBOUR_BELOW_AHEAD", "frame 2: cell"),
    ("Chance_Source", "high <= «frame[22:7]»", "frame[22:7] ^ {15'd0, frame == 23'd3}", "in the model but"),
    ("Row_Writer", "gathered <= «{element, gathered[15:4]}»", "{element, gathered[15:5], 1'b1}", "frame 0"),
    ("Row_Store", ".write_address(«write_x»)", "read_x", "in the model but"),
];

const GRAINS: &str = "frames = 3
input = { frame = 3, tap = '=' }
paint = [{ element = 'sand', rect = [100, 50, 60, 60], frame = 1 }]";

fn assert_both_engines_blame_the_same_frame(step: usize) {
    let project = project("classic", "de2");
    let faults =
        FAULTS.map(|(module, marked, to, words)| (Fault::marked(&project, module, marked, to), words));
    assert_engines_agree(&project, &scene::parse(GRAINS), &Vec::from_iter(faults.into_iter().step_by(step)));
}

#[test]
fn both_engines_blame_the_same_frame_for_some_faults() {
    assert_both_engines_blame_the_same_frame(7);
}

#[test]
#[ignore = "make test-slow"]
fn slow_both_engines_blame_the_same_frame_for_every_fault() {
    assert_both_engines_blame_the_same_frame(1);
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_fault_in_one_frame_of_thousands_gets_verilators_report() {
    let desk = edited(&[(
        "Chance_Source",
        "high <= frame[22:7];",
        "high <= frame[22:7] ^ {15'd0, frame == 23'd1717};",
    )]);
    let found =
        &desk.json("diff default --frames 2000 --engine lanes --rtl project --jobs 2", 1)["scenes"][0];
    let frame = found["mismatch"]["frame"].as_u64().unwrap();
    assert_eq!(
        (&found["frames_checked"], &found["mismatch"]["kind"]),
        (&(frame - 1).into(), &"cells".into())
    );
    assert!(desk.path("out/diff/default/difference.png").exists());
    let again = format!("diff default --rtl project --from {} --frames {}", frame - 9, frame + 9);
    desk.sandgate(&again).exits(1).says(&format!("frame {frame}: cell"));
    desk.shell(found["reproduce"].as_str().unwrap().trim_end_matches("--trace"))
        .exits(1)
        .says(&format!("frame {frame}:"));
}

#[test]
fn the_controls_pass() {
    Desk::new()
        .sandgate("diff keyboard board demo --engine lanes")
        .passes_in_slices()
        .says("keyboard: 350 frames agree");
}

/// Its monitor has no clock or blanking, its colours have four bits, the world is in the SDRAM, and it has a shift switch.
#[test]
fn they_run_on_a_board_that_lacks_much() {
    Desk::new().sandgate("diff keyboard board --board de10-lite --engine lanes").passes_in_slices();
}

#[test]
#[ignore = "make test-slow"]
fn slow_they_run_on_every_kind_of_board() {
    for (scene, boards) in [
        ("keyboard", &["de2-115", "de1-soc", "ulx3s", "generic"][..]),
        ("momentum-random", &["de10-lite"]),
        ("waterfall-keys", &["ulx3s"]),
        ("bodies-keys", &["de10-lite"]),
    ] {
        for board in boards {
            Desk::new().sandgate(&format!("diff {scene} --board {board} --engine lanes")).passes_in_slices();
        }
    }
}

#[test]
#[ignore = "make test-slow"]
fn slow_both_engines_blame_the_same_frame_behind_a_ladder_of_resistors() {
    let project = project("classic", "de10-lite");
    let faults = [
        FAULTS[0],
        FAULTS[1],
        (
            "VGA_Controller",
            "    rgb <= «24'd0»;\n                hs_n",
            "{y == 10'd7, 23'd0}",
            "colour in a porch",
        ),
        ("VGA_Controller", "if («second_cycle») begin", "!second_cycle || y == 10'd9", "VGA: "),
        ("ColorROM", "color <= «24'heecc80»", "24'heecc90", "on the monitor"),
        (
            "SDRAM_Rows",
            "wants_store <= «rows_store_row < ROWS»",
            "rows_store_row < 10'd479",
            "rows were written",
        ),
    ];
    let faults =
        faults.map(|(module, marked, to, words)| (Fault::marked(&project, module, marked, to), words));
    assert_engines_agree(&project, &scene::parse(GRAINS), &faults);
}

#[test]
fn a_link_that_acts_unasked_is_left_to_verilator() {
    let tick = "silent_frames <= silent_frames + 10'd1;";
    let desk = edited(&[("Link_Executor", tick, &format!("{tick} holding <= 1'b1;"))]);
    let run = desk.sandgate("diff default --frames 1 --rtl project --engine lanes").exits(1);
    run.says("hidden history (the serial link)");
}

#[test]
#[ignore = "make test-slow"]
fn slow_wide_cells_pass() {
    Desk::new().sandgate("diff pyro-keys --engine lanes").passes_in_slices();
}

#[test]
fn narrower_vectors_work_with_shards_and_from_mid_scene() {
    let desk = Desk::new();
    for (vectors, part, frames) in
        [("avx2", "--shard 2/2", "(75 to 150)"), ("portable", "--from 140", "(141 to 150)")]
    {
        desk.shell(&format!("SANDGATE_VECTORS={vectors} sandgate diff troll --engine lanes {part}"))
            .passes_in_slices()
            .says(frames);
    }
    desk.shell("SANDGATE_VECTORS=wide sandgate diff troll --engine lanes")
        .exits(3)
        .says("must be avx512, avx2 or");
    desk.sandgate("diff troll --engine lanes --netlist").exits(2).says("--netlist is for Verilator");
}

fn assert_refused_by_name(is_tried: impl Fn(&str) -> bool) {
    let cases = [
        ("reg odd; always @* if (pixel) odd = x[3];", "`game.shell.video.odd` is a latch"),
        ("wire odd = x[3] ? y[2] ^ odd : y[4];", "`game.shell.video.odd` is in a combinational loop"),
        ("reg odd; always @(posedge pixel) odd <= x[3];", "`game.shell.video.odd` has a second clock"),
        (
            "reg odd; always @(posedge clock or posedge reset) if (reset) odd <= 1'b0; else odd <= x[3];",
            "asynchronous reset",
        ),
        ("wire odd = clock;", "the clock is used as data"),
    ];
    for (logic, cause) in cases.into_iter().filter(|(_, cause)| is_tried(cause)) {
        let declared = format!("{logic}\n    always @(posedge clock) begin");
        let edits = [
            ("always @(posedge clock) begin", &declared[..]),
            ("rgb <= color;", "rgb <= color ^ {23'd0, odd};"),
        ];
        let project =
            with_edits(project("classic", "de2"), &edits.map(|(from, to)| ("VGA_Controller", from, to)));
        let built =
            sandgate_sim::lanes::Program::build(&project, sandgate_sim::lanes::Vectors::widest().unwrap());
        let refusal = built.err().unwrap().0;
        assert!(refusal.contains("lanes cannot run") && refusal.contains(cause), "{refusal}");
    }
}

#[test]
#[ignore = "make test-slow"]
fn slow_all_that_lanes_cannot_run_is_refused_by_name() {
    assert_refused_by_name(|_| true);
}

#[test]
fn some_of_what_lanes_cannot_run_is_refused_by_name() {
    assert_refused_by_name(|cause| cause.contains("loop") || cause.contains("second clock"));
    let latch = "wire [23:0] game_vga_rgb; reg odd; always @* if (VGA_CLK) odd = VGA_HS;";
    let edits = [("wire [23:0] game_vga_rgb;", latch), ("VGA_SYNC = 1'b0", "VGA_SYNC = odd")];
    edited(&edits.map(|(from, to)| ("DE2_TOP", from, to)))
        .sandgate("check --rtl project --frames 600")
        .exits(1)
        .says("odd is not assigned on every path");
}

/// What the generated Verilog never does, but an edit may.
#[test]
fn both_engines_agree_on_falling_edges_and_on_words_that_an_array_lacks() {
    let logic = "wire [23:0] game_vga_rgb;
        reg [7:0] late, trio [0:2];
        reg [1:0] translate_on_turn = 2'd0;
        always @(negedge pll_c0) if (!pll_locked) late <= 8'd0; else late <= game_vga_rgb[23:16];
        always @(posedge pll_c0) translate_on_turn <= translate_on_turn + 2'd1;
        always @(posedge pll_c0) trio[translate_on_turn] <= 8'ha5;";
    let project = with_edits(project("classic", "de2"), &[("DE2_TOP", "wire [23:0] game_vga_rgb;", logic)]);
    let faults = [
        ("{«game_vga_rgb[23:16]»,", "late", "VGA_CLK rose"),
        ("VGA_SYNC = «1'b0»", "!VGA_CLK && !VGA_HS", "VGA_CLK rose"),
        (
            "{«game_vga_rgb[7:0]»,",
            "trio[{2{pll_locked}}] == 8'ha5 ? game_vga_rgb[7:0] : 8'd0",
            "on the monitor",
        ),
    ];
    let faults = faults.map(|(marked, to, words)| (Fault::marked(&project, "DE2_TOP", marked, to), words));
    assert_engines_agree(&project, &scene::parse(GRAINS), &faults);
}

#[test]
fn lanes_and_verilator_read_the_same_text() {
    let desk = edited(&[(
        "VGA_Controller",
        "rgb <= color;",
        "rgb <= color;\n`ifndef VERILATOR\nrgb <= ~color;\n`endif",
    )]);
    desk.sandgate("diff demo --frames 2 --engine lanes --rtl project").exits(1).says("on the monitor");
}
