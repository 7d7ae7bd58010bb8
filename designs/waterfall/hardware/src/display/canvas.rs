use sandgate_hdl::cores::vga::{H_VISIBLE, V_VISIBLE};
use sandgate_hdl::cores::{SramOut, SramUse};
use sandgate_hdl::kit::*;

use crate::buses::BeatIn;

const LAST_WORD: u64 = H_VISIBLE / 4 - 1;
/// The part of the SRAM that the two pictures take: two banks of 512 rows, with four pixels in each word.
pub const PICTURES: SramUse = SramUse::rows(1024, H_VISIBLE as usize / 4);
const FULL: u64 = 3;

/// Keeps two pictures in the SRAM, at {bank, row, word}. A word has four pixels, and each pixel counts its white and
/// its blue particles, up to three of each.
///
/// In each beat it counts one particle into the new picture. In a long beat it also reads a word of the old picture for
/// the screen, and then clears that word.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Canvas {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// High for one cycle at the start of each update, to swap the pictures.
    pub start: Signal<In, Bit>,
    /// High throughout the frame after a reset, which clears both pictures.
    pub fresh: Signal<In, Bit>,
    /// Where the beat has got to.
    pub beat: BeatIn,
    /// High if there is a particle to count. This and the four inputs below are read in a beat's last cycle.
    pub plots: Signal<In, Bit>,
    /// The particle's column.
    pub column: Signal<In, Bits<10>>,
    /// The particle's row.
    pub row: Signal<In, Bits<9>>,
    /// High for a blue particle, and low for a white one.
    pub is_blue: Signal<In, Bit>,
    /// High if the screen's queue can take another word.
    pub screen_has_room: Signal<In, Bit>,
    /// High throughout a long beat, which reads a word for the screen.
    pub shows: Signal<Out, Bit>,
    /// The row of that word. It is valid up to cycle 6 of the beat.
    pub shown_row: Signal<Out, Bits<9>>,
    /// The word's place in its row, for the same time.
    pub shown_word: Signal<Out, Bits<8>>,
    /// The word itself, from cycle 5 on. Each pixel has two bits for blue above two for white, and the leftmost pixel
    /// is lowest.
    pub counts: Signal<Out, Bits<16>>,
    /// What the SRAM's pins do next, and the word that they read.
    pub sram: SramOut,
    /// The bank of the new picture.
    bank: Reg<Bit>,
    plotting: Reg<Bit>,
    spot: Reg<Bits<17>>,
    /// The lower of the two bits that count the particle's pixel and colour in its word.
    field: Reg<Bits<4>>,
    showing: Reg<Bit>,
    next_row: Reg<Bits<9>>,
    next_word: Reg<Bits<8>>,
    read: Reg<Bits<16>>,
    shown: Signal<Local, Bits<18>>,
    plotted: Signal<Local, Bits<17>>,
}
module!(Canvas as "Density_Canvas", LAST_WORD, V_VISIBLE, FULL);

impl Canvas {
    pub fn new() -> Self {
        Self { bank: Reg::holding("bank"), ..Self::default() }
    }
}

impl Logic for Canvas {
    #[hdl_gen]
    fn update(&mut self) {
        self.shows.next = self.showing.q.val();
        self.shown_row.next = self.next_row.q.val();
        self.shown_word.next = self.next_word.q.val();
        self.counts.next = self.read.q.val();
        self.sram.address.next = self.sram.last_address.val();
        self.sram.oe_n.next = self.sram.last_oe_n.val();
        self.sram.drive.next = self.sram.last_drive.val();
        self.sram.data.next = self.sram.last_data.val();
        self.shown.next =
            bit_cast::<18, 9>(self.next_row.q.val()) << 8 | bit_cast::<18, 8>(self.next_word.q.val());

        self.plotted.next = self.shown.val().get_bits::<17>(0);
        if self.plots.val() {
            self.plotted.next = bit_cast::<17, 9>(self.row.val()) << 8
                | bit_cast::<17, 8>(self.column.val().get_bits::<8>(2));
        }

        self.sram.strobe_n.next = true;
        match self.beat.cycle.val().index() {
            9 => {
                comment!("Read the particle's word.");
                self.spot.d.next = self.plotted.val();
                self.field.d.next =
                    (self.column.val().get_bits::<4>(0) << 2).replace_bit(1, self.is_blue.val());
                self.plotting.d.next = self.plots.val();
                self.showing.d.next = self.screen_has_room.val() && self.next_row.q.val() != V_VISIBLE;
                self.sram.address.next =
                    bit_cast::<18, 17>(self.plotted.val()).replace_bit(17, self.bank.q.val());
                self.sram.oe_n.next = false;
            }
            1 => {
                comment!("Read the screen's word.");
                self.sram.address.next = self.shown.val().replace_bit(17, !self.bank.q.val());
            }
            2 => {
                if self.plotting.q.val() {
                    comment!("Count the particle in its word, unless its pixel is full.");
                    self.sram.data.next = self.sram.word.val();
                    if (self.sram.word.val() >> self.field.q.val()).get_bits::<2>(0) != FULL {
                        self.sram.data.next = self.sram.word.val() + (bits::<16>(1) << self.field.q.val());
                    }
                }
            }
            3 => self.sram.oe_n.next = true,
            4 => {
                comment!("Write the particle's word.");
                self.read.d.next = self.sram.word.val();
                self.sram.address.next =
                    bit_cast::<18, 17>(self.spot.q.val()).replace_bit(17, self.bank.q.val());
                if self.plotting.q.val() || (self.fresh.val() && self.showing.q.val()) {
                    self.sram.drive.next = true;
                    self.sram.strobe_n.next = false;
                }
            }
            6 => {
                comment!("Clear the screen's word.");
                self.sram.address.next = self.shown.val().replace_bit(17, !self.bank.q.val());
                self.sram.data.next = 0.into();
                self.sram.drive.next = self.showing.q.val();
                if self.showing.q.val() {
                    self.sram.strobe_n.next = false;
                    self.next_word.d.next = self.next_word.q.val() + 1;
                    if self.next_word.q.val() == LAST_WORD {
                        self.next_word.d.next = 0.into();
                        self.next_row.d.next = self.next_row.q.val() + 1;
                    }
                }
            }
            8 => self.sram.drive.next = false,
            _ => {}
        }

        if self.start.val() {
            self.next_row.d.next = 0.into();
            self.bank.d.next = !self.bank.q.val();
        }
        if self.reset.val() {
            self.bank.d.next = true;
            self.next_row.d.next = V_VISIBLE.into();
            self.next_word.d.next = 0.into();
        }
    }
}
