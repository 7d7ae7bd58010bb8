//! The two handshakes by which modules pass words one at a time.

use crate::kit::*;

bus! {
    /// Words for a receiver that may keep the sender waiting. A word passes in each cycle in which both `valid` and
    /// `ready` are high.
    StreamOut<W> => StreamIn {
        /// High while `data` is on offer.
        valid: Bit,
        /// The word.
        data: Bits<W>,
    }
    back {
        /// High if the word is taken in this cycle.
        ready: Bit,
    }
}

bus! {
    /// A stream whose receiver is always ready, because its sender cannot wait.
    FlowOut<W> => FlowIn {
        /// High for one cycle for each word.
        valid: Bit,
        /// The word, while `valid` is high.
        data: Bits<W>,
    }
}
