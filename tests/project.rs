//! The generated project, as other tools see it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use fastrand::Rng;
use sandgate_gen::project::Project;
use sandgate_sand::facts::RuleSet;

use crate::common::lint::assert_lints_clean;
use crate::common::{self, Desk, Run, project, replace, saved};
use crate::sand::random;

const BUILDS: [(&str, &str); 10] = [
    ("classic", "de2"),
    ("classic", "de2-115"),
    ("pyro", "de2"),
    ("pyro", "de2-115"),
    ("momentum", "de2"),
    ("momentum", "de2-115"),
    ("waterfall", "de2"),
    ("waterfall", "de2-115"),
    ("bodies", "de2"),
    ("bodies", "de2-115"),
];

#[test]
fn the_verilog_lints_clean_with_only_narrow_waivers_and_is_verilog_2001() {
    let bare = "edge = 'b'\ntroll_flame = 'a'\nfaucets = ['a', 'a', 'a', 'a']\n\
                element = [{ name = 'a', color = '#000000' }, { name = 'b', color = '#000001' }]";
    let bare_momentum = format!("format = 2\nupdate = 'momentum'\n{bare}");
    let odd = [bare, &bare_momentum, include_str!("../designs/sand/tests/data/alien.toml")]
        .map(|text| RuleSet::parse("odd", text).unwrap());
    let random = (0..6).map(|seed| random::rules(&mut Rng::with_seed(seed), [5, 16, 40][seed as usize % 3]));
    let generated = odd
        .into_iter()
        .chain(random)
        .chain([3, 12].map(|count| random::rules_with_momentum(&mut Rng::with_seed(count as u64), count)))
        .map(|rules| common::project_of(&sandgate_sand::Sand(rules), "de2"));
    let on_the_ulx3s = ["classic", "pyro", "momentum", "waterfall", "bodies"].map(|name| (name, "ulx3s"));
    let built_in = BUILDS.into_iter().chain(on_the_ulx3s).map(|(name, board)| project(name, board));
    for project in built_in.chain(generated) {
        assert_lints_clean(&project);
    }
}

#[test]
fn each_module_has_a_file_that_says_what_it_does() {
    let project = project("classic", "de2");
    let modules = "DE2_TOP VGA_PLL Reset_Delay VGA_Controller SRAM_Controller CA_Controller TempRegion_Controller \
        Particle_Update RNG_4b ColorSelector ColorROM Troll_Controller TrollROM Input_Controller CircleROM \
        Keyboard_Controller PS2_Port PS2_ScanCodeReader ScanCodeToEvent";
    for module in modules.split_whitespace() {
        let text = &project.files[&format!("rtl/{module}.v")];
        let (header, _) = text.split_once(&format!("\nmodule {module} (")).unwrap();
        assert!(header.lines().last().is_some_and(|summary| summary.starts_with("// ")), "{module}");
    }
    assert!(project.files["rtl/ColorROM.v"].contains("EL_SAND: color <= 24'heecc80;"));
}

fn run_in_icarus(project: &Project) -> Run {
    common::in_icarus(project, include_str!("../designs/sand/tests/no_x.v"))
}

#[test]
fn no_output_is_unknown_after_reset() {
    run_in_icarus(&project("pyro", "de2")).says("no unknown outputs");
    let mut classic = project("classic", "de2");
    run_in_icarus(&classic).says("no unknown outputs");

    let vga = classic.files.get_mut("rtl/VGA_Controller.v").unwrap();
    *vga = replace(vga, "vs_n <= 1'b1;", "");
    run_in_icarus(&classic).says("unknown output at");
}

fn run_constraints(project: &Project) -> Run {
    let desk = saved(project);
    desk.write("check.tcl", include_str!("data/quartus.tcl"));
    Run::of(desk.command("tclsh").arg("check.tcl")).exits(0)
}

