//! The game's generated projects, as other tools see them.

use std::path::Path;

use fastrand::Rng;
use sandgate_gen::project::Project;
use sandgate_sand::facts::RuleSet;

use super::random;
use crate::common::budget::Budget;
use crate::common::lint::assert_lints_clean;
use crate::common::{self, Desk, Run, project, replace};

const CLASSIC: Budget = Budget {
    flag: "--rules classic",
    most_luts: 3500,
    ram_blocks: 20..=60,
    multipliers: 0..=0,
    least_mhz: 60.0,
};
const PYRO: Budget = Budget {
    flag: "--rules pyro",
    most_luts: 5500,
    ram_blocks: 20..=90,
    multipliers: 0..=0,
    least_mhz: 55.0,
};
const MOMENTUM: Budget = Budget {
    flag: "--rules momentum",
    most_luts: 16_000,
    ram_blocks: 50..=100,
    multipliers: 1..=35,
    least_mhz: 55.0,
};

#[test]
fn the_verilog_of_odd_and_random_rules_lints_clean() {
    let bare = "edge = 'b'\ntroll_flame = 'a'\nfaucets = ['a', 'a', 'a', 'a']\n\
                element = [{ name = 'a', color = '#000000' }, { name = 'b', color = '#000001' }]";
    let bare_momentum = format!("format = 2\nupdate = 'momentum'\n{bare}");
    let odd = [bare, &bare_momentum, include_str!("data/alien.toml")]
        .map(|text| RuleSet::parse("odd", text).unwrap());
    let random = (0..6).map(|seed| random::rules(&mut Rng::with_seed(seed), [5, 16, 40][seed as usize % 3]));
    let generated = odd
        .into_iter()
        .chain(random)
        .chain([3, 12].map(|count| random::rules_with_momentum(&mut Rng::with_seed(count as u64), count)))
        .map(|rules| common::project_of(&sandgate_sand::Sand(rules), "de2"));
    generated.for_each(|project| assert_lints_clean(&project));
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
    common::unknowns::in_icarus(project, include_str!("no_x.v"))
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
fn the_committed_de2_project_is_current() {
    let desk = Desk::new();
    desk.sandgate("gen --out fresh").exits(0);
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("designs/sand/quartus/de2");
    let run = Run::of(desk.command("diff").args(["--recursive", "--brief", "fresh"]).arg(committed));
    assert_eq!(run.code, Some(0), "run `make quartus`:\n{}", run.stdout);
}

#[test]
fn classic_fits_its_budget() {
    CLASSIC.holds_on("de2");
}

#[test]
#[ignore = "make test-slow"]
fn slow_pyro_fits_its_budget() {
    PYRO.holds_on("de2");
}

#[test]
#[ignore = "make test-slow"]
fn slow_momentum_fits_its_budget() {
    MOMENTUM.holds_on("de2");
}

#[test]
#[ignore = "make de2-115"]
fn the_de2_115_fits_and_its_netlist_and_self_test_pass() {
    [CLASSIC, PYRO, MOMENTUM].iter().for_each(|budget| budget.holds_on("de2-115"));
    for rules in ["classic", "pyro"] {
        Desk::new()
            .sandgate(&format!("diff power-up --frames 2 --netlist --board de2-115 --rules {rules}"))
            .exits(0);
        Desk::new().sandgate(&format!("diff self-test --board de2-115 --rules {rules}")).exits(0);
    }
}
