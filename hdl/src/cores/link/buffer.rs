use super::executor::OrderIn;
use super::protocol::{CHANGES, FROM, IN_SDRAM, LOAD, PAGE, PUT, SCAN_IN, SCAN_OUT, STORE, SUM, WORDS};
use crate::cores::pages::{PAGE_WORDS, PagesOut};
use crate::kit::*;

const LAST_WORD: u64 = PAGE_WORDS - 1;

/// A RAM that holds one packet or one page.
pub fn words() -> Ram<16, 8> {
    Ram::new("Link_RAM", "A packet or a page.", PAGE_WORDS as usize)
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum State {
    Resting,
    Asking,
    Moving,
    Reading,
    Judging,
    Scanning,
}

/// A buffer of two pages, through which all of the design's state passes. What comes from the design overwrites the
/// older page, so a reply can give only the words that differ from the page before. That keeps replies short, because
/// one row of a picture is usually much like the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct LinkPages {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The instruction that is being run.
    pub order: OrderIn,
    /// High from the cycle after one of the buffer's longer instructions starts, until it has finished.
    pub is_busy: Signal<Out, Bit>,
    /// Moves a page to or from the design's memory.
    pub pages: PagesOut,
    /// High if the chosen page is in the SDRAM, and low if it is in the SRAM.
    pub in_sdram: Signal<Out, Bit>,
    /// High when the reply has no room for more of the page.
    pub reply_is_full: Signal<In, Bit>,
    /// High for one cycle to add `word` to the reply.
    pub appends: Signal<Out, Bit>,
    /// High for one cycle to fold `word` into the signature.
    pub sums: Signal<Out, Bit>,
    /// A word of the page, or the marker that ends a run of words or a page.
    pub word: Signal<Out, Bits<16>>,
    /// Moves the scan chain on by one bit.
    pub state_shift: Signal<Out, Bit>,
    /// The bit that enters the scan chain. While the chain is only being read, this is the bit that leaves it, so that
    /// the state ends up where it began.
    pub state_head: Signal<Out, Bit>,
    /// The bit that leaves the scan chain.
    pub state_tail: Signal<In, Bit>,
    even: Ram<16, 8>,
    odd: Ram<16, 8>,
    state: Reg<State>,
    newer_is_odd: Reg<Bit>,
    page: Reg<Bits<16>>,
    /// The word of the page that is next, or in a scan the bit.
    cursor: Reg<Bits<12>>,
    /// How many words in a row have gone into the reply.
    run: Reg<Bits<8>>,
    /// The chain moves one cycle behind `cursor`, because a bit's word must first be read from the buffer.
    shifting: Reg<Bit>,
    shifted_bit: Reg<Bits<12>>,
    gathered: Reg<Bits<16>>,
    newer: Signal<Local, Bits<16>>,
    is_at_end: Signal<Local, Bit>,
    gives_word: Signal<Local, Bit>,
    puts: Signal<Local, Bit>,
    takes_in: Signal<Local, Bit>,
    reads: Signal<Local, Bit>,
    with_bit: Signal<Local, Bits<16>>,
    from: Signal<Local, Bits<8>>,
    to: Signal<Local, Bits<8>>,
    written: Signal<Local, Bits<16>>,
}
module!(LinkPages as "Link_Pages", PAGE, PUT, LOAD, STORE, FROM, CHANGES, WORDS, SUM, SCAN_IN, SCAN_OUT, IN_SDRAM,
    LAST_WORD);

impl LinkPages {
    pub fn new() -> Self {
        Self { even: words(), odd: words(), ..Self::default() }
    }
}

