//! A script that runs the board's self-test.

use sandgate_base::{Input, Key, SelfTest};

use super::Script;

impl Script {
    /// Makes a script that starts the self-test, which must last `frames` frames. It lets the test's signature stand
    /// for a frame, and then resets the design. It also presses some keys during the test, which the design must
    /// ignore.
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
