//! What the automaton asks of whichever memory holds the worlds.

use sandgate_hdl::kit::*;

bus! {
    /// In each line one row is fetched from the world on show, and one is stored in the other. The memory sets the pace.
    RowsOut<B> => RowsIn ("RowsIn") {
        /// A row past the bottom of the screen is skipped.
        fetch_row: Bits<10>,
        store_row: Bits<10>,
        /// From the cycle after a `request` until the next.
        store_data: Bits<B>,
        /// Reads {row, word} of the world on show, in a line that has no rows. An address must last two cycles.
        peek: Bit,
        peek_address: Bits<17>,
    }
    back {
        /// The block that is given or asked for, from the left.
        block: Bits<8>,
        read_data: Bits<B>,
        /// `read_data` is the fetched row's block.
        fetched: Bit,
        request: Bit,
        /// The word that was peeked at, three cycles after its address.
        peeked: Bits<16>,
    }
}
