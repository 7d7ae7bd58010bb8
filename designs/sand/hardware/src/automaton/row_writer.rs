use sandgate_hdl::kit::*;

use super::row_reader::line_ram;

/// A double buffer for finished rows. It packs one row's cells into blocks, in either direction, while it hands the row
/// before to the memory.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct RowWriter<const W: usize, const B: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High while the cells come from right to left. It toggles with each row, so it also picks the buffer's half.
    pub reverse: Signal<In, Bit>,
    /// High for one cycle to take in `element`. A row's cells must come in order.
    pub write: Signal<In, Bit>,
    /// That cell's column.
    pub x: Signal<In, Bits<10>>,
    /// The finished cell.
    pub element: Signal<In, Bits<W>>,
    /// Reads a block of the row before.
    pub read: Signal<In, Bit>,
    /// That block's place in its row, counting from the left.
    pub block: Signal<In, Bits<8>>,
    /// The block, from the cycle after `read` until the next read. Its leftmost cell is in the lowest bits.
    pub block_data: Signal<Out, Bits<B>>,
    line: Ram<B, 9>,
    gathered: Reg<Bits<B>>,
    address: Reg<Bits<9>>,
    full: Reg<Bit>,
}
module!(RowWriter<W, B> as "Row_Writer", Self::CELL, Self::LAST_CELL, Self::LANE_BITS, Self::LANE_MASK);

impl<const W: usize, const B: usize> RowWriter<W, B> {
    const CELL: u64 = W as u64;
    const LAST_CELL: u64 = (B - W) as u64;
    const LANE_BITS: usize = clog2(B / W);
    const LANE_MASK: u64 = (B / W) as u64 - 1;

    pub fn new() -> Self {
        Self { line: line_ram::<W, B>(), ..Self::default() }
    }
}

impl<const W: usize, const B: usize> Logic for RowWriter<W, B> {
    #[hdl_gen]
    fn update(&mut self) {
        self.line.clock.next = self.clock.val();
        self.line.write.next = self.full.q.val();
        self.line.write_address.next = self.address.q.val();
        self.line.write_data.next = self.gathered.q.val();
        self.line.read.next = self.read.val();
        self.line.read_address.next =
            (bit_cast::<9, 8>(self.block.val()) << 1).replace_bit(0, !self.reverse.val());
        self.block_data.next = self.line.data.val();

        self.full.d.next = false;
        if self.write.val() {
            self.address.d.next =
                self.x.val().get_bits::<9>(Self::LANE_BITS - 1).replace_bit(0, self.reverse.val());
            if self.reverse.val() {
                self.gathered.d.next =
                    self.gathered.q.val() << Self::CELL | bit_cast::<B, W>(self.element.val());
                self.full.d.next = self.x.val() & Self::LANE_MASK == 0;
            } else {
                self.gathered.d.next = self.gathered.q.val() >> Self::CELL
                    | bit_cast::<B, W>(self.element.val()) << Self::LAST_CELL;
                self.full.d.next = self.x.val() & Self::LANE_MASK == Self::LANE_MASK;
            }
        }
    }
}
