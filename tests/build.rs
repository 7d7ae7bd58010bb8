//! `sandgate build`, and the files that other build tools read.

use crate::common::{Desk, PROGRAM, Run, project};

const CLASSIC: &str = "build --board ulx3s-12f --out project";
/// The command that checks the chip's identity, and that of an LFE5U-12F.
const FOR_A_12F: [u8; 8] = [0xE2, 0, 0, 0, 0x21, 0x11, 0x10, 0x43];

/// Runs `sandgate` with shell scripts in place of the tools that these variables name.
fn with_stand_ins(desk: &Desk, tools: &[(&str, &str)], arguments: &str) -> Run {
    let mut command = desk.command(PROGRAM);
    for (variable, body) in tools {
        // The version goes into the cache's key, so that no stand-in's output is taken for another's.
        desk.script(variable, &format!("[ \"$1\" = --version ] && exec cksum \"$0\"\n{body}"));
        command.env(variable, desk.path(variable));
    }
    Run::of(command.args(arguments.split(' ')))
}

fn with_nextpnr_reporting(desk: &Desk, clocks: &[(f64, f64)], luts: u32, route: &str) -> Run {
    let clock = |(needed, reached): &(f64, f64)| {
        (needed.to_string(), serde_json::json!({ "constraint": needed, "achieved": reached }))
    };
    let fmax = serde_json::Map::from_iter(clocks.iter().map(clock));
    let report = serde_json::json!({ "fmax": fmax, "utilization": { "TRELLIS_COMB": { "used": luts } } });
    let nextpnr = format!(
        "echo '{report}' > report.json; : > design.config; printf '%s\\n' '(INTERCONNECT {route})' > design.sdf"
    );
    with_stand_ins(desk, &[("NEXTPNR_ECP5", &nextpnr), ("ECPPACK", "echo bits > \"$3\"")], CLASSIC)
}

/// One test, so that Yosys runs once.
#[test]
fn classic_becomes_a_bitstream_but_only_if_it_fits_and_meets_its_clocks() {
    let desk = Desk::new();
    let built = desk.sandgate(CLASSIC).exits(0);
    built
        .says("and 50.0 needed")
        .says("and 125.0 needed")
        .says("and 6.0 allowed")
        .says("openFPGALoader --board ulx3s project/sandgate.bit");
    let bitstream = desk.bytes("project/sandgate.bit");
    assert!(bitstream.len() > 100_000 && bitstream.windows(8).any(|bytes| bytes == FOR_A_12F));

    let (met, short) = (&[(50.0, 60.0), (125.0, 300.0)][..], r"ff/Q sdram_wen\$tr_io/I (1:2:3)");
    for (clocks, luts, route, code, cause) in [
        (
            &[(50.0, 49.9), (125.0, 300.0)][..],
            4000,
            short,
            1,
            "the system clock reaches 49.9 MHz, and needs 50.0",
        ),
        (&[(50.0, 60.0), (125.0, 124.0)], 4000, short, 1, "the DVI clock reaches 124.0 MHz"),
        (met, 13_000, short, 1, "does not fit the LFE5U-12F"),
        (&[(12.0, 60.0), (125.0, 300.0)], 4000, short, 3, "nextpnr timed no clock of 50 MHz"),
        (met, 4000, r"sdram_d\[3\]\$tr_io/O ff/M (4000:5000:6100)", 1, "a route to the SDRAM takes 6.1 ns"),
        (met, 4000, r"ff/Q led\[3\]\$tr_io/I (1:2:3)", 3, "no route to the SDRAM's pins"),
    ] {
        desk.write("project/sandgate.bit", &bitstream);
        let failed = with_nextpnr_reporting(&desk, clocks, luts, route).exits(code).says(cause);
        assert!(!desk.path("project/sandgate.bit").exists() && !failed.stdout.contains("openFPGALoader"));
    }
    let full = [("NEXTPNR_ECP5", "echo 'ERROR: Unable to place cell ram' >&2; exit 1")];
    with_stand_ins(&desk, &full, CLASSIC).exits(1).says("does not fit").says("Unable to place cell ram");
}

#[test]
fn a_missing_tool_is_named_with_how_to_get_it() {
    let desk = Desk::new();
    for (variable, board, remedy) in [
        ("NEXTPNR_ECP5", "ulx3s", "make build-tools"),
        ("ECPPACK", "ulx3s", "make build-tools"),
        ("QUARTUS_SH", "de2", "13.0sp1"),
    ] {
        let without =
            |arguments: &[&str]| Run::of(desk.command(PROGRAM).args(arguments).env(variable, "absent"));
        without(&["build", "--board", board, "--out", board])
            .exits(3)
            .says("absent was not found")
            .says(remedy);
        assert!(desk.path(&format!("{board}/README.md")).exists());
        without(&["doctor"]).exits(0).says(variable);
    }
}

