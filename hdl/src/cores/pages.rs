//! How a memory is read and written: a page at a time.

use crate::kit::*;

/// How many words of 16 bits make a page.
pub const PAGE_WORDS: u64 = 256;
/// The SDRAM's page at which the SRAM's contents begin, in a design that keeps them there because the board has no
/// SRAM.
pub const SRAM_IN_SDRAM: u64 = 3 << 12;

bus! {
    /// Moves a page of 256 words to or from a memory. The words go in order, and the memory sets the pace: a client
    /// cannot stall a page once it has begun.
    PagesOut => PagesIn {
        /// Asks for a page. Keep it high, with `writes` and `page`, until a cycle in which `ready` is high too.
        valid: Bit,
        /// High to write the page, and low to read it.
        writes: Bit,
        /// The page's number.
        page: Bits<14>,
        /// The next word to write. It must be there in the cycle after `write_pop`.
        write_data: Bits<16>,
    }
    back {
        /// High if the memory accepts a request in this cycle.
        ready: Bit,
        /// High for one cycle for each word of a page that is being read.
        read_valid: Bit,
        /// The word that was read. It is valid with `read_valid`.
        read_data: Bits<16>,
        /// High for one cycle for each word of a page that is being written, a cycle before the word is needed.
        write_pop: Bit,
    }
}
