use sand_facts::momentum::field;
use sandgate_hdl::kit::*;

use super::lines::{Narrower, Ones};
use super::record::{EASE, FASTEST, LINES, Link, MOUTH, WET};

pub const LAST_STEP: u64 = 11;
const OVERSHOOT: i64 = field::OVERSHOOT as i64;
const MOST_PRESSURE: i64 = field::MOST_PRESSURE as i64;

/// Works on one block in twelve steps. A sweep moves its pressure toward the one that would stop its net inflow, and the
/// finish sends it to the SDRAM with the speeds that the pressures give to its links.
///
/// The block's own `pressure` and `links` come in step 1, and those of its left, right, lower and upper neighbour in steps
/// 2 to 5. Each side's `flow` follows three steps later. Steps 9 to 11 scale the net inflow, divide it and write the result.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Balance {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The step, from 0 to 11. It rests at 0.
    pub step: Signal<In, Bits<4>>,
    /// High for the finish, and low for a sweep.
    pub is_finishing: Signal<In, Bit>,
    /// High for a sweep that goes further than would balance the block.
    pub overshoots: Signal<In, Bit>,
    /// A block's pressure, below a bit that says that it is wet.
    pub pressure: Signal<In, Bits<16>>,
    /// That block's link to the left, and above it the link to the block below.
    pub links: Signal<In, Bits<58>>,
    /// High for one cycle to replace the block's `pressure` with `balanced`.
    pub write: Signal<Out, Bit>,
    /// The new pressure of a wet block, in the form of `pressure`.
    pub balanced: Signal<Out, Bits<16>>,
    /// High for one cycle to send `pushed` to the SDRAM.
    pub push: Signal<Out, Bit>,
    /// A word of the finished block.
    pub pushed: Signal<Out, Bits<16>>,
    reciprocals: Rom<16, 9>,
    width: Ones,
    beyond: Ones,
    narrower: Narrower,
    own: Scratch<Bits<16>>,
    own_links: Scratch<Bits<58>>,
    /// One side's link, and the neighbour's pressure less the block's own.
    side: Scratch<Link>,
    excess: Scratch<Signed<16>>,
    /// The speed that this adds, in halves, and the link's own speed into the block.
    gain: Scratch<Signed<20>>,
    inward: Scratch<Signed<20>>,
    ease: Scratch<Bits<7>>,
    /// The link's speed into the block under the present pressures.
    flow: Scratch<Signed<14>>,
    /// The counts of open lines of the last four sides, with the latest lowest.
    widths: Scratch<Bits<16>>,
    /// The lines of the link that lies beyond a neighbour, and then their counts for the left and the lower one.
    further: Scratch<Bits<8>>,
    further_left: Scratch<Bits<4>>,
    further_below: Scratch<Bits<4>>,
    /// The net inflow, and by how many sixteenths a unit of pressure lessens it, plus 7 to round up.
    inflow: Scratch<Signed<19>>,
    give: Scratch<Bits<12>>,
    scaled: Scratch<Signed<18>>,
    /// Twice the change in pressure.
    change: Scratch<Signed<23>>,
    /// The finished speeds of the left and the lower link.
    left_speed: Scratch<Signed<14>>,
    lower_speed: Scratch<Signed<14>>,
    pushes: Reg<Bit>,
    word: Scratch<Bits<16>>,
    sum: Signal<Local, Signed<20>>,
    lines: Signal<Local, Bits<4>>,
    next_pressure: Signal<Local, Signed<23>>,
}
module!(Balance as "Block_Balance", EASE, LINES, MOUTH, WET, FASTEST, LAST_STEP, OVERSHOOT, MOST_PRESSURE);

impl Balance {
    pub fn new() -> Self {
        let words = (0..512).map(|eighth| u16::MAX.checked_div(eighth).unwrap_or(0)).collect();
        let reciprocals =
            Rom::new("ReciprocalROM", "65,535 divided by the address, or 0 for 0.", words).scratch();
        Self { reciprocals, ..Self::default() }
    }
}

