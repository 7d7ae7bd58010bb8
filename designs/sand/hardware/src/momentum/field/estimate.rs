use sand_facts::momentum::field;
use sandgate_hdl::kit::*;

use super::census::{SPEED, WEIGHT};
use super::divider::Divider;
use super::lines::Ones;
use super::record::{FASTEST, Link, MOUTH};
use super::scanner::TallyIn;

const EASE_BY_WEIGHT: u64 = field::EASE_BY_WEIGHT as u64;
const MOST_EASE: u64 = field::MOST_EASE as u64;
/// The mean speed is found in 32nds of half a cell, and this is the top speed in those.
const FASTEST_MEAN: u64 = field::FASTEST as u64 / 32;
const CALM: i64 = field::CALM as i64;
const DISTURBED: i64 = field::DISTURBED as i64;
const DAMPED: u64 = field::DAMPED as u64;
const DAMPING: u64 = field::DAMPING as u64;
const THICKNESS: u64 = field::THICKNESS as u64;
const GRAVITY: i64 = field::GRAVITY as i64;
const SIDEWAYS_MOUTH: u64 = field::MOUTH_LOSSES[0] as u64;
const UPRIGHT_MOUTH: u64 = field::MOUTH_LOSSES[1] as u64;

/// The cycles of an estimate, counted from the one in which the tally is new. A new one can begin in the last.
pub const CYCLES: usize = 17;
const DIVIDES_AT: usize = 3;

/// Turns a link's tally into its open lines, its ease, and the speed that it would have without pressure.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Estimate {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Bit n is high in cycle n of an estimate.
    pub cycle: Signal<In, Bits<CYCLES>>,
    /// High for a link between two blocks of which one is above the other.
    pub is_upright: Signal<In, Bit>,
    pub tally: TallyIn,
    /// Whether each of the link's two blocks is wet, from cycle 1. Neither counts as wet at the screen's edge.
    pub are_wet: Signal<In, Bits<2>>,
    /// The link's word in the last frame's field, from cycle 12.
    pub old: Signal<In, Bits<16>>,
    /// High if it had any open line then.
    pub was_open: Signal<In, Bit>,
    /// The result, in the last cycle.
    pub result: Signal<Out, Link>,
    width: Ones,
    lightness: Divider,
    average: Divider,
    lines: Scratch<Bits<8>>,
    is_open: Scratch<Bit>,
    /// The sum of the cells' speeds, without its sign.
    sum: Scratch<Bits<10>>,
    is_backward: Scratch<Bit>,
    /// The number of cells on the open lines, and how many of those count as full.
    room: Scratch<Bits<7>>,
    depth: Scratch<Bits<7>>,
    cells_by_room: Scratch<Bits<13>>,
    /// The number of cells that the mean is over. Those on closed lines stand still, and must not count.
    moving: Scratch<Bits<7>>,
    /// The cells' mean speed or else the link's own, and the same without its sign.
    speed: Scratch<Signed<15>>,
    size: Scratch<Bits<15>>,
    /// The share of that which the link loses, in 256ths, and then the speed that it loses.
    share: Scratch<Bits<8>>,
    loss: Scratch<Signed<15>>,
    side: Signal<Local, Bits<8>>,
    cells: Signal<Local, Bits<7>>,
    own: Signal<Local, Signed<15>>,
    whole: Signal<Local, Bits<15>>,
    friction: Signal<Local, Bits<8>>,
    coasted: Signal<Local, Signed<15>>,
    limited: Signal<Local, Signed<15>>,
    ease: Signal<Local, Bits<7>>,
}
module!(Estimate as "Link_Estimate", WEIGHT, SPEED, MOUTH, FASTEST, EASE_BY_WEIGHT, MOST_EASE, FASTEST_MEAN, CALM, DISTURBED, DAMPED,
    DAMPING, THICKNESS, GRAVITY, SIDEWAYS_MOUTH, UPRIGHT_MOUTH, DIVIDES_AT);

