use super::buffer::words;
use super::crc::Crc;
use super::protocol::DELIMITER;
use crate::cores::stream::FlowIn;
use crate::kit::*;

/// The CRC's remainder after any undamaged message followed by its own checksum.
const RESIDUE: u64 = 0xDEBB_20E3;
const CRC_WORDS: u64 = 2;

/// Gathers a request from the line. It drops a request that is damaged or too long, or that comes while the last one is
/// still being served.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PacketReceiver {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The bytes from the line.
    pub bytes: FlowIn<8>,
    /// High while the last request is being served, so that its words must not be overwritten.
    pub is_busy: Signal<In, Bit>,
    /// High for one cycle when a whole request has arrived with a correct checksum.
    pub arrived: Signal<Out, Bit>,
    /// The request's length in words, without its checksum. It is valid from `arrived` on.
    pub length: Signal<Out, Bits<8>>,
    /// Reads the request's word at `address`.
    pub read: Signal<In, Bit>,
    /// The place of a word in the request. The sequence number is at 0.
    pub address: Signal<In, Bits<8>>,
    /// The word that was read, from the cycle after `read` until the next read.
    pub word: Signal<Out, Bits<16>>,
    request: Ram<16, 8>,
    crc: Crc,
    /// The seven bits that the last byte carried. They are taken in one to a cycle.
    group: Scratch<Bits<7>>,
    bits_left: Reg<Bits<3>>,
    /// How many bits have come since the delimiter.
    position: Scratch<Bits<12>>,
    gathered: Scratch<Bits<15>>,
    /// Set if the whole words so far end in their own checksum.
    is_sound: Scratch<Bit>,
    /// Set if the packet in progress must be dropped. Reset sets it, so whatever comes before the first delimiter is
    /// ignored.
    is_spoiled: Reg<Bit>,
    has_arrived: Reg<Bit>,
    words: Reg<Bits<8>>,
    delimits: Signal<Local, Bit>,
    with_bit: Signal<Local, Bits<16>>,
}
module!(PacketReceiver as "Link_Receiver", DELIMITER, RESIDUE, CRC_WORDS);

impl PacketReceiver {
    pub fn new() -> Self {
        Self { request: words(), ..Self::default() }
    }
}

impl Logic for PacketReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, request, crc);
        self.arrived.next = self.has_arrived.q.val();
        self.length.next = self.words.q.val();
        self.delimits.next = self.bytes.valid.val() && self.bytes.data.val() == DELIMITER;
        self.with_bit.next =
            bit_cast::<16, 15>(self.gathered.q.val()).replace_bit(15, self.group.q.val().get_bit(0));
        self.crc.clear.next = self.delimits.val();
        self.crc.step.next = self.bits_left.q.val() != 0;
        self.crc.data.next = self.group.q.val().get_bit(0);
        self.request.write.next = self.bits_left.q.val() != 0 && !self.is_spoiled.q.val();
        self.request.write_address.next = self.position.q.val().get_bits::<8>(4);
        self.request.write_data.next = self.with_bit.val();
        self.request.read.next = self.read.val();
        self.request.read_address.next = self.address.val();
        self.word.next = self.request.data.val();

        self.has_arrived.d.next = false;
        if self.position.q.val().get_bits::<4>(0) == 0 {
            self.is_sound.d.next = self.crc.remainder.val() == RESIDUE;
        }
        if self.delimits.val() {
            self.position.d.next = 0.into();
            self.is_spoiled.d.next = false;
            if self.is_sound.q.val() && !self.is_spoiled.q.val() {
                self.has_arrived.d.next = self.position.q.val().get_bits::<8>(4) > CRC_WORDS;
                self.words.d.next = self.position.q.val().get_bits::<8>(4) - CRC_WORDS;
            }
        } else if self.bytes.valid.val() && self.bytes.data.val().get_bit(7) {
            self.group.d.next = self.bytes.data.val().get_bits::<7>(0);
            self.bits_left.d.next = 7.into();
        } else if self.bits_left.q.val() != 0 {
            self.group.d.next = self.group.q.val() >> 1;
            self.bits_left.d.next = self.bits_left.q.val() - 1;
            self.gathered.d.next = self.with_bit.val().get_bits::<15>(1);
            self.position.d.next = self.position.q.val() + 1;
        }
        if self.is_busy.val() || (self.position.q.val().all() && !self.delimits.val()) {
            self.is_spoiled.d.next = true;
        }
        if self.reset.val() {
            self.bits_left.d.next = 0.into();
            self.is_spoiled.d.next = true;
            self.has_arrived.d.next = false;
        }
    }
}