#[test]
fn the_constraints_are_tcl_and_match_the_ports_one_to_one() {
    for (rules, board) in BUILDS {
        let project = project(rules, board);
        let run = run_constraints(&project);
        let listed = |kind: &str| -> Vec<Vec<&str>> {
            run.stdout
                .lines()
                .filter_map(|line| Some(line.strip_prefix(kind)?.split(' ').collect()))
                .collect()
        };
        let ports = port_bits(&project.files[&format!("rtl/{}.v", project.board().top)]);

        let pins = listed("pin ");
        assert_eq!(pins.iter().map(|words| words[0].to_owned()).collect::<Vec<_>>(), ports);
        assert_eq!(pins.iter().map(|words| words[1]).collect::<BTreeSet<_>>().len(), ports.len());
        let pattern = |bit: &String| bit.split_once('[').map_or(bit.clone(), |(bus, _)| format!("{bus}[*]"));
        let constrained: BTreeSet<String> =
            listed("constrained ").iter().map(|words| words[0].to_owned()).collect();
        assert_eq!(constrained, ports.iter().map(pattern).collect());
        assert!(listed("global VERILOG_FILE ").concat().into_iter().eq(project.sources()));
        let settings = listed("setting ");
        let count = |name: &str| settings.iter().filter(|words| words[1] == name).count();
        // Address, data and two strobes; colour, clock, two syncs and blank.
        let has_sdram = usize::from(project.wiring.has("sdram"));
        // The SDRAM's address, bank, data, masks, command and clock enable.
        let sdram_pins = 12 + 2 + 16 + 2 + 3 + 1;
        assert_eq!(count("FAST_OUTPUT_REGISTER"), (18 + 16 + 2) + (24 + 4) + has_sdram * sdram_pins);
        let has_late_strobe = usize::from(project.files["rtl/SRAM_Port.v"].contains("negedge"));
        assert_eq!(count("ALLOW_SYNCH_CTRL_USAGE"), 2 + has_late_strobe + has_sdram);
        for path in settings.iter().map(|words| words[0]).filter(|target| target.contains('|')) {
            path.split('|').fold(project.board().top.as_str(), |parent, level| {
                let (module, instance) = level.split_once(':').unwrap();
                assert!(
                    project.files[&format!("rtl/{parent}.v")].contains(&format!(" {module} {instance} ("))
                );
                module
            });
        }
        run.says("global RESERVE_ALL_UNUSED_PINS AS INPUT TRI-STATED")
            .says("setting SRAM_DQ[0] FAST_OUTPUT_ENABLE_REGISTER ON")
            .says("setting SRAM_WE_N FAST_OUTPUT_REGISTER ON");
    }
}

#[test]
fn each_board_holds_its_pins_to_its_own_window() {
    const CYCLE_NS: f64 = 1000.0 / 50.4;
    for (rules, board) in BUILDS {
        let (earliest, latest) = if board == "de2" { (0.0, 9.0) } else { (3.5, 12.5) };
        let listing = run_constraints(&project(rules, board)).stdout;
        let assert_delay = |name: &str, expected: f64| {
            let ns: f64 =
                listing.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim().parse().unwrap();
            assert!((ns - expected).abs() < 0.001, "{rules} on the {board}: {name} is {ns}, not {expected}");
        };
        let strobe_edge = if rules == "classic" { 0.0 } else { CYCLE_NS / 2.0 };
        for (port, edge) in
            [("SRAM_ADDR[*]", 0.0), ("SRAM_DQ[*]", 0.0), ("VGA_CLK", 0.0), ("SRAM_WE_N", strobe_edge)]
        {
            assert_delay(&format!("{port} output -max"), CYCLE_NS - (edge + latest));
            assert_delay(&format!("{port} output -min"), -(edge + earliest));
        }
        assert_delay("SRAM_DQ[*] input -max", latest + 10.0 + 3.0 - CYCLE_NS);
        assert_delay("SRAM_DQ[*] input -min", earliest + 2.0);
    }
}

#[test]
fn the_sdram_is_timed_against_its_own_early_clock() {
    for board in ["de2", "de2-115"] {
        let project = project("waterfall", board);
        assert!(project.files["rtl/VGA_PLL.v"].contains(".clk1_phase_shift(\"-3000\")"));
        run_constraints(&project)
            .says("clock sdram on DRAM_CLK")
            .says("DRAM_ADDR[*] output -max 2.000")
            .says("DRAM_DQ[*] output -min -1.500")
            .says("DRAM_DQ[*] input -max 7.000")
            .says("multicycle -setup -end -from sdram");
    }
}

#[test]
fn only_the_de2_has_minimum_current_and_only_the_de2_115_clock_uncertainty() {
    for (board, weak_pins, has_uncertainty) in [("de2", 18 + 16 + 5, false), ("de2-115", 0, true)] {
        let listing = run_constraints(&project("classic", board)).stdout;
        assert_eq!(listing.matches("CURRENT_STRENGTH_NEW MINIMUM CURRENT").count(), weak_pins, "{board}");
        assert_eq!(listing.contains("derives uncertainty"), has_uncertainty, "{board}");
    }
}

