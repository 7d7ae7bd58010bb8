use sand_facts::RuleSet;
use sand_facts::controls::Control;
use sandgate_hdl::cores::KeyEventsIn;
use sandgate_hdl::kit::*;

use super::commands::{CONTROLS, KeysOut};
use crate::elements::{element, label, mask, named};

const NO_KEY: u64 = 0;

#[derive(LogicInterface)]
struct ControlKey {
    code: Const<Bits<9>>,
    mask: Const<Bits<CONTROLS>>,
}

#[derive(LogicInterface)]
struct ElementKey<const W: usize> {
    code: Const<Bits<9>>,
    element: Const<Bits<W>>,
    source: Const<Bits<W>>,
}

/// Turns the keyboard's events into the game's keys. A key that is already down is repeating, and does nothing.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct KeyboardController<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The keys that go down, repeat and come up, by their scan codes.
    pub events: KeyEventsIn,
    /// The same as the game's controls and elements, one cycle later.
    pub keys: KeysOut<W>,
    control_keys: Vec<ControlKey>,
    element_keys: Vec<ElementKey<W>>,
    held: Reg<Bits<CONTROLS>>,
    pressed: Reg<Bits<CONTROLS>>,
    /// The element key that is down. Only the last key pressed repeats, so it is enough to remember one.
    held_element_key: Reg<Bits<9>>,
    chose: Reg<Bit>,
    element: Scratch<Bits<W>>,
    source: Scratch<Bits<W>>,
    control: Signal<Local, Bits<CONTROLS>>,
    is_element: Signal<Local, Bit>,
}
module!(KeyboardController<W> as "Keyboard_Controller", NO_KEY);

impl<const W: usize> KeyboardController<W> {
    pub fn new(rules: &RuleSet) -> Self {
        let control_keys = Control::ALL.map(|(control, _)| ControlKey {
            code: named(control.key().code(), format!("KEY_{control:?}").to_uppercase()),
            mask: mask(1_u32 << control as u32, format!("CONTROL_{control:?}").to_uppercase()),
        });
        let element_keys = rules.iter().filter_map(|(code, spec)| {
            Some(ElementKey {
                code: named(spec.key?.code(), format!("KEY_{}", label(rules, code))),
                element: element(rules, code),
                source: element(rules, spec.source.unwrap_or(code)),
            })
        });
        Self {
            control_keys: control_keys.into(),
            element_keys: element_keys.collect(),
            held: Reg::holding("held controls"),
            held_element_key: Reg::holding("held element key"),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for KeyboardController<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.keys.held.next = self.held.q.val();
        self.keys.pressed.next = self.pressed.q.val();
        self.keys.chose.next = self.chose.q.val();
        self.keys.element.next = self.element.q.val();
        self.keys.source.next = self.source.q.val();

        self.pressed.d.next = 0.into();
        self.chose.d.next = false;
        if self.events.all_up.val() {
            self.held.d.next = 0.into();
            self.held_element_key.d.next = NO_KEY.into();
        } else if self.events.pressed.val() || self.events.released.val() {
            self.control.next = 0.into();
            self.is_element.next = false;
            self.element.d.next = 0.into();
            self.source.d.next = 0.into();
            for i in 0..self.control_keys.len() {
                if self.events.key.val() == self.control_keys[i].code.val() {
                    self.control.next = self.control_keys[i].mask.val();
                }
            }
            for i in 0..self.element_keys.len() {
                if self.events.key.val() == self.element_keys[i].code.val() {
                    self.is_element.next = true;
                    self.element.d.next = self.element_keys[i].element.val();
                    self.source.d.next = self.element_keys[i].source.val();
                }
            }

            if self.events.released.val() {
                self.held.d.next = self.held.q.val() & !self.control.val();
                if self.events.key.val() == self.held_element_key.q.val() {
                    self.held_element_key.d.next = NO_KEY.into();
                }
            } else {
                self.held.d.next = self.held.q.val() | self.control.val();
                self.pressed.d.next = self.control.val() & !self.held.q.val();
                if self.is_element.val() {
                    self.chose.d.next = self.events.key.val() != self.held_element_key.q.val();
                    self.held_element_key.d.next = self.events.key.val();
                }
            }
        }
    }
}
