//! The serial link, by which a computer holds the design, reads and writes its state, and steps it. docs/link.md has
//! the protocol.

mod buffer;
mod controller;
mod crc;
mod executor;
mod player;
pub mod protocol;
mod receiver;
mod sender;

use self::controller::LinkController;
use super::pages::PagesOut;
use super::uart::{UartReceiver, UartTransmitter};
use crate::Target;
use crate::kit::*;

/// All of the link but its UART. Its outputs are zero while no computer has spoken, so lanes and proofs leave it out.
pub const CONTROLLER: &str = <LinkController as Described>::NAME;
/// The back end threads every `Reg::holding` between the ports of these names, in a module that has them.
pub const STATE_CHAIN: [&str; 3] = ["state_shift", "state_head", "state_tail"];
/// It gives this port a checksum of that chain, and of where the rest of the state lies.
pub const STATE_SHAPE: &str = "state_shape";

bus! {
    /// What the link sees of the picture, and how it holds the design.
    FramesOut => FramesIn ("FramesIn") {
        /// `color` is the picture's next pixel.
        shows: Bit,
        color: Bits<24>,
        /// A picture has ended. `hold` counts about 300 cycles later.
        has_shown: Bit,
        /// Once a frame, held or not.
        ticks: Bit,
        is_held: Bit,
    }
    back {
        hold: Bit,
    }
}

bus! {
    /// The keyboard and the mouse that the link plays.
    Ps2Out => Ps2In ("Ps2In") {
        /// They replace the real ones.
        plays: Bit,
        typed: Bit,
        code: Bits<8>,
        moved: Bit,
        dx: Signed<9>,
        dy: Signed<9>,
    }
}

/// The design's own use of the line. It gets every byte but the link's, which are all above 127.
#[derive(LogicInterface, Default)]
pub struct Terminal {
    /// `letter` is new in this cycle.
    pub received: Signal<Out, Bit>,
    pub letter: Signal<Out, Bits<8>>,
    pub ready: Signal<Out, Bit>,
    /// While `ready`, sends `sent`.
    pub send: Signal<In, Bit>,
    pub sent: Signal<In, Bits<8>>,
}

/// The serial line, and all that a computer can do through it. While one plays, its controls replace the board's.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Link {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub rx: Signal<In, Bit>,
    pub tx: Signal<Out, Bit>,
    pub video: FramesIn,
    pub keyboard: Ps2Out,
    pub terminal: Optional<Terminal>,
    pub board_buttons_n: Optional<Signal<In, Bits<4>>>,
    pub buttons_n: Optional<Signal<Out, Bits<4>>>,
    pub board_switches: Optional<Signal<In, Bits<18>>>,
    pub switches: Optional<Signal<Out, Bits<18>>>,
    pub sram: Optional<PagesOut>,
    pub sdram: Optional<PagesOut>,
    /// The registers that last from frame to frame are one shift register, from its head to its tail.
    pub state_shift: Signal<Out, Bit>,
    pub state_head: Signal<Out, Bit>,
    pub state_tail: Signal<In, Bit>,
    /// A checksum of that chain and of the state's regions of memory.
    pub state_shape: Signal<In, Bits<32>>,
    receiver: UartReceiver,
    transmitter: UartTransmitter,
    controller: LinkController,
}
module!(Link as "Serial_Link");

impl Link {
    pub fn new(target: &Target) -> Self {
        Self { controller: LinkController::new(target.identity), ..Self::default() }
    }

    pub fn with_terminal(self) -> Self {
        Self { terminal: Optional::present(), ..self }
    }

    pub fn with_buttons(self) -> Self {
        Self { board_buttons_n: Optional::present(), buttons_n: Optional::present(), ..self }
    }

    pub fn with_switches(self) -> Self {
        Self { board_switches: Optional::present(), switches: Optional::present(), ..self }
    }

    pub fn with_sram(self) -> Self {
        Self { sram: Optional::present(), ..self }
    }

    pub fn with_sdram(self) -> Self {
        Self { sdram: Optional::present(), ..self }
    }
}

impl Logic for Link {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, receiver, transmitter, controller);
        self.receiver.reset.next = self.reset.val();
        self.receiver.rx.next = self.rx.val();
        self.transmitter.reset.next = self.reset.val();
        self.transmitter.send.next = self.controller.send.val();
        self.transmitter.data.next = self.controller.sent.val();
        self.tx.next = self.transmitter.tx.val();
        self.controller.reset.next = self.reset.val();
        self.controller.received.next = self.receiver.valid.val();
        self.controller.data.next = self.receiver.data.val();
        self.controller.ready.next = self.transmitter.ready.val();
        FramesIn::link(&mut self.video, &mut self.controller.video);
        Ps2Out::link(&mut self.keyboard, &mut self.controller.keyboard);
        self.state_shift.next = self.controller.state_shift.val();
        self.state_head.next = self.controller.state_head.val();
        self.controller.state_tail.next = self.state_tail.val();
        self.controller.state_shape.next = self.state_shape.val();

        for _terminal in 0..self.terminal.count() {
            self.terminal.received.next = self.receiver.valid.val() && !self.receiver.data.val().get_bit(7);
            self.terminal.letter.next = self.receiver.data.val();
            self.terminal.ready.next = self.transmitter.ready.val();
            if self.controller.in_session.val() {
                self.terminal.received.next = self.controller.has_letter.val();
                self.terminal.letter.next = self.controller.keyboard.code.val();
            } else {
                self.transmitter.send.next = self.terminal.send.val();
                self.transmitter.data.next = self.terminal.sent.val();
            }
        }
        for _buttons in 0..self.buttons_n.count() {
            self.buttons_n.next = self.board_buttons_n.val();
            if self.controller.keyboard.plays.val() {
                self.buttons_n.next = !self.controller.buttons.val();
            }
        }
        for _switches in 0..self.switches.count() {
            self.switches.next = self.board_switches.val();
            if self.controller.keyboard.plays.val() {
                self.switches.next = self.controller.switches.val();
            }
        }

        // A memory that the design lacks answers at once, with zeros.
        self.controller.pages.ready.next = true;
        self.controller.pages.read_valid.next = true;
        self.controller.pages.takes_word.next = true;
        self.controller.pages.read_data.next = 0.into();
        for _sram in 0..self.sram.count() {
            self.sram.begins.next = self.controller.pages.begins.val() && !self.controller.in_sdram.val();
            self.sram.writes.next = self.controller.pages.writes.val();
            self.sram.page.next = self.controller.pages.page.val();
            self.sram.write_data.next = self.controller.pages.write_data.val();
            if !self.controller.in_sdram.val() {
                self.controller.pages.ready.next = self.sram.ready.val();
                self.controller.pages.read_valid.next = self.sram.read_valid.val();
                self.controller.pages.takes_word.next = self.sram.takes_word.val();
                self.controller.pages.read_data.next = self.sram.read_data.val();
            }
        }
        for _sdram in 0..self.sdram.count() {
            self.sdram.begins.next = self.controller.pages.begins.val() && self.controller.in_sdram.val();
            self.sdram.writes.next = self.controller.pages.writes.val();
            self.sdram.page.next = self.controller.pages.page.val();
            self.sdram.write_data.next = self.controller.pages.write_data.val();
            if self.controller.in_sdram.val() {
                self.controller.pages.ready.next = self.sdram.ready.val();
                self.controller.pages.read_valid.next = self.sdram.read_valid.val();
                self.controller.pages.takes_word.next = self.sdram.takes_word.val();
                self.controller.pages.read_data.next = self.sdram.read_data.val();
            }
        }
    }
}
