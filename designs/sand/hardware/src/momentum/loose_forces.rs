use sand_facts::momentum::{self, Momentum, octant};
use sand_facts::{Motion, RuleSet};
use sandgate_hdl::kit::*;

use super::carried_forces::CarriedForces;
use super::cell::{Cell, ELEMENT, FALL, HARD, MARK, RUN, SLOW};
use super::codes::{Drag, Grip, Group};
use super::field::CurrentIn;
use crate::elements::{Set, named, set};

const TOP_SPEED: u64 = momentum::TOP_SPEED as u64;
const BLAST: u64 = momentum::UTMOST as u64;
const FIXED: u64 = momentum::UTMOST as u64;
/// What rises this fast throws the cell above it upward. It is minus `HARD`, in four bits.
const HARD_RISE: u64 = 16 - HARD;

/// Which law gives the new velocity.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Law {
    Given,
    Floats,
    Falls,
    Follows,
    Leaps,
    Flows,
    Slides,
}

/// Works out a loose cell's new velocity. The inputs must stand still for two cycles: the first picks the law that
/// applies, and the second applies it. In each pair of bits for the two sides, the left one is lowest.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct LooseForces {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the first of the two cycles.
    pub weigh: Signal<In, Bit>,
    /// High in a frame in which gravity speeds up what is already falling.
    pub pulls: Signal<In, Bit>,
    /// The cell to work on.
    pub centre: Signal<In, Cell>,
    /// The current at its place.
    pub current: CurrentIn,
    /// The cell above it.
    pub above: Signal<In, Cell>,
    /// The cell to its left, with its velocity.
    pub left: Signal<In, Cell>,
    /// The cell to its right, with its velocity.
    pub right: Signal<In, Cell>,
    /// The cell below it, with the velocity that it has just been given.
    pub below: Signal<In, Cell>,
    /// The element below and to the left.
    pub below_left: Signal<In, Bits<6>>,
    /// The element below and to the right.
    pub below_right: Signal<In, Bits<6>>,
    /// A random number for changes in the vertical speed.
    pub gravity: Signal<In, Bits<4>>,
    /// A random number for changes in the sideways speed.
    pub drag: Signal<In, Bits<4>>,
    /// Four random bits that choose between directions.
    pub coins: Signal<In, Bits<4>>,
    /// A random number for throws and splashes.
    pub spray: Signal<In, Bits<4>>,
    /// High if the cell can move at all. Otherwise `velocity` means nothing. Both are valid in the cycle after `weigh`.
    pub is_loose: Signal<Out, Bit>,
    /// The new speed downward, above the new speed to the right. Each has four bits with a sign, in half cells a frame.
    pub velocity: Signal<Out, Bits<8>>,
    /// High if the cell is a liquid that may join its own kind.
    pub is_pressed: Signal<Out, Bit>,
    gases: Set,
    drags: Drag,
    carried: CarriedForces,
    /// For each speed of throw, a table of the velocities in one eighth of a ring, with a byte for each.
    throws: Vec<Group<256>>,
    own: Grip,
    under: Grip,
    beside: [Grip; 2],
    corners: [Grip; 2],
    loose: Reg<Bit>,
    law: Reg<Law>,
    given: Scratch<Bits<8>>,
    own_drag: Reg<Bits<3>>,
    /// The sideways speed, without its sign.
    speed: Reg<Bits<3>>,
    /// Set if the cell would rather go right: it is already going that way, or it is at rest and the coin says so.
    wish: Reg<Bit>,
    /// Whether the cell could move into the place on each side.
    is_open: Reg<Bits<2>>,
    /// Whether it could move into the place below each side.
    is_steep: Reg<Bits<2>>,
    sinks: Reg<Bit>,
    is_bare: Reg<Bit>,
    /// Set for a liquid with something fixed on the side that the coin picks.
    clings: Reg<Bit>,
    element: Signal<Local, Bits<6>>,
    run: Signal<Local, Bits<4>>,
    fall: Signal<Local, Bits<4>>,
    lead: Signal<Local, Bits<4>>,
    coin: Signal<Local, Bit>,
    picked: Signal<Local, Cell>,
    picked_push: Signal<Local, Bits<4>>,
    is_thrown: Signal<Local, Bit>,
    throw: Signal<Local, Bits<8>>,
    across: Signal<Local, Bits<4>>,
    down: Signal<Local, Bits<4>>,
    top: Signal<Local, Bits<4>>,
    limit: Signal<Local, Bits<4>>,
    ways: Signal<Local, Bits<2>>,
    heading: Signal<Local, Bit>,
    is_free: Signal<Local, Bit>,
    kept: Signal<Local, Bits<4>>,
    total: Signal<Local, Bits<4>>,
    rightward: Signal<Local, Bit>,
    new_speed: Signal<Local, Bits<4>>,
    new_run: Signal<Local, Bits<4>>,
    new_fall: Signal<Local, Bits<4>>,
}
module!(LooseForces as "Loose_Forces", RUN, FALL, ELEMENT, MARK, TOP_SPEED, BLAST, FIXED, SLOW, HARD, HARD_RISE);

