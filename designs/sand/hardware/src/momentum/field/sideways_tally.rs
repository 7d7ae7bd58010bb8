use sand_facts::momentum::field::COLUMNS;
use sandgate_hdl::kit::*;

use super::census::Load;
use super::line_survey::LineSurvey;
use super::scanner::{ScanIn, TallyOut};

/// The fields of a word of `Sideways_RAM`, above the load.
const DRAG: usize = 27;
const FILLED: usize = 30;
const PASSABLE: usize = 37;
const SOAKED: usize = 45;

/// Tallies each block's link to the left. Each segment completes one line of the link that lies behind it.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SidewaysTally {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub scan: ScanIn,
    /// The planes of the last eight cells, from the census.
    pub solids: Signal<In, Bits<8>>,
    /// The other plane.
    pub liquids: Signal<In, Bits<8>>,
    /// The cell's load along the rows.
    pub load: Signal<In, Load>,
    /// Its drag.
    pub drag: Signal<In, Bits<3>>,
    pub tally: TallyOut,
    /// How much air the segment's liquid can see. It is valid with `ends`.
    pub air_in_sight: Signal<Out, Bits<4>>,
    line: LineSurvey,
    totals: Ram<53, 7>,
    /// The load and the drag since the last block's centre, and those between the two centres before that.
    load_ahead: Scratch<Load>,
    drag_ahead: Scratch<Bits<3>>,
    load_behind: Scratch<Load>,
    drag_behind: Scratch<Bits<3>>,
    total: Scratch<Bits<53>>,
    link: Signal<Local, Bits<7>>,
    earlier: Signal<Local, Bits<53>>,
    most_drag: Signal<Local, Bits<3>>,
}
module!(SidewaysTally as "Sideways_Tally", DRAG, FILLED, PASSABLE, SOAKED);

impl SidewaysTally {
    pub fn new() -> Self {
        let totals =
            Ram::new("Sideways_RAM", "The totals of a row of sideways links.", COLUMNS + 1).scratch();
        Self { totals, ..Self::default() }
    }
}

impl Logic for SidewaysTally {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, line, totals);
        self.line.look.next = self.scan.looks.val() && self.scan.turn.val() == 7;
        self.line.solids.next = self.solids.val();
        self.line.liquids.next = self.liquids.val();
        self.line.neighbour.next = self.line.far_end.val();
        self.air_in_sight.next = self.line.air_in_sight.val();
        self.link.next = self.scan.column.val() + self.scan.row.val().get_bit(0);
        self.totals.read.next = self.scan.takes.val() && self.scan.turn.val() == 7;
        self.totals.read_address.next = self.link.val();
        self.totals.write.next = self.scan.stores.val();
        self.totals.write_address.next = self.link.val();
        self.totals.write_data.next = self.total.q.val();
        self.tally.load.next = self.total.q.val().get_bits::<27>(0);
        self.tally.drag.next = self.total.q.val().get_bits::<3>(DRAG);
        self.tally.filled.next = self.total.q.val().get_bits::<7>(FILLED);
        self.tally.passable.next = self.total.q.val().get_bits::<8>(PASSABLE);
        self.tally.soaked.next = self.total.q.val().get_bits::<8>(SOAKED);

        if self.scan.takes.val() && self.scan.turn.val() == 4 {
            self.load_behind.d.next = self.load_ahead.q.val();
            self.drag_behind.d.next = self.drag_ahead.q.val();
            self.load_ahead.d.next = self.load.val();
            self.drag_ahead.d.next = self.drag.val();
        } else if self.scan.takes.val() {
            self.load_ahead.d.next = self.load_ahead.q.val() + self.load.val();
            if self.drag.val() > self.drag_ahead.q.val() {
                self.drag_ahead.d.next = self.drag.val();
            }
        }
        if self.scan.ends.val() {
            self.earlier.next = self.totals.data.val();
            if self.scan.row.val() == 7 {
                self.earlier.next = 0.into();
            }
            self.most_drag.next = self.earlier.val().get_bits::<3>(DRAG);
            if self.drag_behind.q.val() > self.most_drag.val() {
                self.most_drag.next = self.drag_behind.q.val();
            }
            self.total.d.next = bit_cast::<53, 8>(
                (self.earlier.val().get_bits::<8>(SOAKED) << 1).replace_bit(0, self.line.is_soaked.val()),
            ) << 45
                | bit_cast::<53, 8>(
                    (self.earlier.val().get_bits::<8>(PASSABLE) << 1)
                        .replace_bit(0, self.line.is_passable.val()),
                ) << 37
                | bit_cast::<53, 7>(
                    self.earlier.val().get_bits::<7>(FILLED) + bit_cast::<7, 4>(self.line.filled.val()),
                ) << 30
                | bit_cast::<53, 3>(self.most_drag.val()) << 27
                | bit_cast::<53, 27>(self.earlier.val().get_bits::<27>(0) + self.load_behind.q.val());
        }
    }
}
