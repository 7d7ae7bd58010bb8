use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, HARD, RUN, SLOW};
use super::codes::Grip;
use super::field::CurrentIn;

const SLOWLY: i64 = SLOW as i64;
const CRASH: i64 = HARD as i64;

/// Works out the velocity of a liquid in a pool, or of a powder that a current has hold of. The inputs must stand still
/// for two cycles. In each pair of bits for the two sides, the left one is lowest.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct CarriedForces {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the first of the two cycles.
    pub weigh: Signal<In, Bit>,
    pub current: CurrentIn,
    /// The cell to work on.
    pub centre: Signal<In, Cell>,
    /// The cell above it.
    pub above: Signal<In, Cell>,
    /// The cell below it, with the velocity that it has just been given.
    pub below: Signal<In, Cell>,
    /// How hard the cell pushes.
    pub push: Signal<In, Bits<4>>,
    /// High if it is a liquid.
    pub is_liquid: Signal<In, Bit>,
    /// High if it could move into the place below.
    pub can_sink: Signal<In, Bit>,
    /// High if the cell below is a liquid.
    pub is_on_liquid: Signal<In, Bit>,
    /// A random side, which is high for the right.
    pub coin: Signal<In, Bit>,
    /// A random number.
    pub spray: Signal<In, Bits<4>>,
    /// Whether it could move into the place on each side. This and the next three are read in the second cycle.
    pub is_open: Signal<In, Bits<2>>,
    /// Whether it could move into the place below each side.
    pub is_steep: Signal<In, Bits<2>>,
    /// High if the cell would rather go right.
    pub wish: Signal<In, Bit>,
    /// Its top speed.
    pub top: Signal<In, Bits<4>>,
    /// High if a current has hold of the cell. Otherwise the other outputs mean nothing. All are valid in the second cycle.
    pub applies: Signal<Out, Bit>,
    /// The new speed downward, above the new speed to the right.
    pub velocity: Signal<Out, Bits<8>>,
    /// High if the cell may join its own kind.
    pub is_pressed: Signal<Out, Bit>,
    over: Grip,
    is_carried: Scratch<Bit>,
    run: Scratch<Signed<5>>,
    fall: Scratch<Signed<5>>,
    presses: Scratch<Bit>,
    /// Set for a liquid with nothing heavy on it, and for one that no current reaches from the side.
    is_bare: Scratch<Bit>,
    is_idle: Scratch<Bit>,
    /// The cell's own speed downward, and that of the liquid that it lies on.
    own_fall: Signal<Local, Signed<5>>,
    lead: Signal<Local, Signed<5>>,
    flow_run: Signal<Local, Signed<5>>,
    flow_fall: Signal<Local, Signed<5>>,
    stream: Signal<Local, Signed<5>>,
    is_pushed: Signal<Local, Bit>,
    slopes: Signal<Local, Bits<2>>,
    is_slow: Signal<Local, Bit>,
    speeds: [Signal<Local, Signed<5>>; 2],
    limited: [Signal<Local, Bits<5>>; 2],
    most: Signal<Local, Signed<5>>,
}
module!(CarriedForces as "Carried_Forces", RUN, FALL, ELEMENT, SLOWLY, CRASH);

impl CarriedForces {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { over: Grip::new(rules, momentum), ..Self::default() }
    }
}

