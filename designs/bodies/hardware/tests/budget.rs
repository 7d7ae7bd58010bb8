//! No frame of the rigid bodies can be late. The assembler adds up the longest way through the microcode.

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
