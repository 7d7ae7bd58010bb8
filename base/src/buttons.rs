//! The board's four buttons. Left with right resets a design, and up with down starts its self-test.

pub const COUNT: usize = 4;
pub const KEY_RIGHT: usize = 0;
pub const KEY_UP: usize = 1;
pub const KEY_DOWN: usize = 2;
pub const KEY_LEFT: usize = 3;
