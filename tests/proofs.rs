//! Proves the claims in proofs/ of the emitted Verilog, reaches their covers, and refutes the claims of broken
//! designs. docs/proofs.md says what they mean.

use sandgate_sand::facts::{Motion, RuleSet};
use sandgate_sim::tools::YOSYS;

use crate::common::{Desk, Edit, Run, project};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/proofs");
const RULE_SETS: [&str; 2] = ["classic", "pyro"];
/// Longer than the SRAM's longest phase, in half cycles.
const MAX_STEPS: u32 = 60;
const SOLVER_SECONDS: u32 = 120;

struct Proof {
    /// The files in proofs/. The last is named after the module that makes the claims.
    files: &'static [&'static str],
    /// The outputs of every other module are left free.
    modules: &'static [&'static str],
    /// The Yosys pass that makes a step either a cycle or half of one.
    steps: &'static str,
}

const CYCLES: &str = "async2sync";
const HALF_CYCLES: &str = "clk2fflogic";

const VGA: Proof =
    Proof { files: &["game", "vga"], modules: &["Sand_Game", "Shell", "VGA_Controller"], steps: CYCLES };
const SRAM: Proof = Proof {
    files: &["game", "sram"],
    modules: &["Sand_Game", "Shell", "VGA_Controller", "SRAM_Controller", "SRAM_Port"],
    steps: HALF_CYCLES,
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
    steps: CYCLES,
};
const MEETING: Proof =
    Proof { files: &["meeting"], modules: &["Cell_Meeting", "Element_Grip"], steps: CYCLES };
const SIDE_PAIRS: Proof =
    Proof { files: &["side_pairs"], modules: &["Side_Pairs", "Cell_Meeting", "Element_Grip"], steps: CYCLES };
const RESET: Proof = Proof { files: &["reset"], modules: &["Reset_Delay"], steps: CYCLES };
const PS2: Proof = Proof { files: &["ps2"], modules: &["PS2_ScanCodeReader", "PS2_Port"], steps: CYCLES };
const SDRAM: Proof = Proof { files: &["sdram"], modules: &["SDRAM_Controller"], steps: CYCLES };
const UART: Proof =
    Proof { files: &["uart"], modules: &["UART_Transmitter", "UART_Receiver"], steps: CYCLES };
const MOUSE: Proof = Proof { files: &["mouse"], modules: &["PS2_Mouse"], steps: CYCLES };

/// How to look for a run that breaks a claim or reaches a cover. Both start at power-up, so what they find can
/// really happen.
#[derive(Clone, Copy)]
enum Search {
    Solver,
    /// Too deep for the solver: this many cycles, with these registers' values and a 1 in every other free bit.
    Simulation(u32, Start),
}

type Start = &'static [(&'static str, &'static str)];

const PS2_RECEIVING: Start =
    &[("reader.port.state", "3'd1"), ("reader.port.waited", "20'd0"), ("reader.send", "1'd0")];

/// Clocks a proof in Icarus, which is far faster than Yosys's own simulator.
const CLOCK: &str = "module bench;
    reg clock = 0;
    `TOP proof (.clock(clock));
    initial repeat (2 * `CYCLES) #1 clock = !clock;
endmodule";

impl Proof {
    fn holds(&self, rules: &str) {
        let log = self.run(
            &Desk::new(),
            rules,
            None,
            &format!("chformal -cover -remove; {}", solve("-tempinduct")),
        );
        assert!(log.contains("Induction step proven: SUCCESS!"), "not proved for {rules}:\n{}", tail(&log));
    }

    /// `covers` must be all that the proof has.
    fn reaches(&self, rules: &str, covers: &[(&str, Search)]) {
        let negate = format!(
            "select -assert-count {} t:$cover; techmap -map \"{FOLDER}/negate_covers.v\"",
            covers.len()
        );
        for &(cover, search) in covers {
            let breaks = self.breaks(rules, None, &format!("{negate}; {}", only(cover)), search);
            assert!(breaks, "{cover} is not reached for {rules}");
        }
    }

    /// Only `claim` is checked, so that a broken lemma cannot pass for a broken claim.
    fn refutes(&self, rules: &str, claim: &str, edit: Edit, search: Search) {
        assert!(
            self.breaks(rules, Some(edit), &only(claim), search),
            "{claim} survives {edit:?} for {rules}"
        );
    }

    /// Whether `search` finds a run that breaks the one assertion that `commands` leave.
    fn breaks(&self, rules: &str, edit: Option<Edit>, commands: &str, search: Search) -> bool {
        match search {
            Search::Solver => {
                let commands = format!("{commands}; {}", solve("-tempinduct-baseonly"));
                self.run(&Desk::new(), rules, edit, &commands).contains("model found for base case: FAIL!")
            }
            Search::Simulation(cycles, start) => {
                let start: String = start
                    .iter()
                    .map(|(name, value)| format!("; setattr -set init {value} w:{name}"))
                    .collect();
                self.simulate(rules, edit, &format!("{commands}{start}"), cycles).contains("ERROR")
            }
        }
    }

