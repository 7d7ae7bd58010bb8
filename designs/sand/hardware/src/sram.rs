use sandgate_hdl::cores::SramOut;
use sandgate_hdl::cores::vga::{H_TOTAL, V_VISIBLE};
use sandgate_hdl::kit::*;

use super::rows::RowsIn;

const ROWS: u64 = V_VISIBLE;

/// Shares one asynchronous SRAM among three rows. In each VGA line it fetches one row for the automaton, reads another
/// to show, and stores a third. A line is divided into phases, and each phase moves one block of each row. Reads use
/// one bank and writes the other.
///
/// Every access lasts at least two cycles, and the bus rests for a cycle whenever it turns round. An address is {bank,
/// row, word}. The pins follow `cycle` by one cycle.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SramController<const B: usize> {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Must end in the same cycle as the VGA controller's reset, since nothing else keeps the phases in step with the
    /// lines.
    pub reset: Signal<In, Bit>,
    /// High for one cycle to swap the banks, so that the world just written goes on show.
    pub new_frame: Signal<In, Bit>,
    /// The rows that the automaton fetches and stores.
    pub rows: RowsIn<B>,
    /// The row to read for the display in this line. A row that is not on the screen is skipped.
    pub show_row: Signal<In, Bits<10>>,
    /// High for one cycle when the block that has been read belongs to `show_row`.
    pub shown: Signal<Out, Bit>,
    /// What the SRAM's pins do next, and the word that they read.
    pub sram: SramOut,
    last_block: Const<Bits<8>>,
    /// The cycle within the phase.
    cycle: Reg<Bits<5>>,
    /// The phase within the line, which is also the block that it moves.
    phase: Reg<Bits<8>>,
    first_word: Reg<Bits<8>>,
    in_row: Reg<Bit>,
    read_bank: Reg<Bit>,
    incoming: Reg<Bits<B>>,
    has_fetched: Reg<Bit>,
    has_shown: Reg<Bit>,
    requests: Reg<Bit>,
    word_offsets: Vec<Const<Bits<8>>>,
}
module!(SramController<B> as "SRAM_Controller", B, ROWS, Self::WORDS, Self::WORD_STEP, Self::LAST_PHASE,
    Self::TOP_WORD);

impl<const B: usize> SramController<B> {
    const WORDS: usize = B / 16;
    const WORD_STEP: u64 = Self::WORDS as u64;
    const TOP_WORD: u64 = B as u64 - 16;
    const LAST_PHASE: u64 = 2 * H_TOTAL / (6 * Self::WORD_STEP + 2) - 1;
    /// Whether the write strobe must come half a cycle late. A block of several words is written at two cycles a word,
    /// which leaves no rising edge on which the strobe could fall while the address stands still.
    pub const HAS_LATE_STROBE: bool = Self::WORDS > 1;

    pub fn new(blocks_in_row: usize) -> Self {
        Self {
            last_block: Const::number(blocks_in_row - 1),
            word_offsets: (0..Self::WORDS).map(Const::number).collect(),
            ..Self::default()
        }
    }
}

