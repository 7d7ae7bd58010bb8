//! What simulation hides is found by reading the project. These tests build no simulator, and so are quick.

mod clocks;
mod constraints;
mod nets;
mod text;

use std::error::Error;
use std::fs;

use sandgate_constraints::PllKind;
use sandgate_gen::inspect::inspect;
use sandgate_gen::project::Project;
use sandgate_sim::structure::{self, Circuit, OpenedProject, Storage, for_simulation, for_synthesis};

use crate::common::{project, replace, saved, with_edits};

/// A file or a module, some of its text, and what replaces that. With [`ALL`] the file is written anew, and with
/// [`END`] it is added to.
type Edit<'a> = (&'a str, &'a str, &'a str);
const ALL: &str = "all of it";
const END: &str = "its end";

const QSF: &str = "sandgate.qsf";
const SDC: &str = "sandgate.sdc";
const LPF: &str = "sandgate.lpf";
const PLL: &str = "VGA_PLL";
const POWER: &str = "Reset_Delay";
const CIRCLE: &str = "rtl/CircleROM.mem";
const FILLED_FIRST: Edit =
    ("CircleROM", "initial $", "integer i; initial for (i = 0; i < 512; i = i + 1) words[i] = 0; initial $");

#[track_caller]
fn open(project: &Project, edits: &[Edit]) -> OpenedProject {
    let desk = saved(project);
    for &(file, from, to) in edits {
        let file = if file.contains('.') { file.to_owned() } else { format!("rtl/{file}.v") };
        let text = fs::read_to_string(desk.path(&file)).unwrap_or_default();
        match from {
            ALL => desk.write(&file, to),
            END => desk.write(&file, text + to + "\n"),
            _ => desk.write(&file, replace(&text, from, to)),
        }
    }
    structure::open::<Box<dyn Error>>(&inspect(&desk.path("")).unwrap(), project).unwrap()
}

/// Makes all the edits at once, and looks for the words beside each.
#[track_caller]
fn assert_found(project: &Project, cases: &[(Edit, &str)]) {
    let faults = open(project, &Vec::from_iter(cases.iter().map(|(edit, _)| *edit))).faults.join("\n");
    for (edit, words) in cases {
        assert!(faults.contains(words), "{edit:?} does not give `{words}`, but:\n{faults}");
    }
}

#[track_caller]
fn assert_each_found(project: &Project, cases: &[(Edit, &str)]) {
    cases.chunks(1).for_each(|case| assert_found(project, case));
}

#[track_caller]
fn assert_sound(project: &Project, edits: &[Edit]) -> Project {
    let OpenedProject { project, faults } = open(project, edits);
    assert_eq!(faults.join("\n"), "");
    project
}

/// The edits that suit any design on any board.
fn assert_common_faults_are_found(project: &Project) {
    let (top, oscillator) = (project.board().top.as_str(), &project.board().clock.port);
    let bypass = format!(".clock({oscillator})");
    assert_eq!(structure::faults(project).unwrap(), [""; 0]);
    assert_found(
        project,
        &[
            (
                (top, ".clock(pll_c0)", &bypass),
                &format!("the system's clock, but it comes from the pin {oscillator}"),
            ),
            ((top, "endmodule", "assign pll_locked = 1'b1; endmodule"), "pll_locked has two drivers"),
            ((POWER, "running <= 1'b0", "running <= 1'bx"), "running is given x"),
        ],
    );
    let (sound, slower) = match project.board().family.pll {
        PllKind::Ehxplll => (".CLKOS_DIV(", ".CLKOS_DIV(2 * "),
        PllKind::AlteraPll => ("frequency0(\"50.4", "frequency0(\"25.2"),
        _ => (".clk0_divide_by(", ".clk0_divide_by(2 * "),
    };
    assert_found(project, &[((PLL, sound, slower), "whose dividers give 25.")]);
}
