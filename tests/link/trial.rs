//! The session that `check` holds must find a fault in any part of the link.

use fastrand::Rng;
use sandgate_base::Key;
use sandgate_sim::check::Verdict;
use sandgate_sim::script::Script;
use sandgate_sim::{Devices, link};

use crate::common::faulty::{Fault, in_turn};
use crate::common::{project, scene};

/// A module, some of its text with an expression marked, what replaces that, and words of the report.
type Case = (&'static str, &'static str, &'static str, &'static str);

const WITH_BOTH_MEMORIES: [Case; 18] = [
    ("Link_CRC", "remainder <= «32'd4294967295»", "32'd0", "the greeting: the board does not answer"),
    ("Link_Receiver", "is_sound <= «crc_remainder == RESIDUE»", "1'b1", "writing the registers"),
    ("Link_Sender", "length <= «length + 8'd1»", "length + 8'd2", "the greeting"),
    ("Link_Controller", "signature_value : «IDENTITY»", "~IDENTITY", "the wrong identity"),
    ("Link_Controller", "was_busy ? «BUSY»", "IDLE", "the serial link fails"),
    ("Link_Controller", "«sender_length >= room»", "1'b0", "the room that it is given"),
    ("Link_Executor", "if («word != last_number»)", "1'b1", "repeating a request"),
    ("Link_Executor", "holding <= «length == 8'd1»", "1'b1", "does not refuse a request"),
    ("Link_Executor", "plays <= «1'b1»", "1'b0", "a picture's signature"),
    ("Link_Executor", "                            plays <= «1'b0»", "plays", "the release"),
    ("Link_Pages", "«even_data != odd_data»", "1'b0", "reading the memory"),
    (
        "Link_RAM",
        "words[«write_address»] <=",
        "write_address == 8'd200 ? 8'd201 : write_address",
        "writing the memory",
    ),
    ("Link_Signature", "{8'd0, «word»}", "word & 24'h7fffff", "a picture's signature"),
    ("Link_Player", "buttons <= «order_argument[3:0]»", "4'd0", "a picture's signature"),
    ("Link_Player", "{«switches[11:0]», order", "12'd0", "the serial link fails"),
    ("Link_Player", "typed = «is_given»", "1'b0", "the serial link fails"),
    (
        "Serial_Link",
        "sdram_write_data = «sram_write_data»",
        "sram_write_data & 16'h7fff",
        "writing the memory",
    ),
    ("Troll_Controller", "state_out = «ticks[3]»", "!ticks[3]", "reading the registers"),
];

pub fn assert_each_is_found(design: &str, header: &str, devices: Devices, cases: &[Case]) {
    let (project, mut scene) = (project(design, "de2"), scene::parse(header));
    scene.script = Script::random(&mut Rng::with_seed(0), 30, &Vec::from_iter(Key::all()), devices);
    let faults =
        cases.iter().map(|(module, marked, wrong, _)| Fault::marked(&project, module, marked, wrong));
    let reports = in_turn(&project, &Vec::from_iter(faults), |simulator| {
        match link::trial(simulator, &project, &scene, devices).unwrap().0 {
            Verdict::Differed(mismatch) => Some(mismatch.to_string()),
            _ => None,
        }
    });
    let wrong = cases
        .iter()
        .zip(reports)
        .filter(|(case, report)| report.as_ref().is_none_or(|it| !it.contains(case.3)));
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_fault_in_any_module_of_the_link_is_found() {
    assert_each_is_found("momentum", "rules = 'momentum'", Devices::default(), &WITH_BOTH_MEMORIES);
}
