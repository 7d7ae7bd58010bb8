use sand_facts::momentum::field;
use sandgate_hdl::kit::*;

use super::lines::{Narrower, Ones};

const STILL: u64 = field::STILL as u64;

/// Works out a cell's speed along one axis from its block's two links on that axis, of which the left or the upper one
/// is first. It takes two slides, and the inputs must stand still until the first of them.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Blend {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in every second cycle.
    pub slide: Signal<In, Bit>,
    /// High if the block is wet.
    pub is_wet: Signal<In, Bit>,
    /// The links' speeds.
    pub speeds: [Signal<In, Signed<14>>; 2],
    /// A bit for each of their open lines.
    pub lines: [Signal<In, Bits<8>>; 2],
    /// The lines that are open in either link of the other axis.
    pub crossing: Signal<In, Bits<8>>,
    /// How far into the block the cell is, along the axis.
    pub along: Signal<In, Bits<3>>,
    /// By how many half cells to look ahead of that, toward the second link.
    pub lead: Signal<In, Bits<3>>,
    /// The low bits of the cell's row or column of the screen.
    pub line: Signal<In, Bits<6>>,
    /// How far the pattern of rounding has moved on, in lines.
    pub phase: Signal<In, Bits<6>>,
    /// High if a link reaches the cell.
    pub has_speed: Signal<Out, Bit>,
    /// The cell's speed in half cells a frame, or 0 if no link reaches it.
    pub speed: Signal<Out, Signed<4>>,
    widths: [Ones; 2],
    length: Ones,
    narrower: [Narrower; 2],
    first: Scratch<Signed<15>>,
    rise: Scratch<Signed<15>>,
    /// The second link's share, in sixteenths.
    share: Scratch<Bits<5>>,
    reaches: Scratch<Bit>,
    sixteenfold: Scratch<Signed<18>>,
    still_reaches: Scratch<Bit>,
    turned: Scratch<Bits<6>>,
    size: Scratch<Bits<13>>,
    rounded: Scratch<Signed<4>>,
    is_reached: Scratch<Bit>,
    is_open: [Signal<Local, Bit>; 2],
    open_speeds: [Signal<Local, Bits<15>>; 2],
    place: Signal<Local, Bits<5>>,
    ahead: Signal<Local, Bits<5>>,
    is_short: Signal<Local, Bit>,
    dither: Signal<Local, Bits<13>>,
    whole: Signal<Local, Bits<4>>,
}
module!(Blend as "Link_Blend", STILL);

impl Logic for Blend {
    #[hdl_gen]
    fn update(&mut self) {
        self.length.mask.next = self.crossing.val();
        for i in 0..2 {
            self.widths[i].mask.next = self.lines[i].val();
            self.narrower[i].own.next = self.widths[i].count.val();
            self.narrower[i].other.next = self.widths[1 - i].count.val();
        }
        self.has_speed.next = self.is_reached.q.val();
        self.speed.next = self.rounded.q.val();

        if !self.slide.val() {
            for i in 0..2 {
                self.is_open[i].next = self.lines[i].val().get_bit(self.line.val().get_bits::<3>(0).index());
                self.open_speeds[i].next = 0.into();
                if self.is_open[i].val() {
                    self.open_speeds[i].next = unsigned_cast(self.speeds[i].val())
                        .get_bits::<15>(0)
                        .replace_bit(14, unsigned_cast(self.speeds[i].val()).get_bit(13));
                }
            }
            self.first.d.next = signed_cast(self.open_speeds[0].val());
            self.rise.d.next = signed_cast(self.open_speeds[1].val() - self.open_speeds[0].val());
            self.reaches.d.next = (self.is_open[0].val()
                && (self.is_wet.val() || !self.along.val().get_bit(2)))
                || (self.is_open[1].val() && (self.is_wet.val() || self.along.val().get_bit(2)));

            comment!(
                "A narrower link rules its whole half. In a block that solids leave short, one link rules it all."
            );
            self.place.next = bit_cast::<5, 3>(self.along.val()) << 1 | 1;
            self.is_short.next = self.length.count.val() < 4;
            self.ahead.next = self.place.val() + bit_cast::<5, 3>(self.lead.val());
            self.share.d.next = self.ahead.val();
            if self.ahead.val().get_bit(4) {
                self.share.d.next = 16.into();
            }
            if !self.is_wet.val() {
                self.share.d.next = bits::<5>(0).replace_bit(4, self.along.val().get_bit(2));
            } else if self.narrower[0].is_narrower.val() {
                self.share.d.next = 0.into();
                if !self.is_short.val() && self.along.val().get_bit(2) {
                    self.share.d.next = self.place.val() << 1 & 0x0F;
                }
            } else if self.narrower[1].is_narrower.val() {
                self.share.d.next = 16.into();
                if !self.is_short.val() && !self.along.val().get_bit(2) {
                    self.share.d.next = self.place.val() << 1;
                }
            } else if self.is_short.val() && self.is_open[0].val() != self.is_open[1].val() {
                self.share.d.next = bits::<5>(0).replace_bit(4, self.is_open[1].val());
            }

            comment!("The cell before is one slide further on.");
            self.size.d.next = unsigned_cast(self.sixteenfold.q.val()).get_bits::<13>(4);
            if self.sixteenfold.q.val() < 0.into() {
                self.size.d.next = unsigned_cast(-self.sixteenfold.q.val()).get_bits::<13>(4);
            }
        } else {
            self.sixteenfold.d.next = (bit_cast_exact(self.first.q.val()) << 4).get_bits::<18>(0)
                + (bit_cast_exact(self.rise.q.val()) * self.share.q.val()).get_bits::<18>(0);
            self.still_reaches.d.next = self.reaches.q.val();
            self.turned.d.next = self.line.val() + self.phase.val();

            comment!(
                "A whole line rounds alike, by a fraction that is its turned number with the bits reversed."
            );
            self.dither.next = 0.into();
            for digit in 0..6 {
                self.dither.next =
                    self.dither.val().replace_bit(9 - digit, self.turned.q.val().get_bit(digit));
            }
            self.whole.next = (self.size.q.val() + self.dither.val()).get_bits::<4>(10);
            self.is_reached.d.next = self.still_reaches.q.val();
            if self.size.q.val() < STILL {
                self.rounded.d.next = 0.into();
            } else if self.sixteenfold.q.val() < 0.into() {
                self.rounded.d.next = -signed_cast(self.whole.val());
            } else {
                self.rounded.d.next = signed_cast(self.whole.val());
            }
        }
    }
}
