//! The SDRAM's pin model finds each fault in the controller, and the self-test finds each in the wiring.

use sandgate_base::{Input, SelfTest};
use sandgate_sim::engine::Simulator;
use sandgate_sim::pins::sram::StuckLines;
use sandgate_sim::testbench::Request;
use sandgate_waterfall::facts::SELF_TEST_FRAMES;

use super::rig::{Rig, sound};
use crate::common::faulty::{Fault, assert_engines_agree};
use crate::common::{Desk, project, scene};

/// Each is a rule's message, the controller's text with an expression marked, and what replaces that to break the rule.
#[rustfmt::skip]
const FAULTS: [(&str, &str, &str); 24] = [
    ("within 200 us", "waited == «POWER_UP»", "14'd10000"),
    ("CKE fell", "cke <= «1'b1»", "!write_pop"),
    ("fewer than eight refreshes", "refreshes <= «FIRST_REFRESHES»", "4'd7"),
    ("the mode is not", "address <= «MODE»", "12'h37"),
    ("with a bank pin high", "bank <= «2'd0»", "2'd2"),
    ("before the mode was set", "command <= «SET_MODE»", "NOP"),
    ("(tMRD)", "command <= «NOP»", "command == SET_MODE ? REFRESH : NOP"),
    ("after a refresh (tRC)", "command <= «NOP»", "step == 9'd261 ? REFRESH : NOP"),
    ("(tRCD)", "«ACCESS_AT»: begin", "9'd0"),
    ("(tRAS)", "command <= «WRITE»", "PRECHARGE"),
    ("(tWR)", "command <= «STOP»", "PRECHARGE"),
    ("a mode came too soon after a precharge (tRP)", "«REFRESH_AT»: command", "9'd259"),
    ("opened too soon after a precharge (tRP)", "command <= «NOP»", "step == 9'd259 && dqm == 2'd0 ? ACTIVATE : NOP"),
    ("before all banks were precharged", "address <= «ALL_BANKS»", "address"),
    ("had one open", "command <= «NOP»", "state == STATE_BUSY && step == FIRST_WORD_AT ? ACTIVATE : NOP"),
    ("no open row", "command <= «ACTIVATE»", "NOP"),
    ("precharge by itself", "address <= «12'd0»", "ALL_BANKS"),
    ("past column 255", "command <= «STOP»", "NOP"),
    ("DQM masked", "dqm <= «2'd0»", "dqm"),
    ("nothing drove DQ", "drive <= «writing»", "1'b0"),
    ("contention", "drive <= «writing»", "1'b1"),
    ("no turnaround", "dq = «drive» ?", "drive || step == 9'd260"),
    ("64 ms without a refresh", "command <= «REFRESH»;", "dqm != 2'd0 ? REFRESH : NOP"),
    ("open for over 100 us", "step <= «step + 9'd1»", "step + {8'd0, step != PRECHARGE_AT - 9'd1 || dqm != 2'd0}"),
];

#[test]
#[ignore = "make test-slow"]
fn slow_every_planted_fault_breaks_its_own_rule_on_both_engines() {
    let project = project("waterfall", "de2");
    let faults =
        FAULTS.map(|(rule, marked, to)| (Fault::marked(&project, "SDRAM_Controller", marked, to), rule));
    let slow = (Fault::marked(&project, "UART_Transmitter", "cycle < «LAST_CYCLE»", "9'd500"), "UART: ");
    let scene = scene::parse("design = 'waterfall'\nframes = 3\ninput = { serial = '?' }");
    assert_engines_agree(&project, &scene, &Vec::from_iter(faults.into_iter().chain([slow])));
}

fn signature(simulator: &Simulator) -> String {
    let mut rig = Rig::power_up(simulator);
    let buttons = |frame: u32| Input::default().with_buttons(if frame == 0 { SelfTest::CHORD } else { 0 });
    let frames =
        (0..SELF_TEST_FRAMES + 3).map(|frame| rig.observe(Request::delivering(&buttons(frame), 0)).unwrap());
    Vec::from_iter(frames).pop().unwrap().lights.text
}

#[test]
#[ignore = "make test-slow"]
fn slow_the_self_test_shows_the_readmes_value_only_with_sound_memories() {
    let desk = Desk::new();
    desk.sandgate("gen --design waterfall --out project").exits(0);
    let is_promised =
        |simulator| desk.read("project/README.md").contains(&format!("\n    {}\n", signature(&simulator)));
    assert!(is_promised(sound()));
    let data = |line, level| StuckLines { data: Some((line, level)), address: None };
    let address = |line, level| StuckLines { address: Some((line, level)), data: None };
    for stuck in [data(0, false), address(10, false)] {
        assert!(!is_promised(Simulator { sdram_stuck: stuck, ..sound() }), "SDRAM: {stuck:?}");
    }
    for stuck in [data(15, false), address(17, true)] {
        assert!(!is_promised(Simulator { stuck, ..sound() }), "SRAM: {stuck:?}");
    }
}
