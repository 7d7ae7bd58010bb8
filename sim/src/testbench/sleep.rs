//! Stops the clock of the serial link's controller while it has nothing to do. A simulation would otherwise spend a third
//! of its time there.
//!
//! proofs/sleep.v proves that none of the controller's registers could change in a cycle that is left out. That is known
//! only of the Verilog that `gen` writes, so any other keeps its clock.

use sandgate_gen::project::Project;
use sandgate_hdl::cores::link::CONTROLLER;

use crate::compile::Files;

/// Puts a gate in the clock of the controller in `files`. Each engine has its own `sandgate$gate`.
pub fn let_link_sleep(project: &Project, files: &mut Files) {
    let Some(text) = files.get_mut(&format!("rtl/{CONTROLLER}.v")).filter(|_| !project.is_edited) else {
        return;
    };
    let gated = text.replace(".clock(clock)", ".clock(gated)").replace("posedge clock", "posedge gated");
    *text = gated.replace("endmodule", concat!(include_str!("alarm.v"), "endmodule"));
}
