//! `diff --rtl` checks what Quartus would compile, or says why it cannot.

use crate::common::{Desk, PROGRAM, Run};

const QSF: &str = "project/sandgate.qsf";

fn generated() -> Desk {
    let desk = Desk::new();
    desk.sandgate("gen --out project").exits(0);
    desk
}

fn check(desk: &Desk) -> Run {
    desk.sandgate("diff demo --frames 1 --rtl project --junit r.xml")
}

fn add_settings(desk: &Desk, lines: &str) {
    desk.write(QSF, desk.read(QSF) + lines + "\n");
}

#[test]
fn a_file_that_the_design_needs_must_be_listed() {
    for module in ["ColorROM", "DE2_TOP", "VGA_PLL"] {
        let desk = generated();
        desk.edit(QSF, &format!("set_global_assignment -name VERILOG_FILE \"rtl/{module}.v\""), "");
        check(&desk).exits(2).says(&format!("{module}.v: the design needs this file"));
    }
    let desk = generated();
    desk.edit("project/rtl/Reset_Delay.v", "endmodule", "Extra extra ();\nendmodule");
    desk.write("project/rtl/Extra.v", "module Extra;\nendmodule\n");
    check(&desk).exits(2).says("Extra.v: the design needs this file");
    add_settings(&desk, "set_global_assignment -name VERILOG_FILE ../Extra.v");
    check(&desk).exits(2).says("../Extra.v lies outside the project");
}

#[test]
fn settings_that_do_not_suit_the_board_fail() {
    for (from, to, fault) in [
        ("PIN_G26 -to", "PIN_A4 -to", "KEY[0] is on PIN_A4, but the Altera DE2 has it on PIN_G26"),
        ("set_location_assignment PIN_G26", "# PIN_G26", "KEY[0] has no pin"),
        ("PIN_G26 -to KEY[0]", "PIN_G26 -to KEY[0] -disable", "KEY[0] has no pin"),
        ("\"3.3-V LVTTL\" -to SW[3]", "\"1.8 V\" -to SW[3]", "SW[3] is 1.8 V"),
        ("EP2C35F672C6", "EP2C5T144C8", "DEVICE is EP2C5T144C8"),
        ("\"DE2_TOP\"", "Sand_Game", "TOP_LEVEL_ENTITY is Sand_Game"),
        ("AS INPUT TRI-STATED", "AS OUTPUT DRIVING GROUND", "RESERVE_ALL_UNUSED_PINS is"),
        ("\"sandgate.sdc\"", "mine.sdc", "mine.sdc is missing"),
    ] {
        let desk = generated();
        desk.edit(QSF, from, to);
        check(&desk).exits(1).says(fault);
        assert!(desk.read("r.xml").contains("failures=\"1\"") && desk.read("r.xml").contains(fault));
    }
    let desk = generated();
    desk.edit("project/rtl/DE2_TOP.v", "module DE2_TOP (", "module DE2_TOP (output wire [1:0] probe,");
    add_settings(&desk, "set_location_assignment PIN_G26 -to probe[0]");
    check(&desk).exits(1).says("probe[1] has no pin").says("KEY[0] and probe[0] are both on PIN_G26");
}

#[test]
fn a_fault_that_simulation_hides_fails_every_command() {
    let desk = generated();
    assert_eq!(check(&desk).exits(0).stderr, "");
    desk.edit("project/rtl/DE2_TOP.v", ".clock(pll_c0)", ".clock(CLOCK_27)");
    for command in
        ["diff demo --junit r.xml", "diff demo --engine lanes", "check", "sim demo", "fit", "build"]
    {
        desk.sandgate(&format!("{command} --rtl project")).exits(1).says("it comes from the pin CLOCK_27");
    }
    assert!(
        desk.read("r.xml").contains("CLOCK_27") && desk.read("out/diff/report.html").contains("CLOCK_27")
    );
}

#[test]
fn a_project_from_before_its_designs_correction_must_be_generated_again() {
    for (flags, is_corrected) in [("--rules life", true), ("--rules starter", false)] {
        let desk = Desk::new();
        desk.sandgate(&format!("gen {flags} --out project")).exits(0);
        desk.edit("project/sandgate-manifest.json", "\"edition\"", "\"unknown\"");
        desk.write("project/sandgate.sdc", "");
        let (code, words) = if is_corrected { (2, "run `sandgate gen` again") } else { (1, "is missing") };
        desk.sandgate("check --rtl project").exits(code).says(words);
    }
}

