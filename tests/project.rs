//! The generated project, as other tools see it.

mod common;

use std::collections::BTreeSet;
use std::path::Path;

use common::random::{self, Dice};
use common::{Desk, Run, project, replace};
use sandgate_constraints::Board;
use sandgate_gen::Project;
use sandgate_rules::RuleSet;
use sandgate_sim::tools::VERILATOR;

const BUILDS: [(&str, &str); 4] =
    [("classic", "de2"), ("classic", "de2-115"), ("pyro", "de2"), ("pyro", "de2-115")];
/// Declares the vendor's PLL, so that VGA_PLL.v is checked too.
const ALTPLL: &str = "/* verilator lint_off UNUSED */
module altpll #(
    parameter intended_device_family = \"\", lpm_type = \"\", operation_mode = \"\", compensate_clock = \"\",
    inclk0_input_frequency = 0, clk0_multiply_by = 1, clk0_divide_by = 1, clk0_duty_cycle = 50,
    clk0_phase_shift = \"0\", width_clock = 6, port_inclk0 = \"\", port_clk0 = \"\", port_locked = \"\"
) (input wire [1:0] inclk, output wire [width_clock-1:0] clk, output wire locked);
    assign clk = {width_clock{inclk[0]}};
    assign locked = 1'b1;
endmodule
";

fn saved(project: &Project) -> Desk {
    let desk = Desk::new();
    project.save(&desk.path(""), false).unwrap();
    desk
}

#[test]
fn the_verilog_lints_clean_with_no_waiver_and_is_verilog_2001() {
    let bare = "edge = 'b'\ntroll_flame = 'a'\nfaucets = ['a', 'a', 'a', 'a']\n\
                element = [{ name = 'a', color = '#000000' }, { name = 'b', color = '#000001' }]";
    let odd = [bare, include_str!("data/alien.toml")].map(|text| RuleSet::parse("odd", text).unwrap());
    let random = (0..6).map(|seed| random::rules(&mut Dice::new(seed), [5, 16, 40][seed as usize % 3]));
    let generated = odd
        .into_iter()
        .chain(random)
        .map(|rules| Project::generate(&rules, &Board::named("de2").unwrap()).unwrap());
    for project in BUILDS.map(|(rules, board)| project(rules, board)).into_iter().chain(generated) {
        assert!(project.files.values().all(|text| text.is_ascii() && !text.contains("lint_off")));
        let desk = saved(&project);
        desk.write("altpll.v", ALTPLL);
        let sources = || project.sources().chain(["altpll.v"]);
        Run::of(
            VERILATOR.command().current_dir(desk.path("")).args(["--lint-only", "-Wall"]).args(sources()),
        )
        .exits(0);
        Run::of(desk.command("iverilog").args(["-g2001", "-o", "design"]).args(sources())).exits(0);
    }
}

#[test]
fn each_module_has_a_file_that_says_what_it_does() {
    let project = project("classic", "de2");
    let modules = "DE2_TOP VGA_PLL Reset_Delay VGA_Controller SRAM_Controller CA_Controller TempRegion_Controller \
        Particle_Update RNG_4b ColorSelector ColorROM Troll_Controller TrollROM Input_Controller CircleROM \
        Keyboard_Controller PS2_ScanCodeReader ScanCodeToEvent";
    for module in modules.split_whitespace() {
        let text = &project.files[&format!("rtl/{module}.v")];
        assert!(text.starts_with("// ") && text.contains(&format!("\nmodule {module} (")), "{module}");
    }
    assert!(project.files["rtl/ColorROM.v"].contains("EL_SAND: color <= 24'heecc80;"));
}

fn run_in_icarus(project: &Project) -> Run {
    let desk = saved(project);
    desk.write("rtl/VGA_PLL.v", &sandgate_sim::bench::sources(project)["rtl/VGA_PLL.v"]);
    desk.write("no_x.v", include_str!("data/no_x.v"));
    Run::of(desk.command("iverilog").args(["-g2001", "-o", "design", "no_x.v"]).args(project.sources()))
        .exits(0);
    Run::of(desk.command("vvp").arg("design")).exits(0)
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

#[test]
fn the_constraints_are_tcl_and_match_the_ports_one_to_one() {
    for (rules, board) in BUILDS {
        let project = project(rules, board);
        let desk = saved(&project);
        desk.write("check.tcl", include_str!("data/quartus.tcl"));
        let run = Run::of(desk.command("tclsh").arg("check.tcl")).exits(0);
        let listed = |kind: &str| -> Vec<Vec<&str>> {
            run.stdout
                .lines()
                .filter_map(|line| Some(line.strip_prefix(kind)?.split(' ').collect()))
                .collect()
        };
        let ports = port_bits(&project.files[&format!("rtl/{}.v", project.board.top)]);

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
        assert_eq!(count("FAST_OUTPUT_REGISTER"), (18 + 16 + 2) + (24 + 4));
        assert_eq!(count("ALLOW_SYNCH_CTRL_USAGE"), 2);
        for path in settings.iter().map(|words| words[0]).filter(|target| target.contains('|')) {
            path.split('|').fold(project.board.top.as_str(), |parent, level| {
                let (module, instance) = level.split_once(':').unwrap();
                assert!(
                    project.files[&format!("rtl/{parent}.v")].contains(&format!(" {module} {instance} ("))
                );
                module
            });
        }
        run.says("global RESERVE_ALL_UNUSED_PINS AS INPUT TRI-STATED")
            .says("setting SRAM_DQ[15] CURRENT_STRENGTH_NEW MINIMUM CURRENT")
            .says("setting SRAM_DQ[0] FAST_OUTPUT_ENABLE_REGISTER ON")
            .says("setting SRAM_WE_N FAST_OUTPUT_REGISTER ON");
    }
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
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("quartus/de2");
    let run = Run::of(desk.command("diff").args(["--recursive", "--brief", "fresh"]).arg(committed));
    assert_eq!(run.code, Some(0), "run `make quartus`:\n{}", run.stdout);
}

fn assert_fits(rules: &str, board: &str, luts: u64, ram_blocks: u64, megahertz: f64) {
    let json = Desk::new().sandgate(&format!("fit --rules {rules} --board {board} --json")).exits(0).stdout;
    let figures: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!((1000..=luts).contains(&figures["luts"].as_u64().unwrap()), "{json}");
    assert!((20..=ram_blocks).contains(&figures["ram_blocks"].as_u64().unwrap()), "{json}");
    assert!(
        figures["registers"].as_u64().unwrap() > 1000 && figures["fmax_mhz"].as_f64().unwrap() >= megahertz,
        "{json}"
    );
}

#[test]
fn classic_fits_its_budget() {
    assert_fits("classic", "de2", 3500, 60, 60.0);
}

#[test]
fn pyro_fits_its_budget() {
    assert_fits("pyro", "de2", 5500, 90, 55.0);
}

#[test]
#[ignore = "repeats the slowest checks for the second board: make de2-115"]
fn the_de2_115_fits_and_its_netlist_and_self_test_pass() {
    assert_fits("classic", "de2-115", 3500, 60, 60.0);
    assert_fits("pyro", "de2-115", 5500, 90, 55.0);
    for rules in ["classic", "pyro"] {
        Desk::new()
            .sandgate(&format!("diff power-up --frames 2 --netlist --board de2-115 --rules {rules}"))
            .exits(0);
        Desk::new().sandgate(&format!("diff self-test --board de2-115 --rules {rules}")).exits(0);
    }
}