const COMPILED: &str = "echo bits > sandgate.sof";

fn with_quartus(desk: &Desk, body: &str, flags: &str) -> Run {
    with_stand_ins(desk, &[("QUARTUS_SH", body)], &format!("build --out project {flags}"))
}

#[test]
fn an_altera_board_is_handed_to_quartus_which_must_do_all_that_it_was_told() {
    let desk = Desk::new();
    let build = |body: &str| with_quartus(&desk, body, "--board de2-115");
    build(&format!("echo \"$@\" > called; {COMPILED}")).exits(0).says("quartus_pgm");
    assert_eq!(desk.read("project/called"), "--flow compile sandgate\n");
    build("true").exits(1).says("Quartus wrote no project/sandgate.sof");
    for (line, status, code) in [
        ("Critical Warning (332148): Timing requirements not met", 0, 1),
        ("Warning (332174): Ignored filter at sandgate.sdc(4)", 0, 1),
        ("Warning (332049): Ignored create_clock at sandgate.sdc(2)", 0, 1),
        ("Warning (176225): Can't pack node rgb[0] to I/O pin", 0, 1),
        ("Error (171000): Can't fit design in device", 3, 1),
        ("Error (292025): License file is not specified", 3, 3),
    ] {
        build(&format!("{COMPILED}; echo \"{line}\"; exit {status}")).exits(code).says(line);
        assert!(!desk.path("project/sandgate.sof").exists());
    }
}

#[test]
fn what_quartus_adds_to_a_project_is_no_edit() {
    let desk = Desk::new();
    let saves = format!(
        "{COMPILED}; printf '\\nset_global_assignment -name LAST_QUARTUS_VERSION \"13.0 SP1\"' >> sandgate.qsf
        echo 'DATE = \"today\"' >> sandgate.qpf"
    );
    for rules in ["classic", "classic", "pyro"] {
        with_quartus(&desk, &saves, &format!("--rules {rules}")).exits(0);
    }
    desk.edit("project/sandgate.qsf", "\"EP2C35F672C6\"", "EP2C35F672C6 # Mine.");
    with_quartus(&desk, &saves, "--rules pyro").exits(0);
    assert!(desk.read("project/sandgate.qsf").contains("# Mine."));
    desk.edit("project/sandgate.qsf", "PIN_G26", "PIN_A4");
    with_quartus(&desk, &saves, "--rules pyro").exits(2).says("--force");
}

#[test]
fn no_bitstream_outlives_its_project_or_a_failed_build() {
    let desk = Desk::new();
    let bitstreams = ["project/sandgate.bit", "project/sandgate.sof"];
    let outlives = |command: &str, code| {
        bitstreams.iter().for_each(|file| desk.write(file, "old"));
        desk.sandgate(command).exits(code);
        bitstreams.iter().any(|file| desk.path(file).exists())
    };
    assert!(
        outlives("gen --board ulx3s --out project", 0),
        "with no project there, they were the user's own"
    );
    outlives("gen --board ulx3s --out project", 0);
    assert!(desk.path(bitstreams[0]).exists(), "nothing has changed");
    outlives("gen --board ulx3s --rules starter --out project", 0);
    assert_eq!(bitstreams.map(|file| desk.path(file).exists()), [false, true], "the .sof is Quartus's");
    desk.write("project/sandgate.lpf", "");
    assert!(!outlives("build --rtl project", 1));
    assert!(!outlives("build --board ulx3s --out project", 2));
    assert!(!outlives("build --rules absent --out project", 2));
}

#[test]
fn the_core_file_lists_every_source_and_constraint() {
    for (name, board, tool) in [("classic", "de2", "quartus"), ("pyro", "ulx3s", "trellis")] {
        let files = project(name, board).files;
        let core = &files["sandgate.core"];
        let mut listed =
            Vec::from_iter(core.lines().filter_map(|line| line.trim().strip_prefix("- ")?.split(':').next()));
        listed.sort();
        let is_needed =
            |path: &&String| [".v", ".mem", ".lpf", ".sdc", ".qsf"].iter().any(|end| path.ends_with(end));
        assert_eq!(listed, Vec::from_iter(files.keys().filter(is_needed)));
        assert!(core.starts_with("CAPI=2:\n") && core.contains(&format!("default_tool: {tool}\n")));
    }
}