impl Logic for CarriedForces {
    #[hdl_gen]
    fn update(&mut self) {
        self.over.element.next = self.above.val().get_bits::<6>(ELEMENT);
        if self.weigh.val() {
            self.own_fall.next =
                bit_cast_exact(signed_cast(self.centre.val().get_bits::<4>(FALL))).get_bits::<5>(0);
            self.flow_run.next = bit_cast_exact(self.current.run.val()).get_bits::<5>(0);
            self.flow_fall.next = bit_cast_exact(self.current.fall.val()).get_bits::<5>(0);
            self.is_pushed.next = self.current.has_run.val() && self.below.val().get_bits::<6>(ELEMENT) != 0;
            self.is_bare.d.next = self.is_liquid.val() && self.push.val() > self.over.resistance.val();
            self.is_idle.d.next = self.is_liquid.val() && !self.current.has_run.val();
            self.presses.d.next =
                self.is_liquid.val() && (self.current.is_pressed.val() || !self.current.is_wet.val());
            self.run.d.next = self.flow_run.val();
            self.fall.d.next = self.flow_fall.val();
            if self.is_liquid.val() && self.current.is_wet.val() {
                self.is_carried.d.next = self.is_pushed.val() || self.current.has_fall.val();
            } else if self.is_liquid.val() {
                comment!(
                    "In the fringe of a pool a cell rides on the one below, unless it has just crashed into it."
                );
                self.lead.next = 0.into();
                if self.is_on_liquid.val() {
                    self.lead.next =
                        bit_cast_exact(signed_cast(self.below.val().get_bits::<4>(FALL))).get_bits::<5>(0);
                }
                if self.is_on_liquid.val() && !self.current.has_run.val() {
                    self.run.d.next =
                        bit_cast_exact(signed_cast(self.below.val().get_bits::<4>(RUN))).get_bits::<5>(0);
                }
                self.fall.d.next = self.lead.val();
                self.is_carried.d.next = (self.is_pushed.val()
                    || (self.current.has_fall.val() && self.is_on_liquid.val()))
                    && self.own_fall.val() < self.lead.val() + CRASH.into()
                    && self.lead.val() < self.own_fall.val() + CRASH.into();
            } else if self.can_sink.val() {
                comment!("A powder sinks through the current, once it has slowed down to that.");
                self.is_carried.d.next = self.current.is_wet.val()
                    && self.is_on_liquid.val()
                    && self.own_fall.val() < self.flow_fall.val() + CRASH.into();
                if self.spray.val() < 4 && self.coin.val() {
                    self.run.d.next = self.flow_run.val() + SLOWLY.into();
                } else if self.spray.val() < 4 {
                    self.run.d.next = self.flow_run.val() - SLOWLY.into();
                }
                self.fall.d.next = self.flow_fall.val() + SLOWLY.into();
                if self.own_fall.val() <= self.flow_fall.val() {
                    self.fall.d.next = self.own_fall.val() + 1.into();
                }
            } else {
                comment!("A fast stream lifts a powder off its bed.");
                self.stream.next =
                    bit_cast_exact(signed_cast(self.above.val().get_bits::<4>(RUN))).get_bits::<5>(0);
                self.is_carried.d.next = self.over.is_liquid.val()
                    && self.spray.val() < 12
                    && (self.stream.val() > SLOWLY.into() || self.stream.val() < (-SLOWLY).into());
                self.run.d.next = self.stream.val();
                self.fall.d.next = (-CRASH).into();
            }
        }

        // The field cannot see bumps that are smaller than a block, so cells run off those by themselves.
        self.slopes.next = self.is_open.val() & self.is_steep.val();
        self.is_slow.next = self.fall.q.val() <= SLOWLY.into() && self.fall.q.val() >= (-SLOWLY).into();
        self.speeds[0].next = self.run.q.val();
        self.speeds[1].next = self.fall.q.val();
        self.is_pressed.next = self.presses.q.val();
        if self.is_slow.val()
            && self.is_open.val() != 0
            && self.run.q.val() < SLOWLY.into()
            && self.run.q.val() > (-SLOWLY).into()
            && (self.is_bare.q.val() || self.is_idle.q.val())
        {
            self.is_pressed.next = false;
            self.speeds[0].next = (-SLOWLY).into();
            if self.is_open.val() == 2 || (self.is_open.val() == 3 && self.wish.val()) {
                self.speeds[0].next = SLOWLY.into();
            }
        } else if self.is_slow.val() && self.slopes.val() != 0 && self.is_bare.q.val() {
            self.is_pressed.next = false;
            self.speeds[0].next = self.run.q.val() - SLOWLY.into();
            if self.slopes.val() == 2 || (self.slopes.val() == 3 && self.coin.val()) {
                self.speeds[0].next = self.run.q.val() + SLOWLY.into();
            }
        }

        self.most.next = signed_cast(bit_cast::<5, 4>(self.top.val()));
        for i in 0..2 {
            self.limited[i].next = unsigned_cast(self.speeds[i].val());
            if self.speeds[i].val() > self.most.val() {
                self.limited[i].next = unsigned_cast(self.most.val());
            } else if self.speeds[i].val() < -self.most.val() {
                self.limited[i].next = unsigned_cast(-self.most.val());
            }
        }
        self.applies.next = self.is_carried.q.val();
        self.velocity.next =
            self.limited[1].val().get_bits::<8>(0) << 4 | self.limited[0].val().get_bits::<8>(0) & 0x0F;
    }
}