#[test]
fn the_ps2_lines_are_untimed_both_ways_and_the_sram_bus_in_neither() {
    for board in ["de2", "de2-115"] {
        let listing = run_constraints(&project("classic", board)).stdout;
        for (port, false_paths) in [("PS2_CLK", 1), ("PS2_DAT", 1), ("SRAM_DQ[*]", 0)] {
            for way in ["-from", "-to"] {
                assert_eq!(
                    listing.matches(&format!("{port} false {way}")).count(),
                    false_paths,
                    "{port} {way}"
                );
            }
        }
    }
}

#[test]
fn the_readme_says_that_a_roms_warning_is_harmless() {
    let readme = &project("classic", "de2").with_readme("", "").files["README.md"];
    assert!(readme.contains("harmless") && readme.contains("| 10030 |"));
}

/// Each bit of each port, read from the module's text.
fn port_bits(verilog: &str) -> Vec<String> {
    let declarations =
        verilog.lines().map(|line| line.trim_end_matches(',').split_whitespace().collect::<Vec<_>>());
    let bits = declarations.flat_map(|words| match words[..] {
        ["input" | "output" | "inout", _, name] => vec![name.to_owned()],
        ["input" | "output" | "inout", _, range, name] => {
            let top: u32 = range[1..].trim_end_matches(":0]").parse().unwrap();
            (0..=top).map(|bit| format!("{name}[{bit}]")).collect()
        }
        _ => Vec::new(),
    });
    bits.collect()
}

#[test]
fn the_committed_de2_project_is_current() {
    let desk = Desk::new();
    desk.sandgate("gen --out fresh").exits(0);
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("designs/sand/quartus/de2");
    let run = Run::of(desk.command("diff").args(["--recursive", "--brief", "fresh"]).arg(committed));
    assert_eq!(run.code, Some(0), "run `make quartus`:\n{}", run.stdout);
}

/// The flag that picks a rule set or a design, and its most LUTs, its range of RAM blocks and its least MHz.
type Budget = (&'static str, u64, RangeInclusive<u64>, f64);

const CLASSIC: Budget = ("--rules classic", 3500, 20..=60, 60.0);
const PYRO: Budget = ("--rules pyro", 5500, 20..=90, 55.0);
const MOMENTUM: Budget = ("--rules momentum", 12_000, 50..=100, 55.0);
const WATERFALL: Budget = ("--design waterfall", 7500, 8..=20, 55.0);
const BODIES: Budget = ("--design bodies", 15_000, 102..=105, 55.0);

fn assert_fits(board: &str, (flag, luts, ram_blocks, megahertz): Budget) {
    let json = Desk::new().sandgate(&format!("fit {flag} --board {board} --json")).exits(0).stdout;
    let figures: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!((1000..=luts).contains(&figures["luts"].as_u64().unwrap()), "{json}");
    let multipliers = figures["multipliers"].as_u64().unwrap();
    assert!(multipliers <= 35 && (multipliers > 0) == [BODIES.0, MOMENTUM.0].contains(&flag), "{json}");
    assert!(ram_blocks.contains(&figures["ram_blocks"].as_u64().unwrap()), "{json}");
    assert!(
        figures["registers"].as_u64().unwrap() > 1000 && figures["fmax_mhz"].as_f64().unwrap() >= megahertz,
        "{json}"
    );
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_bodies_fit_their_budget() {
    assert_fits("de2", BODIES);
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_waterfall_fits_its_budget() {
    assert_fits("de2", WATERFALL);
}

#[test]
#[ignore = "make test-slow"]
fn slow_momentum_fits_its_budget() {
    assert_fits("de2", MOMENTUM);
}

#[test]
fn classic_fits_its_budget() {
    assert_fits("de2", CLASSIC);
}

#[test]
#[ignore = "make test-slow"]
fn slow_pyro_fits_its_budget() {
    assert_fits("de2", PYRO);
}

#[test]
#[ignore = "repeats the slowest checks for the second board: make de2-115"]
fn the_de2_115_fits_and_its_netlist_and_self_test_pass() {
    [CLASSIC, PYRO, MOMENTUM, WATERFALL, BODIES]
        .into_iter()
        .for_each(|budget| assert_fits("de2-115", budget));
    for rules in ["classic", "pyro"] {
        Desk::new()
            .sandgate(&format!("diff power-up --frames 2 --netlist --board de2-115 --rules {rules}"))
            .exits(0);
        Desk::new().sandgate(&format!("diff self-test --board de2-115 --rules {rules}")).exits(0);
    }
}
