use sandgate_hdl::kit::*;

use super::record::Record;

/// Holds 256 blocks of the last frame's field. That covers the row that the survey is at, the one that the forces are at,
/// and the one above that. A block's place is the low byte of its number.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Window {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Starts again from the first block.
    pub start: Signal<In, Bit>,
    /// High if a block's four words are waiting in the SDRAM's queue.
    pub has_record: Signal<In, Bit>,
    /// Takes the next of them.
    pub pop: Signal<Out, Bit>,
    /// That word, in the cycle after `pop`.
    pub popped: Signal<In, Bits<16>>,
    /// Reads `block`.
    pub read: Signal<In, Bit>,
    /// The place of the block to read.
    pub block: Signal<In, Bits<8>>,
    /// That block, in the cycle after `read`.
    pub record: Signal<Out, Record>,
    /// High for one cycle to take the oldest block out, which makes room for another.
    pub take: Signal<In, Bit>,
    /// That block, until the next `take`. It arrives two cycles after the first one without a `read`.
    pub taken: Signal<Out, Record>,
    records: Ram<64, 8>,
    /// Loading a block takes eight steps, so that `has_record` has caught up by the next.
    step: Reg<Bits<3>>,
    gathered: Scratch<Record>,
    /// How many blocks have come and gone. The ninth bit tells a full window from an empty one.
    head: Reg<Bits<9>>,
    tail: Reg<Bits<9>>,
    wants: Reg<Bit>,
    has_read: Reg<Bit>,
    oldest: Scratch<Record>,
}
module!(Window as "Field_Window");

impl Window {
    pub fn new() -> Self {
        Self {
            records: Ram::new("Window_RAM", "Three rows of blocks of the field.", 256).scratch(),
            ..Self::default()
        }
    }
}

impl Logic for Window {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, records);
        self.pop.next = self.step.q.val() != 0 && self.step.q.val() <= 4;
        self.records.write.next = self.step.q.val() == 6;
        self.records.write_address.next = self.tail.q.val().get_bits::<8>(0);
        self.records.write_data.next = self.gathered.q.val();
        self.records.read.next = self.read.val() || self.wants.q.val();
        self.records.read_address.next = self.head.q.val().get_bits::<8>(0);
        if self.read.val() {
            self.records.read_address.next = self.block.val();
        }
        self.record.next = self.records.data.val();
        self.taken.next = self.oldest.q.val();

        if self.step.q.val() != 0 || (self.has_record.val() && (self.tail.q.val() ^ self.head.q.val()) != 256)
        {
            self.step.d.next = self.step.q.val() + 1;
        }
        if self.step.q.val() >= 2 && self.step.q.val() <= 5 {
            self.gathered.d.next = self.gathered.q.val() >> 16 | bit_cast::<64, 16>(self.popped.val()) << 48;
        } else if self.step.q.val() == 6 {
            self.tail.d.next = self.tail.q.val() + 1;
        }

        self.wants.d.next = self.take.val() || (self.wants.q.val() && self.read.val());
        self.has_read.d.next = self.wants.q.val() && !self.read.val();
        if self.has_read.q.val() {
            self.oldest.d.next = self.records.data.val();
            self.head.d.next = self.head.q.val() + 1;
        }
        if self.start.val() {
            self.step.d.next = 0.into();
            self.head.d.next = 0.into();
            self.tail.d.next = 0.into();
            self.wants.d.next = false;
        }
    }
}