/// With no nextpnr, `build` gets as far as looking for it only if the project is sound.
#[test]
fn a_released_project_for_the_ulx3s_keeps_the_pins_that_its_board_then_had() {
    let desk = Desk::new();
    desk.sandgate("gen --board ulx3s --out project").exits(0);
    for file in ["project/sandgate.lpf", "project/rtl/ULX3S_TOP.v"] {
        let text = desk.read(file).replace("OPENDRAIN=ON", "DRIVE=4");
        desk.write(file, String::from_iter(text.split_inclusive('\n').filter(|it| !it.contains("wifi_en"))));
    }
    let build = || desk.shell("NEXTPNR_ECP5=absent sandgate build --rtl project");
    build().exits(1).says("has lost its port wifi_en");
    desk.edit("project/sandgate-manifest.json", "\"edition\"", "\"unknown\"");
    build().exits(3).says("absent was not found");
}

/// All in one project, since each takes a build.
#[test]
fn a_project_as_people_and_quartus_leave_it_passes() {
    let desk = generated();
    let saved_by_quartus = desk.read(QSF).replace("\"rtl/", "rtl/").replace(".v\"", ".v -library work");
    desk.write(QSF, saved_by_quartus.replace("-to KEY[0]", "\\\n  -to \"KEY[0]\"").replace('\n', "\r\n"));
    desk.edit(QSF, "set_global_assignment -name VERILOG_FILE rtl/VGA_PLL.v", "# moved to the .qip");
    add_settings(
        &desk,
        "set_global_assignment -name QIP_FILE rtl/VGA_PLL.qip
        set_global_assignment -name VERILOG_FILE \"my rtl/Extra.v\"
        set_global_assignment -name SEARCH_PATH lib
        set_global_assignment -name VERILOG_MACRO \"GREETING=7\"
        set_instance_assignment -name PARTITION_HIERARCHY root_partition -to | -section_id Top",
    );
    desk.write(
        "project/rtl/VGA_PLL.qip",
        "set_global_assignment -name VERILOG_FILE [file join $::quartus(qip_path) \"VGA_PLL.v\"]
        set_global_assignment -name MISC_FILE [file join $::quartus(qip_path) \"VGA_PLL_bb.v\"]",
    );
    desk.write("project/rtl/VGA_PLL_bb.v", "module VGA_PLL (inclk0, c0); endmodule");
    desk.write("project/rtl/._ColorROM.v", b"\0\x05\x16\x07\xff");
    std::os::unix::fs::symlink("me@host.1", desk.path("project/rtl/.#ColorROM.v")).unwrap();

    desk.edit("project/rtl/Reset_Delay.v", "endmodule", "Extra extra ();\nFound found ();\nendmodule");
    desk.edit(
        "project/rtl/DE2_TOP.v",
        "Sand_Game game",
        "// Verilator runs this.\nbench bench ();\nSand_Game core",
    );
    desk.write("project/bench.v", "module bench; reg final = 1'b0; /* verilator is slow */ endmodule");
    desk.write("project/rtl/defs.vh", "`define ONE 1 // One.");
    desk.write("project/my rtl/beside.v", "localparam TWO = 2;");
    desk.write("project/lib/far.vh", "`define THREE 3");
    desk.write("project/lib/Found.v", "module Found; endmodule");
    desk.write("project/data/fünf 4.hex", "4\n");
    desk.write(
        "project/my rtl/Extra.v",
        b"// Caf\xe9\n`include \"rtl/defs.vh\"\n`include \"far.vh\"\nmodule Extra;\n`include \"beside.v\"
        parameter FILE = \"data/f\xc3\xbcnf 4.hex\";
        reg [3:0] words [0:0];
        initial begin
            $readmemh(FILE, words);
            $fdisplay(1, \"got %0d %0d %0d %0d %0d\", `ONE, TWO, `THREE, words[0], `GREETING);
        end\nendmodule\n",
    );
    let run = check(&desk).exits(0);
    assert_eq!(run.stderr, "got 1 2 3 4 7\n");
    desk.sandgate("diff demo --from 5 --frames 6 --rtl project").exits(0);
}

#[test]
#[ignore = "make test-slow"]
fn slow_names_that_mean_something_to_our_tools_pass_on_lanes_and_on_the_ulx3s() {
    for (board, top, engine) in [("de2", "DE2_TOP", "lanes"), ("ulx3s", "ULX3S_TOP", "verilator")] {
        let desk = Desk::new();
        desk.sandgate(&format!("gen --board {board} --out project")).exits(0);
        let top = format!("project/rtl/{top}.v");
        desk.edit(&top, "Sand_Game game", "// Verilator runs this.\nbench dut ();\nSand_Game core");
        desk.write(&top, desk.read(&top) + "module bench; reg final = 1'b0; endmodule");
        desk.sandgate(&format!("diff demo --from 5 --frames 7 --rtl project --engine {engine}")).exits(0);
    }
}

#[test]
fn verilog_in_utf_16_is_refused() {
    let (desk, file) = (generated(), "project/rtl/RNG_4b.v");
    let text = format!("\u{feff}{}", desk.read(file));
    desk.write(file, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    desk.sandgate("check --rtl project").exits(2).says("RNG_4b.v").says("UTF-16");
}

#[test]
fn a_backup_cannot_stand_in_for_an_edited_module() {
    let desk = generated();
    desk.write("project/rtl/ColorROM - Copy.v", desk.read("project/rtl/ColorROM.v"));
    desk.edit("project/rtl/ColorROM.v", "24'heecc80", "24'heecc81");
    check(&desk).exits(1).says("#eecc81 on the monitor");
    add_settings(&desk, "set_global_assignment -name VERILOG_FILE \"rtl/ColorROM - Copy.v\"");
    check(&desk).exits(3).says("Duplicate declaration of module: 'ColorROM'");
}

#[test]
fn the_timeout_covers_start_up() {
    let desk = generated();
    desk.edit(
        "project/rtl/Reset_Delay.v",
        "endmodule",
        "integer n = 0;\ninitial begin while (n < 2) n = $random & 1; $display(n); end\nendmodule",
    );
    let mut command = desk.command(PROGRAM);
    let run = Run::of(command.env("SANDGATE_TIMEOUT", "1").args(["diff", "demo", "--rtl", "project"]));
    run.exits(1).says("the simulation hung for 1 seconds");
}

#[test]
fn a_wrong_pin_is_found_however_it_is_written() {
    const MOVED: &str = "set_location_assignment PIN_A4 -to KEY[0]";
    const STANDARD: &str = "set_instance_assignment -name IO_STANDARD \"1.8 V\" -to";
    for (lines, fault) in [
        (format!("set_global_assignment -name SEED 2; {MOVED}"), "KEY[0] is on PIN_A4"),
        (format!("{STANDARD} SW[*]"), "SW[17] is 1.8 V"),
        (format!("{STANDARD} sw"), "SW[17] is 1.8 V"),
        ("set_location_assignment PIN_G26 -to KEY[0] -remove".to_owned(), "KEY[0] has no pin"),
    ] {
        let desk = generated();
        add_settings(&desk, &lines);
        check(&desk).exits(1).says(fault);
    }

    let desk = generated();
    desk.write("project/second.qsf", desk.read(QSF) + MOVED);
    desk.edit("project/sandgate.qpf", "PROJECT_REVISION", "PROJECT_REVISION = \"second\"\nPROJECT_REVISION");
    check(&desk).exits(1).says("second.qsf").says("KEY[0] is on PIN_A4");

    let desk = generated();
    desk.edit("project/rtl/DE2_TOP.v", "[3:0]", "[4-1:0]");
    add_settings(&desk, MOVED);
    check(&desk).exits(1).says("KEY[0] is on PIN_A4");

    let desk = generated();
    desk.write(
        QSF,
        desk.read(QSF)
            .replace("set_instance_assignment -name IO_STANDARD", "#")
            .replace("3.3-V LVTTL", "1.8 V"),
    );
    check(&desk).exits(1).says("KEY[0] is 1.8 V");
}

#[test]
fn sim_and_fit_take_a_project_as_diff_does() {
    let desk = generated();
    desk.edit("project/rtl/ColorROM.v", "24'heecc80", "24'heecc81");
    desk.sandgate("sim demo --frames 1 --rtl project").exits(0);
    let screen = image::open(desk.path("out/sim/screen.png")).unwrap().into_rgb8();
    assert!(screen.pixels().any(|pixel| pixel.0 == [0xee, 0xcc, 0x81]));
    desk.sandgate("sim demo --rtl project --engine model").exits(2).says("the model does not run");

    desk.edit("project/rtl/ColorROM.v", "endmodule", "this is not Verilog");
    desk.sandgate("fit --rtl project").exits(3).says("ColorROM.v");
    desk.edit("project/rtl/ColorROM.v", "this is not Verilog", "endmodule");
    desk.edit(QSF, "PIN_G26 -to", "PIN_A4 -to");
    for command in ["sim demo", "fit"] {
        desk.sandgate(&format!("{command} --rtl project")).exits(1).says("KEY[0] is on PIN_A4");
        desk.sandgate(&format!("{command} --rtl project --rules pyro")).exits(2).says("out of date");
    }
}
