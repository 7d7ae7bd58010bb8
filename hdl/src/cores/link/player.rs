use super::Ps2Out;
use super::executor::OrderIn;
use super::protocol::{ACROSS, BUTTONS, INPUT, KEY, LETTER, SWITCHES, UPWARD};
use crate::kit::*;

/// The computer's hands: a keyboard, a mouse, a terminal, buttons and switches.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Player {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub order: OrderIn,
    pub plays: Signal<In, Bit>,
    pub keyboard: Ps2Out,
    /// `keyboard.code` is for the terminal.
    pub has_letter: Signal<Out, Bit>,
    pub buttons: Signal<Out, Bits<4>>,
    pub switches: Signal<Out, Bits<18>>,
    pressed: Reg<Bits<4>>,
    up: Reg<Bits<18>>,
    across: Reg<Bits<9>>,
    is_given: Signal<Local, Bit>,
    kind: Signal<Local, Bits<4>>,
}
module!(Player as "Link_Player", INPUT, KEY, LETTER, BUTTONS, SWITCHES, ACROSS, UPWARD);

impl Logic for Player {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pressed, up, across);
        self.is_given.next = self.order.starts.val() && self.order.code.val() == INPUT;
        self.kind.next = self.order.argument.val().get_bits::<4>(8);
        self.keyboard.plays.next = self.plays.val();
        self.keyboard.typed.next = self.is_given.val() && self.kind.val() == KEY;
        self.keyboard.code.next = self.order.argument.val().get_bits::<8>(0);
        self.keyboard.moved.next = self.is_given.val() && self.kind.val().replace_bit(0, false) == UPWARD;
        self.keyboard.dx.next = signed_cast(self.across.q.val());
        self.keyboard.dy.next = signed_cast(self.order.argument.val().get_bits::<9>(0));
        self.has_letter.next = self.is_given.val() && self.kind.val() == LETTER;
        self.buttons.next = self.pressed.q.val();
        self.switches.next = self.up.q.val();

        if !self.plays.val() {
            self.pressed.d.next = 0.into();
            self.up.d.next = 0.into();
        } else if self.is_given.val() {
            if self.kind.val() == BUTTONS {
                self.pressed.d.next = self.order.argument.val().get_bits::<4>(0);
            } else if self.kind.val() == SWITCHES {
                self.up.d.next =
                    self.up.q.val() << 6 | bit_cast::<18, 6>(self.order.argument.val().get_bits::<6>(0));
            } else if self.kind.val().replace_bit(0, false) == ACROSS {
                self.across.d.next = self.order.argument.val().get_bits::<9>(0);
            }
        }
    }
}
