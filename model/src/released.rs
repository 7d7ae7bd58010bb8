//! The paths that released items had.

pub use crate::sand::{Controls, Game, Keyboard, Method, Mode, World, chances, self_test_signature};
