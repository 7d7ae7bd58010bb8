//! Paces the tallies, which sum up the cells of each block, of the link on its left and of the one below it.
//!
//! A *segment* is the eight cells that one row has in one block. Rows come from the bottom up, and a block's top row always
//! comes from left to right.

use sand_facts::momentum::field::{BLOCK, ROWS};
use sandgate_hdl::kit::*;

use super::census::Load;

/// The top row of the bottom row of blocks.
const BOTTOM: u64 = ((ROWS - 1) * BLOCK) as u64;

bus! {
    /// Where the survey is. A cell takes two cycles: `looks` and then `takes`.
    ScanOut => ScanIn {
        /// High in the first cycle in which the census describes a cell.
        looks: Bit,
        /// High in the second.
        takes: Bit,
        /// High in the cycle after a segment's last cell has been taken.
        ends: Bit,
        /// High in the cycle after that. A block's tallies are then complete if this is its top row.
        stores: Bit,
        /// How many cells of its segment came before this one.
        turn: Bits<3>,
        /// The column of the segment's block, from the second cell until `stores`.
        column: Bits<7>,
        /// The row within its block, where 0 is the top. Odd rows come from right to left.
        row: Bits<3>,
        /// High in the bottom row of blocks.
        is_bottom: Bit,
    }
}

bus! {
    /// The totals of one link. They stand still for 16 cycles from `stores`.
    TallyOut => TallyIn {
        /// A bit for each line that liquid can pass along, from the top or the left.
        passable: Bits<8>,
        /// Those of them that have any liquid.
        soaked: Bits<8>,
        /// How many of those lines' cells between the two centres are not air.
        filled: Bits<7>,
        /// The load of all the cells between the two centres.
        load: Load,
        /// The highest drag among them.
        drag: Bits<3>,
    }
}

/// Counts the cells as they pass, and tells the tallies where they are.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Scanner {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High if a cell enters the census with `slide`.
    pub is_arriving: Signal<In, Bit>,
    /// The column of the cell that the census describes.
    pub x: Signal<In, Bits<10>>,
    /// Its row.
    pub y: Signal<In, Bits<9>>,
    /// A copy for each tally.
    pub scans: [ScanOut; 3],
    /// High when the top row of a block has been tallied.
    pub completes: Signal<Out, Bit>,
    /// High from then on for 16 cycles, if that block is at the left edge.
    pub is_at_edge: Signal<Out, Bit>,
    has_cell: Reg<Bit>,
    ends: Reg<Bit>,
    stores: Reg<Bit>,
    column: Scratch<Bits<7>>,
    at_edge: Scratch<Bit>,
    turn: Signal<Local, Bits<3>>,
    takes: Signal<Local, Bit>,
}
module!(Scanner as "Field_Scanner", BOTTOM);

impl Logic for Scanner {
    #[hdl_gen]
    fn update(&mut self) {
        self.turn.next = self.x.val().get_bits::<3>(0);
        if self.y.val().get_bit(0) {
            self.turn.next = !self.x.val().get_bits::<3>(0);
        }
        self.takes.next = self.has_cell.q.val() && self.slide.val();
        for i in 0..3 {
            self.scans[i].looks.next = self.has_cell.q.val() && !self.slide.val();
            self.scans[i].takes.next = self.takes.val();
            self.scans[i].ends.next = self.ends.q.val();
            self.scans[i].stores.next = self.stores.q.val();
            self.scans[i].turn.next = self.turn.val();
            self.scans[i].column.next = self.column.q.val();
            self.scans[i].row.next = self.y.val().get_bits::<3>(0);
            self.scans[i].is_bottom.next = self.y.val() >= BOTTOM;
        }
        self.completes.next = self.stores.q.val() && self.y.val().get_bits::<3>(0) == 0;
        self.is_at_edge.next = self.at_edge.q.val();

        if self.slide.val() {
            self.has_cell.d.next = self.is_arriving.val();
        }
        if self.takes.val() {
            self.column.d.next = self.x.val().get_bits::<7>(3);
        }
        self.ends.d.next = self.takes.val() && self.turn.val() == 7;
        self.stores.d.next = self.ends.q.val();
        if self.ends.q.val() {
            self.at_edge.d.next = self.column.q.val() == 0;
        }
    }
}
