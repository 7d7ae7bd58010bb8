use sandgate_rules::waterfall::SLOTS;

use crate::cores::fifo::{FIFO_WORDS, Fifo};
use crate::cores::sdram::PAGE_WORDS;
use crate::kit::*;

const PARTICLE_WORDS: u64 = 4;
const PAGES: u64 = SLOTS as u64 * PARTICLE_WORDS / PAGE_WORDS;
const ROOM_FOR_A_PAGE: u64 = FIFO_WORDS - PAGE_WORDS;
/// It leaves room for eight particles, which is more than the pipeline holds.
const ROOM_FOR_THE_PIPELINE: u64 = FIFO_WORDS - 8 * PARTICLE_WORDS;

/// Streams every particle from the SDRAM to the pipeline and back, a page at a time.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Stream {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    /// This frame only writes zeros.
    pub fresh: Signal<In, Bit>,
    /// A whole particle is waiting, and there will be room for it afterwards.
    pub has_particle: Signal<Out, Bit>,
    pub pop: Signal<In, Bit>,
    pub popped: Signal<Out, Bits<16>>,
    pub push: Signal<In, Bit>,
    pub pushed: Signal<In, Bits<16>>,
    pub ready: Signal<In, Bit>,
    pub begins: Signal<Out, Bit>,
    pub writes: Signal<Out, Bit>,
    pub page: Signal<Out, Bits<14>>,
    pub read_valid: Signal<In, Bit>,
    pub read_data: Signal<In, Bits<16>>,
    pub takes_word: Signal<In, Bit>,
    pub write_data: Signal<Out, Bits<16>>,
    incoming: Fifo<16>,
    outgoing: Fifo<16>,
    to_read: Reg<Bits<11>>,
    to_write: Reg<Bits<11>>,
    wants_read: Reg<Bit>,
    wants_write: Reg<Bit>,
}
module!(Stream as "Particle_Stream", PARTICLE_WORDS, PAGE_WORDS, PAGES, ROOM_FOR_A_PAGE, ROOM_FOR_THE_PIPELINE);

impl Stream {
    pub fn new() -> Self {
        Self { incoming: Fifo::new(), outgoing: Fifo::new(), ..Self::default() }
    }
}

impl Logic for Stream {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, to_read, to_write, wants_read, wants_write);
        clock!(self, clock, incoming, outgoing);
        self.incoming.clear.next = self.reset.val();
        self.incoming.push.next = self.read_valid.val();
        self.incoming.pushed.next = self.read_data.val();
        self.incoming.pop.next = self.pop.val();
        self.popped.next = self.incoming.popped.val();
        self.outgoing.clear.next = self.reset.val();
        self.outgoing.push.next = self.push.val();
        self.outgoing.pushed.next = self.pushed.val();
        self.outgoing.pop.next = self.takes_word.val() && !self.fresh.val();
        self.has_particle.next =
            self.incoming.count.val() >= PARTICLE_WORDS && self.outgoing.count.val() <= ROOM_FOR_THE_PIPELINE;
        self.write_data.next = self.outgoing.popped.val();
        if self.fresh.val() {
            self.write_data.next = 0.into();
        }

        self.begins.next = self.wants_read.q.val() || self.wants_write.q.val();
        self.writes.next = self.wants_write.q.val();
        self.page.next = bit_cast::<14, 11>(self.to_read.q.val());
        if self.wants_write.q.val() {
            self.page.next = bit_cast::<14, 11>(self.to_write.q.val());
        }
        self.wants_read.d.next =
            self.to_read.q.val() != PAGES && self.incoming.count.val() <= ROOM_FOR_A_PAGE;
        self.wants_write.d.next =
            self.to_write.q.val() != PAGES && (self.fresh.val() || self.outgoing.count.val() >= PAGE_WORDS);

        if self.reset.val() {
            self.to_read.d.next = PAGES.into();
            self.to_write.d.next = PAGES.into();
        } else if self.start.val() {
            self.to_write.d.next = 0.into();
            if !self.fresh.val() {
                self.to_read.d.next = 0.into();
            }
        } else if self.ready.val() && self.wants_write.q.val() {
            self.to_write.d.next = self.to_write.q.val() + 1;
        } else if self.ready.val() && self.wants_read.q.val() {
            self.to_read.d.next = self.to_read.q.val() + 1;
        }
    }
}