impl<const B: usize> Logic for SramController<B> {
    #[hdl_gen]
    fn update(&mut self) {
        self.rows.block.next = self.phase.q.val();
        self.rows.read_data.next = self.incoming.q.val();
        self.rows.fetched.next = self.has_fetched.q.val();
        self.shown.next = self.has_shown.q.val();
        self.rows.request.next = self.requests.q.val();
        self.sram.address.next = self.sram.last_address.val();
        self.sram.oe_n.next = self.sram.last_oe_n.val();
        self.sram.strobe_n.next = self.sram.last_strobe_n.val();
        self.sram.drive.next = self.sram.last_drive.val();
        self.sram.data.next = self.sram.last_data.val();

        self.cycle.d.next = self.cycle.q.val() + 1;
        self.has_fetched.d.next = false;
        self.has_shown.d.next = false;
        self.requests.d.next = false;

        for word in 0..Self::WORDS {
            if self.cycle.q.val().index() == 2 * word {
                comment!("Read a word of the fetched row.");
                self.sram.oe_n.next = !(self.in_row.q.val() && self.rows.fetch_row.val() < ROWS);
                self.sram.address.next = (self.rows.fetch_row.val().get_bits::<18>(0) << 8
                    | (self.first_word.q.val() + self.word_offsets[word].val()).get_bits::<18>(0))
                .replace_bit(17, self.read_bank.q.val());
            }
            if self.cycle.q.val().index() == 2 * (Self::WORDS + word) {
                comment!("Read a word of the shown row.");
                self.sram.oe_n.next = !(self.in_row.q.val() && self.show_row.val() < ROWS);
                self.sram.address.next = (self.show_row.val().get_bits::<18>(0) << 8
                    | (self.first_word.q.val() + self.word_offsets[word].val()).get_bits::<18>(0))
                .replace_bit(17, self.read_bank.q.val());
            }
        }
        for word in 0..(2 * Self::WORDS) {
            if self.cycle.q.val().index() == 2 * word + 3 {
                comment!("Take in the word that was addressed three cycles ago.");
                self.incoming.d.next = self.incoming.q.val().get_bits::<B>(16)
                    | self.sram.word.val().get_bits::<B>(0) << Self::TOP_WORD;
            }
        }
        if self.cycle.q.val() == 1 {
            self.requests.d.next = self.in_row.q.val();
        }
        if self.cycle.q.val().index() == 2 * Self::WORDS + 1 {
            self.has_fetched.d.next = self.in_row.q.val();
        }
        if self.cycle.q.val().index() == 4 * Self::WORDS + 1 {
            self.has_shown.d.next = self.in_row.q.val();
        }
        if self.cycle.q.val().index() == 4 * Self::WORDS {
            comment!("Let the SRAM release the bus.");
            self.sram.oe_n.next = true;
            self.sram.address.next = (bit_cast::<18, 10>(self.rows.store_row.val()) << 8
                | bit_cast::<18, 8>(self.first_word.q.val()))
            .replace_bit(17, !self.read_bank.q.val());
        }
        for word in 0..Self::WORDS {
            if self.cycle.q.val().index() == 4 * Self::WORDS + 2 * word + 1 {
                comment!("Write a word of the stored row.");
                self.sram.data.next = self.rows.store_data.val().get_bits::<16>(16 * word);
                self.sram.drive.next = self.in_row.q.val() && self.rows.store_row.val() < ROWS;
                self.sram.strobe_n.next = !(self.in_row.q.val() && self.rows.store_row.val() < ROWS);
                if word > 0 {
                    self.sram.address.next = self.sram.last_address.val().get_bits::<18>(8) << 8
                        | (self.first_word.q.val() + self.word_offsets[word].val()).get_bits::<18>(0);
                }
            }
            if self.cycle.q.val().index() == 4 * Self::WORDS + 2 * word + 2 {
                comment!("End the write while its address and data stand still.");
                self.sram.strobe_n.next = true;
            }
        }
        if self.cycle.q.val().index() == 6 * Self::WORDS + 1 {
            comment!("Release the bus and move on to the next block.");
            self.sram.drive.next = false;
            self.cycle.d.next = 0.into();
            self.phase.d.next = self.phase.q.val() + 1;
            self.first_word.d.next = self.first_word.q.val() + Self::WORD_STEP;
            self.in_row.d.next = self.phase.q.val() < self.last_block.val();
            if self.phase.q.val() == Self::LAST_PHASE {
                self.phase.d.next = 0.into();
                self.first_word.d.next = 0.into();
                self.in_row.d.next = true;
            }
        }

        if self.new_frame.val() {
            self.read_bank.d.next = !self.read_bank.q.val();
        }
        if self.reset.val() {
            self.cycle.d.next = 0.into();
            self.phase.d.next = 0.into();
            self.first_word.d.next = 0.into();
            self.in_row.d.next = true;
            self.read_bank.d.next = false;
        }
    }
}
