use sand_facts::RuleSet;
use sand_facts::momentum::{self, Momentum};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, IN_ROW, MARK, RUN};
use super::codes::Grip;

const PACKED: u64 = momentum::PACKED as u64;
const BLAST: u64 = momentum::UTMOST as u64;

/// Two cells that share a side swap places, collide or stay as they are. The inputs must stand still for two cycles.
/// Cell 0 is above cell 1, or to its left unless they are `mirrored`.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Meeting {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the first of the two cycles.
    pub weigh: Signal<In, Bit>,
    /// High if one cell is above the other, and low if they lie side by side.
    pub vertical: Signal<In, Bit>,
    /// High if cell 0 is to the right of cell 1.
    pub mirrored: Signal<In, Bit>,
    /// A cell moves in this step only if its speed is higher than this.
    pub pace: Signal<In, Bits<3>>,
    /// The two cells.
    pub pair: [Signal<In, Cell>; 2],
    /// What the same two places hold afterwards. They are valid in the cycle after `weigh`.
    pub after: [Signal<Out, Cell>; 2],
    grips: [Grip; 2],
    push: [Reg<Bits<4>>; 2],
    resistance: [Reg<Bits<4>>; 2],
    /// Set if the cell is heading for the other, and is fast enough to move in this step.
    is_due: [Reg<Bit>; 2],
    /// Half the cell's speed, rounded toward zero and turned back.
    rebound: [Reg<Bits<4>>; 2],
    /// Half the sum of the two speeds, rounded toward zero.
    half: Reg<Bits<4>>,
    /// What that leaves of the sum, so that sharing the speeds loses none.
    rest: Reg<Bits<4>>,
    speed: [Signal<Local, Bits<4>>; 2],
    back: Signal<Local, Bits<4>>,
    sum: Signal<Local, Bits<5>>,
    enters: [Signal<Local, Bit>; 2],
    swaps: Signal<Local, Bit>,
    hits: [Signal<Local, Bit>; 2],
    shoves: [Signal<Local, Bit>; 2],
    new_speed: [Signal<Local, Bits<4>>; 2],
    state: [Signal<Local, Bits<8>>; 2],
    /// For each cell, the other one. Its push and its resistance follow.
    other: [Signal<Local, Cell>; 2],
    other_push: [Signal<Local, Bits<4>>; 2],
    other_resistance: [Signal<Local, Bits<4>>; 2],
}
module!(Meeting as "Cell_Meeting", RUN, FALL, ELEMENT, MARK, IN_ROW, PACKED, BLAST);

impl Meeting {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { grips: std::array::from_fn(|_| Grip::new(rules, momentum)), ..Self::default() }
    }
}

impl Logic for Meeting {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..2 {
            self.push[i].clock.next = self.clock.val();
            self.resistance[i].clock.next = self.clock.val();
            self.is_due[i].clock.next = self.clock.val();
            self.rebound[i].clock.next = self.clock.val();
            self.push[i].d.next = self.push[i].q.val();
            self.resistance[i].d.next = self.resistance[i].q.val();
            self.is_due[i].d.next = self.is_due[i].q.val();
            self.rebound[i].d.next = self.rebound[i].q.val();
            self.grips[i].element.next = self.pair[i].val().get_bits::<6>(ELEMENT);
            self.speed[i].next = self.pair[i].val().get_bits::<4>(RUN);
            if self.vertical.val() {
                self.speed[i].next = self.pair[i].val().get_bits::<4>(FALL);
            }
        }

