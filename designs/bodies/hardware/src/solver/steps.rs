//! The solver's timetable. A contact takes one step in each cycle, and each constant has a bit for each of its steps.
//!
//! ```text
//! step    0      1-6           5-10          11-21            22-26        27-32             33-35
//!         read   weigh travel  weigh speeds  find the normal  kick along   weigh the         kick across
//!                into 2 gaps   at 2 points   impulses         the normal   sliding, and      the normal
//!                                                                          find the friction
//! ```
//!
//! A pass that pushes has no friction, so it ends a contact in step 26. Either way, the second body is written back during
//! the next contact's step 0.

/// The number of steps, and the number in a pass that pushes.
pub const STEPS: usize = 36;
pub const PUSH_STEPS: usize = 27;

const fn at(mut steps: &[usize]) -> u64 {
    let mut mask = 0;
    while let [step, rest @ ..] = steps {
        (mask, steps) = (mask | 1 << *step, rest);
    }
    mask
}

/// The reads of each body. The last one is for a bounce, which changes the body's earlier speed too.
pub const READS_FIRST: u64 = at(&[1, 5, 33]);
pub const READS_SECOND: u64 = at(&[2, 6, 34]);
pub const TAKES_TRAVEL: u64 = at(&[2, 3]);
pub const TAKES_SPEED: u64 = at(&[6, 7]);
pub const SWAPS: u64 = at(&[4, 5, 8, 9, 10, 27, 28]);
pub const KICKS: u64 = at(&[23, 24, 25, 26, 34, 35]);
pub const STARTS_SUM: u64 = at(&[4, 6, 8, 10, 28]);
/// The steps before those that multiply by the first body's gradient, by the second point's, and by the tangent's.
pub const AIMS_FIRST: u64 = at(&[2, 4, 6, 8, 21, 23, 26, 32]);
pub const AIMS_SECOND_POINT: u64 = at(&[4, 5, 8, 9, 23, 24]);
pub const AIMS_ACROSS: u64 = at(&[26, 27, 32, 33]);
pub const MULTIPLIES: u64 = at(&[10, 12, 14, 15, 16, 17, 20, 30]);
pub const SHARES: u64 = at(&[21, 23, 32]);
pub const GIVES_THE_REST: u64 = at(&[22, 24, 33]);

/// The steps in which each of these is worked out. The second point's gap and speed come two steps after the first's.
pub const GAP: usize = 6;
pub const SPEED: usize = 10;
pub const ERRORS: usize = 14;
pub const HELP: usize = 15;
pub const DIFFERENCE: usize = 16;
pub const CANDIDATES: usize = 17;
pub const CHOICE: usize = 18;
pub const LIMIT: usize = 19;
pub const FIRST_IMPULSE: usize = 20;
pub const SECOND_IMPULSE: usize = 21;
pub const LOAD: usize = 22;
pub const GRIP: usize = 23;
pub const SLIDING: usize = 30;
pub const FRICTION: usize = 31;
pub const TANGENT_IMPULSE: usize = 32;
