use sandgate_hdl::cores::pages::{PagesIn, PagesOut, SRAM_IN_SDRAM};
use sandgate_hdl::cores::reset::SETTLED;
use sandgate_hdl::cores::sdram::{BURST_CYCLES, POWER_UP};
use sandgate_hdl::cores::sram::{BANK, LAST_BANK};
use sandgate_hdl::cores::vga::{H_TOTAL, V_VISIBLE};
use sandgate_hdl::kit::*;

use super::rows::RowsIn;

const ROWS: u64 = V_VISIBLE;
// A line has time for its three rows, even if a page of states comes before each.
const _: () = assert!(6 * BURST_CYCLES < 2 * H_TOTAL);
// The SDRAM's wait begins when the PLL locks. It is over by the first frame's fifth line, which stores the first row.
const _: () = assert!(POWER_UP + 100 < SETTLED + 4 * 2 * H_TOTAL);

/// Whose page is moving.
#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Turn {
    Store,
    Fetch,
    Show,
    Link,
    States,
}

/// Keeps the two worlds in the SDRAM, on a board that has no SRAM. In each line it stores one row, fetches another and
/// reads a third to show, each in one burst. With momentum, pages of the cells' states and of the pressure
/// field take turns with those.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SdramRows<const B: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High in the last cycle of each VGA line. The next line's three rows are asked for after it.
    pub line_end: Signal<In, Bit>,
    /// High for one cycle to swap the two worlds, so that the one just written goes on show.
    pub new_frame: Signal<In, Bit>,
    /// The rows that the automaton fetches and stores.
    pub rows: RowsIn<B>,
    /// The row to read for the display in this line. A row that is not on the screen is skipped.
    pub show_row: Signal<In, Bits<10>>,
    /// High for one cycle when the block that has been read belongs to `show_row`.
    pub shown: Signal<Out, Bit>,
    /// The link's requests, which name pages as if the worlds were in an SRAM.
    pub link: PagesIn,
    /// The requests for pages of the cells' states and of the field, with momentum.
    pub states: Optional<PagesIn>,
    /// All of those requests, as they go to the SDRAM.
    pub sdram: PagesOut,
    blocks: Const<Bits<8>>,
    read_bank: Reg<Bit>,
    line_starts: Reg<Bit>,
    wants_store: Reg<Bit>,
    wants_fetch: Reg<Bit>,
    wants_show: Reg<Bit>,
    turn: Reg<Turn>,
    /// The block that the next word belongs to.
    next_block: Reg<Bits<8>>,
    /// Which of that block's words it is.
    part: Reg<Bits<2>>,
    taken_part: Reg<Bits<2>>,
    block: Reg<Bits<8>>,
    incoming: Reg<Bits<B>>,
    has_fetched: Reg<Bit>,
    has_shown: Reg<Bit>,
    next_turn: Signal<Local, Turn>,
    page: Signal<Local, Bits<10>>,
    has_row: Signal<Local, Bit>,
    in_row: Signal<Local, Bit>,
    written: Signal<Local, Bits<16>>,
}
module!(SdramRows<B> as "SDRAM_Rows", B, ROWS, SRAM_IN_SDRAM, BANK, LAST_BANK, Self::WORDS, Self::LAST_PART, Self::TOP_WORD);

impl<const B: usize> SdramRows<B> {
    const WORDS: usize = B / 16;
    const LAST_PART: u64 = Self::WORDS as u64 - 1;
    const TOP_WORD: u64 = B as u64 - 16;

    pub fn new(blocks_in_row: usize, has_momentum: bool) -> Self {
        Self {
            blocks: Const::number(blocks_in_row),
            states: Optional::present_if(has_momentum),
            ..Self::default()
        }
    }
}

