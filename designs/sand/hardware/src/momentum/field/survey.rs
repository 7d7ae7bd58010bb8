use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sand_facts::momentum::field;
use sandgate_hdl::kit::*;

use super::block_tally::BlockTally;
use super::census::Census;
use super::estimate::{CYCLES, Estimate};
use super::record::{LEFT, LEFT_LINES, LOWER, LOWER_LINES, Link, Record, WET};
use super::scanner::{ScanOut, Scanner, TallyOut};
use super::sideways_tally::SidewaysTally;
use super::upright_tally::UprightTally;
use crate::momentum::cell::{Cell, IN_ROW};

const BLAST_PRESSURE: u64 = field::BLAST_PRESSURE as u64;
const LAST_CYCLE: usize = CYCLES - 1;

bus! {
    /// The blocks as the survey has measured them, in the order of their numbers.
    MeasuredOut => MeasuredIn {
        /// High for one cycle for each block.
        valid: Bit,
        /// The pressure to start from, below a bit that says that the block is wet.
        pressure: Bits<16>,
        /// Its link to the left.
        left: Link,
        /// Its link to the block below.
        lower: Link,
    }
}

/// Measures the finished cells for the solver: which blocks are wet, and how open, heavy and fast each link is. A row of
/// blocks comes out during the line of its top row of cells, one block in every 16 cycles.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Survey {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Abandons the blocks that are under way.
    pub start: Signal<In, Bit>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// The row that is arriving.
    pub y: Signal<In, Bits<9>>,
    /// High if that row is to be measured.
    pub is_wanted: Signal<In, Bit>,
    /// A finished cell. It is read with `slide`.
    pub arriving: Signal<In, Cell>,
    /// High for one cycle to ask for the next block of the last frame's field.
    pub take: Signal<Out, Bit>,
    /// That block, within 12 cycles.
    pub old: Signal<In, Record>,
    pub measured: MeasuredOut,
    census: Census,
    scanner: Scanner,
    sideways: SidewaysTally,
    upright: UprightTally,
    blocks: BlockTally,
    estimates: [Estimate; 2],
    /// Bit n is set in cycle n + 1 of an estimate.
    later: Reg<Bits<LAST_CYCLE>>,
    cycle: Signal<Local, Bits<CYCLES>>,
    is_arriving: Signal<Local, Bit>,
}
module!(Survey as "Field_Survey", IN_ROW, WET, LEFT, LOWER, LEFT_LINES, LOWER_LINES, BLAST_PRESSURE, CYCLES, LAST_CYCLE);

impl Survey {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self {
            census: Census::new(rules, momentum),
            sideways: SidewaysTally::new(),
            upright: UprightTally::new(),
            blocks: BlockTally::new(),
            ..Self::default()
        }
    }
}

impl Logic for Survey {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, census, scanner, sideways, upright, blocks);
        self.is_arriving.next = self.is_wanted.val() && self.arriving.val().get_bit(IN_ROW);
        self.census.take.next = self.slide.val() && self.is_arriving.val();
        self.census.arriving.next = self.arriving.val();
        self.scanner.slide.next = self.slide.val();
        self.scanner.is_arriving.next = self.is_arriving.val();
        self.scanner.x.next = self.upright.x.val();
        self.scanner.y.next = self.y.val();

        ScanOut::join(&mut self.scanner.scans[0], &mut self.sideways.scan);
        self.sideways.solids.next = self.census.solids.val();
        self.sideways.liquids.next = self.census.liquids.val();
        self.sideways.load.next = self.census.loads[0].val();
        self.sideways.drag.next = self.census.drag.val();
        ScanOut::join(&mut self.scanner.scans[1], &mut self.upright.scan);
        self.upright.slide.next = self.slide.val();
        self.upright.is_arriving.next = self.is_arriving.val();
        self.upright.is_solid.next = self.census.solids.val().get_bit(0);
        self.upright.is_liquid.next = self.census.liquids.val().get_bit(0);
        self.upright.load.next = self.census.loads[1].val();
        ScanOut::join(&mut self.scanner.scans[2], &mut self.blocks.scan);
        self.blocks.is_liquid.next = (self.census.liquids.val() & !self.census.solids.val()).get_bit(0);
        self.blocks.is_blast.next = self.census.is_blast.val();
        self.blocks.row_air.next = self.sideways.air_in_sight.val();
        self.blocks.column_air.next = self.upright.air_in_sight.val();

        self.cycle.next =
            (self.later.q.val().get_bits::<CYCLES>(0) << 1).replace_bit(0, self.scanner.completes.val());
        self.later.d.next = self.cycle.val().get_bits::<LAST_CYCLE>(0);
        if self.start.val() {
            self.later.d.next = 0.into();
        }
        self.take.next = self.scanner.completes.val();
        for axis in 0..2 {
            self.estimates[axis].clock.next = self.clock.val();
            self.estimates[axis].cycle.next = self.cycle.val();
            self.estimates[axis].is_upright.next = axis == 1;
            self.estimates[axis].are_wet.next = bits::<2>(0)
                .replace_bit(0, self.blocks.is_wet.val())
                .replace_bit(1, self.blocks.is_beside_wet[axis].val());
        }
        if self.scanner.is_at_edge.val() {
            self.estimates[0].are_wet.next = 0.into();
        }
        TallyOut::join(&mut self.sideways.tally, &mut self.estimates[0].tally);
        TallyOut::join(&mut self.upright.tally, &mut self.estimates[1].tally);
        self.estimates[0].old.next = self.old.val().get_bits::<16>(LEFT);
        self.estimates[1].old.next = self.old.val().get_bits::<16>(LOWER);
        self.estimates[0].was_open.next = self.old.val().get_bits::<8>(LEFT_LINES) != 0;
        self.estimates[1].was_open.next = self.old.val().get_bits::<8>(LOWER_LINES) != 0;

        self.measured.valid.next = self.cycle.val().get_bit(LAST_CYCLE);
        self.measured.left.next = self.estimates[0].result.val();
        self.measured.lower.next = self.estimates[1].result.val();
        self.measured.pressure.next =
            (bit_cast_exact(self.blocks.blasts.val()) * BLAST_PRESSURE).get_bits::<16>(0);
        if self.blocks.is_wet.val() {
            self.measured.pressure.next = self.old.val().get_bits::<16>(0).replace_bit(WET, true);
        }
    }
}
