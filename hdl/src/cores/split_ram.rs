//! A RAM that uses fewer memory blocks than its next power of two would.

use crate::kit::*;

const LOWER_WORDS: usize = 512;

/// A RAM of between 512 and 768 words, built as one of 512 and one of the rest. The tools would round a single RAM up
/// to 1,024 words.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SplitRam<const D: usize> {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Writes `write_data` to `write_address` in this cycle.
    pub write: Signal<In, Bit>,
    /// The place of the word to write.
    pub write_address: Signal<In, Bits<10>>,
    /// The word to write.
    pub write_data: Signal<In, Bits<D>>,
    /// Reads the word at `read_address`. That must not be the word that is being written.
    pub read: Signal<In, Bit>,
    /// The place of the word to read.
    pub read_address: Signal<In, Bits<10>>,
    /// The word that was read, from the cycle after `read` until the next read.
    pub data: Signal<Out, Bits<D>>,
    lower: Ram<D, 9>,
    upper: Ram<D, 8>,
    read_upper: Scratch<Bit>,
}
module!(SplitRam<D> as "Split_RAM");

impl<const D: usize> SplitRam<D> {
    /// A RAM of `depth` words, which are unknown until they are written. `name` and `summary` are for the Verilog
    /// modules of its two parts.
    pub fn new(name: &str, summary: &str, depth: usize) -> Self {
        Self {
            about: About::of_width(D),
            lower: Ram::new(&format!("{name}_Lower"), summary, LOWER_WORDS),
            upper: Ram::new(&format!("{name}_Upper"), summary, depth - LOWER_WORDS),
            ..Self::default()
        }
    }

    /// Declares that its words do not matter at the end of a frame, as [`Ram::scratch`] does.
    pub fn scratch(self) -> Self {
        Self { lower: self.lower.scratch(), upper: self.upper.scratch(), ..self }
    }
}

impl<const D: usize> Logic for SplitRam<D> {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, lower, upper);
        self.lower.write.next = self.write.val() && !self.write_address.val().get_bit(9);
        self.upper.write.next = self.write.val() && self.write_address.val().get_bit(9);
        self.lower.write_address.next = self.write_address.val().get_bits::<9>(0);
        self.upper.write_address.next = self.write_address.val().get_bits::<8>(0);
        self.lower.write_data.next = self.write_data.val();
        self.upper.write_data.next = self.write_data.val();
        self.lower.read.next = self.read.val() && !self.read_address.val().get_bit(9);
        self.upper.read.next = self.read.val() && self.read_address.val().get_bit(9);
        self.lower.read_address.next = self.read_address.val().get_bits::<9>(0);
        self.upper.read_address.next = self.read_address.val().get_bits::<8>(0);
        self.data.next = self.lower.data.val();
        if self.read_upper.q.val() {
            self.data.next = self.upper.data.val();
        }
        if self.read.val() {
            self.read_upper.d.next = self.read_address.val().get_bit(9);
        }
    }
}
