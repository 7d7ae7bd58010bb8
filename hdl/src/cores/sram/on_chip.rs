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
    pub const MODULE: &str = <OnChipSram as Described>::NAME;
    /// The module and the instance of the RAM inside that.
    pub const BLOCKS: [&str; 2] = ["SRAM_Blocks", "blocks"];

    /// The first `row_words` of each of the first `rows`, of which the SRAM has 1,024 with 256 words each.
    pub const fn rows(rows: usize, row_words: usize) -> Self {
        Self { row_bits: rows.next_power_of_two().ilog2(), row_words }
    }

    /// Where block RAM keeps the word at this address. Rows beyond the last wrap round.
    pub fn place(self, address: usize) -> Option<usize> {
        let (row, word) = (address / PAGE_WORDS as usize, address % PAGE_WORDS as usize);
        (word < self.row_words).then_some((word << self.row_bits) + row % (1 << self.row_bits))
    }

    pub fn holds(self, address: usize) -> bool {
        self.place(address).is_some() && (address / PAGE_WORDS as usize) >> self.row_bits == 0
    }

    pub fn words(self) -> usize {
        self.row_words << self.row_bits
    }
}

/// Block RAM that takes the SRAM's addresses. It is in the order {word, row}, so short rows leave no gaps.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct OnChipSram {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub address: Signal<In, Bits<18>>,
    pub read: Signal<In, Bit>,
    /// From the cycle after.
    pub data: Signal<Out, Bits<16>>,
    pub write: Signal<In, Bit>,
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
