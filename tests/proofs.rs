//! Proves the claims in proofs/ of the emitted Verilog, reaches their covers, and refutes the claims of broken
//! designs. docs/proofs.md says what they mean.

use sandgate_sim::tools::YOSYS;

use crate::common::{Desk, Edit, Run, project};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const RULE_SETS: [&str; 2] = ["classic", "pyro"];
/// Longer than the SRAM's longest phase, in half cycles.
const MAX_STEPS: u32 = 60;
const SOLVER_SECONDS: u32 = 120;

pub struct Proof {
    /// From the project's root.
    pub folder: &'static str,
    /// The board whose project has the modules.
    pub board: &'static str,
    /// The Verilog macros that the claims need, for the design of this name.
    pub facts: fn(&str) -> String,
    /// The files in that folder. The last is named after the module that makes the claims.
    pub files: &'static [&'static str],
    /// The outputs of every other module are left free.
    pub modules: &'static [&'static str],
    /// The Yosys pass that makes a step either a cycle or half of one.
    pub steps: &'static str,
}

/// What the proofs of the shared cores have in common.
pub const OF_A_CORE: Proof = Proof {
    folder: "proofs",
    board: "de2",
    facts: |_| String::new(),
    files: &[],
    modules: &[],
    steps: "async2sync",
};
pub const HALF_CYCLES: &str = "clk2fflogic";

const RESET: Proof = Proof { files: &["reset"], modules: &["Reset_Delay"], ..OF_A_CORE };
const LINK: Proof = Proof {
    files: &["link"],
    modules: &["Link_Controller", "Link_Executor", "Link_Pages", "Link_Sender"],
    ..OF_A_CORE
};
const SRAM_PORT: Proof = Proof { files: &["sram_port"], modules: &["SRAM_Port"], ..OF_A_CORE };
const PS2: Proof = Proof { files: &["ps2"], modules: &["PS2_ScanCodeReader", "PS2_Port"], ..OF_A_CORE };
const SDRAM: Proof = Proof { files: &["sdram"], modules: &["SDRAM_Controller"], ..OF_A_CORE };
const UART: Proof = Proof { files: &["uart"], modules: &["UART_Transmitter", "UART_Receiver"], ..OF_A_CORE };

/// How to look for a run that breaks a claim or reaches a cover. Both start at power-up, so what they find can
/// really happen.
#[derive(Clone, Copy)]
pub enum Search {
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
    pub fn holds(&self, rules: &str) {
        let log = self.run(
            &Desk::new(),
            rules,
            None,
            &format!("chformal -cover -remove; {}", solve("-tempinduct")),
        );
        assert!(log.contains("Induction step proven: SUCCESS!"), "not proved for {rules}:\n{}", tail(&log));
    }

    /// `covers` must be all that the proof has.
    pub fn reaches(&self, rules: &str, covers: &[(&str, Search)]) {
        let negate = format!(
            "select -assert-count {} t:$cover; techmap -map \"{ROOT}/proofs/negate_covers.v\"",
            covers.len()
        );
        for &(cover, search) in covers {
            let breaks = self.breaks(rules, None, &format!("{negate}; {}", only(cover)), search);
            assert!(breaks, "{cover} is not reached for {rules}");
        }
    }

    /// Only `claim` is checked, so that a broken lemma cannot pass for a broken claim.
    pub fn refutes(&self, rules: &str, claim: &str, edit: Edit, search: Search) {
        assert!(
            self.breaks(rules, Some(edit), &only(claim), search),
            "{claim} survives {edit:?} for {rules}"
        );
    }

