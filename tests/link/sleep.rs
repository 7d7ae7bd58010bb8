//! A simulation stops the clock of the link's controller while it is idle. That must change nothing.

use sandgate_sim::testbench::let_link_sleep;
use sandgate_sim::tools::YOSYS;

use crate::common::{project, saved};

const CLAIM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/proofs/sleep.v");

/// Returns Yosys's log, after any `edit` of the controller. It starts from any state at all, as after the last stir, and goes on
/// to the first cycle of sleep. Every later one has that same state.
fn prove(design: &str, edit: Option<[&str; 2]>) -> String {
    let (sound, mut project) = (project(design, "de2"), project(design, "de2"));
    let_link_sleep(&sound, &mut project.files);
    let desk = saved(&project);
    edit.into_iter().for_each(|[from, to]| desk.edit("rtl/Link_Controller.v", from, to));
    let sources = Vec::from_iter(project.sources().filter(|file| file.starts_with("rtl/Link_"))).join(" ");
    let script = format!(
        "read_verilog -icells \"{CLAIM}\"; delete $dff $memwr_v2; read_verilog {sources}; hierarchy -top Link_Controller; \
         proc -norom; flatten; opt_clean; techmap -map \"{CLAIM}\" t:$dff t:$memwr_v2; delete t:$memrd*; setundef -undriven -anyseq; \
         opt_clean; select -assert-min 40 t:$assert; sat -seq 16 -set stirs 0 -prove-asserts"
    );
    YOSYS.run(YOSYS.command().current_dir(desk.path("")).args(["-p", &script])).unwrap()
}

#[test]
fn no_register_of_the_controller_would_change_while_it_sleeps() {
    for design in ["classic", "waterfall", "bodies"] {
        assert!(prove(design, None).contains("no model found: SUCCESS!"), "{design}");
    }
}

#[test]
fn a_controller_that_sleeps_too_soon_or_through_a_tick_is_refuted() {
    for edit in [["LINGER = 4'd15", "LINGER = 4'd5"], [" || video_ticks ||", " ||"]] {
        assert!(prove("classic", Some(edit)).contains("model found: FAIL!"), "{edit:?}");
    }
}
