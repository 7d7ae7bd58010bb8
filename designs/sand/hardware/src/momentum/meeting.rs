use sand_facts::RuleSet;
use sand_facts::momentum::{self, Momentum};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, IN_ROW, MARK, PRESSED, RUN, SHOVED, SURPLUS};
use super::intent::{Intent, TurnIn};

const PACKED: u64 = momentum::PACKED as u64;
const BLAST: u64 = momentum::UTMOST as u64;

/// Two cells that share a side pass on a unit of liquid, swap places, collide or stay as they are. The inputs must stand
/// still for two cycles. Cell 0 is above cell 1, or to its left unless they are `mirrored`.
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
    pub turn: TurnIn,
    /// High if a surplus spreads by itself in this round.
    pub spreads: Signal<In, Bit>,
    /// The two cells.
    pub pair: [Signal<In, Cell>; 2],
    /// What the same two places hold afterwards. They are valid in the cycle after `weigh`.
    pub after: [Signal<Out, Cell>; 2],
    intents: [Intent; 2],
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
    hits: [Signal<Local, Bit>; 2],
    shoves: [Signal<Local, Bit>; 2],
    are_liquids: Signal<Local, Bit>,
    new_speed: [Signal<Local, Bits<4>>; 2],
    own: [Signal<Local, Cell>; 2],
    other: [Signal<Local, Cell>; 2],
    state: [Signal<Local, Bits<8>>; 2],
    surplus: [Signal<Local, Bits<2>>; 2],
    element: [Signal<Local, Bits<6>>; 2],
    is_pressed: [Signal<Local, Bit>; 2],
    has_moved: [Signal<Local, Bit>; 2],
}
module!(Meeting as "Cell_Meeting", RUN, FALL, ELEMENT, SURPLUS, PRESSED, MARK, IN_ROW, SHOVED, PACKED, BLAST);

impl Meeting {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { intents: std::array::from_fn(|_| Intent::new(rules, momentum)), ..Self::default() }
    }
}

impl Logic for Meeting {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..2 {
            self.rebound[i].clock.next = self.clock.val();
            self.rebound[i].d.next = self.rebound[i].q.val();
            self.own[i].next = self.pair[i].val();
            self.other[i].next = self.pair[1 - i].val();
            self.intents[i].clock.next = self.clock.val();
            self.intents[i].weigh.next = self.weigh.val();
            TurnIn::link(&mut self.turn, &mut self.intents[i].turn);
            self.intents[i].vertical.next = self.vertical.val();
            self.intents[i].forward.next =
                (i == 0 && !self.mirrored.val()) || (i == 1 && self.mirrored.val());
            self.intents[i].spreads.next = self.spreads.val();
            self.intents[i].own.next = self.own[i].val();
            self.intents[i].other.next = self.other[i].val();
            self.speed[i].next = self.own[i].val().get_bits::<4>(RUN);
            if self.vertical.val() {
                self.speed[i].next = self.own[i].val().get_bits::<4>(FALL);
            }
        }

