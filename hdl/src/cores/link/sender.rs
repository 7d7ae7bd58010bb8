use super::buffer::words;
use super::crc::Crc;
use super::protocol::DELIMITER;
use crate::cores::stream::StreamOut;
use crate::kit::*;

const LAST_OF_GROUP: u64 = 6;
const CRC_WORDS: u64 = 2;

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum State {
    Resting,
    Opening,
    Fetching,
    Taking,
    Sending,
    Closing,
}

/// Gathers a reply and sends it. It keeps the reply, since the computer may ask for it again.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PacketSender {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// Forgets the last reply, to begin a new one.
    pub clear: Signal<In, Bit>,
    /// Adds `word` to the end of the reply in this cycle.
    pub append: Signal<In, Bit>,
    /// The word to add.
    pub word: Signal<In, Bits<16>>,
    /// How many words the reply has so far.
    pub length: Signal<Out, Bits<8>>,
    /// High for one cycle to send the reply, with its checksum and its delimiters.
    pub start: Signal<In, Bit>,
    /// High from the cycle after `start` until the transmitter has taken the last byte.
    pub is_busy: Signal<Out, Bit>,
    /// The packet's bytes, for the transmitter.
    pub bytes: StreamOut<8>,
    reply: Ram<16, 8>,
    crc: Crc,
    state: Reg<State>,
    words: Reg<Bits<8>>,
    /// How many of the packet's bits have been put into bytes.
    position: Reg<Bits<13>>,
    /// The seven bits for the next byte, gathered one at a time.
    group: Reg<Bits<7>>,
    grouped: Reg<Bits<3>>,
    in_reply: Signal<Local, Bit>,
    next_bit: Signal<Local, Bit>,
}
module!(PacketSender as "Link_Sender", DELIMITER, LAST_OF_GROUP, CRC_WORDS);

impl PacketSender {
    pub fn new() -> Self {
        Self { reply: words(), ..Self::default() }
    }
}

impl Logic for PacketSender {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, reply, crc);
        self.length.next = self.words.q.val();
        self.is_busy.next = self.state.q.val() != State::Resting;
        self.reply.write.next = self.append.val();
        self.reply.write_address.next = self.words.q.val();
        self.reply.write_data.next = self.word.val();
        self.reply.read.next = self.state.q.val() == State::Fetching;
        self.reply.read_address.next = self.position.q.val().get_bits::<8>(4);

        // After the reply's words comes the checksum. The CRC is then fed its own lowest bit, which makes it simply
        // shift out.
        self.in_reply.next = self.position.q.val().get_bits::<9>(4) < bit_cast::<9, 8>(self.words.q.val());
        self.next_bit.next = self.crc.remainder.val().get_bit(0);
        if self.in_reply.val() {
            self.next_bit.next =
                self.reply.data.val().get_bit(self.position.q.val().get_bits::<4>(0).index());
        }
        self.crc.clear.next = self.start.val();
        self.crc.step.next = self.state.q.val() == State::Taking;
        self.crc.data.next = self.next_bit.val();
        self.bytes.valid.next = self.state.q.val() == State::Opening
            || self.state.q.val() == State::Sending
            || self.state.q.val() == State::Closing;
        self.bytes.data.next = DELIMITER.into();
        if self.state.q.val() == State::Sending {
            self.bytes.data.next = bit_cast::<8, 7>(self.group.q.val()).replace_bit(7, true);
        }

        if self.clear.val() {
            self.words.d.next = 0.into();
        } else if self.append.val() {
            self.words.d.next = self.words.q.val() + 1;
        }
        match self.state.q.val() {
            State::Resting => {
                if self.start.val() {
                    self.state.d.next = State::Opening;
                    self.position.d.next = 0.into();
                }
            }
            State::Fetching => self.state.d.next = State::Taking,
            State::Taking => {
                self.group.d.next =
                    (self.group.q.val() >> 1).replace_bit(6, self.next_bit.val() == self.in_reply.val());
                self.position.d.next = self.position.q.val() + 1;
                self.grouped.d.next = self.grouped.q.val() + 1;
                self.state.d.next = State::Fetching;
                if self.grouped.q.val() == LAST_OF_GROUP {
                    self.state.d.next = State::Sending;
                }
            }
            _ => {
                if self.bytes.ready.val() {
                    self.grouped.d.next = 0.into();
                    if self.state.q.val() == State::Closing {
                        self.state.d.next = State::Resting;
                    } else if self.position.q.val().get_bits::<9>(4)
                        < bit_cast::<9, 8>(self.words.q.val()) + CRC_WORDS
                    {
                        self.state.d.next = State::Fetching;
                    } else {
                        self.state.d.next = State::Closing;
                    }
                }
            }
        }
        if self.reset.val() {
            self.state.d.next = State::Resting;
        }
    }
}
