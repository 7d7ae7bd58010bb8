//! A player who runs the board's self-test.

use sandgate_base::{Input, Key, SelfTest};

use super::Script;

impl Script {
    /// Starts a test of so many `frames`, and lets its signature stand for a frame before it resets the design. The
    /// keys that it presses on the way must change nothing.
    pub fn self_test(frames: u32) -> Self {
        let keys = ["space", "p", "d", "t"].into_iter().flat_map(Key::named).flat_map(Key::press);
        let inputs = [
            (1, Input::default().with_buttons(SelfTest::CHORD)),
            (2, Input::default().with_bytes(&Vec::from_iter(keys))),
            (frames + 4, Input::default().with_buttons(SelfTest::RESET_CHORD)),
        ];
        Self { description: "The self-test".to_owned(), frames: frames + 4, inputs: inputs.into() }
    }
}
