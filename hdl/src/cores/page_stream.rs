use crate::cores::fifo::{FIFO_WORDS, Fifo};
use crate::cores::pages::{PAGE_WORDS, PagesOut};
use crate::kit::*;

const RECORD_WORDS: u64 = 4;
const ROOM_FOR_A_PAGE: u64 = FIFO_WORDS - PAGE_WORDS;
/// It leaves room for eight records, which is more than a pipeline holds.
const ROOM_FOR_THE_PIPELINE: u64 = FIFO_WORDS - 8 * RECORD_WORDS;

/// Streams the SDRAM's first pages to a pipeline and back into their places.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PageStream {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    /// This frame only writes zeros.
    pub fresh: Signal<In, Bit>,
    /// A record of four words is waiting, and there will be room for it afterwards.
    pub has_record: Signal<Out, Bit>,
    pub pop: Signal<In, Bit>,
    pub popped: Signal<Out, Bits<16>>,
    pub push: Signal<In, Bit>,
    pub pushed: Signal<In, Bits<16>>,
    pub sdram: PagesOut,
    pages: Const<Bits<11>>,
    incoming: Fifo<16>,
    outgoing: Fifo<16>,
    to_read: Reg<Bits<11>>,
    to_write: Reg<Bits<11>>,
    wants_read: Reg<Bit>,
    wants_write: Reg<Bit>,
}
module!(PageStream as "Page_Stream", RECORD_WORDS, PAGE_WORDS, ROOM_FOR_A_PAGE, ROOM_FOR_THE_PIPELINE);

impl PageStream {
    pub fn new(pages: usize) -> Self {
        let pages = Const::noted(pages.to_bits(), Note::Label("PAGES".to_owned()));
        Self { pages, incoming: Fifo::new(), outgoing: Fifo::new(), ..Self::default() }
    }
}

impl Logic for PageStream {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, to_read, to_write, wants_read, wants_write);
        clock!(self, clock, incoming, outgoing);
        self.incoming.clear.next = self.reset.val();
        self.incoming.push.next = self.sdram.read_valid.val();
        self.incoming.pushed.next = self.sdram.read_data.val();
        self.incoming.pop.next = self.pop.val();
        self.popped.next = self.incoming.popped.val();
        self.outgoing.clear.next = self.reset.val();
        self.outgoing.push.next = self.push.val();
        self.outgoing.pushed.next = self.pushed.val();
        self.outgoing.pop.next = self.sdram.takes_word.val() && !self.fresh.val();
        self.has_record.next =
            self.incoming.count.val() >= RECORD_WORDS && self.outgoing.count.val() <= ROOM_FOR_THE_PIPELINE;
        self.sdram.write_data.next = self.outgoing.popped.val();
        if self.fresh.val() {
            self.sdram.write_data.next = 0.into();
        }

        self.sdram.begins.next = self.wants_read.q.val() || self.wants_write.q.val();
        self.sdram.writes.next = self.wants_write.q.val();
        self.sdram.page.next = bit_cast::<14, 11>(self.to_read.q.val());
        if self.wants_write.q.val() {
            self.sdram.page.next = bit_cast::<14, 11>(self.to_write.q.val());
        }
        self.wants_read.d.next =
            self.to_read.q.val() != self.pages.val() && self.incoming.count.val() <= ROOM_FOR_A_PAGE;
        self.wants_write.d.next = self.to_write.q.val() != self.pages.val()
            && (self.fresh.val() || self.outgoing.count.val() >= PAGE_WORDS);

        if self.reset.val() {
            self.to_read.d.next = self.pages.val();
            self.to_write.d.next = self.pages.val();
        } else if self.start.val() {
            self.to_write.d.next = 0.into();
            if !self.fresh.val() {
                self.to_read.d.next = 0.into();
            }
        } else if self.sdram.ready.val() && self.wants_write.q.val() {
            self.to_write.d.next = self.to_write.q.val() + 1;
        } else if self.sdram.ready.val() && self.wants_read.q.val() {
            self.to_read.d.next = self.to_read.q.val() + 1;
        }
    }
}
