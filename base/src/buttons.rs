//! The board's four buttons. Pressing left and right together resets a design, and up and down together start its self-test.
//!
//! Each `KEY_` constant is the number of a bit in [`Input::buttons`](crate::Input::buttons).

/// KEY0, which stands for right.
pub const KEY_RIGHT: usize = 0;
/// KEY1, which stands for up.
pub const KEY_UP: usize = 1;
/// KEY2, which stands for down.
pub const KEY_DOWN: usize = 2;
/// KEY3, which stands for left.
pub const KEY_LEFT: usize = 3;