impl LooseForces {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let throws = (1..=momentum::TOP_SPEED).filter_map(|speed| {
            let table =
                num_bigint::BigUint::from_bytes_le(&octant(speed).map(|[long, short]| short << 4 | long));
            let value = Const::noted(table.into(), Note::Label(format!("OCTANT_{speed}")));
            let members =
                Some(momentum.select(|matter| matter.thrown == speed)).filter(|it| !it.is_empty())?;
            Some(Group { elements: named(members.0, format!("THROWN_{speed}")), value })
        });
        let grip = || Grip::new(rules, momentum);
        Self {
            gases: set(rules, momentum.select(|matter| matter.motion == Some(Motion::Gas))),
            drags: Drag::new(momentum),
            carried: CarriedForces::new(rules, momentum),
            throws: throws.collect(),
            own: grip(),
            under: grip(),
            beside: [grip(), grip()],
            corners: [grip(), grip()],
            ..Self::default()
        }
    }
}

impl Logic for LooseForces {
    #[hdl_gen]
    fn update(&mut self) {
        self.element.next = self.centre.val().get_bits::<6>(ELEMENT);
        self.run.next = self.centre.val().get_bits::<4>(RUN);
        self.fall.next = self.centre.val().get_bits::<4>(FALL);
        self.lead.next = self.below.val().get_bits::<4>(FALL);
        self.coin.next = self.coins.val().get_bit(0);
        self.own.element.next = self.element.val();
        self.under.element.next = self.below.val().get_bits::<6>(ELEMENT);
        self.beside[0].element.next = self.left.val().get_bits::<6>(ELEMENT);
        self.beside[1].element.next = self.right.val().get_bits::<6>(ELEMENT);
        self.corners[0].element.next = self.below_left.val();
        self.corners[1].element.next = self.below_right.val();
        self.drags.element.next = self.element.val();
        self.top.next = bit_cast::<4, 3>(!self.own_drag.q.val());

        clock!(self, clock, carried);
        CurrentIn::link(&mut self.current, &mut self.carried.current);
        self.carried.weigh.next = self.weigh.val();
        self.carried.centre.next = self.centre.val();
        self.carried.above.next = self.above.val();
        self.carried.below.next = self.below.val();
        self.carried.push.next = self.own.push.val();
        self.carried.is_liquid.next = self.own.is_liquid.val();
        self.carried.can_sink.next = self.own.push.val() > self.under.resistance.val();
        self.carried.is_on_liquid.next = self.under.is_liquid.val();
        self.carried.coin.next = self.coin.val();
        self.carried.spray.next = self.spray.val();
        self.carried.is_open.next = self.is_open.q.val();
        self.carried.is_steep.next = self.is_steep.q.val();
        self.carried.wish.next = self.wish.q.val();
        self.carried.top.next = self.top.val();

        if self.weigh.val() {
            self.loose.d.next = self.own.push.val() != 0;
            self.is_open.d.next = bits::<2>(0)
                .replace_bit(0, self.own.push.val() > self.beside[0].resistance.val())
                .replace_bit(1, self.own.push.val() > self.beside[1].resistance.val());
            self.is_steep.d.next = bits::<2>(0)
                .replace_bit(0, self.own.push.val() > self.corners[0].resistance.val())
                .replace_bit(1, self.own.push.val() > self.corners[1].resistance.val());
            self.sinks.d.next =
                self.own.push.val() > self.under.resistance.val() && self.under.is_liquid.val();
            self.is_bare.d.next = self.above.val().get_bits::<6>(ELEMENT) == 0;
            self.wish.d.next = !self.run.val().get_bit(3) && (self.run.val() != 0 || self.coin.val());
            self.speed.d.next = self.run.val().get_bits::<3>(0);
            if self.run.val().get_bit(3) {
                self.speed.d.next = !self.run.val().get_bits::<3>(0) + 1;
            }
            self.own_drag.d.next = self.drags.drag.val();

            comment!("Three coins turn a velocity from one octant of the ring to any.");
            self.is_thrown.next = false;
            self.throw.next = 0.into();
            for i in 0..self.throws.len() {
                if self.throws[i].elements.val().get_bit(self.element.val().index()) {
                    self.is_thrown.next = self.centre.val().get_bit(MARK)
                        || (self.own.push.val() == BLAST && self.centre.val().get_bits::<8>(0) == 0);
                    self.throw.next = self.throws[i].value.val().get_bits::<8>(
                        (self.spray.val().get_bits::<8>(0) << 4)
                            .replace_bit(3, self.coins.val().get_bit(3))
                            .index(),
                    );
                }
            }
            self.across.next = self.throw.val().get_bits::<4>(0);
            self.down.next = self.throw.val().get_bits::<4>(4);
            if self.coins.val().get_bit(2) {
                self.across.next = self.throw.val().get_bits::<4>(4);
                self.down.next = self.throw.val().get_bits::<4>(0);
            }
            if !self.coin.val() {
                self.across.next = !self.across.val() + 1;
            }
            if !self.coins.val().get_bit(1) {
                self.down.next = !self.down.val() + 1;
            }

            comment!("The first law that applies.");
            self.picked.next = self.left.val();
            self.picked_push.next = self.beside[0].push.val();
            self.clings.d.next = self.own.is_liquid.val() && self.beside[0].resistance.val() == FIXED;
            if self.coin.val() {
                self.clings.d.next = self.own.is_liquid.val() && self.beside[1].resistance.val() == FIXED;
                self.picked.next = self.right.val();
                self.picked_push.next = self.beside[1].push.val();
            }
            self.law.d.next = Law::Given;
            if self.is_thrown.val() {
                self.given.d.next =
                    bit_cast::<8, 4>(self.down.val()) << 4 | bit_cast::<8, 4>(self.across.val());
            } else if self.own.push.val() == BLAST {
                self.given.d.next = self.centre.val().get_bits::<8>(0);
            } else if self.gases.val().get_bit(self.element.val().index()) {
                self.law.d.next = Law::Floats;
            } else if self.under.push.val() == BLAST
                || (self.under.push.val() != 0
                    && !self.under.is_liquid.val()
                    && self.lead.val().get_bit(3)
                    && self.lead.val() <= HARD_RISE
                    && self.spray.val() != 0
                    && (self.fall.val().get_bit(3) || self.spray.val() > self.fall.val() << 1))
            {
                self.given.d.next = self.below.val().get_bits::<8>(0);
            } else if self.picked_push.val() == BLAST {
                self.given.d.next = self.picked.val().get_bits::<8>(0);
            } else if self.own.is_liquid.val()
                && self.above.val().get_bits::<6>(ELEMENT) == 0
                && (self.fall.val() <= 1 || self.fall.val() == 15)
                && self.own.push.val() <= self.under.resistance.val()
                && self.picked_push.val() >= self.own.resistance.val()
                && self.picked.val().get_bits::<4>(FALL) >= HARD
                && self.picked.val().get_bits::<4>(FALL) <= TOP_SPEED
            {
                self.law.d.next = Law::Leaps;
            } else if self.own.push.val() > self.under.resistance.val() || self.fall.val().get_bit(3) {
                self.law.d.next = Law::Falls;
            } else if self.under.push.val() != 0
                && !self.lead.val().get_bit(3)
                && self.lead.val() != 0
                && (self.lead.val() > SLOW || self.under.push.val() <= self.own.resistance.val())
            {
                self.law.d.next = Law::Follows;
            } else if !self.own.is_liquid.val() {
                self.law.d.next = Law::Slides;
            } else {
                self.law.d.next = Law::Flows;
            }
        }

        self.limit.next = self.top.val();
        if self.sinks.q.val() && self.top.val() > SLOW {
            self.limit.next = SLOW.into();
        }
        self.ways.next = self.is_open.q.val();
        if self.law.q.val() == Law::Slides {
            self.ways.next = self.is_open.q.val() & self.is_steep.q.val();
        }
        self.heading.next = self.wish.q.val();
        if (self.ways.val() == 1 || self.ways.val() == 2)
            && (self.law.q.val() == Law::Slides || self.speed.q.val() <= SLOW)
        {
            self.heading.next = self.ways.val().get_bit(1);
        }

        self.is_free.next = self.is_open.q.val().get_bit(0);
        if self.heading.val() {
            self.is_free.next = self.is_open.q.val().get_bit(1);
        }
        self.kept.next = bit_cast::<4, 3>(self.speed.q.val());
        if self.is_free.val() && self.speed.q.val() < SLOW {
            self.kept.next = SLOW.into();
        } else if self.speed.q.val() != 0
            && self.drag.val() <= bit_cast::<4, 3>(self.own_drag.q.val())
            && self.gravity.val() < 4
        {
            self.kept.next = bit_cast::<4, 3>(self.speed.q.val() - 1);
        }
        self.total.next = self.kept.val() + (self.fall.val() >> 1);

        self.rightward.next = self.wish.q.val();
        self.new_speed.next = bit_cast::<4, 3>(self.speed.q.val());
        self.new_fall.next = 0.into();
        if self.law.q.val() == Law::Floats {
            if self.speed.q.val() > SLOW || (self.drag.val() < 8 && self.wish.q.val() != self.coin.val()) {
                self.new_speed.next = bit_cast::<4, 3>(self.speed.q.val() - 1);
            } else if self.drag.val() < 8 && self.speed.q.val() < SLOW {
                self.new_speed.next = bit_cast::<4, 3>(self.speed.q.val() + 1);
            }
            if self.fall.val().get_bit(3) && (!self.fall.val() >= self.top.val() || self.gravity.val() < 4) {
                self.new_fall.next = self.fall.val() + 1;
            } else if self.fall.val() + self.top.val() == 0 {
                self.new_fall.next = self.fall.val();
            } else {
                self.new_fall.next = self.fall.val() - 1;
            }
        } else if self.law.q.val() == Law::Falls || self.law.q.val() == Law::Follows {
            if self.speed.q.val() == 0 {
                if self.sinks.q.val() && self.spray.val() < 8 {
                    self.new_speed.next = SLOW.into();
                } else if self.clings.q.val() && self.law.q.val() == Law::Follows {
                    self.rightward.next = !self.coin.val();
                    self.new_speed.next = 1.into();
                }
            } else if self.sinks.q.val() || self.drag.val() <= bit_cast::<4, 3>(self.own_drag.q.val()) {
                self.new_speed.next = bit_cast::<4, 3>(self.speed.q.val() - 1);
            }
            if self.law.q.val() == Law::Follows {
                self.new_fall.next = self.lead.val();
            } else if !self.fall.val().get_bit(3) && self.fall.val() > self.limit.val() {
                self.new_fall.next = self.fall.val() - 1;
            } else if self.fall.val() != self.limit.val()
                && (self.fall.val() == 0 || (self.pulls.val() && self.gravity.val() < 14))
            {
                self.new_fall.next = self.fall.val() + 1;
            } else {
                self.new_fall.next = self.fall.val();
            }
        } else if self.law.q.val() == Law::Leaps {
            self.rightward.next = !self.coin.val();
            self.new_speed.next = (self.drag.val() & 3) + SLOW;
            self.new_fall.next = (self.gravity.val() & 3) - TOP_SPEED;
        } else if self.law.q.val() == Law::Flows {
            self.rightward.next = self.heading.val();
            if self.total.val() > self.top.val() {
                self.new_speed.next = self.top.val();
            } else {
                self.new_speed.next = self.total.val();
            }
            if self.fall.val() >= HARD && (self.is_bare.q.val() || self.is_free.val()) && self.spray.val() < 8
            {
                self.new_fall.next = (self.gravity.val() & 3) - self.fall.val();
            }
        } else if self.ways.val() != 0 || (self.fall.val() >= HARD && self.spray.val() < 4) {
            self.rightward.next = self.heading.val();
            self.new_speed.next = (self.drag.val() & 1) + SLOW;
        } else {
            self.new_speed.next = self.speed.q.val().get_bits::<4>(1);
        }

        self.new_run.next = !self.new_speed.val() + 1;
        if self.rightward.val() {
            self.new_run.next = self.new_speed.val();
        }
        self.is_loose.next = self.loose.q.val();
        self.is_pressed.next = false;
        self.velocity.next =
            bit_cast::<8, 4>(self.new_fall.val()) << 4 | bit_cast::<8, 4>(self.new_run.val());
        if self.law.q.val() == Law::Given {
            self.velocity.next = self.given.q.val();
        } else if self.carried.applies.val()
            && self.law.q.val() != Law::Floats
            && self.law.q.val() != Law::Leaps
        {
            self.velocity.next = self.carried.velocity.val();
            self.is_pressed.next = self.carried.is_pressed.val();
        }
    }
}
