use sand_facts::RuleSet;
use sand_facts::momentum::{self, Momentum};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, MARK, PRESSED, RUN, SHOVED, SLOW, SURPLUS};
use super::codes::Grip;

const LEAVING_SPEED: u64 = momentum::LEAVING_SPEED as u64;
const MOST_SURPLUS: u64 = momentum::MOST_SURPLUS as u64;

bus! {
    /// What holds for all the meetings of one round. A step has two sideways rounds and an upright one.
    TurnOut => TurnIn {
        /// High in an update in which nothing moves.
        still: Bit,
        /// A cell is due to move only if its speed is higher than this.
        pace: Bits<3>,
        /// High in the frames in which a unit that joins another from the side gives it its velocity.
        hands_on: Bit,
    }
}

/// Works out what one cell of a pair would do to the other. The outputs are valid in the cycle after `weigh`.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Intent {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the cycle in which the inputs are read.
    pub weigh: Signal<In, Bit>,
    pub turn: TurnIn,
    /// High if one cell is above the other, and low if they lie side by side.
    pub vertical: Signal<In, Bit>,
    /// High if the other cell is below this one, or to its right.
    pub forward: Signal<In, Bit>,
    /// High if a surplus spreads by itself in this round.
    pub spreads: Signal<In, Bit>,
    /// This cell.
    pub own: Signal<In, Cell>,
    /// The cell that it meets.
    pub other: Signal<In, Cell>,
    /// How hard this cell pushes.
    pub push: Signal<Out, Bits<4>>,
    /// How hard it is to push aside.
    pub resistance: Signal<Out, Bits<4>>,
    /// High if it is a liquid.
    pub is_liquid: Signal<Out, Bit>,
    /// High if it tries to move into the other's place, provided that it is loose.
    pub goes: Signal<Out, Bit>,
    /// High if it passes one unit of liquid to the other's place.
    pub pours: Signal<Out, Bit>,
    /// High if it must not swap with the other cell in case both are liquids, because they flow together.
    pub follows: Signal<Out, Bit>,
    grip: Grip,
    pushes: Reg<Bits<4>>,
    resists: Reg<Bits<4>>,
    liquid: Reg<Bit>,
    going: Reg<Bit>,
    pouring: Reg<Bit>,
    following: Reg<Bit>,
    /// The speeds of this cell and of the other, along the axis.
    speed: [Signal<Local, Bits<4>>; 2],
    /// The same without their signs.
    size: [Signal<Local, Bits<3>>; 2],
    /// Whether each is due to move in the direction from this cell to the other.
    is_fast: [Signal<Local, Bit>; 2],
    is_open: Signal<Local, Bit>,
    surplus: Signal<Local, Bits<2>>,
    is_due: Signal<Local, Bit>,
    spills: Signal<Local, Bit>,
    falls: Signal<Local, Bit>,
}
module!(Intent as "Cell_Intent", RUN, FALL, ELEMENT, SURPLUS, PRESSED, MARK, SHOVED, SLOW, LEAVING_SPEED, MOST_SURPLUS);

impl Intent {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { grip: Grip::new(rules, momentum), ..Self::default() }
    }
}

impl Logic for Intent {
    #[hdl_gen]
    fn update(&mut self) {
        self.grip.element.next = self.own.val().get_bits::<6>(ELEMENT);
        self.push.next = self.pushes.q.val();
        self.resistance.next = self.resists.q.val();
        self.is_liquid.next = self.liquid.q.val();
        self.goes.next = self.going.q.val();
        self.pours.next = self.pouring.q.val();
        self.follows.next = self.following.q.val();

        if self.weigh.val() {
            self.pushes.d.next = self.grip.push.val();
            self.resists.d.next = self.grip.resistance.val();
            self.liquid.d.next = self.grip.is_liquid.val();
            self.speed[0].next = self.own.val().get_bits::<4>(RUN);
            self.speed[1].next = self.other.val().get_bits::<4>(RUN);
            if self.vertical.val() {
                self.speed[0].next = self.own.val().get_bits::<4>(FALL);
                self.speed[1].next = self.other.val().get_bits::<4>(FALL);
            }
            for i in 0..2 {
                self.size[i].next = self.speed[i].val().get_bits::<3>(0);
                if self.speed[i].val().get_bit(3) {
                    self.size[i].next = !self.speed[i].val().get_bits::<3>(0) + 1;
                }
                self.is_fast[i].next = self.speed[i].val().get_bit(3) != self.forward.val()
                    && self.size[i].val() > self.turn.pace.val();
            }
            self.is_open.next = self.other.val().get_bits::<6>(ELEMENT) == 0;
            self.surplus.next = self.own.val().get_bits::<2>(SURPLUS);
            self.falls.next = self.vertical.val() && self.forward.val();

            self.is_due.next = self.is_fast[0].val();
            if self.falls.val() && self.is_open.val() {
                comment!("A hole draws in whatever is not leaving it.");
                self.is_due.next = self.is_fast[0].val()
                    || (self.other.val().get_bit(PRESSED)
                        && (!self.speed[0].val().get_bit(3) || self.size[0].val() < LEAVING_SPEED));
            } else if self.falls.val() {
                comment!("A liquid sinks in what is lighter, whatever the current.");
                self.is_due.next =
                    self.is_fast[0].val() || (self.grip.is_liquid.val() && self.turn.pace.val() < SLOW);
            } else if self.surplus.val() == SHOVED {
                self.is_due.next = true;
            } else if self.vertical.val() && self.is_open.val() && self.grip.is_liquid.val() {
                self.is_due.next = self.is_fast[0].val() && self.size[0].val() >= LEAVING_SPEED;
            }
            self.is_due.next = self.is_due.val() && !self.own.val().get_bit(MARK) && !self.turn.still.val();
            self.going.d.next = self.is_due.val();
            self.following.d.next = !self.falls.val() && (self.vertical.val() || self.is_fast[1].val());

            self.spills.next = self.spreads.val()
                && !self.turn.still.val()
                && self.surplus.val() != 0
                && self.surplus.val() != SHOVED
                && (self.vertical.val() || self.surplus.val() > self.other.val().get_bits::<2>(SURPLUS));
            if self.is_open.val() {
                self.pouring.d.next = self.grip.is_liquid.val() && (self.is_due.val() || self.spills.val());
            } else {
                self.pouring.d.next = self.grip.is_liquid.val()
                    && !self.falls.val()
                    && self.own.val().get_bits::<6>(ELEMENT) == self.other.val().get_bits::<6>(ELEMENT)
                    && self.other.val().get_bits::<2>(SURPLUS) < MOST_SURPLUS
                    && (self.spills.val()
                        || (self.is_due.val() && (self.own.val().get_bit(PRESSED) || self.is_fast[1].val())));
            }
        }
    }
}
