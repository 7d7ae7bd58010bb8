use super::buffer::LinkPages;
use super::executor::{Executor, OrderOut};
use super::player::Player;
use super::protocol::{BUSY, IDLE, REFUSED, REPORT, ROOM, SHAPE, SIGNATURE};
use super::receiver::PacketReceiver;
use super::sender::PacketSender;
use super::{FramesIn, Ps2Out};
use crate::cores::pages::PagesOut;
use crate::cores::signature::Signature;
use crate::cores::stream::{FlowIn, StreamOut};
use crate::kit::*;

const SIGNATURE_END: u64 = SIGNATURE + 1;

/// Answers a computer's requests. Until one comes, it changes nothing in the design.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct LinkController {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The bytes from the line.
    pub rx: FlowIn<8>,
    /// The bytes to send: the replies, and the tick that marks each frame of a session.
    pub tx: StreamOut<8>,
    /// High while the link has the line to itself, so that the design must neither hear nor use it.
    pub in_session: Signal<Out, Bit>,
    /// The picture, and the means of holding the design.
    pub video: FramesIn,
    /// The keyboard and the mouse that the computer plays.
    pub keyboard: Ps2Out,
    /// High for one cycle when the played byte is a letter for the design's terminal, and not a scan code.
    pub has_letter: Signal<Out, Bit>,
    /// The buttons that the computer plays. A bit is 1 while its button is pressed.
    pub buttons: Signal<Out, Bits<4>>,
    /// The switches that the computer plays. A bit is 1 while its switch is up.
    pub switches: Signal<Out, Bits<18>>,
    /// Moves a page to or from the design's memory.
    pub pages: PagesOut,
    /// High if the chosen page is in the SDRAM, and low if it is in the SRAM.
    pub in_sdram: Signal<Out, Bit>,
    /// Moves the scan chain of the design's state registers on by one bit.
    pub state_shift: Signal<Out, Bit>,
    /// The bit that enters the scan chain.
    pub state_head: Signal<Out, Bit>,
    /// The bit that leaves the scan chain.
    pub state_tail: Signal<In, Bit>,
    /// A constant checksum of where the state lies, which the computer can ask for.
    pub state_shape: Signal<In, Bits<32>>,
    identity: Const<Bits<32>>,
    receiver: PacketReceiver,
    executor: Executor,
    player: Player,
    buffer: LinkPages,
    signature: Signature<24>,
    sender: PacketSender,
    /// The reply takes no more of a page once it has this many words.
    room: Reg<Bits<8>>,
    /// High in the cycle in which the request's sequence number is copied to the start of the reply.
    numbered: Reg<Bit>,
    /// Set if a byte has come or a request has run since the last tick. The next tick tells the computer so.
    was_busy: Reg<Bit>,
    reports: Signal<Local, Bit>,
    reported: Signal<Local, Bits<32>>,
}
module!(LinkController as "Link_Controller", REPORT, ROOM, SIGNATURE, SIGNATURE_END, SHAPE, REFUSED, IDLE, BUSY);

impl LinkController {
    /// `identity` is what the link reports when it is asked which design this is.
    pub fn new(identity: u32) -> Self {
        Self {
            identity: Const::number(identity),
            receiver: PacketReceiver::new(),
            buffer: LinkPages::new(),
            signature: Signature::of_link(),
            sender: PacketSender::new(),
            ..Self::default()
        }
    }
}

