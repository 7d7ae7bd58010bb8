//! Scan code set 2, which every PS/2 keyboard uses after a reset.
//!
//! A key sends its code when it goes down, and again each time that it repeats. It sends F0 and the same code when it
//! comes up. An extended key, such as an arrow, puts E0 before either. The trap is that the keyboard's own messages,
//! such as AA after its self-test, come in the same stream.

use super::stream::FlowIn;
use crate::kit::*;

const EXTENDED: u64 = 0xE0;
const RELEASED: u64 = 0xF0;
const SELF_TEST_PASSED: u64 = 0xAA;
const SELF_TEST_FAILED: u64 = 0xFC;
const OVERRUN_LOW: u64 = 0x00;
const OVERRUN_HIGH: u64 = 0xFF;

/// Turns scan codes of set 2 into key events. PrintScreen, Pause and the extra shift codes that some keys send need no
/// special care: they come out as keys that nothing listens to.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ScanCodeToEvent {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The bytes from the keyboard.
    pub code: FlowIn<8>,
    /// High for one cycle when `key` goes down, repeats or comes up. That is the cycle after its last byte.
    pub changed: Signal<Out, Bit>,
    /// The key's scan code, with bit 8 set for an extended key. It is valid with `changed`.
    pub key: Signal<Out, Bits<9>>,
    /// High with `changed` if the key came up.
    pub is_up: Signal<Out, Bit>,
    /// High when no key can be trusted to be down: in reset, and for one cycle when the keyboard is plugged in or has
    /// lost a key.
    pub all_up: Signal<Out, Bit>,
    saw_extended: Reg<Bit>,
    saw_released: Reg<Bit>,
    event_changed: Reg<Bit>,
    event_key: Scratch<Bits<9>>,
    event_is_up: Scratch<Bit>,
    event_all_up: Reg<Bit>,
}
module!(ScanCodeToEvent as "ScanCodeToEvent", EXTENDED, RELEASED, SELF_TEST_PASSED, SELF_TEST_FAILED, OVERRUN_LOW,
    OVERRUN_HIGH);

impl ScanCodeToEvent {
    pub fn new() -> Self {
        Self {
            saw_extended: Reg::holding("extended prefix"),
            saw_released: Reg::holding("release prefix"),
            ..Self::default()
        }
    }
}

impl Logic for ScanCodeToEvent {
    #[hdl_gen]
    fn update(&mut self) {
        self.changed.next = self.event_changed.q.val();
        self.key.next = self.event_key.q.val();
        self.is_up.next = self.event_is_up.q.val();
        self.all_up.next = self.event_all_up.q.val();

        self.event_changed.d.next = false;
        self.event_all_up.d.next = self.reset.val();
        if self.reset.val() {
            self.saw_extended.d.next = false;
            self.saw_released.d.next = false;
        } else if self.code.valid.val() {
            if self.code.data.val() == EXTENDED {
                self.saw_extended.d.next = true;
            } else if self.code.data.val() == RELEASED {
                self.saw_released.d.next = true;
            } else {
                self.saw_extended.d.next = false;
                self.saw_released.d.next = false;
                self.event_changed.d.next = true;
                self.event_key.d.next =
                    bit_cast::<9, 8>(self.code.data.val()).replace_bit(8, self.saw_extended.q.val());
                self.event_is_up.d.next = self.saw_released.q.val();
                self.event_all_up.d.next = self.code.data.val() == SELF_TEST_PASSED
                    || self.code.data.val() == SELF_TEST_FAILED
                    || self.code.data.val() == OVERRUN_LOW
                    || self.code.data.val() == OVERRUN_HIGH;
            }
        }
    }
}
