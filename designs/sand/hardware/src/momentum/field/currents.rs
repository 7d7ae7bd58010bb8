use sand_facts::momentum::field;
use sandgate_hdl::kit::*;

use super::blend::Blend;
use super::record::{LAST_COLUMN, LAST_ROW, LEFT, LEFT_LINES, LOWER, LOWER_LINES, ROW_BLOCKS, Record, WET};
use crate::momentum::row_delay::ColumnCounter;

const DITHER_STRIDE: u64 = field::DITHER_STRIDE as u64;

bus! {
    /// What the pressure field says about one cell's place.
    CurrentOut => CurrentIn {
        /// High if its block is mostly liquid.
        is_wet: Bit,
        /// High if that block also has a pressure.
        is_pressed: Bit,
        /// High if a link reaches the place along its row.
        has_run: Bit,
        /// High if one reaches it along its column.
        has_fall: Bit,
        /// The speed to the right in half cells a frame, or 0 without `has_run`.
        run: Signed<4>,
        /// The speed downward, or 0 without `has_fall`.
        fall: Signed<4>,
    }
}

/// Gives the current at each place of a row. While the cells of one block pass, it fetches the links round the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Currents {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The low bits of the frame's number.
    pub frame: Signal<In, Bits<7>>,
    /// The row of this line. Odd rows come from right to left.
    pub y: Signal<In, Bits<9>>,
    /// High in the first cycle of the line.
    pub starting: Signal<In, Bit>,
    /// High in every second cycle, when each cell moves on.
    pub slide: Signal<In, Bit>,
    /// High if this slide begins work on the row's next place. Its current follows two slides later.
    pub in_row: Signal<In, Bit>,
    pub current: CurrentOut,
    /// Reads a block of the field.
    pub read: Signal<Out, Bit>,
    /// The low byte of that block's number.
    pub block: Signal<Out, Bits<8>>,
    /// The block, in the cycle after `read`.
    pub record: Signal<In, Record>,
    counter: ColumnCounter,
    blends: [Blend; 2],
    /// Bit n is set in cycle n of a fetch, which reads the block, the one to its right and the one above it.
    fetching: Reg<Bits<4>>,
    row_start: Scratch<Bits<8>>,
    column: Scratch<Bits<7>>,
    /// The block that has been fetched, and that whose cells are passing. A link is its lines above its speed.
    next_block: Scratch<Record>,
    next_right: Scratch<Bits<22>>,
    next_upper: Scratch<Bits<22>>,
    own: Scratch<Record>,
    right: Scratch<Bits<22>>,
    upper: Scratch<Bits<22>>,
    /// How fast the lower link rises, in half cells a frame. A rising cell looks that far upstream for its speed.
    rise: Scratch<Bits<3>>,
    x: Scratch<Bits<6>>,
    phase: Reg<Bits<6>>,
    /// Whether the block is wet and whether it is pressed, one and two slides ago.
    were_wet: Scratch<Bits<2>>,
    were_pressed: Scratch<Bits<2>>,
    reverse: Signal<Local, Bit>,
    enters_block: Signal<Local, Bit>,
    number: Signal<Local, Bits<8>>,
}
module!(Currents as "Field_Currents", WET, LEFT, LOWER, LEFT_LINES, LOWER_LINES, LAST_COLUMN, LAST_ROW, ROW_BLOCKS, DITHER_STRIDE);

