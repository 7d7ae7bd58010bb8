//! The scenes and trials that must catch each mutant of this design's Verilog, and of its microcode.

use sandgate_sim::engine::Span;

use crate::common::faulty::Fault;
use crate::common::{design, project, scene};
use crate::mutants::{Campaign, Leg, draw, leg, trials};

const LISTS: [&str; 2] = [include_str!("mutants/harmless.txt"), include_str!("mutants/undecided.txt")];

fn course() -> Vec<Leg> {
    vec![
        leg("bodies-crowd", 0, 2, 1),
        leg("designs/bodies/tests/mutants/bodies-editor", 0, 9, 3),
        leg("designs/bodies/tests/mutants/bodies-tested", 0, 3, 1),
        leg("designs/bodies/tests/mutants/bodies-tested", 15, 21, 2),
        leg("designs/bodies/tests/mutants/bodies-shades", 0, 3, 1),
        leg("bodies-crowd", 2, 5, 1),
        leg("bodies-joints", 0, 14, 5),
        leg("designs/bodies/tests/mutants/bodies-strained", 0, 6, 2),
        leg("designs/bodies/tests/mutants/bodies-full", 0, 2, 1),
        leg("designs/bodies/tests/mutants/bodies-torn", 0, 2, 1),
        leg("designs/bodies/tests/mutants/bodies-rounds", 0, 6, 2),
        leg("pyramid", 60, 63, 1),
        leg("ball-pit", 100, 103, 1),
        leg("ramp", 60, 63, 1),
    ]
}

#[test]
#[ignore = "takes minutes: make mutants"]
fn bodies() {
    let (project, mutants) =
        (project("bodies", "de2"), draw::of_design("bodies", &["classic", "waterfall"], 511));
    // Both keys throw a ball.
    let trials = trials::at_the_keyboard([0x32, 0x32]).into_iter().take(1).collect();
    Campaign { name: "bodies", project, mutants, course: course(), trials, lists: LISTS }.run();
}

/// Each mutant inverts the lowest bit of one field of one word, as the ROM gives it out.
#[test]
#[ignore = "takes minutes: make mutants"]
fn microcode() {
    const ROM: &str = "rtl/MicrocodeROM.v";
    const UNCHANGED: &str = "44'd0";
    let mut project = project("bodies", "de2");
    let words =
        project.files["rtl/MicrocodeROM.mem"].lines().map(|word| u64::from_str_radix(word, 16).unwrap());
    let edits = words.enumerate().flat_map(|(address, word)| {
        // Codes 7 and 15 have no source, and those from 11 on no result.
        let code = word >> 35 & 15;
        let fields = [("code", 35, true), ("first source", 0, code % 8 != 7), ("result", 28, code < 11)];
        fields.into_iter().filter(|(.., is_used)| *is_used).map(move |(field, bit, _)| Fault {
            name: format!("the {field} of word {address}, {word:011x}"),
            file: ROM.to_owned(),
            expression: 0..0,
            replacement: format!("address == {address} ? 44'd1 << {bit} : {UNCHANGED}"),
        })
    });
    let mut mutants = draw::sample(edits.collect(), 127);

    // Each gets an expression of its own to replace, which keeps the netlist small.
    let rom = project.files.get_mut(ROM).unwrap();
    let mut end = rom.find("words[address]").unwrap() + "words[address]".len();
    for mutant in &mut mutants {
        rom.insert_str(end, &format!(" ^ {UNCHANGED}"));
        end += " ^ ".len() + UNCHANGED.len();
        mutant.expression = end - UNCHANGED.len()..end;
    }
    let mut course = course();
    course.extend([leg("bodies-keys", 0, 30, 10), leg("dominoes", 90, 93, 1), leg("squares", 80, 83, 1)]);
    for (name, frames) in [("heap", 2), ("weightless", 3), ("feather", 3), ("cornered", 9)] {
        course.push(leg(
            &format!("designs/bodies/tests/mutants/bodies-{name}"),
            0,
            frames,
            frames.div_ceil(3),
        ));
    }
    let checks = design("bodies").trials(0, 36).into_iter().take(3);
    course.extend(checks.map(|(_, text)| Leg(scene::parse(&text), Span { from: 0, to: 36 }, 9)));
    Campaign { name: "microcode", project, mutants, course, trials: Vec::new(), lists: LISTS }.run();
}
