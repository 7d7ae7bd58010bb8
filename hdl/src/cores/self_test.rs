use sandgate_base::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};

use super::signature::Signature;
use crate::kit::*;

bus! {
    /// The self-test, as a design sees it. But for `will_restart` and `signature`, each output holds for a whole frame,
    /// from the cycle after `new_frame`.
    SelfTestOut => SelfTestIn ("SelfTestIn") {
        /// The buttons that were pressed as this frame began.
        buttons: Bits<4>,
        /// A chord is held, or reset is, so the frame that begins next will restart the design.
        will_restart: Bit,
        /// This frame puts the design back as it is at power-up.
        restarts: Bit,
        /// A test is running or is over, so the design must ignore its controls.
        has_begun: Bit,
        /// This frame's words go into the signature.
        is_running: Bit,
        /// The design must stand still, and show the signature.
        is_over: Bit,
        /// The checksum of the test's words so far.
        signature: Bits<32>,
    }
    back {
        /// `word` belongs in the signature, if the test is running.
        valid: Bit,
        /// A word that the design has read back from its memory.
        word: Bits<16>,
    }
}

/// Reads the board's buttons once a frame. One chord of them restarts the design, and the other runs its self-test.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SelfTest {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub new_frame: Signal<In, Bit>,
    /// A bit is 1 while its button is pressed.
    pub buttons: Signal<In, Bits<4>>,
    pub test: Optional<SelfTestOut>,
    sum: Signature<16>,
    last_age: Const<Bits<8>>,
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
        Self {
            test: Optional::present(),
            sum: Signature::of_self_test(),
            last_age,
            age: Reg::holding("test age"),
            ..Self::default()
        }
    }
}

impl Logic for SelfTest {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pressed, restarting, clearing, age);
        clock!(self, clock, sum);
        self.wants_reset.next = self.reset.val()
            || (self.buttons.val().get_bit(KEY_LEFT) && self.buttons.val().get_bit(KEY_RIGHT));
        self.wants_test.next = self.buttons.val().get_bit(KEY_UP) && self.buttons.val().get_bit(KEY_DOWN);
        self.test.buttons.next = self.pressed.q.val();
        self.test.will_restart.next = self.wants_reset.val() || self.wants_test.val();
        self.test.restarts.next = self.restarting.q.val();
        self.test.has_begun.next = self.age.q.val() != 0;
        self.test.is_over.next = self.age.q.val() == self.last_age.val();
        self.test.is_running.next = self.age.q.val() > 1 && !self.test.is_over.val();
        self.sum.clear.next = self.clearing.q.val();
        self.sum.absorb.next =
            self.test.valid.val() && self.test.is_running.val() && !self.restarting.q.val();
        self.sum.word.next = self.test.word.val();
        self.test.signature.next = self.sum.value.val();

        self.clearing.d.next = false;
        if self.new_frame.val() || self.reset.val() {
            self.pressed.d.next = self.buttons.val();
            self.restarting.d.next = self.test.will_restart.val();
            self.clearing.d.next = self.test.will_restart.val();
            if self.wants_reset.val() {
                self.age.d.next = 0.into();
            } else if self.wants_test.val() {
                self.age.d.next = 1.into();
            } else if self.test.has_begun.val() && !self.test.is_over.val() {
                self.age.d.next = self.age.q.val() + 1;
            }
        }
    }
}