impl Logic for Currents {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, counter);
        self.reverse.next = self.y.val().get_bit(0);
        self.counter.slide.next = self.slide.val();
        self.counter.reverse.next = self.reverse.val();
        self.counter.in_row.next = self.in_row.val();
        self.enters_block.next = self.slide.val()
            && self.in_row.val()
            && ((self.reverse.val() && self.counter.x.val().get_bits::<3>(0) == 7)
                || (!self.reverse.val() && self.counter.x.val().get_bits::<3>(0) == 0));

        self.read.next = self.fetching.q.val().get_bits::<3>(0) != 0;
        self.number.next = self.row_start.q.val() + bit_cast::<8, 7>(self.column.q.val());
        if self.fetching.q.val().get_bit(0) {
            self.block.next = self.number.val();
        } else if self.fetching.q.val().get_bit(1) {
            self.block.next = self.number.val() + 1;
        } else {
            self.block.next = self.number.val() + ROW_BLOCKS;
        }
        self.fetching.d.next =
            (self.fetching.q.val() << 1).replace_bit(0, self.starting.val() || self.enters_block.val());
        if self.fetching.q.val().get_bit(1) {
            self.next_block.d.next = self.record.val();
        }
        if self.fetching.q.val().get_bit(2) {
            self.next_right.d.next = bits_of(self.record.val().get_bits::<22>(LEFT))
                .replace_bit(14, self.record.val().get_bits::<8>(LEFT_LINES));
            if self.column.q.val() == LAST_COLUMN {
                self.next_right.d.next = 0.into();
            }
        }
        if self.fetching.q.val().get_bit(3) {
            self.next_upper.d.next = bits_of(self.record.val().get_bits::<22>(LOWER))
                .replace_bit(14, self.record.val().get_bits::<8>(LOWER_LINES));
            if self.y.val().get_bits::<6>(3) == 0 {
                self.next_upper.d.next = 0.into();
            }
        }

        if self.starting.val() {
            self.phase.d.next =
                (bit_cast_exact(self.frame.val().get_bits::<6>(1)) * DITHER_STRIDE).get_bits::<6>(0);
            self.row_start.d.next = (bit_cast_exact(bits::<6>(LAST_ROW) - self.y.val().get_bits::<6>(3))
                * ROW_BLOCKS)
                .get_bits::<8>(0);
            self.column.d.next = 0.into();
            if self.reverse.val() {
                self.column.d.next = LAST_COLUMN.into();
            }
        } else if self.enters_block.val() {
            self.own.d.next = self.next_block.q.val();
            self.rise.d.next = 0.into();
            if self.next_block.q.val().get_bit(LOWER + 13) {
                self.rise.d.next = (!self.next_block.q.val().get_bits::<14>(LOWER) + 1).get_bits::<3>(10);
            }
            self.right.d.next = self.next_right.q.val();
            self.upper.d.next = self.next_upper.q.val();
            self.column.d.next = self.column.q.val() + 1;
            if self.reverse.val() {
                self.column.d.next = self.column.q.val() - 1;
            }
        }
        if self.slide.val() {
            self.x.d.next = self.counter.x.val().get_bits::<6>(0);
            self.were_wet.d.next = (self.were_wet.q.val() << 1).replace_bit(0, self.own.q.val().get_bit(WET));
            self.were_pressed.d.next = (self.were_pressed.q.val() << 1)
                .replace_bit(0, self.own.q.val().get_bit(WET) && self.own.q.val().get_bits::<WET>(0) != 0);
        }

        for axis in 0..2 {
            self.blends[axis].clock.next = self.clock.val();
            self.blends[axis].slide.next = self.slide.val();
            self.blends[axis].is_wet.next = self.own.q.val().get_bit(WET);
            self.blends[axis].phase.next = self.phase.q.val();
        }
        self.blends[0].speeds[0].next = signed_cast(self.own.q.val().get_bits::<14>(LEFT));
        self.blends[0].lines[0].next = self.own.q.val().get_bits::<8>(LEFT_LINES);
        self.blends[0].speeds[1].next = signed_cast(self.right.q.val().get_bits::<14>(0));
        self.blends[0].lines[1].next = self.right.q.val().get_bits::<8>(14);
        self.blends[0].crossing.next =
            self.own.q.val().get_bits::<8>(LOWER_LINES) | self.upper.q.val().get_bits::<8>(14);
        self.blends[0].along.next = self.x.q.val().get_bits::<3>(0);
        self.blends[0].lead.next = 0.into();
        self.blends[0].line.next = self.y.val().get_bits::<6>(0);
        self.blends[1].speeds[0].next = signed_cast(self.upper.q.val().get_bits::<14>(0));
        self.blends[1].lines[0].next = self.upper.q.val().get_bits::<8>(14);
        self.blends[1].speeds[1].next = signed_cast(self.own.q.val().get_bits::<14>(LOWER));
        self.blends[1].lines[1].next = self.own.q.val().get_bits::<8>(LOWER_LINES);
        self.blends[1].crossing.next =
            self.own.q.val().get_bits::<8>(LEFT_LINES) | self.right.q.val().get_bits::<8>(14);
        self.blends[1].along.next = self.y.val().get_bits::<3>(0);
        self.blends[1].lead.next = self.rise.q.val();
        self.blends[1].line.next = self.x.q.val();
        self.current.is_wet.next = self.were_wet.q.val().get_bit(1);
        self.current.is_pressed.next = self.were_pressed.q.val().get_bit(1);
        self.current.has_run.next = self.blends[0].has_speed.val();
        self.current.has_fall.next = self.blends[1].has_speed.val();
        self.current.run.next = self.blends[0].speed.val();
        self.current.fall.next = self.blends[1].speed.val();
    }
}
