//! The scenes and trials that must catch each mutant of this design's Verilog.

use crate::mutants::{Campaign, leg, trials};

const LISTS: [&str; 2] = [include_str!("mutants/harmless.txt"), include_str!("mutants/undecided.txt")];

#[test]
#[ignore = "takes minutes: make mutants"]
fn waterfall() {
    // They move the bar, and raise the flow.
    let trials =
        trials::at_the_keyboard([0x23, 0x1E]).into_iter().chain(trials::with_a_mouse(b"dD2aW1sd2Sw"));
    Campaign {
        lists: LISTS,
        design: "waterfall",
        after: &["classic"],
        course: vec![
            leg("designs/waterfall/tests/mutants/waterfall-storm", 11, 13, 1),
            leg("designs/waterfall/tests/mutants/waterfall-corner", 0, 3, 1),
            leg("designs/waterfall/tests/mutants/waterfall-tested", 0, 3, 1),
            leg("designs/waterfall/tests/mutants/waterfall-tested", 15, 21, 2),
            leg("waterfall-keys", 0, 24, 8),
        ],
        trials: trials.collect(),
    }
    .run();
}