        if self.weigh.val() {
            self.sum.next = 0.into();
            for i in 0..2 {
                self.back.next = !self.speed[i].val() + 1;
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

        self.are_liquids.next = self.intents[0].is_liquid.val() && self.intents[1].is_liquid.val();
        for i in 0..2 {
            self.enters[i].next = self.intents[i].goes.val()
                && self.intents[i].push.val() > self.intents[1 - i].resistance.val()
                && (!self.other[i].val().get_bit(MARK) || self.intents[1 - i].resistance.val() == 0)
                && !(self.are_liquids.val() && self.intents[i].follows.val());
            // A blast keeps its speed when it is blocked. So does a fall, which the next frame's forces turn into an
            // impact, and so do the cells of a pool.
            self.hits[i].next = self.intents[i].goes.val()
                && self.intents[i].push.val() != 0
                && self.intents[i].push.val() != BLAST
                && (i == 1 || !self.vertical.val())
                && !(self.are_liquids.val() && (self.own[i].val() | self.other[i].val()).get_bit(PRESSED));
            self.shoves[i].next = self.hits[i].val()
                && self.intents[1 - i].push.val() != 0
                && self.intents[1 - i].push.val() <= self.intents[i].push.val();
        }

        for i in 0..2 {
            if (self.shoves[0].val() || self.shoves[1].val()) && self.hits[i].val() {
                self.new_speed[i].next = self.half.q.val();
            } else if self.shoves[0].val() || self.shoves[1].val() {
                self.new_speed[i].next = self.rest.q.val();
            } else if self.hits[i].val() && self.intents[i].resistance.val() == PACKED {
                self.new_speed[i].next = 0.into();
            } else if self.hits[i].val() {
                self.new_speed[i].next = self.rebound[i].q.val();
            } else {
                self.new_speed[i].next = self.speed[i].val();
            }

            self.state[i].next = self.own[i].val().get_bits::<8>(0);
            self.element[i].next = self.own[i].val().get_bits::<6>(ELEMENT);
            self.surplus[i].next = self.own[i].val().get_bits::<2>(SURPLUS);
            self.is_pressed[i].next = self.own[i].val().get_bit(PRESSED);
            self.has_moved[i].next = self.own[i].val().get_bit(MARK);
            if self.intents[i].pours.val() && self.intents[1 - i].pours.val() {
                comment!("Two units that pass each other change nothing.");
                self.has_moved[i].next = self.own[i].val().get_bit(MARK);
            } else if self.intents[i].pours.val()
                && self.own[i].val().get_bit(SURPLUS) != self.own[i].val().get_bit(SURPLUS + 1)
            {
                comment!("The cell gives up one unit of its surplus.");
                self.surplus[i].next = self.own[i].val().get_bits::<2>(SURPLUS) >> 1;
                self.has_moved[i].next = self.own[i].val().get_bit(MARK) || self.intents[i].goes.val();
            } else if self.intents[i].pours.val() {
                comment!("It gives up its only unit, and leaves a blank that remembers its sideways speed.");
                self.state[i].next = self.own[i].val().get_bits::<8>(0) & 0x0F;
                self.element[i].next = 0.into();
                self.surplus[i].next = 0.into();
                self.is_pressed[i].next =
                    !self.vertical.val() || (self.own[i].val() | self.other[i].val()).get_bit(PRESSED);
            } else if self.intents[1 - i].pours.val() && self.intents[i].resistance.val() == 0 {
                comment!(
                    "A unit fills the blank. From above or below, it takes the sideways speed of a hole."
                );
                self.state[i].next = self.other[i].val().get_bits::<8>(0);
                if self.vertical.val() && self.own[i].val().get_bit(PRESSED) {
                    self.state[i].next = self.other[i].val().get_bits::<8>(0) & 0xF0
                        | self.own[i].val().get_bits::<8>(0) & 0x0F;
                }
                self.element[i].next = self.other[i].val().get_bits::<6>(ELEMENT);
                self.is_pressed[i].next = self.other[i].val().get_bit(PRESSED);
                self.has_moved[i].next = true;
            } else if self.intents[1 - i].pours.val() {
                comment!("A unit joins the cell.");
                self.surplus[i].next = self.own[i].val().get_bits::<2>(SURPLUS) + 1;
                if !self.vertical.val() && self.turn.hands_on.val() && self.intents[1 - i].goes.val() {
                    self.state[i].next = self.other[i].val().get_bits::<8>(0);
                }
            } else if self.enters[0].val() || self.enters[1].val() {
                comment!("The two swap places. What a blast goes through takes its velocity.");
                if self.intents[i].push.val() != BLAST
                    || self.intents[1 - i].push.val() == 0
                    || self.intents[1 - i].push.val() == BLAST
                {
                    self.state[i].next = self.other[i].val().get_bits::<8>(0);
                }
                self.element[i].next = self.other[i].val().get_bits::<6>(ELEMENT);
                self.surplus[i].next = self.other[i].val().get_bits::<2>(SURPLUS);
                self.is_pressed[i].next = self.other[i].val().get_bit(PRESSED);
                self.has_moved[i].next = true;
            } else if self.vertical.val() {
                comment!(
                    "Neither moves. A surplus shoves another liquid that lies on it, and a hole over open air is none."
                );
                self.state[i].next =
                    self.own[i].val().get_bits::<8>(0) & 0x0F | self.new_speed[i].val().get_bits::<8>(0) << 4;
                if i == 0
                    && self.intents[0].is_liquid.val()
                    && self.own[0].val().get_bits::<2>(SURPLUS) == 0
                    && self.own[1].val().get_bits::<2>(SURPLUS) != 0
                    && self.own[0].val().get_bits::<6>(ELEMENT) != self.own[1].val().get_bits::<6>(ELEMENT)
                {
                    self.surplus[i].next = SHOVED.into();
                    self.is_pressed[i].next = true;
                } else if i == 0 && (self.intents[0].resistance.val() | self.intents[1].resistance.val()) == 0
                {
                    self.is_pressed[i].next = (self.own[0].val() & self.own[1].val()).get_bit(PRESSED);
                }
            } else {
                self.state[i].next =
                    self.own[i].val().get_bits::<8>(0) & 0xF0 | self.new_speed[i].val().get_bits::<8>(0);
            }
            self.after[i].next = (self.surplus[i].val().get_bits::<19>(0) << 14
                | self.element[i].val().get_bits::<19>(0) << 8
                | self.state[i].val().get_bits::<19>(0))
            .replace_bit(PRESSED, self.is_pressed[i].val())
            .replace_bit(MARK, self.has_moved[i].val())
            .replace_bit(IN_ROW, self.own[i].val().get_bit(IN_ROW));
        }
    }
}