impl Logic for Balance {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, reciprocals);
        self.width.mask.next = self.side.q.val().get_bits::<8>(LINES);
        self.beyond.mask.next = self.further.q.val();
        self.reciprocals.read.next = self.step.val() == 9;
        self.reciprocals.address.next = self.give.q.val().get_bits::<9>(3);

        if self.step.val() == 1 {
            self.own.d.next = self.pressure.val();
            self.own_links.d.next = self.links.val();
            self.inflow.d.next = 0.into();
            self.give.d.next = 7.into();
        }
        if self.step.val() >= 2 && self.step.val() <= 5 {
            self.excess.d.next = signed_cast(
                self.pressure.val().replace_bit(WET, false) - self.own.q.val().replace_bit(WET, false),
            );
            self.further.d.next = self.links.val().get_bits::<8>(LINES);
            if self.step.val() == 2 {
                self.side.d.next = self.own_links.q.val().get_bits::<29>(0);
            } else if self.step.val() == 3 {
                self.side.d.next = self.links.val().get_bits::<29>(0);
                self.further_left.d.next = self.beyond.count.val();
            } else if self.step.val() == 4 {
                self.side.d.next = self.own_links.q.val().get_bits::<29>(29);
                self.further.d.next = self.links.val().get_bits::<8>(29 + LINES);
            } else {
                self.side.d.next = self.links.val().get_bits::<29>(29);
                self.further_below.d.next = self.beyond.count.val();
            }
        }
        if self.step.val() >= 3 && self.step.val() <= 6 {
            self.ease.d.next = self.side.q.val().get_bits::<7>(EASE);
            self.gain.d.next = (bit_cast_exact(self.excess.q.val()) * self.side.q.val().get_bits::<7>(EASE))
                .get_bits::<20>(3);
            self.widths.d.next = self.widths.q.val() << 4 | bit_cast::<16, 4>(self.width.count.val());
            self.inward.d.next =
                bit_cast_exact(signed_cast(self.side.q.val().get_bits::<14>(0))).get_bits::<20>(0);
            if self.step.val() == 4 || self.step.val() == 5 {
                comment!("The right and the lower link point out of the block.");
                self.inward.d.next =
                    -bit_cast_exact(signed_cast(self.side.q.val().get_bits::<14>(0))).get_bits::<20>(0);
            }
        }
        if self.step.val() >= 4 && self.step.val() <= 7 {
            self.sum.next =
                self.inward.q.val() + bit_cast_exact(self.gain.q.val() + 1.into()).get_bits::<20>(1);
            self.flow.d.next = bit_cast_exact(self.sum.val()).get_bits::<14>(0);
            if self.sum.val() > FASTEST.into() {
                self.flow.d.next = FASTEST.into();
            } else if self.sum.val() < (-FASTEST).into() {
                self.flow.d.next = (-FASTEST).into();
            }
            self.give.d.next = self.give.q.val()
                + (bit_cast_exact(self.ease.q.val()) * self.widths.q.val().get_bits::<4>(0))
                    .get_bits::<12>(0);
        }
        if self.step.val() >= 5 && self.step.val() <= 8 {
            self.lines.next = self.widths.q.val().get_bits::<4>(4);
            if self.step.val() == 8 {
                self.lines.next = self.widths.q.val().get_bits::<4>(0);
            }
            self.inflow.d.next = self.inflow.q.val()
                + (bit_cast_exact(self.flow.q.val()) * self.lines.val()).get_bits::<19>(0);
        }
        if self.step.val() == 9 && self.overshoots.val() {
            self.scaled.d.next = (bit_cast_exact(self.inflow.q.val()) * OVERSHOOT).get_bits::<18>(6);
        } else if self.step.val() == 9 {
            self.scaled.d.next = bit_cast_exact(self.inflow.q.val()).get_bits::<18>(2);
        } else if self.step.val() == 10 {
            self.change.d.next =
                (bit_cast_exact(self.scaled.q.val()) * self.reciprocals.data.val()).get_bits::<23>(12);
        }

        // A liquid cannot pull, so the pressure stays above zero. A block with no open link has none.
        self.write.next =
            self.step.val() == LAST_STEP && self.own.q.val().get_bit(WET) && !self.is_finishing.val();
        self.next_pressure.next = bit_cast_exact(
            self.change.q.val()
                + signed_cast(bit_cast::<23, 15>(self.own.q.val().get_bits::<15>(0)) << 1 | 1),
        )
        .get_bits::<23>(1);
        if self.next_pressure.val() < 0.into() || self.give.q.val() < 8 {
            self.balanced.next = bits::<16>(0).replace_bit(WET, true);
        } else if self.next_pressure.val() > MOST_PRESSURE.into() {
            self.balanced.next = !bits::<16>(0);
        } else {
            self.balanced.next =
                unsigned_cast(self.next_pressure.val()).get_bits::<16>(0).replace_bit(WET, true);
        }

        // A link is a mouth if it is narrower than the one that its liquid comes from.
        self.narrower.own.next = self.widths.q.val().get_bits::<4>(12);
        self.narrower.other.next = self.further_left.q.val();
        if self.step.val() == 10 {
            self.narrower.own.next = self.widths.q.val().get_bits::<4>(4);
            self.narrower.other.next = self.widths.q.val().get_bits::<4>(0);
            if self.lower_speed.q.val() < 0.into() {
                self.narrower.other.next = self.further_below.q.val();
            }
        } else if self.left_speed.q.val() < 0.into() {
            self.narrower.other.next = self.widths.q.val().get_bits::<4>(8);
        }
        self.push.next = self.pushes.q.val();
        self.pushed.next = self.word.q.val();
        self.pushes.d.next = self.step.val() >= 8 && self.is_finishing.val();
        if self.step.val() == 5 {
            self.left_speed.d.next = self.flow.q.val();
        } else if self.step.val() == 7 {
            self.lower_speed.d.next = -self.flow.q.val();
        } else if self.step.val() == 8 {
            self.word.d.next = self.own.q.val();
        } else if self.step.val() == 9 {
            self.word.d.next = bit_cast::<16, 14>(unsigned_cast(self.left_speed.q.val()))
                .replace_bit(MOUTH, self.narrower.is_narrower.val());
        } else if self.step.val() == 10 {
            self.word.d.next = bit_cast::<16, 14>(unsigned_cast(self.lower_speed.q.val()))
                .replace_bit(MOUTH, self.narrower.is_narrower.val());
        } else if self.step.val() == LAST_STEP {
            self.word.d.next = bit_cast::<16, 8>(self.own_links.q.val().get_bits::<8>(29 + LINES)) << 8
                | bit_cast::<16, 8>(self.own_links.q.val().get_bits::<8>(LINES));
        }
    }
}
