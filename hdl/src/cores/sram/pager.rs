use super::{BANK, LAST_BANK};
use crate::cores::pages::{PAGE_WORDS, PagesIn};
use crate::kit::*;

/// Each word takes four cycles, and its address is offered in all of them. A write asks for its word in `TAKE` and
/// strobes in `STROBE`, and a read gives its word in `GIVE`.
const TAKE: u64 = 0;
const STROBE: u64 = 1;
const GIVE: u64 = 3;
/// After the last word, the bus rests for four more cycles.
const LAST_STEP: u64 = 4 * PAGE_WORDS + 3;

/// Moves a page of the SRAM for the link, at a word every four cycles. Its outputs are what the pins' registers take at
/// the next clock edge.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SramPager {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The link's requests for pages.
    pub link: PagesIn,
    /// High while the pins neither read nor write, so that a page can begin.
    pub is_quiet: Signal<In, Bit>,
    /// High while the write strobe is active. The pager watches it to learn which bank the design wrote last.
    pub is_written: Signal<In, Bit>,
    /// The bank of the address that is on the pins.
    pub bank: Signal<In, Bit>,
    /// The word that the pins last read.
    pub word: Signal<In, Bits<16>>,
    /// High while the pins must follow the four outputs below, and not the design.
    pub borrows: Signal<Out, Bit>,
    /// The address of the page's current word.
    pub address: Signal<Out, Bits<18>>,
    /// Low to read.
    pub oe_n: Signal<Out, Bit>,
    /// Low for one cycle to write.
    pub strobe_n: Signal<Out, Bit>,
    /// High to put the link's word on the data bus.
    pub drive: Signal<Out, Bit>,
    busy: Reg<Bit>,
    writing: Reg<Bit>,
    last_bank: Reg<Bit>,
    row: Reg<Bits<10>>,
    step: Reg<Bits<11>>,
    starts: Signal<Local, Bit>,
    in_page: Signal<Local, Bit>,
    cycle: Signal<Local, Bits<2>>,
}
module!(SramPager as "SRAM_Pager", BANK, LAST_BANK, TAKE, STROBE, GIVE, LAST_STEP);

impl Logic for SramPager {
    #[hdl_gen]
    fn update(&mut self) {
        self.starts.next = self.link.valid.val() && self.is_quiet.val() && !self.busy.q.val();
        self.in_page.next = self.busy.q.val() && !self.step.q.val().get_bit(10);
        self.cycle.next = self.step.q.val().get_bits::<2>(0);
        self.borrows.next = self.starts.val() || self.busy.q.val();
        self.address.next =
            bit_cast::<18, 10>(self.row.q.val()) << 8 | bit_cast::<18, 8>(self.step.q.val().get_bits::<8>(2));
        self.oe_n.next = !self.in_page.val() || self.writing.q.val();
        self.drive.next = self.in_page.val() && self.writing.q.val() && self.cycle.val() != TAKE;
        self.strobe_n.next = !(self.in_page.val() && self.writing.q.val() && self.cycle.val() == STROBE);
        self.link.ready.next = self.starts.val();
        self.link.write_pop.next = self.in_page.val() && self.writing.q.val() && self.cycle.val() == TAKE;
        self.link.read_valid.next = self.in_page.val() && !self.writing.q.val() && self.cycle.val() == GIVE;
        self.link.read_data.next = self.word.val();

        if self.busy.q.val() {
            self.step.d.next = self.step.q.val() + 1;
            self.busy.d.next = self.step.q.val() != LAST_STEP;
        } else if self.starts.val() {
            self.busy.d.next = true;
            self.step.d.next = 0.into();
            self.writing.d.next = self.link.writes.val();
            self.row.d.next = self.link.page.val().get_bits::<10>(0);
            if self.link.page.val().get_bit(LAST_BANK) {
                self.row.d.next =
                    self.link.page.val().get_bits::<10>(0).replace_bit(BANK, self.last_bank.q.val());
            }
        } else if self.is_written.val() {
            self.last_bank.d.next = self.bank.val();
        }
        if self.reset.val() {
            self.busy.d.next = false;
        }
    }
}
