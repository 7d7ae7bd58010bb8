//! No frame of the rigid bodies can be late. The assembler adds up the longest way through the microcode.

use bodies_facts::{MAX_BODIES, MAX_PAIRS, WALLS};

const LINE: usize = 1600;

#[test]
fn the_longest_frame_is_over_before_the_next_begins() {
    let budget = bodies_hardware::budget();
    println!("{budget:?}: {} cycles", budget.frame());
    // The testbench reads the state with the last visible pixel, which is within a line of the frame's end.
    assert!(budget.frame() < 524 * LINE, "{budget:?}");
    // The first line is made during the last of the 45 blank ones.
    assert!(budget.drawing < 44 * LINE, "{budget:?}");
}

/// That is why a frame of several rounds is no longer than the longest of one.
#[test]
fn a_body_costs_a_round_less_than_the_pair_that_it_displaces() {
    let (budget, records) = (bodies_hardware::budget(), WALLS.len() + MAX_BODIES);
    let search = records * (records + 1);
    assert!((budget.moving + search) / MAX_BODIES < (budget.contacts - search) / MAX_PAIRS, "{budget:?}");
}
