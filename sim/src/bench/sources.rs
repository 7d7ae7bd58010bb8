//! The files that are compiled: the project's own, with only the PLL swapped, inside bench.v.

use sandgate_constraints::Board;
use sandgate_gen::Project;

use super::state;
use crate::compile::{Files, ORDER};

pub const PLL: &str = "rtl/VGA_PLL.v";

pub fn sources(project: &Project) -> Files {
    let mut files = project.files.clone();
    let order = ["state.vlt"]
        .into_iter()
        .chain(project.sources().filter(|file| *file != PLL))
        .chain([PLL, "bench.v"]);
    files.insert(ORDER.to_owned(), order.map(|file| format!("{file}\n")).collect());
    files.insert(PLL.to_owned(), include_str!("VGA_PLL.v").to_owned());
    files.insert("bench.v".to_owned(), defines(&project.board) + include_str!("bench.v"));
    files.insert("state.vlt".to_owned(), state::verilator_config(&project.rules));
    files
}

/// What bench.v needs to know of the board.
fn defines(board: &Board) -> String {
    let tied = board
        .tied_low
        .iter()
        .chain(&board.tied_high)
        .enumerate()
        .map(|(bit, port)| format!(", .{port}(tied[{bit}])"));
    let (ones, zeros) = (board.tied_high.len(), board.tied_low.len());
    let defines = [
        ("TOP", board.top.clone()),
        (
            "BOARD_PORTS",
            format!(".{}(clock), .{}(blank){}", board.clock.port, board.vga_blank, tied.collect::<String>()),
        ),
        ("COLOR_BITS", board.bus_width("VGA_R").to_string()),
        ("ADDRESS_BITS", board.bus_width("SRAM_ADDR").to_string()),
        ("TIED_BITS", (ones + zeros).to_string()),
        ("TIED_LEVELS", format!("'b{}{}", "1".repeat(ones), "0".repeat(zeros))),
    ];
    defines.map(|(name, value)| format!("`define {name} {value}\n")).concat()
}
