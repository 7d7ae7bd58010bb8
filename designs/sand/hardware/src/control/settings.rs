use sand_facts::controls::switch::{
    SW_BOARD, SW_ELEMENT, SW_FAUCET, SW_FILL, SW_PAUSE, SW_RADIUS, SW_STEP, SW_TROLL,
};
use sand_facts::{Element, RuleSet, controls};
use sandgate_hdl::kit::*;

use super::commands::{FILL, FIRST_FAUCET, GROW, KeysIn, PAUSE, SHRINK, TROLL};
use crate::elements::{Set, element, set};

const START_RADIUS: u64 = controls::START_RADIUS as u64;
const MAX_RADIUS: u64 = controls::MAX_RADIUS as u64;
const START_FAUCET_SIZE: u64 = controls::START_FAUCET_SIZE as u64;

/// What the player has asked for so far. Keys change it at any time, and the switches once a frame.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Settings<const W: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to go back to the settings at power-up. It overrides every other input.
    pub defaults: Signal<In, Bit>,
    /// The game's keys.
    pub keys: KeysIn<W>,
    /// High for one cycle in each frame, to read the switches. Reading them so seldom also hides their bounce.
    pub sample: Signal<In, Bit>,
    /// A bit is 1 while its switch is up.
    pub switches: Signal<In, Bits<18>>,
    /// High for one cycle when an update has copied these settings. That clears the requests that it serves.
    pub taken: Signal<In, Bit>,
    /// The element that the brush paints.
    pub element: Signal<Out, Bits<W>>,
    /// The brush's radius, in cells.
    pub radius: Signal<Out, Bits<4>>,
    /// High while the game is paused.
    pub paused: Signal<Out, Bit>,
    /// The width of each faucet's stream, in units of four cells.
    pub faucet_sizes: [Signal<Out, Bits<3>>; 4],
    /// High from a request to fill the world until an update has taken it.
    pub fill: Signal<Out, Bit>,
    /// High from a request for the troll until an update has taken it. In a pause the request waits.
    pub troll: Signal<Out, Bit>,
    blank: Const<Bits<W>>,
    start_element: Const<Bits<W>>,
    defined: Set,
    chosen: Reg<Bits<W>>,
    brush_radius: Reg<Bits<4>>,
    pausing: Reg<Bit>,
    sizes: [Reg<Bits<3>>; 4],
    wants_fill: Reg<Bit>,
    wants_troll: Reg<Bit>,
    last_switches: Reg<Bits<18>>,
}
module!(Settings<W> as "Player_Settings", START_RADIUS, MAX_RADIUS, START_FAUCET_SIZE, SHRINK, GROW, PAUSE, FILL,
    TROLL, FIRST_FAUCET, SW_ELEMENT, SW_RADIUS, SW_FAUCET, SW_STEP, SW_TROLL, SW_PAUSE, SW_FILL, SW_BOARD);

impl<const W: usize> Settings<W> {
    pub fn new(rules: &RuleSet) -> Self {
        Self {
            blank: element(rules, Element::BLANK),
            start_element: element(rules, rules.edge),
            defined: set(rules, rules.select(|_| true)),
            chosen: Reg::holding("element"),
            brush_radius: Reg::holding("radius"),
            pausing: Reg::holding("paused"),
            wants_troll: Reg::holding("troll waits"),
            last_switches: Reg::holding("switches"),
            sizes: std::array::from_fn(|faucet| Reg::holding(&format!("faucet {faucet}"))),
            ..Self::default()
        }
    }
}

impl<const W: usize> Logic for Settings<W> {
    #[hdl_gen]
    fn update(&mut self) {
        self.element.next = self.chosen.q.val();
        self.radius.next = self.brush_radius.q.val();
        self.paused.next = self.pausing.q.val();
        self.fill.next = self.wants_fill.q.val();
        self.troll.next = self.wants_troll.q.val();
        for i in 0..4 {
            self.faucet_sizes[i].next = self.sizes[i].q.val();
        }

        if self.taken.val() {
            self.wants_fill.d.next = false;
            self.wants_troll.d.next = self.troll.val() && self.paused.val();
        }
        if self.keys.chose.val() {
            self.chosen.d.next = self.keys.element.val();
            if self.element.val() == self.keys.element.val() {
                self.chosen.d.next = self.keys.source.val();
            }
        }
        if self.keys.pressed.val().any() {
            if self.keys.pressed.val().get_bit(SHRINK) && self.radius.val() != 0 {
                self.brush_radius.d.next = self.radius.val() - 1;
            }
            if self.keys.pressed.val().get_bit(GROW) && self.radius.val() != MAX_RADIUS {
                self.brush_radius.d.next = self.radius.val() + 1;
            }
            if self.keys.pressed.val().get_bit(PAUSE) {
                self.pausing.d.next = !self.paused.val();
            }
            if self.keys.pressed.val().get_bit(FILL) {
                self.wants_fill.d.next = true;
            }
            if self.keys.pressed.val().get_bit(TROLL) {
                self.wants_troll.d.next = true;
            }
            for i in 0..4 {
                if self.keys.pressed.val().get_bit(FIRST_FAUCET + i) {
                    self.sizes[i].d.next = self.sizes[i].q.val() + 1;
                }
            }
        }

        if self.sample.val() {
            self.last_switches.d.next = self.switches.val();
            if self.switches.val().get_bit(SW_BOARD) {
                self.chosen.d.next = self.blank.val();
                if self.defined.val().get_bit(self.switches.val().get_bits::<6>(SW_ELEMENT).index()) {
                    self.chosen.d.next = self.switches.val().get_bits::<W>(SW_ELEMENT);
                }
                self.brush_radius.d.next = self.switches.val().get_bits::<4>(SW_RADIUS);
                self.pausing.d.next = self.switches.val().get_bit(SW_PAUSE);
                if self.switches.val().get_bit(SW_FILL) && !self.last_switches.q.val().get_bit(SW_FILL) {
                    self.wants_fill.d.next = true;
                }
                if self.switches.val().get_bit(SW_TROLL) && !self.last_switches.q.val().get_bit(SW_TROLL) {
                    self.wants_troll.d.next = true;
                }
                if self.switches.val().get_bit(SW_STEP) && !self.last_switches.q.val().get_bit(SW_STEP) {
                    for i in 0..4 {
                        if self.switches.val().get_bits::<2>(SW_FAUCET).index() == i {
                            self.sizes[i].d.next = self.sizes[i].q.val() + 1;
                        }
                    }
                }
            }
        }

        if self.defaults.val() {
            self.chosen.d.next = self.start_element.val();
            self.brush_radius.d.next = START_RADIUS.into();
            self.pausing.d.next = false;
            self.wants_fill.d.next = false;
            self.wants_troll.d.next = false;
            for i in 0..4 {
                self.sizes[i].d.next = START_FAUCET_SIZE.into();
            }
        }
    }
}
