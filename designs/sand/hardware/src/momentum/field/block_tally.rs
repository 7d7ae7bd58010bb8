use sand_facts::momentum::field::COLUMNS;
use sandgate_hdl::kit::*;

use super::scanner::ScanIn;

/// The fields of a word of `Block_RAM`, above the count of liquid.
const SEEN_AIR: usize = 7;
const BLASTS: usize = 13;
const WAS_WET: usize = 20;

/// Finds the wet blocks, which have more liquid than air in sight of it, both along the rows and along the columns.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct BlockTally {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub scan: ScanIn,
    /// High if the cell is a liquid.
    pub is_liquid: Signal<In, Bit>,
    /// High if it is a blast.
    pub is_blast: Signal<In, Bit>,
    /// The air in sight along the segment. It is read with `ends`.
    pub row_air: Signal<In, Bits<4>>,
    /// The air in sight along all the block's columns. It is read with `ends` in the top row.
    pub column_air: Signal<In, Bits<6>>,
    /// High if the block is wet. The outputs stand still for 16 cycles, from the one after `stores` in its top row.
    pub is_wet: Signal<Out, Bit>,
    /// The same for the block to its left, and for the one below it.
    pub is_beside_wet: [Signal<Out, Bit>; 2],
    /// How many cells of blast it holds.
    pub blasts: Signal<Out, Bits<7>>,
    totals: Ram<21, 7>,
    /// The segment's counts of liquid and of blast, in their places in a word.
    segment: Scratch<Bits<21>>,
    total: Scratch<Bits<21>>,
    air_by_columns: Scratch<Bits<6>>,
    wet: Scratch<Bit>,
    left_wet: Scratch<Bit>,
    lower_wet: Scratch<Bit>,
    all_blasts: Scratch<Bits<7>>,
    counts: Signal<Local, Bits<21>>,
    earlier: Signal<Local, Bits<21>>,
    is_mostly_liquid: Signal<Local, Bit>,
}
module!(BlockTally as "Block_Tally", SEEN_AIR, BLASTS, WAS_WET);

impl BlockTally {
    pub fn new() -> Self {
        Self {
            totals: Ram::new("Block_RAM", "The totals of a row of blocks.", COLUMNS).scratch(),
            ..Self::default()
        }
    }
}

impl Logic for BlockTally {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, totals);
        self.is_mostly_liquid.next = self.total.q.val().get_bits::<7>(0)
            > bit_cast::<7, 6>(self.total.q.val().get_bits::<6>(SEEN_AIR))
            && self.total.q.val().get_bits::<7>(0) > bit_cast::<7, 6>(self.air_by_columns.q.val());
        self.totals.read.next = self.scan.takes.val() && self.scan.turn.val() == 7;
        self.totals.read_address.next = self.scan.column.val();
        self.totals.write.next = self.scan.stores.val();
        self.totals.write_address.next = self.scan.column.val();
        self.totals.write_data.next = self.total.q.val();
        if self.scan.row.val() == 0 {
            self.totals.write_data.next = bits::<21>(0).replace_bit(WAS_WET, self.is_mostly_liquid.val());
        }
        self.is_wet.next = self.wet.q.val();
        self.is_beside_wet[0].next = self.left_wet.q.val();
        self.is_beside_wet[1].next = self.lower_wet.q.val();
        self.blasts.next = self.all_blasts.q.val();

        if self.scan.takes.val() {
            self.counts.next =
                bits::<21>(0).replace_bit(0, self.is_liquid.val()).replace_bit(BLASTS, self.is_blast.val());
            self.segment.d.next = self.segment.q.val() + self.counts.val();
            if self.scan.turn.val() == 0 {
                self.segment.d.next = self.counts.val();
            }
        }
        if self.scan.ends.val() {
            self.earlier.next = self.totals.data.val();
            if self.scan.row.val() == 7 && self.scan.is_bottom.val() {
                self.earlier.next = 0.into();
            }
            self.total.d.next =
                self.earlier.val() + bits_of(self.segment.q.val()).replace_bit(SEEN_AIR, self.row_air.val());
            self.air_by_columns.d.next = self.column_air.val();
        }
        if self.scan.stores.val() && self.scan.row.val() == 0 {
            self.wet.d.next = self.is_mostly_liquid.val();
            self.left_wet.d.next = self.wet.q.val();
            self.lower_wet.d.next = self.total.q.val().get_bit(WAS_WET);
            self.all_blasts.d.next = self.total.q.val().get_bits::<7>(BLASTS);
        }
    }
}
