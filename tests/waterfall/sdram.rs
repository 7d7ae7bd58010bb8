//! The SDRAM's pin model finds each fault in the controller, and the self-test finds each in the wiring.

use sandgate_model::{Input, SelfTest};
use sandgate_rules::waterfall::SELF_TEST_FRAMES;
use sandgate_sim::engine::Simulator;
use sandgate_sim::pins::sram::StuckLines;
use sandgate_sim::testbench::Request;

use crate::common::{Desk, project, with_edits};
use crate::rig::{Rig, simulator, sound};

/// Each is a rule's message, some of the controller's text, and what replaces that to break the rule.
const FAULTS: [(&str, &str, &str); 22] = [
    ("within 200 us", "waited == POWER_UP", "waited == 14'd10000"),
    ("CKE fell", "cke <= 1'b1;", "cke <= !takes_word;"),
    ("fewer than eight refreshes", "refreshes <= FIRST_REFRESHES", "refreshes <= 4'd7"),
    ("the mode is not", "address <= MODE;", "address <= 12'h37;"),
    ("before the mode was set", "command <= SET_MODE;", ""),
    ("(tMRD)", "dqm <= 2'd0;", "command <= REFRESH;"),
    ("after a refresh (tRC)", "REFRESH_AT: command", "REFRESH_AT, 9'd261: command"),
    ("(tRCD)", "ACCESS_AT: begin", "9'd0: begin"),
    ("(tRAS)", "if (writing) command <= WRITE;", "command <= PRECHARGE;"),
    ("(tWR)", "command <= STOP;", "command <= PRECHARGE;"),
    ("a mode came too soon after a precharge (tRP)", "REFRESH_AT: command", "9'd259: command"),
    (
        "opened too soon after a precharge (tRP)",
        "LAST_STEP: begin",
        "9'd259: if (dqm == 0) command <= ACTIVATE; LAST_STEP: begin",
    ),
    ("before all banks were precharged", "address <= ALL_BANKS;", ""),
    ("had one open", "FIRST_WORD_AT: read_valid <= !writing;", "FIRST_WORD_AT: command <= ACTIVATE;"),
    ("no open row", "command <= ACTIVATE;", ""),
    ("precharge by itself", "address <= 12'd0;", "address <= ALL_BANKS;"),
    ("past column 255", "command <= STOP;", ""),
    ("DQM masked", "dqm <= 2'd0;", ""),
    ("nothing drove DQ", "drive <= writing;", ""),
    ("contention", "drive <= writing;", "drive <= 1'b1;"),
    (
        "no turnaround",
        "if (step == WORDS_END_AT)",
        "if (step >= 9'd259) drive <= step == 9'd259; if (step == WORDS_END_AT)",
    ),
    (
        "64 ms without a refresh",
        "REFRESH_AT: command <= REFRESH;",
        "REFRESH_AT: if (dqm != 0) command <= REFRESH;",
    ),
];

#[test]
fn each_planted_fault_breaks_its_own_rule() {
    std::thread::scope(|scope| {
        for faults in FAULTS.chunks(FAULTS.len() / 2) {
            scope.spawn(move || faults.iter().for_each(assert_is_reported));
        }
    });
}

fn assert_is_reported(&(rule, from, to): &(&str, &str, &str)) {
    let faulty = with_edits(project("waterfall", "de2"), &[("SDRAM_Controller", from, to)]);
    let mut rig = Rig::power_up(&simulator(&faulty));
    let found = (0..5).find_map(|_| rig.observe(Request::default()).err()).map(|violation| violation.cause);
    assert!(
        found.as_ref().is_some_and(|cause| cause.starts_with("SDRAM: ") && cause.contains(rule)),
        "{rule}: {found:?}"
    );
}

fn signature(simulator: &Simulator) -> String {
    let mut rig = Rig::power_up(simulator);
    let buttons = |frame: u32| Input::default().with_buttons(if frame == 0 { SelfTest::CHORD } else { 0 });
    let frames =
        (0..SELF_TEST_FRAMES + 3).map(|frame| rig.observe(Request::delivering(&buttons(frame), 0)).unwrap());
    Vec::from_iter(frames).pop().unwrap().lights.text
}

#[test]
fn the_self_test_shows_the_readmes_value_only_with_sound_memories() {
    let desk = Desk::new();
    desk.sandgate("gen --design waterfall --out project").exits(0);
    let is_promised =
        |simulator| desk.read("project/README.md").contains(&format!("\n    {}\n", signature(&simulator)));
    assert!(is_promised(sound()));
    let data = |line, level| StuckLines { data: Some((line, level)), address: None };
    let address = |line, level| StuckLines { address: Some((line, level)), data: None };
    for stuck in [data(0, false), address(10, false)] {
        assert!(!is_promised(Simulator { sdram: Some(stuck), ..sound() }), "SDRAM: {stuck:?}");
    }
    for stuck in [data(15, false), address(17, true)] {
        assert!(!is_promised(Simulator { stuck, ..sound() }), "SRAM: {stuck:?}");
    }
}
