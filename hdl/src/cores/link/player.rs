use super::Ps2Out;
use super::executor::OrderIn;
use super::protocol::{ACROSS, BUTTONS, INPUT, KEY, LETTER, SWITCHES, UPWARD};
use crate::kit::*;

/// Plays the inputs that the computer sends: a keyboard, a mouse, a terminal, buttons and switches.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Player {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// The instruction that is being run. Only `INPUT` matters here.
    pub order: OrderIn,
    /// High while the computer's inputs replace the board's. When it is low, the buttons and switches are cleared.
    pub plays: Signal<In, Bit>,
    /// The played keyboard and mouse.
    pub keyboard: Ps2Out,
    /// High for one cycle when the played byte is a letter for the design's terminal, and not a scan code.
    pub has_letter: Signal<Out, Bit>,
    /// A bit is 1 while its played button is pressed.
    pub buttons: Signal<Out, Bits<4>>,
    /// A bit is 1 while its played switch is up.
    pub switches: Signal<Out, Bits<18>>,
    pressed: Reg<Bits<4>>,
    up: Reg<Bits<18>>,
    /// A move of the mouse takes two instructions. This keeps the first one's distance until the second comes.
    across: Reg<Bits<9>>,
    is_given: Signal<Local, Bit>,
    kind: Signal<Local, Bits<4>>,
}
module!(Player as "Link_Player", INPUT, KEY, LETTER, BUTTONS, SWITCHES, ACROSS, UPWARD);

impl Logic for Player {
    #[hdl_gen]
    fn update(&mut self) {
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
