//! The model of the board's self-test, and the two chords (buttons pressed together) that start it and reset the design.

use crate::Lights;
use crate::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};

const CRC_32: u32 = 0x04C1_1DB7;

/// The progress of a self-test.
///
/// A test restarts the design, runs it for some frames with the controls locked, and then stops it. Meanwhile the
/// design folds its results into a 32-bit checksum, the *signature*, which the displays show at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfTest {
    frames: u32,
    /// This is 0 in normal play and 1 in the frame that restarts the design. It then counts frames until the test is over.
    age: u32,
    signature: u32,
}

impl SelfTest {
    /// The mask of the buttons that start a test: KEY1 and KEY2.
    pub const CHORD: u8 = 1 << KEY_UP | 1 << KEY_DOWN;
    /// The mask of the buttons that reset the design and end any test: KEY0 and KEY3.
    pub const RESET_CHORD: u8 = 1 << KEY_LEFT | 1 << KEY_RIGHT;

    /// Makes a test that has not begun, and that will run for this many `frames` after the restart.
    pub fn lasting(frames: u32) -> Self {
        Self { frames, age: 0, signature: 0 }
    }

    /// Moves on by one frame in which these `buttons` are pressed, and returns whether they restart the design. If
    /// both chords are pressed, the reset wins.
    pub fn advance(&mut self, buttons: u8) -> bool {
        let [resets, starts] = [Self::RESET_CHORD, Self::CHORD].map(|chord| buttons & chord == chord);
        if resets || starts {
            (self.age, self.signature) = (u32::from(!resets), 0);
        } else if self.has_begun() && !self.is_over() {
            self.age += 1;
        }
        resets || starts
    }

    /// Whether a test has been started since the last reset. This stays true once the test is over.
    pub fn has_begun(&self) -> bool {
        self.age > 0
    }

    /// Whether this frame is one that the test checks: the restart is past, and the test is not over.
    pub fn is_running(&self) -> bool {
        self.age > 1 && !self.is_over()
    }

    /// Whether the test has run all its frames, so that the design must stand still.
    pub fn is_over(&self) -> bool {
        self.age > self.frames + 1
    }

    /// Folds `words` into the signature, in order. The hardware must fold the same words in the same order.
    pub fn absorb(&mut self, words: impl IntoIterator<Item = u16>) {
        self.signature = words.into_iter().fold(self.signature, Self::fold);
    }

    /// Folds one more word into a signature: it shifts the signature once as a CRC-32 does, and XORs the word in.
    pub fn fold(signature: u32, word: impl Into<u32>) -> u32 {
        signature << 1 ^ ((signature >> 31) * CRC_32) ^ word.into()
    }

    /// The checksum of the words absorbed since the test began.
    pub fn signature(&self) -> u32 {
        self.signature
    }

    /// What the displays show during and after a test: dashes, and then the signature in hex. It is `None` in normal play.
    pub fn text(&self) -> Option<String> {
        self.has_begun()
            .then(|| if self.is_over() { format!("{:08X}", self.signature) } else { "-".repeat(8) })
    }

    /// The lights of a design that, in normal play, displays a five-digit `count`, with a `P` while it is paused.
    /// Once a test has begun, the displays show its [`text`](Self::text).
    pub fn lights(&self, count: usize, is_paused: bool) -> Lights {
        let in_play = || format!("{}  {count:05}", if is_paused { 'P' } else { ' ' });
        Lights { leds: 0, text: self.text().unwrap_or_else(in_play) }
    }

    /// Rebuilds a test of this length from its [`state`](Self::state). `register` returns the value of the state
    /// register of a given name.
    pub fn restored(&self, register: impl Fn(&str) -> u32) -> Self {
        Self { age: register("test age").min(self.frames + 2), signature: register("signature"), ..*self }
    }

    /// The test's part of a design's state, under the names of the hardware's state registers.
    pub fn state(&self) -> [(&'static str, u32); 2] {
        [("test age", self.age), ("signature", self.signature)]
    }
}
