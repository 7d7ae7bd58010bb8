use sand_facts::momentum::Momentum;
use sand_facts::{Element, ElementSet, Motion, RuleSet};
use sandgate_hdl::kit::*;

use crate::elements::{Set, set};
use crate::momentum::cell::{Cell, ELEMENT, FALL, RUN};
use crate::momentum::codes::{Drag, Grip};

/// The totals of up to 64 liquids and moving powders: their number in 7 bits, their weights in 10, and their speeds along
/// one axis in 10. Each speed has 8 added to it, so that no field borrows from the next and one adder sums all three.
pub type Load = Bits<27>;

pub const WEIGHT: usize = 7;
pub const SPEED: usize = 17;

/// Says what a finished cell is to the pressure field. The outputs are valid from the cycle after `take` until the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Census {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the cycle in which `arriving` is read.
    pub take: Signal<In, Bit>,
    /// The next cell of the row.
    pub arriving: Signal<In, Cell>,
    /// A bit for each of the last eight cells, with the latest in bit 0. It is set for anything fixed and for a powder.
    pub solids: Signal<Out, Bits<8>>,
    /// The same, set for a liquid and for a powder that is moving.
    pub liquids: Signal<Out, Bits<8>>,
    /// High if the cell is a blast.
    pub is_blast: Signal<Out, Bit>,
    /// The cell's load along the rows, and along the columns.
    pub loads: [Signal<Out, Load>; 2],
    /// Its drag if it has a load, and otherwise 0.
    pub drag: Signal<Out, Bits<3>>,
    airs: Set,
    blasts: Set,
    grip: Grip,
    drags: Drag,
    solid_plane: Scratch<Bits<8>>,
    liquid_plane: Scratch<Bits<8>>,
    blast: Scratch<Bit>,
    weight: Scratch<Bits<4>>,
    own_drag: Scratch<Bits<3>>,
    velocity: Scratch<Bits<8>>,
    is_air: Signal<Local, Bit>,
    speeds: [Signal<Local, Bits<4>>; 2],
}
module!(Census as "Cell_Census", RUN, FALL, ELEMENT, SPEED);

impl Census {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let gases = momentum.select(|matter| matter.motion == Some(Motion::Gas));
        Self {
            airs: set(rules, gases.with(ElementSet::from_iter([Element::BLANK]))),
            blasts: set(rules, momentum.select(|matter| matter.blasts)),
            grip: Grip::new(rules, momentum),
            drags: Drag::new(momentum),
            ..Self::default()
        }
    }
}

impl Logic for Census {
    #[hdl_gen]
    fn update(&mut self) {
        self.grip.element.next = self.arriving.val().get_bits::<6>(ELEMENT);
        self.drags.element.next = self.arriving.val().get_bits::<6>(ELEMENT);
        if self.take.val() {
            self.is_air.next = self.airs.val().get_bit(self.arriving.val().get_bits::<6>(ELEMENT).index());
            self.solid_plane.d.next = (self.solid_plane.q.val() << 1)
                .replace_bit(0, !self.is_air.val() && !self.grip.is_liquid.val());
            self.liquid_plane.d.next = (self.liquid_plane.q.val() << 1).replace_bit(
                0,
                self.grip.is_liquid.val()
                    || (!self.is_air.val()
                        && self.grip.push.val() != 0
                        && self.arriving.val().get_bits::<8>(0) != 0),
            );
            self.blast.d.next = self.blasts.val().get_bit(self.arriving.val().get_bits::<6>(ELEMENT).index());
            self.weight.d.next = self.grip.push.val();
            self.own_drag.d.next = self.drags.drag.val();
            self.velocity.d.next = self.arriving.val().get_bits::<8>(0);
        }

        self.solids.next = self.solid_plane.q.val();
        self.liquids.next = self.liquid_plane.q.val();
        self.is_blast.next = self.blast.q.val();
        self.drag.next = 0.into();
        if self.liquid_plane.q.val().get_bit(0) {
            self.drag.next = self.own_drag.q.val();
        }
        self.speeds[0].next = self.velocity.q.val().get_bits::<4>(RUN) ^ 8;
        self.speeds[1].next = self.velocity.q.val().get_bits::<4>(FALL) ^ 8;
        for axis in 0..2 {
            if !self.liquid_plane.q.val().get_bit(0) {
                self.loads[axis].next = 0.into();
            } else {
                // A speed that a surplus has borrowed counts as 0.
                self.loads[axis].next = (self.speeds[axis].val().get_bits::<27>(0) << 17
                    | self.weight.q.val().get_bits::<27>(0) << 7
                    | 1)
                .replace_bit(SPEED + 3, self.speeds[axis].val().get_bit(3) || self.speeds[axis].val() == 0);
            }
        }
    }
}
