use sand_facts::momentum::{self, Momentum, octant};
use sand_facts::{Motion, RuleSet};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT, FALL, MARK, RUN};
use super::codes::Grip;
use crate::elements::{Set, named, set};

const TOP_SPEED: u64 = momentum::TOP_SPEED as u64;
const BLAST: u64 = momentum::UTMOST as u64;
/// How fast anything sinks in a liquid, and a gas wanders.
const SLOW: u64 = 2;
/// A landing at this speed splashes.
const HARD: u64 = 4;
/// What rises this fast throws the cell above it upward. It is minus `HARD`, in four bits.
const HARD_RISE: u64 = 16 - HARD;

/// The elements that share a value.
#[derive(LogicInterface)]
struct Group<const N: usize> {
    elements: Set,
    value: Const<Bits<N>>,
}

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
    /// The element above it.
    pub above: Signal<In, Bits<6>>,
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
    gases: Set,
    liquids: Set,
    drags: Vec<Group<3>>,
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
    is_buried: Reg<Bit>,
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
    gain: Signal<Local, Bits<5>>,
    total: Signal<Local, Bits<5>>,
    rightward: Signal<Local, Bit>,
    new_speed: Signal<Local, Bits<4>>,
    new_run: Signal<Local, Bits<4>>,
    new_fall: Signal<Local, Bits<4>>,
}
module!(LooseForces as "Loose_Forces", RUN, FALL, ELEMENT, MARK, TOP_SPEED, BLAST, SLOW, HARD, HARD_RISE);