impl Logic for LinkController {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, receiver, executor, player, buffer, signature, sender);
        self.receiver.reset.next = self.reset.val();
        FlowIn::<8>::link(&mut self.rx, &mut self.receiver.bytes);
        self.receiver.is_busy.next = self.executor.is_busy.val();
        self.receiver.read.next = self.executor.read.val();
        self.receiver.address.next = self.executor.address.val();
        self.executor.reset.next = self.reset.val();
        self.executor.arrived.next = self.receiver.arrived.val();
        self.executor.length.next = self.receiver.length.val();
        self.executor.word.next = self.receiver.word.val();
        self.executor.must_wait.next = self.buffer.is_busy.val() || self.sender.is_busy.val();
        self.executor.has_shown.next = self.video.has_shown.val();
        self.executor.ticks.next = self.video.ticks.val();
        self.executor.is_held.next = self.video.is_held.val();
        self.video.hold.next = self.executor.hold.val();
        self.in_session.next = self.executor.in_session.val();

        OrderOut::join(&mut self.executor.order, &mut self.player.order);
        Ps2Out::link(&mut self.keyboard, &mut self.player.keyboard);
        self.player.plays.next = self.executor.plays.val();
        self.has_letter.next = self.player.has_letter.val();
        self.buttons.next = self.player.buttons.val();
        self.switches.next = self.player.switches.val();

        OrderOut::join(&mut self.executor.order, &mut self.buffer.order);
        PagesOut::link(&mut self.pages, &mut self.buffer.pages);
        self.buffer.reset.next = self.reset.val();
        self.buffer.reply_is_full.next = self.sender.length.val() >= self.room.q.val();
        self.buffer.state_tail.next = self.state_tail.val();
        self.in_sdram.next = self.buffer.in_sdram.val();
        self.state_shift.next = self.buffer.state_shift.val();
        self.state_head.next = self.buffer.state_head.val();

        self.reports.next = self.executor.order.starts.val() && self.executor.order.code.val() == REPORT;
        self.signature.clear.next = self.executor.numbers.val()
            || (self.reports.val() && self.executor.order.argument.val() == SIGNATURE_END);
        self.signature.absorb.next =
            self.buffer.sums.val() || (self.executor.steps.val() && self.video.shows.val());
        self.signature.word.next = bit_cast::<24, 16>(self.buffer.word.val());
        if self.executor.steps.val() {
            self.signature.word.next = self.video.color.val();
        }
        self.reported.next = self.identity.val();
        if self.executor.order.argument.val() >= SHAPE {
            self.reported.next = self.state_shape.val();
        } else if self.executor.order.argument.val() >= SIGNATURE {
            self.reported.next = self.signature.value.val();
        }

        self.sender.reset.next = self.reset.val();
        self.sender.clear.next = self.executor.numbers.val();
        self.sender.append.next = self.numbered.q.val() || self.reports.val() || self.buffer.appends.val();
        if self.numbered.q.val() {
            self.sender.word.next = self
                .receiver
                .word
                .val()
                .replace_bit(REFUSED, self.receiver.word.val().get_bit(REFUSED) == self.executor.hold.val());
        } else if !self.reports.val() {
            self.sender.word.next = self.buffer.word.val();
        } else if self.executor.order.argument.val().get_bit(0) {
            self.sender.word.next = self.reported.val().get_bits::<16>(16);
        } else {
            self.sender.word.next = self.reported.val().get_bits::<16>(0);
        }
        self.sender.start.next = self.executor.replies.val();
        self.sender.bytes.ready.next = self.tx.ready.val();
        self.tx.valid.next = self.video.ticks.val() && self.executor.in_session.val();
        if self.sender.is_busy.val() {
            self.tx.valid.next = self.sender.bytes.valid.val();
            self.tx.data.next = self.sender.bytes.data.val();
        } else if self.was_busy.q.val() {
            self.tx.data.next = BUSY.into();
        } else {
            self.tx.data.next = IDLE.into();
        }

        self.numbered.d.next = self.executor.numbers.val();
        if self.executor.order.starts.val() && self.executor.order.code.val() == ROOM {
            self.room.d.next = self.executor.order.argument.val().get_bits::<8>(0);
        }
        if self.rx.valid.val() || self.executor.is_busy.val() {
            self.was_busy.d.next = true;
        } else if self.video.ticks.val() {
            self.was_busy.d.next = false;
        }
    }
}