    /// Gives the errors of the one assertion that `commands` leave.
    fn simulate(&self, rules: &str, edit: Option<Edit>, commands: &str, cycles: u32) -> String {
        let desk = Desk::new();
        let write =
            "delete t:$anyseq; setundef -undriven -init -one; opt_clean; write_verilog -noattr proof.v";
        self.run(&desk, rules, edit, &format!("{commands}; {write}"));
        // A claim may be false for an instant, while its wires settle.
        desk.edit("proof.v", "always @* if (", "always @(negedge clock) if ($time > 0 && ");
        // An unknown value neither breaks a claim nor reaches a cover.
        desk.edit("proof.v", "assert(", "assert(1'b0 !== ");
        desk.write("bench.v", CLOCK);
        let defines = [format!("-DTOP={}", self.top()), format!("-DCYCLES={cycles}")];
        Run::of(desk.command("iverilog").args(defines).args(["-g2012", "-o", "proof", "bench.v", "proof.v"]))
            .exits(0);
        Run::of(desk.command("vvp").arg("proof")).exits(0).stdout
    }

    fn top(&self) -> &str {
        self.files[self.files.len() - 1]
    }

    fn run(&self, desk: &Desk, rules: &str, edit: Option<Edit>, commands: &str) -> String {
        let project = project(rules, "de2");
        project.files.iter().for_each(|(path, text)| desk.write(path, text));
        let path = |module: &str| format!("rtl/{module}.v");
        if let Some((module, from, to)) = edit {
            desk.edit(&path(module), from, to);
        }

        let all = project.sources().collect::<Vec<_>>().join(" ");
        let kept = self.modules.iter().map(|module| path(module)).collect::<Vec<_>>().join(" ");
        let claims: String = self.files.iter().map(|name| format!(" \"{FOLDER}/{name}.sv\"")).collect();
        let (top, facts, steps) =
            (self.top(), RuleSet::built_in(rules).map(facts).unwrap_or_default(), self.steps);
        // Every output of a module that was only declared, and every open input, becomes a free value.
        let script = format!(
            "read_verilog -lib {all}
            read_verilog -overwrite {kept}
            read_verilog -overwrite -formal -sv {facts} {claims}
            hierarchy -check -top {top}; proc -norom; flatten
            select -assert-none a:hierconn
            delete c:* t:$* %d; setundef -undriven -anyseq
            opt -keepdc -noff; wreduce -keepdc; {steps}; opt_clean
            {commands}\n"
        );
        desk.write("proof.ys", script);
        let log = YOSYS.run(YOSYS.command().current_dir(desk.path("")).arg("proof.ys"));
        log.unwrap_or_else(|error| panic!("{error}"))
    }
}

/// What the claims know of the rule file, as Verilog macros.
fn facts(rules: RuleSet) -> String {
    let falling = rules.select(|spec| spec.motion.is_some_and(|motion| motion != Motion::Gas));
    let inert = match rules.momentum() {
        Some(momentum) => momentum.select(|matter| matter.motion.is_none()),
        None => rules.select(|spec| spec.motion.is_none() && spec.lifts.with(spec.drops).is_empty()),
    };
    let (bits, count) = (rules.cell_width().bits(), rules.elements.len());
    format!("-DCELL_BITS={bits} -DELEMENTS={count} -DFALLING=64'd{} -DINERT=64'd{}", falling.0, inert.0)
}

fn only(assertion: &str) -> String {
    format!("select -assert-count 1 c:{assertion}; delete t:$assert t:$cover %u c:{assertion} %d; opt_clean")
}

fn solve(method: &str) -> String {
    format!("sat {method} -prove-asserts -maxsteps {MAX_STEPS} -timeout {SOLVER_SECONDS}")
}

fn tail(log: &str) -> String {
    let lines: Vec<&str> = log.lines().collect();
    lines[lines.len().saturating_sub(80)..].join("\n")
}

#[test]
fn a_simulation_finds_no_fault_in_the_sound_design() {
    assert!(!VGA.breaks("classic", None, &only("horizontal_sync"), Search::Simulation(1600, &[])));
    assert!(!PS2.breaks(
        "classic",
        None,
        &only("drops_part_frame"),
        Search::Simulation(10_200, PS2_RECEIVING)
    ));
}

#[test]
fn vga_timing_holds() {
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
        ("no_contention", "sram_oe_n <= 1'b1;", "sram_oe_n <= 1'b0;"),
        ("turnaround", "sram_drive <= 1'b0;", "sram_drive <= 1'b0; sram_oe_n <= 1'b0;"),
        ("long_reads", "rows_request <= in_row;", "sram_address <= ~sram_address;"),
        ("steady_data", "sram_strobe_n <= 1'b1;", "sram_strobe_n <= 1'b1; sram_drive <= 1'b0;"),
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
    MEETING.reaches("momentum", &["a_swap", "a_cell_must_fall"].map(|cover| (cover, Search::Solver)));
    SIDE_PAIRS.holds("momentum");
    SIDE_PAIRS.reaches("momentum", &[("a_swap", Search::Solver)]);
}

