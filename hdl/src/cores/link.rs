//! The serial link, by which a computer holds the design, reads and writes its state, and runs it a frame at a time.
//! docs/link.md has the protocol.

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
use super::stream::{FlowOut, StreamIn, StreamOut};
use super::uart::{UartReceiver, UartTransmitter};
use crate::Target;
use crate::kit::*;

/// The Verilog name of the module that is all of the link but its UART. Its outputs are zero until a computer has
/// spoken, so simulation in lanes and the proofs can leave it out.
pub const CONTROLLER: &str = <LinkController as Described>::NAME;
/// The ports of the scan chain. The back end finds the module that has ports of these names, and joins every
/// `Reg::holding` in the design into one shift register between them.
pub const STATE_CHAIN: [&str; 3] = ["state_shift", "state_head", "state_tail"];
/// The port that the back end ties to a checksum of the scan chain, and of where the rest of the state lies.
pub const STATE_SHAPE: &str = "state_shape";

bus! {
    /// What the link sees of the picture, and how it holds the design.
    FramesOut => FramesIn {
        /// High for one cycle for each visible pixel, unless the design is held.
        shows: Bit,
        /// That pixel's colour, as 0xRRGGBB. It is valid with `shows`.
        color: Bits<24>,
        /// High for one cycle after the last visible pixel. `hold` is sampled about 300 cycles later.
        has_shown: Bit,
        /// High in the last cycle of the last visible line of every frame, whether or not the design is held.
        ticks: Bit,
        /// High for the whole of each frame in which the design is held.
        is_held: Bit,
    }
    back {
        /// Asks for the design to stand still in the next frame.
        hold: Bit,
    }
}

bus! {
    /// The keyboard and the mouse that a computer plays over the link.
    Ps2Out => Ps2In {
        /// High while these signals replace the real keyboard and mouse.
        plays: Bit,
        /// High for one cycle when `code` is a new byte from the played keyboard.
        typed: Bit,
        /// One byte of a scan code, as a keyboard would send it.
        code: Bits<8>,
        /// High for one cycle when the played mouse moves.
        moved: Bit,
        /// How far the mouse goes to the right. It is valid with `moved`.
        dx: Signed<9>,
        /// How far the mouse goes up. It is valid with `moved`.
        dy: Signed<9>,
    }
}

/// The serial line, and all that a computer can do through it. While the computer plays the design's inputs, its
/// keyboard, mouse, buttons and switches replace the board's.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Link {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The serial line from the computer. It need not be in step with the clock.
    pub rx: Signal<In, Bit>,
    /// The serial line to the computer.
    pub tx: Signal<Out, Bit>,
    /// The picture, and the means of holding the design. It joins the VGA controller.
    pub video: FramesIn,
    /// The keyboard and the mouse that the computer plays.
    pub keyboard: Ps2Out,
    /// The bytes for the design itself, which are all those under 128, since a packet's contents lie above that. During
    /// a session they are only the letters that the computer plays.
    pub terminal_rx: Optional<FlowOut<8>>,
    /// The bytes that the design itself sends. During a session they are dropped.
    pub terminal_tx: Optional<StreamIn<8>>,
    /// The board's buttons. A bit is 0 while its button is pressed.
    pub board_buttons_n: Optional<Signal<In, Bits<4>>>,
    /// The buttons that the design should obey: the computer's while it plays, and otherwise the board's.
    pub buttons_n: Optional<Signal<Out, Bits<4>>>,
    /// The board's switches. A bit is 1 while its switch is up.
    pub board_switches: Optional<Signal<In, Bits<18>>>,
    /// The switches that the design should obey: the computer's while it plays, and otherwise the board's.
    pub switches: Optional<Signal<Out, Bits<18>>>,
    /// Reads and writes the SRAM a page at a time, while the design is held.
    pub sram: Optional<PagesOut>,
    /// Reads and writes the SDRAM a page at a time, while the design is held.
    pub sdram: Optional<PagesOut>,
    /// The registers that last from frame to frame form one shift register, the scan chain. It moves on by one bit in
    /// each cycle in which this is high.
    pub state_shift: Signal<Out, Bit>,
    /// The bit that enters the scan chain.
    pub state_head: Signal<Out, Bit>,
    /// The bit that leaves the scan chain.
    pub state_tail: Signal<In, Bit>,
    /// A constant checksum of the scan chain's layout and of the state's regions of memory. It lets a computer check
    /// that it expects the state in the same places.
    pub state_shape: Signal<In, Bits<32>>,
    receiver: UartReceiver,
    transmitter: UartTransmitter,
    controller: LinkController,
}
module!(Link as "Serial_Link");

