use sand_facts::momentum::field::COLUMNS;
use sandgate_hdl::kit::*;

use super::census::Load;
use super::line_survey::{EMPTY_END, LineSurvey};
use super::scanner::{ScanIn, TallyOut};
use crate::momentum::row_delay::RowDelay;

/// Tallies each block's link to the one below. It keeps the last seven cells of every column, so that each cell of a
/// block's top row completes one line.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct UprightTally {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub scan: ScanIn,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High if a cell enters the census with `slide`.
    pub is_arriving: Signal<In, Bit>,
    /// The cell's bit in the plane of solids.
    pub is_solid: Signal<In, Bit>,
    /// Its bit in the plane of liquids.
    pub is_liquid: Signal<In, Bit>,
    /// Its load along the columns.
    pub load: Signal<In, Load>,
    /// Its column of the screen.
    pub x: Signal<Out, Bits<10>>,
    pub tally: TallyOut,
    /// How much air the block's liquid can see along the columns. It is valid with `ends` in the block's top row.
    pub air_in_sight: Signal<Out, Bits<6>>,
    /// For each column: seven bits of each plane, and the end that the block below shows upward.
    columns: RowDelay<19>,
    line: LineSurvey,
    /// For each block: the load above its centre so far, and above that the load of the link below it.
    loads: Ram<54, 7>,
    segment_load: Scratch<Load>,
    total: Scratch<Bits<54>>,
    /// The block's lines so far, and then those of the whole block.
    passable: Scratch<Bits<8>>,
    soaked: Scratch<Bits<8>>,
    filled: Scratch<Bits<7>>,
    seen_air: Scratch<Bits<6>>,
    all_passable: Scratch<Bits<8>>,
    all_soaked: Scratch<Bits<8>>,
    all_filled: Scratch<Bits<7>>,
    solids: Signal<Local, Bits<8>>,
    liquids: Signal<Local, Bits<8>>,
    lower_end: Signal<Local, Bits<5>>,
}
module!(UprightTally as "Upright_Tally", EMPTY_END);

impl UprightTally {
    pub fn new() -> Self {
        let loads = Ram::new("Upright_RAM", "The loads of two rows of upright links.", COLUMNS).scratch();
        Self { columns: RowDelay::scratch(), loads, ..Self::default() }
    }
}

impl Logic for UprightTally {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, columns, line, loads);
        self.solids.next =
            (self.columns.data.val().get_bits::<8>(0) << 1).replace_bit(0, self.is_solid.val());
        self.liquids.next =
            (self.columns.data.val().get_bits::<8>(7) << 1).replace_bit(0, self.is_liquid.val());
        self.line.look.next = self.scan.looks.val() && self.scan.row.val() == 0;
        self.line.solids.next = self.solids.val();
        self.line.liquids.next = self.liquids.val();
        self.line.neighbour.next = self.columns.data.val().get_bits::<5>(14);
        if self.scan.is_bottom.val() {
            self.line.neighbour.next = EMPTY_END.into();
        }
        self.lower_end.next = self.columns.data.val().get_bits::<5>(14);
        if self.scan.row.val() == 0 {
            self.lower_end.next = self.line.far_end.val();
        }
        self.columns.slide.next = self.slide.val();
        self.columns.reverse.next = self.scan.row.val().get_bit(0);
        self.columns.read.next = self.is_arriving.val();
        self.columns.write.next = self.scan.takes.val();
        self.columns.write_data.next = bit_cast::<19, 5>(self.lower_end.val()) << 14
            | bit_cast::<19, 7>(self.liquids.val().get_bits::<7>(0)) << 7
            | bit_cast::<19, 7>(self.solids.val().get_bits::<7>(0));
        self.x.next = self.columns.write_x.val();

        self.loads.read.next = self.scan.takes.val() && self.scan.turn.val() == 7;
        self.loads.read_address.next = self.scan.column.val();
        self.loads.write.next = self.scan.stores.val();
        self.loads.write_address.next = self.scan.column.val();
        self.loads.write_data.next = self.total.q.val();
        self.tally.load.next = self.total.q.val().get_bits::<27>(27);
        self.tally.drag.next = 0.into();
        self.tally.passable.next = self.all_passable.q.val();
        self.tally.soaked.next = self.all_soaked.q.val();
        self.tally.filled.next = self.all_filled.q.val();
        self.air_in_sight.next = self.seen_air.q.val();

        if self.scan.takes.val() {
            self.passable.d.next = (self.passable.q.val() >> 1).replace_bit(7, self.line.is_passable.val());
            self.soaked.d.next = (self.soaked.q.val() >> 1).replace_bit(7, self.line.is_soaked.val());
            if self.scan.turn.val() == 0 {
                self.segment_load.d.next = self.load.val();
                self.filled.d.next = bit_cast::<7, 4>(self.line.filled.val());
                self.seen_air.d.next = bit_cast::<6, 4>(self.line.air_in_sight.val());
            } else {
                self.segment_load.d.next = self.segment_load.q.val() + self.load.val();
                self.filled.d.next = self.filled.q.val() + bit_cast::<7, 4>(self.line.filled.val());
                self.seen_air.d.next = self.seen_air.q.val() + bit_cast::<6, 4>(self.line.air_in_sight.val());
            }
        }
        if self.scan.ends.val() {
            self.all_passable.d.next = self.passable.q.val();
            self.all_soaked.d.next = self.soaked.q.val();
            self.all_filled.d.next = self.filled.q.val();
            if self.scan.row.val() == 3 || (self.scan.row.val() == 7 && self.scan.is_bottom.val()) {
                comment!("The row above a block's centre begins a new link.");
                self.total.d.next =
                    self.loads.data.val() << 27 | bit_cast::<54, 27>(self.segment_load.q.val());
            } else {
                self.total.d.next = bits_of(self.loads.data.val())
                    .replace_bit(0, self.loads.data.val().get_bits::<27>(0) + self.segment_load.q.val());
            }
        }
    }
}