        if self.weigh.val() {
            self.sum.next = 0.into();
            for i in 0..2 {
                self.push[i].d.next = self.grips[i].push.val();
                self.resistance[i].d.next = self.grips[i].resistance.val();
                self.back.next = !self.speed[i].val() + 1;
                if (i == 0 && !self.mirrored.val()) || (i == 1 && self.mirrored.val()) {
                    self.is_due[i].d.next = !self.speed[i].val().get_bit(3)
                        && self.speed[i].val().get_bits::<3>(0) > self.pace.val();
                } else {
                    self.is_due[i].d.next =
                        self.speed[i].val().get_bit(3) && self.back.val().get_bits::<3>(0) > self.pace.val();
                }
                self.back.next = self.back.val() + self.back.val().get_bit(3);
                self.rebound[i].d.next = (self.back.val() >> 1).replace_bit(3, self.back.val().get_bit(3));
                self.sum.next = self.sum.val()
                    + self.speed[i].val().get_bits::<5>(0).replace_bit(4, self.speed[i].val().get_bit(3));
            }
            self.half.d.next =
                self.sum.val().get_bits::<4>(1) + (self.sum.val().get_bit(0) && self.sum.val().get_bit(4));
            self.rest.d.next =
                self.sum.val().get_bits::<4>(1) + (self.sum.val().get_bit(0) && !self.sum.val().get_bit(4));
        }

        self.other[0].next = self.pair[1].val();
        self.other[1].next = self.pair[0].val();
        self.other_push[0].next = self.push[1].q.val();
        self.other_push[1].next = self.push[0].q.val();
        self.other_resistance[0].next = self.resistance[1].q.val();
        self.other_resistance[1].next = self.resistance[0].q.val();
        for i in 0..2 {
            self.enters[i].next = self.is_due[i].q.val()
                && !self.pair[i].val().get_bit(MARK)
                && self.push[i].q.val() > self.other_resistance[i].val()
                && (!self.other[i].val().get_bit(MARK) || self.other_resistance[i].val() == 0);
            // A blast keeps its speed when it is blocked. So does a fall, which the next frame's forces turn into an
            // impact.
            self.hits[i].next = self.is_due[i].q.val()
                && !self.pair[i].val().get_bit(MARK)
                && self.push[i].q.val() != 0
                && self.push[i].q.val() != BLAST
                && (i == 1 || !self.vertical.val());
            self.shoves[i].next = self.hits[i].val()
                && self.other_push[i].val() != 0
                && self.other_push[i].val() <= self.push[i].q.val();
        }

        self.swaps.next = self.enters[0].val() || self.enters[1].val();
        for i in 0..2 {
            if (self.shoves[0].val() || self.shoves[1].val()) && self.hits[i].val() {
                self.new_speed[i].next = self.half.q.val();
            } else if self.shoves[0].val() || self.shoves[1].val() {
                self.new_speed[i].next = self.rest.q.val();
            } else if self.hits[i].val() && self.resistance[i].q.val() == PACKED {
                self.new_speed[i].next = 0.into();
            } else if self.hits[i].val() {
                self.new_speed[i].next = self.rebound[i].q.val();
            } else {
                self.new_speed[i].next = self.speed[i].val();
            }

            if self.swaps.val() {
                // What a blast goes through takes its velocity.
                self.state[i].next = self.other[i].val().get_bits::<8>(0);
                if self.push[i].q.val() == BLAST
                    && self.other_push[i].val() != 0
                    && self.other_push[i].val() != BLAST
                {
                    self.state[i].next = self.pair[i].val().get_bits::<8>(0);
                }
            } else if self.vertical.val() {
                self.state[i].next = self.pair[i].val().get_bits::<8>(0) & 0x0F
                    | self.new_speed[i].val().get_bits::<8>(0) << 4;
            } else {
                self.state[i].next =
                    self.pair[i].val().get_bits::<8>(0) & 0xF0 | self.new_speed[i].val().get_bits::<8>(0);
            }

            if self.swaps.val() {
                self.after[i].next = (self.other[i].val().get_bits::<16>(ELEMENT) << 8
                    | self.state[i].val().get_bits::<16>(0))
                .replace_bit(MARK, true)
                .replace_bit(IN_ROW, self.pair[i].val().get_bit(IN_ROW));
            } else {
                self.after[i].next =
                    self.pair[i].val().get_bits::<16>(ELEMENT) << 8 | self.state[i].val().get_bits::<16>(0);
            }
        }
    }
}
