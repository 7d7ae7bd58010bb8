use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT};
use crate::elements::{Set, element, set};

const ABOVE: usize = 2;
const BELOW: usize = 3;
const UNSUPPORTED: u64 = 255;

/// An element that needs support. It becomes `otherwise` if it is more than `span` steps from anything that it stands
/// `on`.
#[derive(LogicInterface)]
struct Supported {
    element: Const<Bits<6>>,
    on: Set,
    span: Const<Bits<8>>,
    otherwise: Const<Bits<6>>,
}

#[derive(LogicInterface)]
struct Cloner {
    element: Const<Bits<6>>,
    clones: Set,
}

/// Works out the next state of a blank or fixed cell: how far it is from the ground, which element a cloner holds, or
/// what a cloner pours into it. The inputs must stand still for two cycles.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct FixedForces {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the first of the two cycles.
    pub weigh: Signal<In, Bit>,
    /// The cell to work on.
    pub centre: Signal<In, Cell>,
    /// Its neighbours: left, right, above and below.
    pub sides: [Signal<In, Cell>; 4],
    /// One of those four, picked at random. A blank is filled only by a cloner on that side.
    pub side: Signal<In, Bits<2>>,
    /// The cell's new element, above its new byte of state. It is valid in the cycle after `weigh`.
    pub result: Signal<Out, Bits<14>>,
    supported: Vec<Supported>,
    all_supported: Set,
    cloners: Vec<Cloner>,
    all_cloners: Set,
    /// The result, unless the cell needs support.
    made: Reg<Bits<14>>,
    needs_support: Reg<Bit>,
    span: Reg<Bits<8>>,
    rubble: Reg<Bits<6>>,
    /// How far the neighbours are from the ground: the nearer of the two beside the cell, and those above and below it.
    beside: Reg<Bits<8>>,
    above: Reg<Bits<8>>,
    below: Reg<Bits<8>>,
    own: Signal<Local, Bits<6>>,
    neighbour: Signal<Local, Bits<6>>,
    distances: [Signal<Local, Bits<8>>; 4],
    offers: [Signal<Local, Bits<6>>; 4],
    offer: Signal<Local, Bits<6>>,
    nearest: Signal<Local, Bits<8>>,
    distance: Signal<Local, Bits<8>>,
}
module!(FixedForces as "Fixed_Forces", ELEMENT, ABOVE, BELOW, UNSUPPORTED);

impl FixedForces {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let (supported, cloners) =
            (momentum.select(|it| it.support.is_some()), momentum.select(|it| !it.clones.is_empty()));
        let support = |code| {
            momentum.of(code).support.map(|support| Supported {
                element: element(rules, code),
                on: set(rules, support.on),
                span: Const::number(support.span),
                otherwise: element(rules, support.otherwise),
            })
        };
        let cloner =
            |code| Cloner { element: element(rules, code), clones: set(rules, momentum.of(code).clones) };
        Self {
            supported: supported.iter().filter_map(support).collect(),
            all_supported: set(rules, supported),
            cloners: cloners.iter().map(cloner).collect(),
            all_cloners: set(rules, cloners),
            ..Self::default()
        }
    }
}

impl Logic for FixedForces {
    #[hdl_gen]
    fn update(&mut self) {
        if self.weigh.val() {
            self.own.next = self.centre.val().get_bits::<6>(ELEMENT);
            self.made.d.next = self.centre.val().get_bits::<14>(0);
            for i in 0..4 {
                self.neighbour.next = self.sides[i].val().get_bits::<6>(ELEMENT);
                self.distances[i].next = UNSUPPORTED.into();
                for s in 0..self.supported.len() {
                    if self.own.val() == self.supported[s].element.val()
                        && self.supported[s].on.val().get_bit(self.neighbour.val().index())
                    {
                        self.distances[i].next = 0.into();
                    }
                }
                if self.neighbour.val() == self.own.val() {
                    self.distances[i].next = self.sides[i].val().get_bits::<8>(0);
                }

                self.offers[i].next = 0.into();
                for c in 0..self.cloners.len() {
                    if self.own.val() == self.cloners[c].element.val()
                        && self.neighbour.val() == self.own.val()
                    {
                        self.offers[i].next = self.sides[i].val().get_bits::<6>(0);
                    } else if self.own.val() == self.cloners[c].element.val()
                        && self.cloners[c].clones.val().get_bit(self.neighbour.val().index())
                    {
                        self.offers[i].next = self.neighbour.val();
                    }
                }
                if self.own.val() == 0
                    && self.side.val().index() == i
                    && self.all_cloners.val().get_bit(self.neighbour.val().index())
                {
                    self.made.d.next = self.sides[i].val().get_bits::<6>(0).get_bits::<14>(0) << 8;
                }
            }

            comment!("An empty cloner takes what lies above it, or else below, or else beside.");
            if self.offers[ABOVE].val() != 0 {
                self.offer.next = self.offers[ABOVE].val();
            } else if self.offers[BELOW].val() != 0 {
                self.offer.next = self.offers[BELOW].val();
            } else if self.offers[0].val() == 0 || (self.side.val().get_bit(0) && self.offers[1].val() != 0) {
                self.offer.next = self.offers[1].val();
            } else {
                self.offer.next = self.offers[0].val();
            }
            if self.all_cloners.val().get_bit(self.own.val().index())
                && self.centre.val().get_bits::<8>(0) == 0
            {
                self.made.d.next =
                    bit_cast::<14, 6>(self.own.val()) << 8 | bit_cast::<14, 6>(self.offer.val());
            }

            comment!("What holds the cell up.");
            self.needs_support.d.next = self.all_supported.val().get_bit(self.own.val().index());
            self.span.d.next = 0.into();
            self.rubble.d.next = 0.into();
            for s in 0..self.supported.len() {
                if self.own.val() == self.supported[s].element.val() {
                    self.span.d.next = self.supported[s].span.val();
                    self.rubble.d.next = self.supported[s].otherwise.val();
                }
            }
            self.beside.d.next = self.distances[0].val();
            if self.distances[1].val() < self.distances[0].val() {
                self.beside.d.next = self.distances[1].val();
            }
            self.above.d.next = self.distances[ABOVE].val();
            self.below.d.next = self.distances[BELOW].val();
        }

        // Resting on the cell below is free, but hanging from one beside or above costs a step. Every loop has such a
        // step, so none can hold itself up.
        self.nearest.next = self.beside.q.val();
        if self.above.q.val() < self.beside.q.val() {
            self.nearest.next = self.above.q.val();
        }
        self.distance.next = self.below.q.val();
        if self.above.q.val() < self.below.q.val() || self.beside.q.val() < self.below.q.val() {
            self.distance.next = self.nearest.val() + 1;
        }
        if !self.needs_support.q.val() {
            self.result.next = self.made.q.val();
        } else if self.below.q.val() > self.span.q.val()
            && self.beside.q.val() >= self.span.q.val()
            && self.above.q.val() >= self.span.q.val()
        {
            self.result.next = bit_cast::<14, 6>(self.rubble.q.val()) << 8;
        } else {
            self.result.next =
                self.made.q.val().get_bits::<14>(ELEMENT) << 8 | bit_cast::<14, 8>(self.distance.val());
        }
    }
}
