//! Block RAM that stands in for the SRAM, on a board that has none.

use serde::{Deserialize, Serialize};

use crate::cores::pages::PAGE_WORDS;
use crate::kit::*;

/// The part of the SRAM that a design uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SramUse {
    row_bits: u32,
    row_words: usize,
}

impl SramUse {
    /// The Verilog name of [`OnChipSram`].
    pub const MODULE: &str = <OnChipSram as Described>::NAME;
    /// The Verilog name of the RAM inside that module, and the name of its instance.
    pub const BLOCKS: [&str; 2] = ["SRAM_Blocks", "blocks"];

    /// The first `row_words` words of each of the first `rows` rows. The whole SRAM has 1,024 rows of 256 words.
    pub const fn rows(rows: usize, row_words: usize) -> Self {
        Self { row_bits: rows.next_power_of_two().ilog2(), row_words }
    }

    /// Where block RAM keeps the word at this address of the SRAM, or `None` if that lies beyond the used part of its
    /// row. Rows beyond the last wrap round.
    pub fn place(self, address: usize) -> Option<usize> {
        let (row, word) = (address / PAGE_WORDS as usize, address % PAGE_WORDS as usize);
        (word < self.row_words).then_some((word << self.row_bits) + row % (1 << self.row_bits))
    }

    /// Whether block RAM has a word of its own for this address, without wrapping round.
    pub fn holds(self, address: usize) -> bool {
        self.place(address).is_some() && (address / PAGE_WORDS as usize) >> self.row_bits == 0
    }

    /// How many words of block RAM it takes. The number of rows is rounded up to a power of two.
    pub fn words(self) -> usize {
        self.row_words << self.row_bits
    }
}

/// Block RAM that takes the SRAM's addresses. It stores the words in the order {word, row}, so that short rows leave no
/// gaps.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct OnChipSram {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// The address as the SRAM would take it: a row of ten bits above a word of eight.
    pub address: Signal<In, Bits<18>>,
    /// Reads the word at `address`.
    pub read: Signal<In, Bit>,
    /// The word that was read, from the cycle after `read` until the next read.
    pub data: Signal<Out, Bits<16>>,
    /// Writes `write_data` to `address` in this cycle. A write beyond the used part of a row is ignored.
    pub write: Signal<In, Bit>,
    /// The word to write.
    pub write_data: Signal<In, Bits<16>>,
    row_bits: Const<Bits<18>>,
    row_mask: Const<Bits<18>>,
    row_words: Const<Bits<9>>,
    blocks: Ram<16, 18>,
    word: Signal<Local, Bits<8>>,
    place: Signal<Local, Bits<18>>,
}
module!(OnChipSram as "SRAM_OnChip");

impl OnChipSram {
    /// Block RAM for the part of the SRAM that is `used`.
    pub fn new(used: SramUse) -> Self {
        Self {
            row_bits: Const::number(used.row_bits),
            row_mask: Const::number((1_u32 << used.row_bits) - 1),
            row_words: Const::number(used.row_words),
            blocks: Ram::new(SramUse::BLOCKS[0], "The words that an SRAM would hold.", used.words()),
            ..Self::default()
        }
    }
}

impl Logic for OnChipSram {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, blocks);
        self.word.next = self.address.val().get_bits::<8>(0);
        self.place.next = bit_cast::<18, 8>(self.word.val()) << self.row_bits.val()
            | self.address.val() >> 8 & self.row_mask.val();
        self.blocks.read.next = self.read.val();
        self.blocks.read_address.next = self.place.val();
        self.data.next = self.blocks.data.val();
        // The link writes whole pages, and a word beyond the last could land anywhere.
        self.blocks.write.next = self.write.val() && bit_cast::<9, 8>(self.word.val()) < self.row_words.val();
        self.blocks.write_address.next = self.place.val();
        self.blocks.write_data.next = self.write_data.val();
    }
}
