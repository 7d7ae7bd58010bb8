//! The scenes and trials that must catch each mutant of this design's Verilog.

use crate::mutants::{Campaign, leg, trials};

const LISTS: [&str; 2] = [include_str!("mutants/harmless.txt"), include_str!("mutants/undecided.txt")];

#[test]
#[ignore = "takes minutes: make mutants"]
fn bodies() {
    Campaign {
        lists: LISTS,
        design: "bodies",
        after: &["classic", "waterfall"],
        course: vec![
            leg("bodies-crowd", 0, 2, 1),
            leg("designs/bodies/tests/mutants/bodies-editor", 0, 9, 3),
            leg("designs/bodies/tests/mutants/bodies-tested", 0, 3, 1),
            leg("designs/bodies/tests/mutants/bodies-tested", 15, 21, 2),
            leg("designs/bodies/tests/mutants/bodies-shades", 0, 3, 1),
            leg("bodies-crowd", 2, 5, 1),
            leg("pyramid", 60, 63, 1),
            leg("ball-pit", 100, 103, 1),
            leg("ramp", 60, 63, 1),
        ],
        // Both throw a ball.
        trials: trials::at_the_keyboard([0x32, 0x32]).into_iter().take(1).collect(),
    }
    .run();
}
