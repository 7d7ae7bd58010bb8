use sand_facts::RuleSet;
use sand_facts::momentum::{self, Momentum};
use sandgate_hdl::kit::*;

use super::cell::{Cell, ELEMENT};
use crate::elements::{Set, element, set};

const GLOWING: u64 = momentum::GLOWING as u64;
const WARMING: u64 = momentum::WARMING as u64;
const HOTTEST: u64 = 255;

/// A material that conducts heat. It is the element `cold`, or `glowing` once it is hot enough.
#[derive(LogicInterface)]
struct Conductor {
    cold: Const<Bits<6>>,
    glowing: Const<Bits<6>>,
    sources: Set,
    loss: Const<Bits<8>>,
}

/// Works out a conductor's next temperature, which heads for that of its hottest neighbour, less a loss. The inputs are
/// read with `weigh`, and the outputs are valid in the cycle after it.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct HeatForces {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High in the cycle in which the inputs are read.
    pub weigh: Signal<In, Bit>,
    /// The cell to work on.
    pub centre: Signal<In, Cell>,
    /// Its four neighbours.
    pub sides: [Signal<In, Cell>; 4],
    /// High if the cell is a conductor. Otherwise `result` means nothing.
    pub conducts: Signal<Out, Bit>,
    /// The cell's new element, above its new temperature.
    pub result: Signal<Out, Bits<14>>,
    conductors: Vec<Conductor>,
    is_conductor: Reg<Bit>,
    cold: Reg<Bits<6>>,
    glowing: Reg<Bits<6>>,
    loss: Reg<Bits<8>>,
    /// The hotter of the two neighbours beside the cell, and of the other two.
    beside: Reg<Bits<8>>,
    upright: Reg<Bits<8>>,
    /// The lowest and the highest temperature that the cell can reach in one frame.
    least: Reg<Bits<8>>,
    most: Reg<Bits<8>>,
    own: Signal<Local, Bits<8>>,
    heats: [Signal<Local, Bits<8>>; 4],
    hottest: Signal<Local, Bits<8>>,
    target: Signal<Local, Bits<8>>,
    temperature: Signal<Local, Bits<8>>,
}
module!(HeatForces as "Heat_Forces", ELEMENT, GLOWING, WARMING, HOTTEST);

impl HeatForces {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let conductors = rules.iter().filter_map(|(code, _)| {
            let conduction = momentum.of(code).conducts.filter(|it| it.forms[0] == code)?;
            let [cold, glowing] = conduction.forms.map(|form| element(rules, form));
            Some(Conductor {
                cold,
                glowing,
                sources: set(rules, conduction.from),
                loss: Const::number(conduction.loss),
            })
        });
        Self { conductors: conductors.collect(), ..Self::default() }
    }
}

impl Logic for HeatForces {
    #[hdl_gen]
    fn update(&mut self) {
        if self.weigh.val() {
            self.is_conductor.d.next = false;
            self.cold.d.next = 0.into();
            self.glowing.d.next = 0.into();
            self.loss.d.next = 0.into();
            self.own.next = self.centre.val().get_bits::<8>(0);
            for i in 0..4 {
                self.heats[i].next = 0.into();
            }
            for c in 0..self.conductors.len() {
                if self.centre.val().get_bits::<6>(ELEMENT) == self.conductors[c].glowing.val()
                    && self.own.val() == 0
                {
                    comment!("A glowing cell that a rule or a brush has made has no temperature yet.");
                    self.own.next = (GLOWING + 1).into();
                }
                if self.centre.val().get_bits::<6>(ELEMENT) == self.conductors[c].cold.val()
                    || self.centre.val().get_bits::<6>(ELEMENT) == self.conductors[c].glowing.val()
                {
                    self.is_conductor.d.next = true;
                    self.cold.d.next = self.conductors[c].cold.val();
                    self.glowing.d.next = self.conductors[c].glowing.val();
                    self.loss.d.next = self.conductors[c].loss.val();
                    for i in 0..4 {
                        if self.sides[i].val().get_bits::<6>(ELEMENT) == self.conductors[c].cold.val()
                            || self.sides[i].val().get_bits::<6>(ELEMENT) == self.conductors[c].glowing.val()
                        {
                            self.heats[i].next = self.sides[i].val().get_bits::<8>(0);
                        } else if self.conductors[c]
                            .sources
                            .val()
                            .get_bit(self.sides[i].val().get_bits::<6>(ELEMENT).index())
                        {
                            self.heats[i].next = HOTTEST.into();
                        }
                    }
                }
            }
            self.beside.d.next = self.heats[0].val();
            if self.heats[1].val() > self.heats[0].val() {
                self.beside.d.next = self.heats[1].val();
            }
            self.upright.d.next = self.heats[2].val();
            if self.heats[3].val() > self.heats[2].val() {
                self.upright.d.next = self.heats[3].val();
            }
            self.least.d.next = 0.into();
            if self.own.val() != 0 {
                self.least.d.next = self.own.val() - 1;
            }
            self.most.d.next = HOTTEST.into();
            if self.own.val() < HOTTEST - WARMING {
                self.most.d.next = self.own.val() + WARMING;
            }
        }

        self.hottest.next = self.beside.q.val();
        if self.upright.q.val() > self.beside.q.val() {
            self.hottest.next = self.upright.q.val();
        }
        self.target.next = self.hottest.val() - self.loss.q.val();
        if self.hottest.val() < self.loss.q.val() || self.target.val() < self.least.q.val() {
            self.temperature.next = self.least.q.val();
        } else if self.target.val() > self.most.q.val() {
            self.temperature.next = self.most.q.val();
        } else {
            self.temperature.next = self.target.val();
        }
        self.conducts.next = self.is_conductor.q.val();
        self.result.next =
            bit_cast::<14, 6>(self.cold.q.val()) << 8 | bit_cast::<14, 8>(self.temperature.val());
        if self.temperature.val() >= GLOWING {
            self.result.next =
                bit_cast::<14, 6>(self.glowing.q.val()) << 8 | bit_cast::<14, 8>(self.temperature.val());
        }
    }
}