#[test]
fn broken_moves_with_momentum_are_refuted() {
    for (proof, claim, edit) in [
        (&MEETING, "keeps_both", ("Cell_Meeting", "other_1 = pair_0;", "other_1 = pair_1;")),
        (&MEETING, "falls", ("Cell_Meeting", "if (weigh)", "if (weigh && !vertical)")),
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

#[test]
fn the_ps2_host_lets_go_and_returns_to_idle() {
    RULE_SETS.into_iter().for_each(|rules| PS2.holds(rules));
}

#[test]
fn the_ps2_covers_are_reached() {
    let covers = [
        ("a_frame_breaks_off", Search::Simulation(10_200, PS2_RECEIVING)),
        ("a_command_is_ignored", Search::Simulation(1_013_100, &[])),
    ];
    PS2.reaches("classic", &covers);
}

#[test]
fn a_ps2_host_that_waits_for_ever_for_a_bit_is_refuted() {
    let edit = ("PS2_Port", "waited >= PATIENCE", "1'b0");
    PS2.refutes("classic", "drops_part_frame", edit, Search::Simulation(10_200, PS2_RECEIVING));
}

#[test]
fn a_ps2_host_that_waits_for_ever_for_a_device_is_refuted() {
    let edit = ("PS2_Port", "waited >= DEADLINE", "1'b0");
    PS2.refutes("classic", "lets_go", edit, Search::Simulation(1_013_100, &[]));
}

/// Past the power-up, and through the first burst.
const FIRST_BURST: Search = Search::Simulation(10_900, &[]);
const UART_RECEIVING: Start = &[("receiver.receiving", "1'd1"), ("receiver.bits_seen", "4'd1")];

#[test]
fn the_sdram_controller_keeps_the_parts_rules() {
    SDRAM.holds("waterfall");
    SDRAM.reaches("waterfall", &[("a_burst_ends", FIRST_BURST)]);
}

#[test]
fn broken_sdram_controllers_are_refuted() {
    for (claim, from, to) in [
        ("waits_for_power", "POWER_UP = 14'd10240", "POWER_UP = 14'd10000"),
        ("refreshes_first", "FIRST_REFRESHES = 4'd8", "FIRST_REFRESHES = 4'd7"),
        ("rests_a_cycle", "ACCESS_AT = 9'd1", "ACCESS_AT = 9'd0"),
        ("rests_after_refresh", "LAST_STEP = 9'd263", "LAST_STEP = 9'd262"),
        ("whole_pages", "STOP_AT = 9'd257", "STOP_AT = 9'd256"),
        ("drives_writes_alone", "drive <= writing;", "drive <= !writing;"),
        ("refreshes_in_time", "REFRESH_AT: command", "REFRESH_AT: if (refreshes != 0) command"),
    ] {
        SDRAM.refutes("waterfall", claim, ("SDRAM_Controller", from, to), FIRST_BURST);
    }
}

#[test]
fn the_uart_sends_whole_frames_and_comes_to_rest() {
    UART.holds("waterfall");
    let covers =
        ["a_byte_ends", "a_byte_breaks_off"].map(|cover| (cover, Search::Simulation(4700, UART_RECEIVING)));
    UART.reaches("waterfall", &covers);
}

#[test]
fn broken_uarts_are_refuted() {
    for (claim, edit) in [
        ("sends_the_frame", ("UART_Transmitter", "LAST_CYCLE = 9'd437", "LAST_CYCLE = 9'd436")),
        ("comes_to_rest", ("UART_Receiver", "bits_seen >= STOP_BIT", "1'b0")),
    ] {
        UART.refutes("waterfall", claim, edit, Search::Simulation(4700, UART_RECEIVING));
    }
}

#[test]
fn the_mouse_moves_only_by_sound_reports() {
    MOUSE.holds("waterfall");
    MOUSE.reaches("waterfall", &[("it_moves", Search::Solver)]);
}

#[test]
fn broken_mice_are_refuted() {
    for (claim, from, to) in [
        ("is_a_sound_report", "moved <= !overflowed", "moved <= 1'b1"),
        ("gives_its_bytes", "{code[5], dy", "{code[4], dy"),
        ("enables_a_mouse_alone", " && !lost", ""),
        ("starts_over", " || asked_again", ""),
        ("keeps_its_bytes", "enable <= code != ACKNOWLEDGED;", "expects <= 3'd0;"),
    ] {
        MOUSE.refutes("waterfall", claim, ("PS2_Mouse", from, to), Search::Solver);
    }
}

#[test]
fn reset_waits_for_the_lock_to_settle() {
    RESET.holds("classic");
    RESET.reaches("classic", &[("it_ends", Search::Simulation(4100, &[]))]);
}

/// No pin shows how long reset lasts, so the mutants that shorten it are put to this.
pub fn refutes_reset(edit: Edit) -> bool {
    RESET.modules.contains(&edit.0)
        && RESET.breaks("classic", Some(edit), &only("waits_for_lock"), Search::Solver)
}

#[test]
fn a_hasty_reset_is_refuted() {
    assert!(refutes_reset(("Reset_Delay", "locked_for == SETTLED", "1'b1")));
}
