//! The claims in this design's proofs/: the game's video and SRAM timing, and that a move loses no cell.

use sandgate_sand::facts::{Motion, RuleSet};

use crate::proofs::{HALF_CYCLES, OF_A_CORE, Proof, RULE_SETS, Search, only};

const OF_SAND: Proof = Proof { folder: "designs/sand/proofs", facts, ..OF_A_CORE };
const VGA: Proof =
    Proof { files: &["game", "vga"], modules: &["Sand_Game", "Shell", "VGA_Controller"], ..OF_SAND };
const SRAM: Proof = Proof {
    files: &["game", "sram"],
    modules: &["Sand_Game", "Shell", "VGA_Controller", "SRAM_Controller", "SRAM_Port"],
    steps: HALF_CYCLES,
    ..OF_SAND
};
const SWAP: Proof = Proof {
    files: &["swap"],
    modules: &[
        "CA_Controller",
        "TempRegion_Controller",
        "Particle_Update",
        "Particle_Movement",
        "Particle_Reaction",
    ],
    ..OF_SAND
};
const MEETING: Proof =
    Proof { files: &["meeting"], modules: &["Cell_Meeting", "Cell_Intent", "Element_Grip"], ..OF_SAND };
const SIDE_PAIRS: Proof = Proof {
    files: &["side_pairs"],
    modules: &["Side_Pairs", "Cell_Meeting", "Cell_Intent", "Element_Grip"],
    ..OF_SAND
};

/// What the claims know of the rule file, as Verilog macros.
fn facts(name: &str) -> String {
    let rules = RuleSet::built_in(name).unwrap();
    let falling = rules.select(|spec| spec.motion.is_some_and(|motion| motion != Motion::Gas));
    let inert = match rules.momentum() {
        Some(momentum) => momentum.select(|matter| matter.motion.is_none()),
        None => rules.select(|spec| spec.motion.is_none() && spec.lifts.with(spec.drops).is_empty()),
    };
    let (bits, count) = (rules.cell_width().bits(), rules.elements.len());
    format!("-DCELL_BITS={bits} -DELEMENTS={count} -DFALLING=64'd{} -DINERT=64'd{}", falling.0, inert.0)
}

#[test]
fn vga_timing_holds() {
    assert!(!VGA.breaks("classic", None, &only("horizontal_sync"), Search::Simulation(1600, &[])));
    RULE_SETS.into_iter().for_each(|rules| VGA.holds(rules));
}

#[test]
fn the_vga_covers_are_reached() {
    let lines = |count: u32| Search::Simulation(1600 * count, &[]);
    VGA.reaches(
        "classic",
        &[("a_line_ends", lines(1)), ("a_frame_ends", lines(11)), ("a_pixel_shines", lines(46))],
    );
}

#[test]
fn a_sync_pulse_one_pixel_too_long_is_refuted() {
    let edit = ("VGA_Controller", "H_SYNC_END = ", "H_SYNC_END = 10'd1 + ");
    VGA.refutes("classic", "horizontal_sync", edit, Search::Simulation(1600, &[]));
}

#[test]
fn the_sram_schedule_holds() {
    RULE_SETS.into_iter().for_each(|rules| SRAM.holds(rules));
}

#[test]
fn the_sram_covers_are_reached() {
    let covers = ["a_read_ends", "a_write_ends"].map(|cover| (cover, Search::Solver));
    RULE_SETS.into_iter().for_each(|rules| SRAM.reaches(rules, &covers));
}

#[test]
fn broken_sram_schedules_are_refuted() {
    for (claim, from, to) in [
        ("no_contention", "sram_oe_n = 1'b1;", "sram_oe_n = 1'b0;"),
        ("turnaround", "sram_drive = 1'b0;", "sram_drive = 1'b0; sram_oe_n = 1'b0;"),
        ("long_reads", "sram_address = sram_last_address;", "sram_address = ~sram_last_address;"),
        ("steady_data", "sram_strobe_n = 1'b1;", "sram_strobe_n = 1'b1; sram_drive = 1'b0;"),
        ("reads_shown_bank", "{read_bank,", "{!read_bank,"),
        ("spares_shown_bank", "{!read_bank,", "{read_bank,"),
    ] {
        SRAM.refutes("classic", claim, ("SRAM_Controller", from, to), Search::Solver);
    }
    SRAM.refutes("pyro", "steady_address", ("SRAM_Port", "negedge", "posedge"), Search::Solver);
}

#[test]
fn a_move_is_a_swap() {
    RULE_SETS.into_iter().for_each(|rules| SWAP.holds(rules));
}

#[test]
fn the_swap_covers_are_reached() {
    let covers =
        ["a_cell_must_fall", "a_cell_must_stay", "another_move"].map(|cover| (cover, Search::Solver));
    SWAP.reaches("classic", &covers);
}

#[test]
fn hardware_that_never_moves_a_cell_is_refuted() {
    let edit = ("Particle_Movement", "if (decide", "if (1'b0 && decide");
    RULE_SETS.into_iter().for_each(|rules| SWAP.refutes(rules, "falls", edit, Search::Solver));
}

#[test]
fn a_wall_that_moves_is_refuted() {
    SWAP.refutes("classic", "stays", ("Particle_Movement", "GRAINS[window_centre]", "1'b1"), Search::Solver);
}

#[test]
fn a_move_that_copies_a_cell_is_refuted() {
    let edit = ("TempRegion_Controller", "visited = window_below_ahead;", "");
    SWAP.refutes("classic", "one_exchange", edit, Search::Solver);
}

#[test]
fn moves_with_momentum_conserve_every_element() {
    MEETING.holds("momentum");
    MEETING
        .reaches("momentum", &["a_swap", "a_join", "a_cell_must_fall"].map(|cover| (cover, Search::Solver)));
    SIDE_PAIRS.holds("momentum");
    SIDE_PAIRS.reaches("momentum", &[("a_swap", Search::Solver)]);
}

#[test]
fn broken_moves_with_momentum_are_refuted() {
    for (proof, claim, edit) in [
        (&MEETING, "conserves", ("Cell_Meeting", "other_1 = pair_0;", "other_1 = pair_1;")),
        (&MEETING, "falls", ("Cell_Intent", "if (weigh)", "if (weigh && !vertical)")),
        (
            &MEETING,
            "stays",
            ("Element_Grip", "assign resistance = ", "assign resistance = element == 6'd1 ? 4'd0 : "),
        ),
        (&SIDE_PAIRS, "conserves", ("Side_Pairs", "behind <= meeting_after_1;", ";")),
    ] {
        proof.refutes("momentum", claim, edit, Search::Solver);
    }
}
