//! RAM and ROM in the shape that Quartus maps to memory blocks: one clock, a registered read and no reset. Each is
//! exactly as deep as needed. The back end recognises them by their `depth` and their ports, and writes their Verilog
//! itself.

use num_bigint::BigUint;
use rust_hdl::prelude::*;

use super::constant::Const;
use super::note::{HandWritten, Note};

/// A RAM of `D`-bit words behind `A`-bit addresses, with one port to write and one to read.
///
/// The chip may give anything for a read of the word that is being written. Simulators give the old word's complement,
/// so that a design which relies on such a read fails in them too.
#[derive(LogicBlock, Default)]
pub struct Ram<const D: usize, const A: usize> {
    about: HandWritten,
    depth: Const<Bits<64>>,
    file: Const<Bit>,
    purpose: Const<Bit>,
    /// The clock of both ports.
    pub clock: Signal<In, Clock>,
    /// Writes `write_data` to `write_address` in this cycle.
    pub write: Signal<In, Bit>,
    /// The place of the word to write. An address beyond the last word may write anywhere.
    pub write_address: Signal<In, Bits<A>>,
    /// The word to write.
    pub write_data: Signal<In, Bits<D>>,
    /// Reads the word at `read_address`.
    pub read: Signal<In, Bit>,
    /// The place of the word to read. An address beyond the last word may give anything.
    pub read_address: Signal<In, Bits<A>>,
    /// The word that was read, from the cycle after `read` until the next read.
    pub data: Signal<Out, Bits<D>>,
    _words: Vec<Bits<D>>,
}

impl<const D: usize, const A: usize> Ram<D, A> {
    /// A RAM of `depth` words, which are unknown until they are written. `name` and `summary` are for its Verilog
    /// module.
    pub fn new(name: &str, summary: &str, depth: usize) -> Self {
        Self {
            about: HandWritten::module(name, summary),
            depth: Const::number(depth),
            _words: vec![Bits::default(); depth],
            ..Self::default()
        }
    }

    /// A RAM that holds `words` at power-up. A reset does not bring them back.
    pub fn with_contents(name: &str, summary: &str, words: Vec<impl Into<BigUint>>) -> Self {
        let depth = words.len();
        let (file, _words) = contents(name, words);
        Self { file, _words, ..Self::new(name, summary, depth) }
    }

    /// Declares that its words last from frame to frame. They are the part of the model's state that the layout's
    /// `Region::ram` has under this name.
    pub fn holding(self, state: &str) -> Self {
        Self { purpose: Const::noted(false, Note::Label(state.to_owned())), ..self }
    }

    /// Declares that it is a queue's, so that only the words between the head and the tail matter.
    pub(crate) fn of_queue(self) -> Self {
        Self { purpose: Const::noted(false, Note::Queue), ..self }
    }

    /// Declares that its words and its `data` do not matter at the end of a frame, like a [`Scratch`](super::Scratch)
    /// register.
    pub fn scratch(self) -> Self {
        Self { purpose: Const::noted(false, Note::Scratch), ..self }
    }
}

impl<const D: usize, const A: usize> Logic for Ram<D, A> {
    fn update(&mut self) {
        if !self.clock.pos_edge() {
            return;
        }
        let written = self.write.val().then(|| self.write_address.val());
        if self.read.val() {
            let word = word_at(&self._words, self.read_address.val());
            self.data.next = if written == Some(self.read_address.val()) { !word } else { word };
        }
        if let Some(word) = written.and_then(|address| self._words.get_mut(address.index())) {
            *word = self.write_data.val();
        }
    }

    fn connect(&mut self) {
        self.data.connect();
    }
}

/// A table of `D`-bit words behind `A`-bit addresses.
#[derive(LogicBlock, Default)]
pub struct Rom<const D: usize, const A: usize> {
    about: HandWritten,
    depth: Const<Bits<64>>,
    file: Const<Bit>,
    purpose: Const<Bit>,
    /// The clock of its read port.
    pub clock: Signal<In, Clock>,
    /// Reads the word at `address`.
    pub read: Signal<In, Bit>,
    /// The place of the word to read. An address beyond the last word may give anything.
    pub address: Signal<In, Bits<A>>,
    /// The word that was read, from the cycle after `read` until the next read.
    pub data: Signal<Out, Bits<D>>,
    _words: Vec<Bits<D>>,
}

impl<const D: usize, const A: usize> Rom<D, A> {
    /// A table of `words`, each an unsigned integer or `Bits`. `name` and `summary` are for its Verilog module.
    pub fn new(name: &str, summary: &str, words: Vec<impl Into<BigUint>>) -> Self {
        let (about, depth) = (HandWritten::module(name, summary), Const::number(words.len()));
        let (file, _words) = contents(name, words);
        Self { about, depth, file, _words, ..Self::default() }
    }

    /// Declares that its `data` does not matter at the end of a frame, like a [`Scratch`](super::Scratch) register.
    pub fn scratch(self) -> Self {
        Self { purpose: Const::noted(false, Note::Scratch), ..self }
    }
}

impl<const D: usize, const A: usize> Logic for Rom<D, A> {
    fn update(&mut self) {
        if self.clock.pos_edge() && self.read.val() {
            self.data.next = word_at(&self._words, self.address.val());
        }
    }

    fn connect(&mut self) {
        self.data.connect();
    }
}

/// The data file, and the words for rust-hdl's simulator. The file keeps a word that is too wide, so that the back
/// end can refuse it.
fn contents<const D: usize>(name: &str, words: Vec<impl Into<BigUint>>) -> (Const<Bit>, Vec<Bits<D>>) {
    let words: Vec<BigUint> = words.into_iter().map(Into::into).collect();
    let text = words.iter().map(|word| format!("{word:x}\n")).collect();
    // Not .hex, which Quartus takes for Intel's format.
    let file = Const::noted(false, Note::DataFile { path: format!("rtl/{name}.mem"), text });
    let fit = |word: BigUint| if word.bits() <= D as u64 { word.into() } else { Bits::default() };
    (file, words.into_iter().map(fit).collect())
}

/// An address beyond the last word may give anything.
fn word_at<const D: usize, const A: usize>(words: &[Bits<D>], address: Bits<A>) -> Bits<D> {
    words.get(address.index()).copied().unwrap_or_default()
}
