//! The board's two chords, and the self-test that one of them starts.

use crate::Lights;
use crate::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};

const CRC_32: u32 = 0x04C1_1DB7;

/// A test restarts the design, runs it for some frames with the controls locked, and then stops it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfTest {
    frames: u32,
    /// 0 in play, 1 in the frame that restarts, and so on until it is over.
    age: u32,
    signature: u32,
}

impl SelfTest {
    /// The buttons that start it.
    pub const CHORD: u8 = 1 << KEY_UP | 1 << KEY_DOWN;
    pub const RESET_CHORD: u8 = 1 << KEY_LEFT | 1 << KEY_RIGHT;

    pub fn lasting(frames: u32) -> Self {
        Self { frames, age: 0, signature: 0 }
    }

    /// Takes a frame's buttons, and says whether they restart the design.
    pub fn advance(&mut self, buttons: u8) -> bool {
        let [resets, starts] = [Self::RESET_CHORD, Self::CHORD].map(|chord| buttons & chord == chord);
        if resets || starts {
            (self.age, self.signature) = (u32::from(!resets), 0);
        } else if self.has_begun() && !self.is_over() {
            self.age += 1;
        }
        resets || starts
    }

    pub fn has_begun(&self) -> bool {
        self.age > 0
    }

    /// In the frames that it checks.
    pub fn is_running(&self) -> bool {
        self.age > 1 && !self.is_over()
    }

    pub fn is_over(&self) -> bool {
        self.age > self.frames + 1
    }

    pub fn absorb(&mut self, words: impl IntoIterator<Item = u16>) {
        self.signature = words.into_iter().fold(self.signature, Self::fold);
    }

    /// Folds one more word into a signature.
    pub fn fold(signature: u32, word: impl Into<u32>) -> u32 {
        signature << 1 ^ ((signature >> 31) * CRC_32) ^ word.into()
    }

    pub fn signature(&self) -> u32 {
        self.signature
    }

    /// What the displays show from the start of a test on: dashes, and then the signature.
    pub fn text(&self) -> Option<String> {
        self.has_begun()
            .then(|| if self.is_over() { format!("{:08X}", self.signature) } else { "-".repeat(8) })
    }

    /// The same for a design whose displays show a `count` and a pause in play.
    pub fn lights(&self, count: usize, is_paused: bool) -> Lights {
        let in_play = || format!("{}  {count:05}", if is_paused { 'P' } else { ' ' });
        Lights { leds: 0, text: self.text().unwrap_or_else(in_play) }
    }

    /// This test, once its [`state`](Self::state) has the values that `register` gives for their names.
    pub fn restored(&self, register: impl Fn(&str) -> u32) -> Self {
        Self { age: register("test age").min(self.frames + 2), signature: register("signature"), ..*self }
    }

    /// Its part of a design's state, by the names that the hardware holds it under.
    pub fn state(&self) -> [(&'static str, u32); 2] {
        [("test age", self.age), ("signature", self.signature)]
    }
}