impl Logic for Estimate {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, lightness, average);
        self.cells.next = self.tally.load.val().get_bits::<7>(0);
        self.width.mask.next = self.lines.q.val();
        if self.cycle.val().get_bit(0) {
            comment!("Where a thin wall splits the link, only a side that is at least half of it counts.");
            self.side.next = self.tally.passable.val();
            for line in 4..8 {
                if self.tally.passable.val().get_bits::<4>(0) == 0xF {
                    self.side.next = self.side.val().replace_bit(
                        line,
                        self.side.val().get_bit(line) && self.side.val().get_bit(line - 1),
                    );
                } else if self.tally.passable.val().get_bits::<4>(4) == 0xF {
                    self.side.next = self.side.val().replace_bit(
                        7 - line,
                        self.side.val().get_bit(7 - line) && self.side.val().get_bit(8 - line),
                    );
                }
            }
            self.lines.d.next = self.side.val() & self.tally.soaked.val();
            if self.tally.passable.val() == 0xFF {
                self.lines.d.next = 0xFF.into();
            }
            self.is_backward.d.next =
                self.tally.load.val().get_bits::<10>(SPEED) < bit_cast::<10, 7>(self.cells.val()) << 3;
            self.sum.d.next =
                self.tally.load.val().get_bits::<10>(SPEED) - (bit_cast::<10, 7>(self.cells.val()) << 3);
        }
        if self.cycle.val().get_bit(1) {
            self.room.d.next = bit_cast::<7, 4>(self.width.count.val()) << 3;
            self.is_open.d.next = self.lines.q.val() != 0 && self.are_wet.val() != 0;
            if self.is_backward.q.val() {
                self.sum.d.next = !self.sum.q.val() + 1;
            }
        }
        if self.cycle.val().get_bit(2) {
            self.cells_by_room.d.next =
                (bit_cast_exact(self.cells.val()) * self.room.q.val()).get_bits::<13>(0);
            self.depth.d.next = self.room.q.val();
            if self.are_wet.val() != 3 && self.tally.filled.val() < self.room.q.val() {
                self.depth.d.next = self.tally.filled.val();
            }
            self.moving.d.next = self.room.q.val();
            if self.cells.val() != 0 && self.cells.val() < self.room.q.val() {
                self.moving.d.next = self.cells.val();
            }
        }

        self.lightness.load.next = self.cycle.val().get_bit(DIVIDES_AT);
        self.lightness.step.next = self.cycle.val().get_bits::<8>(DIVIDES_AT + 1) != 0;
        self.lightness.dividend.next =
            (bit_cast_exact(self.cells_by_room.q.val()) * EASE_BY_WEIGHT).get_bits::<19>(0);
        self.lightness.divisor.next = (bit_cast_exact(self.tally.load.val().get_bits::<10>(WEIGHT))
            * self.depth.q.val())
        .get_bits::<16>(0);
        self.average.load.next = self.cycle.val().get_bit(DIVIDES_AT);
        self.average.step.next = self.cycle.val().get_bits::<8>(DIVIDES_AT + 1) != 0;
        self.average.dividend.next = bit_cast::<19, 10>(self.sum.q.val()) << 5;
        self.average.divisor.next = bit_cast::<16, 7>(self.moving.q.val());

        if self.cycle.val().get_bit(12) {
            self.whole.next = bit_cast::<15, 8>(self.average.quotient.val()) << 5;
            if self.average.quotient.val() > FASTEST_MEAN {
                self.whole.next = bits::<15>(FASTEST_MEAN) << 5;
            }
            self.size.d.next = self.whole.val();
            self.speed.d.next = signed_cast(self.whole.val());
            if self.is_backward.q.val() {
                self.speed.d.next = -signed_cast(self.whole.val());
            }
        }
        if self.cycle.val().get_bit(13) {
            comment!("A calm link keeps its own speed, unless its cells disagree.");
            self.own.next = bit_cast_exact(signed_cast(self.old.val().get_bits::<14>(0))).get_bits::<15>(0);
            if self.was_open.val()
                && self.own.val() < CALM.into()
                && self.own.val() > (-CALM).into()
                && self.speed.q.val() - self.own.val() < DISTURBED.into()
                && self.speed.q.val() - self.own.val() > (-DISTURBED).into()
            {
                self.speed.d.next = self.own.val();
                self.size.d.next = unsigned_cast(self.own.val());
                if self.own.val() < 0.into() {
                    self.size.d.next = unsigned_cast(-self.own.val());
                }
            }
        }
        if self.cycle.val().get_bit(14) {
            self.friction.next = (bit_cast_exact(self.tally.drag.val()) * THICKNESS).get_bits::<8>(0);
            if self.size.q.val() < DAMPED {
                self.friction.next = self.friction.val() + DAMPING;
            }
            self.share.d.next = self.friction.val();
            if self.old.val().get_bit(MOUTH) && self.is_upright.val() {
                self.share.d.next = self.friction.val()
                    + (bit_cast_exact(self.size.q.val()) * UPRIGHT_MOUTH).get_bits::<8>(9);
            } else if self.old.val().get_bit(MOUTH) {
                self.share.d.next = self.friction.val()
                    + (bit_cast_exact(self.size.q.val()) * SIDEWAYS_MOUTH).get_bits::<8>(9);
            }
        }
        if self.cycle.val().get_bit(15) {
            self.loss.d.next = (bit_cast_exact(self.speed.q.val()) * self.share.q.val()).get_bits::<15>(7);
        }

        // The loss has one bit more than the speed, to round it with.
        self.coasted.next =
            self.speed.q.val() - bit_cast_exact(self.loss.q.val() + 1.into()).get_bits::<15>(1);
        if self.is_upright.val() {
            self.coasted.next = self.speed.q.val() + GRAVITY.into()
                - bit_cast_exact(self.loss.q.val() + 1.into()).get_bits::<15>(1);
        }
        self.limited.next = self.coasted.val();
        if self.coasted.val() > FASTEST.into() {
            self.limited.next = FASTEST.into();
        }
        self.ease.next = self.lightness.quotient.val().get_bits::<7>(0);
        if self.lightness.quotient.val() > MOST_EASE {
            self.ease.next = MOST_EASE.into();
        }
        self.result.next = 0.into();
        if self.is_open.q.val() {
            self.result.next = bit_cast::<29, 8>(self.lines.q.val()) << 21
                | bit_cast::<29, 7>(self.ease.val()) << 14
                | bit_cast::<29, 14>(unsigned_cast(self.limited.val()).get_bits::<14>(0));
        }
    }
}