impl Logic for LinkPages {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, even, odd);
        self.newer.next = self.even.data.val();
        if self.newer_is_odd.q.val() {
            self.newer.next = self.odd.data.val();
        }
        self.is_at_end.next = self.cursor.q.val() == self.order.argument.val();
        self.is_busy.next = self.state.q.val() != State::Resting;
        self.in_sdram.next = self.page.q.val().get_bit(IN_SDRAM);
        self.pages.valid.next = self.state.q.val() == State::Asking;
        self.pages.writes.next = self.order.code.val() == STORE;
        self.pages.page.next = self.page.q.val().get_bits::<14>(0);
        self.pages.write_data.next = self.newer.val();
        self.state_shift.next = self.shifting.q.val();
        self.state_head.next = self.state_tail.val();
        if self.order.code.val() == SCAN_IN {
            self.state_head.next =
                self.newer.val().get_bit(self.shifted_bit.q.val().get_bits::<4>(0).index());
        }

        // In a reply, each run of words is followed by a word with its length and its end, and the page by a zero.
        self.gives_word.next = !self.is_at_end.val()
            && !self.reply_is_full.val()
            && (self.order.code.val() == WORDS || self.even.data.val() != self.odd.data.val());
        self.sums.next =
            self.state.q.val() == State::Judging && self.order.code.val() == SUM && !self.is_at_end.val();
        self.appends.next = self.state.q.val() == State::Judging
            && self.order.code.val() != SUM
            && (self.gives_word.val()
                || self.run.q.val() != 0
                || (self.is_at_end.val() && !self.reply_is_full.val()));
        if self.gives_word.val() || self.order.code.val() == SUM {
            self.word.next = self.newer.val();
        } else if self.run.q.val() != 0 {
            self.word.next = bit_cast::<16, 8>(self.run.q.val()) << 8
                | bit_cast::<16, 8>(self.cursor.q.val().get_bits::<8>(0));
        } else {
            self.word.next = 0.into();
        }

        self.with_bit.next = self
            .gathered
            .q
            .val()
            .replace_bit(self.shifted_bit.q.val().get_bits::<4>(0).index(), self.state_tail.val());
        self.puts.next = self.order.has_operand.val() && self.order.code.val() == PUT;
        self.takes_in.next = self.shifting.q.val()
            || (self.state.q.val() == State::Moving
                && self.order.code.val() == LOAD
                && self.pages.read_valid.val());
        self.reads.next = self.state.q.val() == State::Reading
            || self.state.q.val() == State::Scanning
            || (self.state.q.val() == State::Moving && self.pages.write_pop.val());
        self.from.next = self.cursor.q.val().get_bits::<8>(0);
        self.to.next = self.cursor.q.val().get_bits::<8>(0);
        self.written.next = self.pages.read_data.val();
        if self.state.q.val() == State::Scanning {
            self.from.next = self.cursor.q.val().get_bits::<8>(4);
            self.to.next = self.shifted_bit.q.val().get_bits::<8>(4);
            self.written.next = self.with_bit.val();
        } else if self.order.code.val() == PUT {
            self.written.next = self.order.operand.val();
        }
        self.even.read.next = self.reads.val();
        self.even.read_address.next = self.from.val();
        self.even.write_address.next = self.to.val();
        self.even.write_data.next = self.written.val();
        self.odd.read.next = self.reads.val();
        self.odd.read_address.next = self.from.val();
        self.odd.write_address.next = self.to.val();
        self.odd.write_data.next = self.written.val();
        if self.newer_is_odd.q.val() {
            self.even.write.next = self.takes_in.val();
            self.odd.write.next = self.puts.val();
        } else {
            self.even.write.next = self.puts.val();
            self.odd.write.next = self.takes_in.val();
        }

        self.shifting.d.next = false;
        match self.state.q.val() {
            State::Resting => {
                if self.puts.val() {
                    self.cursor.d.next = self.cursor.q.val() + 1;
                } else if self.order.has_operand.val() {
                    self.page.d.next = self.order.operand.val();
                } else if self.order.starts.val() {
                    self.run.d.next = 0.into();
                    if self.order.code.val() == PUT || self.order.code.val() == FROM {
                        self.cursor.d.next = bit_cast::<12, 8>(self.order.argument.val().get_bits::<8>(0));
                    } else if self.order.code.val() == LOAD || self.order.code.val() == STORE {
                        self.state.d.next = State::Asking;
                        self.cursor.d.next = 0.into();
                    } else if self.order.code.val() == SCAN_IN || self.order.code.val() == SCAN_OUT {
                        self.state.d.next = State::Scanning;
                        self.cursor.d.next = 0.into();
                    } else if self.order.code.val() >= CHANGES {
                        self.state.d.next = State::Reading;
                    }
                }
            }
            State::Asking => {
                if self.pages.ready.val() {
                    self.state.d.next = State::Moving;
                    self.page.d.next = self.page.q.val() + self.order.argument.val().get_bit(0);
                }
            }
            State::Moving => {
                if self.pages.read_valid.val() || self.pages.write_pop.val() {
                    self.cursor.d.next = self.cursor.q.val() + 1;
                    if self.cursor.q.val() == LAST_WORD {
                        self.state.d.next = State::Resting;
                        self.cursor.d.next = 0.into();
                        self.newer_is_odd.d.next =
                            self.newer_is_odd.q.val() != (self.order.code.val() == LOAD);
                    }
                }
            }
            State::Reading => self.state.d.next = State::Judging,
            State::Judging => {
                self.state.d.next = State::Reading;
                if self.gives_word.val() && self.order.code.val() != SUM {
                    self.run.d.next = self.run.q.val() + 1;
                    self.cursor.d.next = self.cursor.q.val() + 1;
                } else if self.run.q.val() != 0 {
                    self.run.d.next = 0.into();
                } else if self.is_at_end.val() || (self.reply_is_full.val() && self.order.code.val() != SUM) {
                    self.state.d.next = State::Resting;
                } else {
                    self.cursor.d.next = self.cursor.q.val() + 1;
                }
            }
            State::Scanning => {
                self.gathered.d.next = self.with_bit.val();
                self.shifted_bit.d.next = self.cursor.q.val();
                self.shifting.d.next = !self.is_at_end.val();
                self.cursor.d.next = self.cursor.q.val() + 1;
                if self.is_at_end.val() {
                    self.state.d.next = State::Resting;
                    self.cursor.d.next = 0.into();
                    self.newer_is_odd.d.next = !self.newer_is_odd.q.val();
                }
            }
        }
        if self.reset.val() {
            self.state.d.next = State::Resting;
            self.shifting.d.next = false;
        }
    }
}
