//! How a memory is read and written in bulk.

use crate::kit::*;

pub const PAGE_WORDS: u64 = 256;
/// Where a design streams its SRAM's banks through the SDRAM, they begin at this page.
pub const SRAM_IN_SDRAM: u64 = 3 << 12;

bus! {
    /// Moves a page of 256 words, at the memory's pace.
    PagesOut => PagesIn ("PagesIn") {
        /// Asks for a page, until `ready`.
        begins: Bit,
        writes: Bit,
        page: Bits<14>,
        /// The next word, in the cycle after `takes_word`.
        write_data: Bits<16>,
    }
    back {
        ready: Bit,
        read_valid: Bit,
        read_data: Bits<16>,
        takes_word: Bit,
    }
}