    /// Whether `search` finds a run that breaks the one assertion that `commands` leave.
    pub fn breaks(&self, rules: &str, edit: Option<Edit>, commands: &str, search: Search) -> bool {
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
        let project = project(rules, self.board);
        project.files.iter().for_each(|(path, text)| desk.write(path, text));
        let path = |module: &str| format!("rtl/{module}.v");
        if let Some((module, from, to)) = edit {
            desk.edit(&path(module), from, to);
        }

        let all = project.sources().collect::<Vec<_>>().join(" ");
        let kept = self.modules.iter().map(|module| path(module)).collect::<Vec<_>>().join(" ");
        let claims: String =
            self.files.iter().map(|name| format!(" \"{ROOT}/{}/{name}.sv\"", self.folder)).collect();
        let (top, facts, steps) = (self.top(), (self.facts)(rules), self.steps);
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

pub fn only(assertion: &str) -> String {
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
    assert!(!PS2.breaks(
        "classic",
        None,
        &only("drops_part_frame"),
        Search::Simulation(10_200, PS2_RECEIVING)
    ));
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
    SDRAM.holds("momentum");
    SDRAM.reaches("momentum", &[("a_burst_ends", FIRST_BURST)]);
}

#[test]
fn broken_sdram_controllers_are_refuted() {
    for (claim, from, to) in [
        ("waits_for_power", "POWER_UP = 14'd10240", "POWER_UP = 14'd10000"),
        ("refreshes_first", "FIRST_REFRESHES = 4'd8", "FIRST_REFRESHES = 4'd7"),
        ("rests_a_cycle", "ACCESS_AT = 9'd1", "ACCESS_AT = 9'd0"),
        ("rests_after_refresh", "REFRESH_AT + 9'd3", "REFRESH_AT + 9'd2"),
        ("whole_pages", "STOP_AT: begin", "STOP_AT - 9'd1: begin"),
        ("drives_writes_alone", "drive <= writing;", "drive <= !writing;"),
        ("refreshes_in_time", "REFRESH_AT: command", "REFRESH_AT: if (refreshes != 0) command"),
    ] {
        SDRAM.refutes("momentum", claim, ("SDRAM_Controller", from, to), FIRST_BURST);
    }
}

#[test]
fn the_uart_sends_whole_frames_and_comes_to_rest() {
    UART.holds("classic");
    let covers =
        ["a_byte_ends", "a_byte_breaks_off"].map(|cover| (cover, Search::Simulation(4700, UART_RECEIVING)));
    UART.reaches("classic", &covers);
}

#[test]
fn broken_uarts_are_refuted() {
    for (claim, edit) in [
        ("sends_the_frame", ("UART_Transmitter", "LAST_CYCLE = 9'd437", "LAST_CYCLE = 9'd436")),
        ("comes_to_rest", ("UART_Receiver", "bits_seen >= STOP_BIT", "1'b0")),
    ] {
        UART.refutes("classic", claim, edit, Search::Simulation(4700, UART_RECEIVING));
    }
}

#[test]
fn reset_waits_for_the_lock_to_settle() {
    RESET.holds("classic");
    RESET.reaches("classic", &[("it_ends", Search::Simulation(4100, &[]))]);
}

#[test]
fn the_link_and_the_srams_pins_rest_in_a_reset() {
    LINK.holds("waterfall");
    LINK.reaches("waterfall", &[("an_instruction_starts", Search::Solver)]);
    SRAM_PORT.holds("bodies");
    SRAM_PORT.reaches("bodies", &[("it_is_reset", Search::Solver)]);
}

/// The pins show little of what happens during a reset, so mutants face these claims too. Each is for one design.
const UNSEEN: [(Proof, &str, &str); 4] = [
    (RESET, "classic", "waits_for_lock"),
    (LINK, "waterfall", "rests"),
    (LINK, "waterfall", "pauses"),
    (SRAM_PORT, "bodies", "rests"),
];

/// Whether an edit breaks any of the claims that no pin shows.
pub fn refutes_unseen(edit @ (module, sound, _): Edit) -> bool {
    UNSEEN.iter().any(|(proof, design, claim)| {
        proof.modules.contains(&module)
            && project(design, proof.board).files[&format!("rtl/{module}.v")].contains(sound)
            && proof.breaks(design, Some(edit), &only(claim), Search::Solver)
    })
}

#[test]
fn what_no_pin_shows_is_refuted() {
    let edits = [
        ("Reset_Delay", "locked_for == SETTLED", "1'b1"),
        ("Link_Sender", "if (reset)", "if (1'b0)"),
        ("Link_Executor", "paused == PAUSE", "1'b1"),
        ("SRAM_Port", "access_last_drive <= 1'b0", "access_last_drive <= 1'b1"),
    ];
    for ((proof, design, claim), edit) in UNSEEN.iter().zip(edits) {
        proof.refutes(design, claim, edit, Search::Solver);
    }
}
