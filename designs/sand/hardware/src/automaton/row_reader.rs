use sandgate_base::geometry::WIDTH;
use sandgate_hdl::kit::*;

/// Two rows of blocks: the SRAM works on one while the other is in use. An address is {block, half}.
pub fn line_ram<const W: usize, const B: usize>() -> Ram<B, 9> {
    Ram::new("Line_RAM", "Two rows of blocks, interleaved.", 2 * WIDTH * W / B)
}

/// A double buffer for rows. It takes in one row as blocks from the memory, while it hands out the row before as single
/// cells, in any order.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct RowReader<const W: usize, const B: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The half of the buffer that is read, while the other is written. It must toggle with each row.
    pub half: Signal<In, Bit>,
    /// High for one cycle to store `block_data`.
    pub write: Signal<In, Bit>,
    /// That block's place in its row, counting from the left.
    pub block: Signal<In, Bits<8>>,
    /// A block of cells, with the leftmost in the lowest bits.
    pub block_data: Signal<In, Bits<B>>,
    /// Reads the cell at `x`, and moves the earlier reads on.
    pub step: Signal<In, Bit>,
    /// The column to read.
    pub x: Signal<In, Bits<10>>,
    /// High if `x` is on the screen. Otherwise nothing is read, and the cell that comes out means nothing.
    pub x_valid: Signal<In, Bit>,
    /// The cell that `x` named two steps ago.
    pub element: Signal<Out, Bits<W>>,
    line: Ram<B, 9>,
    /// The place of the wanted cell within its block.
    lane: Reg<Bits<3>>,
    picked: Reg<Bits<W>>,
}
module!(RowReader<W, B> as "Row_Reader", W, Self::LANES, Self::LANE_BITS, Self::LANE_MASK);

impl<const W: usize, const B: usize> RowReader<W, B> {
    const LANES: usize = B / W;
    const LANE_BITS: usize = clog2(Self::LANES);
    const LANE_MASK: u64 = Self::LANES as u64 - 1;

    pub fn new() -> Self {
        Self { line: line_ram::<W, B>(), ..Self::default() }
    }
}

impl<const W: usize, const B: usize> Logic for RowReader<W, B> {
    #[hdl_gen]
    fn update(&mut self) {
        self.element.next = self.picked.q.val();
        self.line.clock.next = self.clock.val();
        self.line.write.next = self.write.val();
        self.line.write_address.next =
            (bit_cast::<9, 8>(self.block.val()) << 1).replace_bit(0, !self.half.val());
        self.line.write_data.next = self.block_data.val();
        self.line.read.next = self.step.val() && self.x_valid.val();
        self.line.read_address.next =
            self.x.val().get_bits::<9>(Self::LANE_BITS - 1).replace_bit(0, self.half.val());

        if self.step.val() {
            self.lane.d.next = self.x.val().get_bits::<3>(0) & Self::LANE_MASK;
            for lane in 0..Self::LANES {
                if self.lane.q.val().index() == lane {
                    self.picked.d.next = self.line.data.val().get_bits::<W>(W * lane);
                }
            }
        }
    }
}
