//! What Yosys can tell of a mutant.

use sandgate_gen::project::Project;
use sandgate_sim::tools::YOSYS;

use super::draw::module;
use crate::common::faulty::Fault;
use crate::common::{Run, saved};
use crate::proofs::refutes_unseen;

/// By induction: once the module's registers and outputs have agreed with the sound one's, they always do. Its
/// children count as unknown functions.
pub fn is_equivalent(project: &Project, mutant: &Fault) -> bool {
    let (desk, name, file) = (saved(project), module(&mutant.file), &mutant.file);
    desk.write("mutant.v", &mutant.planted_in(project).files[file]);
    let children =
        project.sources().filter(|child| project.files[file].contains(&format!("    {} ", module(child))));
    let children = String::from_iter(children.map(|child| format!("read_verilog -lib {child}; ")));
    let script = format!(
        "{children}read_verilog {file}; rename {name} sound; read_verilog mutant.v; rename {name} mutant; proc -norom; \
         opt_clean -purge; equiv_make sound mutant both; cd both; opt_merge; equiv_simple; equiv_induct -seq 1; \
         equiv_status -assert"
    );
    Run::of(desk.command("timeout").arg("10").arg(YOSYS.command().get_program()).args(["-q", "-p", &script]))
        .code
        == Some(0)
}

pub fn is_refuted(project: &Project, mutant: &Fault) -> bool {
    let file = &mutant.file;
    refutes_unseen((module(file), &project.files[file], &mutant.planted_in(project).files[file]))
}
