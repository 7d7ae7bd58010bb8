//! What the automaton asks of whichever memory holds the worlds.

use sandgate_hdl::kit::*;

bus! {
    /// In each line one row is fetched from the world on show, and one is stored in the other. The memory sets the pace.
    RowsOut<B> => RowsIn {
        /// The row to fetch in this line. A row that is not on the screen is skipped.
        fetch_row: Bits<10>,
        /// The row to store in this line. A row that is not on the screen is skipped.
        store_row: Bits<10>,
        /// The block to store. It must be there from the cycle after a `request` until the next.
        store_data: Bits<B>,
    }
    back {
        /// The place in its row of the block that is given or asked for, counting from the left.
        block: Bits<8>,
        /// A block that has been read, with its leftmost cell in the lowest bits.
        read_data: Bits<B>,
        /// High for one cycle when `read_data` is a block of the fetched row.
        fetched: Bit,
        /// Asks for a block of the row that is being stored.
        request: Bit,
    }
}