impl LooseForces {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let with = |motion| set(rules, momentum.select(|matter| matter.motion == Some(motion)));
        let members = |prefix, value: u8, of: fn(&momentum::Matter) -> u8| {
            let members = momentum.select(|matter| of(matter) == value);
            (!members.is_empty()).then(|| named(members.0, format!("{prefix}_{value}")))
        };
        let drags = (1..momentum::TOP_SPEED).filter_map(|drag| {
            Some(Group { elements: members("DRAG", drag, |it| it.drag)?, value: Const::number(drag) })
        });
        let throws = (1..=momentum::TOP_SPEED).filter_map(|speed| {
            let table =
                num_bigint::BigUint::from_bytes_le(&octant(speed).map(|[long, short]| short << 4 | long));
            let value = Const::noted(table.into(), Note::Label(format!("OCTANT_{speed}")));
            Some(Group { elements: members("THROWN", speed, |it| it.thrown)?, value })
        });
        let grip = || Grip::new(rules, momentum);
        Self {
            gases: with(Motion::Gas),
            liquids: with(Motion::Liquid),
            drags: drags.collect(),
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

        if self.weigh.val() {
            self.loose.d.next = self.own.push.val() != 0;
            self.is_open.d.next = bits::<2>(0)
                .replace_bit(0, self.own.push.val() > self.beside[0].resistance.val())
                .replace_bit(1, self.own.push.val() > self.beside[1].resistance.val());
            self.is_steep.d.next = bits::<2>(0)
                .replace_bit(0, self.own.push.val() > self.corners[0].resistance.val())
                .replace_bit(1, self.own.push.val() > self.corners[1].resistance.val());
            self.sinks.d.next = self.own.push.val() > self.under.resistance.val()
                && self.liquids.val().get_bit(self.below.val().get_bits::<6>(ELEMENT).index());
            self.is_bare.d.next = self.above.val() == 0;
            self.is_buried.d.next = self.above.val() == self.element.val();
            self.wish.d.next = !self.run.val().get_bit(3) && (self.run.val() != 0 || self.coin.val());
            self.speed.d.next = self.run.val().get_bits::<3>(0);
            if self.run.val().get_bit(3) {
                self.speed.d.next = !self.run.val().get_bits::<3>(0) + 1;
            }
            self.own_drag.d.next = 0.into();
            for i in 0..self.drags.len() {
                if self.drags[i].elements.val().get_bit(self.element.val().index()) {
                    self.own_drag.d.next = self.drags[i].value.val();
                }
            }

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
            if self.coin.val() {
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
                    && self.lead.val().get_bit(3)
                    && self.lead.val() <= HARD_RISE
                    && self.spray.val() != 0
                    && (self.fall.val().get_bit(3) || self.spray.val() > self.fall.val() << 1))
            {
                self.given.d.next = self.below.val().get_bits::<8>(0);
            } else if self.picked_push.val() == BLAST {
                self.given.d.next = self.picked.val().get_bits::<8>(0);
            } else if self.own.push.val() > self.under.resistance.val() || self.fall.val().get_bit(3) {
                self.law.d.next = Law::Falls;
            } else if self.under.push.val() != 0
                && !self.lead.val().get_bit(3)
                && self.lead.val() != 0
                && (self.lead.val() > SLOW || self.under.push.val() <= self.own.resistance.val())
            {
                self.law.d.next = Law::Follows;
            } else if !self.liquids.val().get_bit(self.element.val().index()) {
                self.law.d.next = Law::Slides;
            } else if self.above.val() == 0
                && self.picked_push.val() > self.own.resistance.val()
                && self.picked.val().get_bits::<4>(FALL) >= HARD
                && self.picked.val().get_bits::<4>(FALL) <= TOP_SPEED
            {
                self.law.d.next = Law::Leaps;
            } else {
                self.law.d.next = Law::Flows;
            }
        }

        self.top.next = bit_cast::<4, 3>(!self.own_drag.q.val());
        self.limit.next = self.top.val();
        if self.sinks.q.val() && self.top.val() > SLOW {
            self.limit.next = SLOW.into();
        }
        self.ways.next = self.is_open.q.val();
        if self.law.q.val() == Law::Slides {
            self.ways.next = self.is_open.q.val() & self.is_steep.q.val();
        }
        self.heading.next = self.wish.q.val();
        if self.ways.val() == 1 || self.ways.val() == 2 {
            self.heading.next = self.ways.val().get_bit(1);
        }

        // A buried cell leaves at the foot of a bank and seldom from its face, so a column slumps and does not peel.
        self.gain.next = 0.into();
        if self.is_open.q.val() == 0 {
            if self.drag.val() < 8 {
                self.gain.next = !bits::<5>(0);
            }
        } else if self.is_buried.q.val()
            && self.is_steep.q.val().get_bit(bits::<1>(0).replace_bit(0, self.heading.val()).index())
        {
            self.gain.next = !bits::<5>(1);
            if self.drag.val() == 0 {
                self.gain.next = 1.into();
            }
        } else if self.is_buried.q.val() {
            if self.drag.val() < 12 {
                self.gain.next = 2.into();
            }
        } else if self.drag.val() == 15 {
            self.gain.next = !bits::<5>(0);
        } else if self.drag.val() < 8 && self.speed.q.val() <= HARD {
            self.gain.next = 1.into();
        }
        self.total.next =
            bit_cast::<5, 3>(self.speed.q.val()) + self.fall.val().get_bits::<5>(1) + self.gain.val();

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
            if self.total.val().get_bit(4) {
                self.new_speed.next = 0.into();
            } else if self.total.val().get_bits::<4>(0) > self.top.val() {
                self.new_speed.next = self.top.val();
            } else {
                self.new_speed.next = self.total.val().get_bits::<4>(0);
            }
            if self.fall.val() >= HARD
                && (self.is_bare.q.val() || self.is_open.q.val() != 0)
                && self.spray.val() < 8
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
        self.velocity.next =
            bit_cast::<8, 4>(self.new_fall.val()) << 4 | bit_cast::<8, 4>(self.new_run.val());
        if self.law.q.val() == Law::Given {
            self.velocity.next = self.given.q.val();
        }
    }
}