impl Link {
    /// A link that reports the target's identity. Its `with_` methods add the ports that are `Optional`.
    pub fn new(target: &Target) -> Self {
        Self { controller: LinkController::new(target.identity), ..Self::default() }
    }

    /// Adds `terminal_rx` and `terminal_tx`.
    pub fn with_terminal(self) -> Self {
        Self { terminal_rx: Optional::present(), terminal_tx: Optional::present(), ..self }
    }

    /// Adds `board_buttons_n` and `buttons_n`.
    pub fn with_buttons(self) -> Self {
        Self { board_buttons_n: Optional::present(), buttons_n: Optional::present(), ..self }
    }

    /// Adds `board_switches` and `switches`.
    pub fn with_switches(self) -> Self {
        Self { board_switches: Optional::present(), switches: Optional::present(), ..self }
    }

    /// Adds `sram`. Without it, every page of the SRAM reads as zeros.
    pub fn with_sram(self) -> Self {
        Self { sram: Optional::present(), ..self }
    }

    /// Adds `sdram`. Without it, every page of the SDRAM reads as zeros.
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
        StreamOut::<8>::join(&mut self.controller.tx, &mut self.transmitter.bytes);
        self.tx.next = self.transmitter.tx.val();
        self.controller.reset.next = self.reset.val();
        FlowOut::<8>::join(&mut self.receiver.bytes, &mut self.controller.rx);
        FramesIn::link(&mut self.video, &mut self.controller.video);
        Ps2Out::link(&mut self.keyboard, &mut self.controller.keyboard);
        self.state_shift.next = self.controller.state_shift.val();
        self.state_head.next = self.controller.state_head.val();
        self.controller.state_tail.next = self.state_tail.val();
        self.controller.state_shape.next = self.state_shape.val();

        for _terminal in 0..self.terminal_rx.count() {
            self.terminal_rx.valid.next =
                self.receiver.bytes.valid.val() && !self.receiver.bytes.data.val().get_bit(7);
            self.terminal_rx.data.next = self.receiver.bytes.data.val();
            self.terminal_tx.ready.next = self.transmitter.bytes.ready.val();
            if self.controller.in_session.val() {
                self.terminal_rx.valid.next = self.controller.has_letter.val();
                self.terminal_rx.data.next = self.controller.keyboard.code.val();
            } else {
                self.transmitter.bytes.valid.next = self.terminal_tx.valid.val();
                self.transmitter.bytes.data.next = self.terminal_tx.data.val();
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
        self.controller.pages.write_pop.next = true;
        self.controller.pages.read_data.next = 0.into();
        for _sram in 0..self.sram.count() {
            self.sram.valid.next = self.controller.pages.valid.val() && !self.controller.in_sdram.val();
            self.sram.writes.next = self.controller.pages.writes.val();
            self.sram.page.next = self.controller.pages.page.val();
            self.sram.write_data.next = self.controller.pages.write_data.val();
            if !self.controller.in_sdram.val() {
                self.controller.pages.ready.next = self.sram.ready.val();
                self.controller.pages.read_valid.next = self.sram.read_valid.val();
                self.controller.pages.write_pop.next = self.sram.write_pop.val();
                self.controller.pages.read_data.next = self.sram.read_data.val();
            }
        }
        for _sdram in 0..self.sdram.count() {
            self.sdram.valid.next = self.controller.pages.valid.val() && self.controller.in_sdram.val();
            self.sdram.writes.next = self.controller.pages.writes.val();
            self.sdram.page.next = self.controller.pages.page.val();
            self.sdram.write_data.next = self.controller.pages.write_data.val();
            if self.controller.in_sdram.val() {
                self.controller.pages.ready.next = self.sdram.ready.val();
                self.controller.pages.read_valid.next = self.sdram.read_valid.val();
                self.controller.pages.write_pop.next = self.sdram.write_pop.val();
                self.controller.pages.read_data.next = self.sdram.read_data.val();
            }
        }
    }
}
