//! Streams a design's state out of the SDRAM and back once a frame, for state that is too large for block RAM.

use crate::cores::fifo::{FIFO_WORDS, Fifo};
use crate::cores::pages::{PAGE_WORDS, PagesOut};
use crate::kit::*;

const RECORD_WORDS: u64 = 4;
const ROOM_FOR_A_PAGE: u64 = FIFO_WORDS - PAGE_WORDS;
/// Leaves room for eight records, which is more than a pipeline holds.
const ROOM_FOR_THE_PIPELINE: u64 = FIFO_WORDS - 8 * RECORD_WORDS;

/// Reads the SDRAM's first pages in order, hands their words to a pipeline, and writes the pipeline's results back to
/// the same places. A queue on each side lets the pipeline keep its own pace between the SDRAM's bursts.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct PageStream {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// High for one cycle to begin a pass through all the pages.
    pub start: Signal<In, Bit>,
    /// High for the whole of a pass that reads nothing, and fills the pages with zeros.
    pub fresh: Signal<In, Bit>,
    /// High if a record of four words is waiting, and there will be room for its result.
    pub has_record: Signal<Out, Bit>,
    /// High if there is room for the results of a few more records.
    pub has_room: Signal<Out, Bit>,
    /// Takes the next word that was read from the SDRAM.
    pub pop: Signal<In, Bit>,
    /// The word that was taken, from the cycle after `pop` until the next.
    pub popped: Signal<Out, Bits<16>>,
    /// Queues `pushed` to be written back. Words go back in the order in which they were read.
    pub push: Signal<In, Bit>,
    /// The word to write back.
    pub pushed: Signal<In, Bits<16>>,
    /// The requests for pages of the SDRAM.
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
    /// A stream of the pages from 0 up to `pages`, which must be under 2,048.
    pub fn new(pages: usize) -> Self {
        let pages = Const::noted(pages.to_bits(), Note::Label("PAGES".to_owned()));
        Self { pages, incoming: Fifo::new(), outgoing: Fifo::new(), ..Self::default() }
    }

    /// A second stream in the same design. It has another number of pages, so its Verilog module needs a name of its own.
    pub fn apart(pages: usize) -> Self {
        Self { about: About::of_width(pages), ..Self::new(pages) }
    }
}

impl Logic for PageStream {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, incoming, outgoing);
        self.incoming.clear.next = self.reset.val();
        self.incoming.push.next = self.sdram.read_valid.val();
        self.incoming.pushed.next = self.sdram.read_data.val();
        self.incoming.pop.next = self.pop.val();
        self.popped.next = self.incoming.popped.val();
        self.outgoing.clear.next = self.reset.val();
        self.outgoing.push.next = self.push.val();
        self.outgoing.pushed.next = self.pushed.val();
        self.outgoing.pop.next = self.sdram.write_pop.val() && !self.fresh.val();
        self.has_room.next = self.outgoing.count.val() <= ROOM_FOR_THE_PIPELINE;
        self.has_record.next =
            self.incoming.count.val() >= RECORD_WORDS && self.outgoing.count.val() <= ROOM_FOR_THE_PIPELINE;
        self.sdram.write_data.next = self.outgoing.popped.val();
        if self.fresh.val() {
            self.sdram.write_data.next = 0.into();
        }

        self.sdram.valid.next = self.wants_read.q.val() || self.wants_write.q.val();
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
