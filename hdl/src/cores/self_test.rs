//! Restarting and testing a design from the board's buttons, with no computer attached.
//!
//! A chord is two buttons held together. Left and right restart the design. Up and down restart it and run it for a
//! fixed number of frames, while words from its memory are folded into a signature.

use sandgate_base::buttons::{KEY_DOWN, KEY_LEFT, KEY_RIGHT, KEY_UP};

use super::signature::Signature;
use crate::kit::*;

bus! {
    /// The self-test, as a design sees it. Apart from `will_restart` and `signature`, each output holds for a whole
    /// frame, from the cycle after `new_frame`.
    SelfTestOut => SelfTestIn {
        /// The buttons that were pressed as this frame began.
        buttons: Bits<4>,
        /// High while a chord of buttons is held, and in reset. The frame that begins next will then restart the
        /// design.
        will_restart: Bit,
        /// High in a frame that must put the design back as it is at power-up.
        restarts: Bit,
        /// High while a test is running or is over. The design must then ignore its controls.
        has_begun: Bit,
        /// High in each frame whose words go into the signature.
        is_running: Bit,
        /// High once the test has ended. The design must then stand still, and show the signature.
        is_over: Bit,
        /// The checksum of the test's words so far.
        signature: Bits<32>,
    }
    back {
        /// High for one cycle to fold `word` into the signature. It is ignored unless the test is running.
        valid: Bit,
        /// A word that the design has read back from its memory.
        word: Bits<16>,
    }
}

/// Reads the board's buttons once a frame. Left and right together restart the design, and up and down together run its
/// self-test.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SelfTest {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// High in the last cycle of the last visible line. The buttons are sampled then.
    pub new_frame: Signal<In, Bit>,
    /// A bit is 1 while its button is pressed.
    pub buttons: Signal<In, Bits<4>>,
    /// What the design is told, and the words that it gives for the signature.
    pub test: Optional<SelfTestOut>,
    sum: Signature<16>,
    last_age: Const<Bits<8>>,
    pressed: Reg<Bits<4>>,
    restarting: Reg<Bit>,
    clearing: Reg<Bit>,
    /// Counts the test's frames. It is 0 in normal play and 1 in the frame that restarts, and stops when the test is
    /// over.
    age: Reg<Bits<8>>,
    wants_reset: Signal<Local, Bit>,
    wants_test: Signal<Local, Bit>,
}
module!(SelfTest as "SelfTest_Controller", KEY_LEFT, KEY_RIGHT, KEY_UP, KEY_DOWN);

impl SelfTest {
    /// A self-test that folds so many `frames` into its signature.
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
