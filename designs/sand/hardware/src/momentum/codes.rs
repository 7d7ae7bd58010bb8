//! Tables by element.

use sand_facts::RuleSet;
use sand_facts::momentum::{Momentum, TOP_SPEED};
use sandgate_hdl::kit::*;

use crate::elements::{Set, element, label, named, set};

#[derive(LogicInterface)]
struct Entry {
    element: Const<Bits<6>>,
    push: Const<Bits<4>>,
    resistance: Const<Bits<4>>,
}

/// Looks up how hard an element pushes, and how hard it is to push aside. A cell can move into a place whose resistance
/// is less than its own push. The outputs follow the input within the cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Grip {
    about: About<Self>,
    /// The element to look up.
    pub element: Signal<In, Bits<6>>,
    /// Its weight. That is 0 for a blank or anything fixed, and 15 for a blast.
    pub push: Signal<Out, Bits<4>>,
    /// 0 for a blank, the weight of a liquid or a gas, 14 for a powder or a blast, and 15 for anything fixed.
    pub resistance: Signal<Out, Bits<4>>,
    /// High if it is a liquid.
    pub is_liquid: Signal<Out, Bit>,
    entries: Vec<Entry>,
    liquids: Set,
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
        Self { entries: entries.collect(), liquids: set(rules, momentum.liquids()), ..Self::default() }
    }
}

impl Logic for Grip {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_liquid.next = self.liquids.val().get_bit(self.element.val().index());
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

/// The elements that share a value.
#[derive(LogicInterface)]
pub struct Group<const N: usize> {
    pub elements: Set,
    pub value: Const<Bits<N>>,
}

/// Looks up an element's drag. The output follows the input within the cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Drag {
    about: About<Self>,
    /// The element to look up.
    pub element: Signal<In, Bits<6>>,
    /// How much less than 7 its top speed is.
    pub drag: Signal<Out, Bits<3>>,
    groups: Vec<Group<3>>,
}
module!(Drag as "Element_Drag");

impl Drag {
    pub fn new(momentum: &Momentum) -> Self {
        let groups = (1..TOP_SPEED).filter_map(|drag| {
            let members = Some(momentum.select(|matter| matter.drag == drag)).filter(|it| !it.is_empty())?;
            Some(Group { elements: named(members.0, format!("DRAG_{drag}")), value: Const::number(drag) })
        });
        Self { groups: groups.collect(), ..Self::default() }
    }
}

impl Logic for Drag {
    #[hdl_gen]
    fn update(&mut self) {
        self.drag.next = 0.into();
        for i in 0..self.groups.len() {
            if self.groups[i].elements.val().get_bit(self.element.val().index()) {
                self.drag.next = self.groups[i].value.val();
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

/// Gives the element that a code in the SRAM stands for. The two differ only for foam: a liquid that is rising or
/// falling fast is stored under a spare code, so that the display can colour it without knowing its speed.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct CodeToElement {
    about: About<Self>,
    /// A cell as the SRAM holds it.
    pub code: Signal<In, Bits<6>>,
    /// Its element, within the same cycle.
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