impl<const B: usize> Logic for SdramRows<B> {
    #[hdl_gen]
    fn update(&mut self) {
        self.has_row.next = self.wants_store.q.val() || self.wants_fetch.q.val() || self.wants_show.q.val();
        if self.wants_store.q.val() {
            self.next_turn.next = Turn::Store;
            self.page.next = self.rows.store_row.val().replace_bit(BANK, !self.read_bank.q.val());
        } else if self.wants_fetch.q.val() {
            self.next_turn.next = Turn::Fetch;
            self.page.next = self.rows.fetch_row.val().replace_bit(BANK, self.read_bank.q.val());
        } else if self.wants_show.q.val() {
            self.next_turn.next = Turn::Show;
            self.page.next = self.show_row.val().replace_bit(BANK, self.read_bank.q.val());
        } else {
            self.next_turn.next = Turn::Link;
            self.page.next = self.link.page.val().get_bits::<10>(0);
            if self.link.page.val().get_bit(LAST_BANK) {
                self.page.next =
                    self.link.page.val().get_bits::<10>(0).replace_bit(BANK, !self.read_bank.q.val());
            }
        }
        self.sdram.valid.next = self.has_row.val() || self.link.valid.val();
        self.sdram.writes.next = self.wants_store.q.val() || (!self.has_row.val() && self.link.writes.val());
        self.sdram.page.next = bit_cast::<14, 10>(self.page.val()) | SRAM_IN_SDRAM;
        self.written.next = self.link.write_data.val();
        for word in 0..Self::WORDS {
            if self.turn.q.val() == Turn::Store && self.taken_part.q.val().index() == word {
                self.written.next = self.rows.store_data.val().get_bits::<16>(16 * word);
            }
        }
        self.sdram.write_data.next = self.written.val();
        for _momentum in 0..self.states.count() {
            if self.states.valid.val() && (self.turn.q.val() != Turn::States || !self.has_row.val()) {
                self.next_turn.next = Turn::States;
                self.sdram.valid.next = true;
                self.sdram.writes.next = self.states.writes.val();
                self.sdram.page.next = self.states.page.val();
            }
            if self.turn.q.val() == Turn::States {
                self.sdram.write_data.next = self.states.write_data.val();
            }
            self.states.ready.next = self.sdram.ready.val() && self.next_turn.val() == Turn::States;
            self.states.read_valid.next = self.sdram.read_valid.val() && self.turn.q.val() == Turn::States;
            self.states.write_pop.next = self.sdram.write_pop.val() && self.turn.q.val() == Turn::States;
            self.states.read_data.next = self.sdram.read_data.val();
        }
        self.link.ready.next = self.sdram.ready.val() && self.next_turn.val() == Turn::Link;
        self.link.read_valid.next = self.sdram.read_valid.val() && self.turn.q.val() == Turn::Link;
        self.link.write_pop.next = self.sdram.write_pop.val() && self.turn.q.val() == Turn::Link;
        self.link.read_data.next = self.sdram.read_data.val();

        self.in_row.next = self.next_block.q.val() != self.blocks.val();
        self.rows.request.next =
            self.sdram.write_pop.val() && self.turn.q.val() == Turn::Store && self.in_row.val();
        self.rows.block.next = self.block.q.val();
        if self.turn.q.val() == Turn::Store {
            self.rows.block.next = self.next_block.q.val();
        }
        self.rows.read_data.next = self.incoming.q.val();
        self.rows.fetched.next = self.has_fetched.q.val();
        self.shown.next = self.has_shown.q.val();

        self.has_fetched.d.next = false;
        self.has_shown.d.next = false;
        self.taken_part.d.next = self.part.q.val();
        if (self.sdram.read_valid.val() || self.sdram.write_pop.val()) && self.in_row.val() {
            self.incoming.d.next = self.incoming.q.val().get_bits::<B>(16)
                | self.sdram.read_data.val().get_bits::<B>(0) << Self::TOP_WORD;
            self.part.d.next = self.part.q.val() + 1;
            if self.part.q.val() == Self::LAST_PART {
                self.part.d.next = 0.into();
                self.next_block.d.next = self.next_block.q.val() + 1;
                self.block.d.next = self.next_block.q.val();
                self.has_fetched.d.next = self.turn.q.val() == Turn::Fetch;
                self.has_shown.d.next = self.turn.q.val() == Turn::Show;
            }
        }

        if self.sdram.ready.val() && self.sdram.valid.val() {
            self.turn.d.next = self.next_turn.val();
            self.next_block.d.next = 0.into();
            self.part.d.next = 0.into();
            match self.next_turn.val() {
                Turn::Store => self.wants_store.d.next = false,
                Turn::Fetch => self.wants_fetch.d.next = false,
                Turn::Show => self.wants_show.d.next = false,
                _ => {}
            }
        }
        self.line_starts.d.next = self.line_end.val();
        if self.line_starts.q.val() {
            self.wants_store.d.next = self.rows.store_row.val() < ROWS;
            self.wants_fetch.d.next = self.rows.fetch_row.val() < ROWS;
            self.wants_show.d.next = self.show_row.val() < ROWS;
        }
        if self.new_frame.val() {
            self.read_bank.d.next = !self.read_bank.q.val();
        }
        if self.reset.val() {
            self.read_bank.d.next = false;
            self.wants_store.d.next = false;
            self.wants_fetch.d.next = false;
            self.wants_show.d.next = false;
            self.turn.d.next = Turn::Show;
        }
    }
}
