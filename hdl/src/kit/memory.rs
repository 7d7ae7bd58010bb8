//! RAM and ROM in the shape that Quartus maps to memory blocks: one clock, a registered read, no reset,
//! and exactly as deep as needed.

use rust_hdl::prelude::*;

use super::constant::Const;
use super::note::{HandWritten, Note};

/// `D`-bit words behind `A`-bit addresses. Nothing may read the word being written.
#[derive(LogicBlock, Default)]
pub struct Ram<const D: usize, const A: usize> {
    about: HandWritten,
    pub clock: Signal<In, Clock>,
    pub write: Signal<In, Bit>,
    pub write_address: Signal<In, Bits<A>>,
    pub write_data: Signal<In, Bits<D>>,
    pub read: Signal<In, Bit>,
    pub read_address: Signal<In, Bits<A>>,
    pub data: Signal<Out, Bits<D>>,
    _words: Vec<Bits<D>>,
}

impl<const D: usize, const A: usize> Ram<D, A> {
    pub fn new(name: &str, summary: &str, depth: usize) -> Self {
        Self {
            about: HandWritten::module(name, summary),
            _words: vec![Bits::default(); depth],
            ..Self::default()
        }
    }
}

impl<const D: usize, const A: usize> Logic for Ram<D, A> {
    fn update(&mut self) {
        if self.clock.pos_edge() && self.read.val() {
            self.data.next = self._words[self.read_address.val().index()];
        }
        if self.clock.pos_edge() && self.write.val() {
            self._words[self.write_address.val().index()] = self.write_data.val();
        }
    }

    fn connect(&mut self) {
        self.data.connect();
    }

    fn hdl(&self) -> Verilog {
        let (top, last, used) = (D - 1, self._words.len() - 1, clog2(self._words.len()));
        let (slice, unused) = match A - used {
            0 => (String::new(), String::new()),
            _ => (
                format!("[{}:0]", used - 1),
                format!(
                    "\nwire unused = &{{1'b0, write_address[{0}:{used}], read_address[{0}:{used}]}};",
                    A - 1
                ),
            ),
        };
        Verilog::Custom(format!(
            "\
// No word is read while it is written, so Quartus need not add bypass logic.
(* ramstyle = \"no_rw_check\" *) reg [{top}:0] words [0:{last}];{unused}

always @(posedge clock) begin
    if (read) data <= words[read_address{slice}];
    if (write) words[write_address{slice}] <= write_data;
end"
        ))
    }
}

/// A table of `D`-bit words, which the project keeps in a hex file beside the Verilog.
#[derive(LogicBlock, Default)]
pub struct Rom<const D: usize, const A: usize> {
    about: HandWritten,
    file: Const<Bit>,
    pub clock: Signal<In, Clock>,
    pub read: Signal<In, Bit>,
    pub address: Signal<In, Bits<A>>,
    pub data: Signal<Out, Bits<D>>,
    _words: Vec<u8>,
    _path: String,
}

impl<const D: usize, const A: usize> Rom<D, A> {
    pub fn new(name: &str, summary: &str, words: Vec<u8>) -> Self {
        // Not .hex, which Quartus takes for Intel's format.
        let path = format!("rtl/{name}.mem");
        let text = words.iter().map(|word| format!("{word:x}\n")).collect();
        Self {
            about: HandWritten::module(name, summary),
            file: Const::noted(false, Note::DataFile { path: path.clone(), text }),
            _words: words,
            _path: path,
            ..Self::default()
        }
    }
}

impl<const D: usize, const A: usize> Logic for Rom<D, A> {
    fn update(&mut self) {
        if self.clock.pos_edge() && self.read.val() {
            self.data.next = self._words[self.address.val().index()].to_bits();
        }
    }

    fn connect(&mut self) {
        self.data.connect();
    }

    fn hdl(&self) -> Verilog {
        let (top, last, path) = (D - 1, self._words.len() - 1, &self._path);
        Verilog::Custom(format!(
            "\
reg [{top}:0] words [0:{last}];
initial $readmemh(\"{path}\", words);

always @(posedge clock) begin
    if (read) data <= words[address];
end"
        ))
    }
}
