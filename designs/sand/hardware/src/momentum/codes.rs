//! Tables by element.

use sand_facts::RuleSet;
use sand_facts::momentum::Momentum;
use sandgate_hdl::kit::*;

use crate::elements::{element, label, named};

#[derive(LogicInterface)]
struct Entry {
    element: Const<Bits<6>>,
    push: Const<Bits<4>>,
    resistance: Const<Bits<4>>,
}

/// A cell gets into a place whose resistance is less than its push. What is fixed has no push.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Grip {
    about: About<Self>,
    pub element: Signal<In, Bits<6>>,
    pub push: Signal<Out, Bits<4>>,
    pub resistance: Signal<Out, Bits<4>>,
    entries: Vec<Entry>,
}
module!(Grip as "Element_Grip");

impl Grip {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        let yielding = rules.iter().map(|(code, _)| code).filter(|code| momentum.resistance(*code) < 15);
        let entries = yielding.map(|code| Entry {
            element: element(rules, code),
            push: Const::number(momentum.push(code)),
            resistance: Const::number(momentum.resistance(code)),
        });
        Self { entries: entries.collect(), ..Self::default() }
    }
}

impl Logic for Grip {
    #[hdl_gen]
    fn update(&mut self) {
        self.push.next = 0.into();
        self.resistance.next = 15.into();
        for i in 0..self.entries.len() {
            if self.element.val() == self.entries[i].element.val() {
                self.push.next = self.entries[i].push.val();
                self.resistance.next = self.entries[i].resistance.val();
            }
        }
    }
}

/// A liquid, and the code that it has in the SRAM while it is foam.
#[derive(LogicInterface)]
pub struct Foam {
    pub liquid: Const<Bits<6>>,
    pub code: Const<Bits<6>>,
}

pub fn foams(rules: &RuleSet, momentum: &Momentum) -> Vec<Foam> {
    let foams = momentum.foams().map(|(liquid, code)| Foam {
        liquid: element(rules, liquid),
        code: named(code.0, format!("FOAM_OF_{}", label(rules, liquid))),
    });
    foams.collect()
}

/// The element that a code in the SRAM stands for.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct CodeToElement {
    about: About<Self>,
    pub code: Signal<In, Bits<6>>,
    pub element: Signal<Out, Bits<6>>,
    foams: Vec<Foam>,
}
module!(CodeToElement as "Code_To_Element");

impl CodeToElement {
    pub fn new(rules: &RuleSet, momentum: &Momentum) -> Self {
        Self { foams: foams(rules, momentum), ..Self::default() }
    }
}

impl Logic for CodeToElement {
    #[hdl_gen]
    fn update(&mut self) {
        self.element.next = self.code.val();
        for i in 0..self.foams.len() {
            if self.code.val() == self.foams[i].code.val() {
                self.element.next = self.foams[i].liquid.val();
            }
        }
    }
}
