use sandgate_base::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};

use super::signature::Signature;
use crate::kit::*;

/// Reads the board's buttons once a frame. One chord of them restarts the design, and the other runs its self-test. Each
/// output holds for a frame, from the cycle after `new_frame`.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SelfTest {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub new_frame: Signal<In, Bit>,
    /// Straight from the pins: 0 when pressed.
    pub buttons_n: Signal<In, Bits<4>>,
    pub buttons: Signal<Out, Bits<4>>,
    pub restarts: Signal<Out, Bit>,
    pub has_begun: Signal<Out, Bit>,
    /// In the frames that it checks.
    pub is_running: Signal<Out, Bit>,
    pub is_over: Signal<Out, Bit>,
    /// `word` belongs in the signature, if the test is running.
    pub valid: Signal<In, Bit>,
    pub word: Signal<In, Bits<16>>,
    pub signature: Signal<Out, Bits<32>>,
    sum: Signature<16>,
    last_age: Const<Bits<8>>,
    buttons_raw: Reg<Bits<4>>,
    buttons_sync: Reg<Bits<4>>,
    pressed: Reg<Bits<4>>,
    restarting: Reg<Bit>,
    clearing: Reg<Bit>,
    /// 0 in play, 1 in the frame that restarts, and so on until the test is over.
    age: Reg<Bits<8>>,
    wants_reset: Signal<Local, Bit>,
    wants_test: Signal<Local, Bit>,
}
module!(SelfTest as "SelfTest_Controller", KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN);

impl SelfTest {
    pub fn lasting(frames: u32) -> Self {
        let last_age = Const::noted((frames + 2).to_bits(), Note::Label("OVER".to_owned()));
        Self { sum: Signature::of_self_test(), last_age, age: Reg::holding("test age"), ..Self::default() }
    }
}

impl Logic for SelfTest {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, buttons_raw, buttons_sync, pressed, restarting, clearing, age);
        clock!(self, clock, sum);
        self.buttons.next = self.pressed.q.val();
        self.restarts.next = self.restarting.q.val();
        self.has_begun.next = self.age.q.val() != 0;
        self.is_over.next = self.age.q.val() == self.last_age.val();
        self.is_running.next = self.age.q.val() > 1 && !self.is_over.val();
        self.sum.clear.next = self.clearing.q.val();
        self.sum.absorb.next = self.valid.val() && self.is_running.val() && !self.restarting.q.val();
        self.sum.word.next = self.word.val();
        self.signature.next = self.sum.value.val();

        self.buttons_raw.d.next = self.buttons_n.val();
        self.buttons_sync.d.next = !self.buttons_raw.q.val();
        self.clearing.d.next = false;
        if self.new_frame.val() || self.reset.val() {
            self.pressed.d.next = self.buttons_sync.q.val();
            self.wants_reset.next = self.reset.val()
                || (self.buttons_sync.q.val().get_bit(KEY_LEFT)
                    && self.buttons_sync.q.val().get_bit(KEY_RIGHT));
            self.wants_test.next =
                self.buttons_sync.q.val().get_bit(KEY_UP) && self.buttons_sync.q.val().get_bit(KEY_DOWN);
            self.restarting.d.next = self.wants_reset.val() || self.wants_test.val();
            self.clearing.d.next = self.wants_reset.val() || self.wants_test.val();
            if self.wants_reset.val() {
                self.age.d.next = 0.into();
            } else if self.wants_test.val() {
                self.age.d.next = 1.into();
            } else if self.has_begun.val() && !self.is_over.val() {
                self.age.d.next = self.age.q.val() + 1;
            }
        }
    }
}
