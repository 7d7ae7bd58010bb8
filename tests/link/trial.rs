//! The session that `check` holds must find a fault in any part of the link.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use sandgate_base::Key;
use sandgate_sim::check::Verdict;
use sandgate_sim::script::Script;
use sandgate_sim::{Devices, link};

use crate::common::{project, scene, simulator, with_edits};

/// A module, some of its text with an expression marked, what replaces that, and words of the report.
type Fault = (&'static str, &'static str, &'static str, &'static str);

const WITH_BOTH_MEMORIES: [Fault; 18] = [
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

/// One build serves all of the `faults`, since it reads from a file which one it is to have.
pub fn assert_each_is_found(design: &str, header: &str, devices: Devices, faults: &[Fault]) {
    let choice = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("link-fault-{design}.mem"));
    let reader = format!("reg [7:0] fault [0:0]; initial $readmemh({choice:?}, fault);\nendmodule");
    let mut project = with_edits(project(design, "de2"), &[("DE2_TOP", "endmodule", &reader)]);
    for (number, (module, marked, wrong, _)) in faults.iter().enumerate() {
        let switch = format!("(DE2_TOP.fault[0] == {number} ? ({wrong}) : ");
        let [from, to] =
            [["", ""], [&switch, ")"]].map(|[open, close]| marked.replace('«', open).replace('»', close));
        project = with_edits(project, &[(module, &from, &to)]);
    }
    let simulator = simulator(&project);
    let mut scene = scene::parse(header);
    scene.script = Script::random(&mut Rng::with_seed(0), 30, &Vec::from_iter(Key::all()), devices);
    let report = |number: usize| {
        fs::write(&choice, format!("{number:x}\n")).unwrap();
        match link::trial(&simulator, &project, &scene, devices).unwrap().0 {
            Verdict::Differed(mismatch) => mismatch.to_string(),
            _ => "it passes".to_owned(),
        }
    };
    assert_eq!(report(faults.len()), "it passes");
    let reports = faults.iter().enumerate().map(|(number, fault)| (fault, report(number)));
    let wrong = Vec::from_iter(
        reports.inspect(|it| println!("{it:?}")).filter(|(fault, report)| !report.contains(fault.3)),
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "make test-slow"]
fn slow_a_fault_in_any_module_of_the_link_is_found() {
    assert_each_is_found("momentum", "rules = 'momentum'", Devices::default(), &WITH_BOTH_MEMORIES);
}
