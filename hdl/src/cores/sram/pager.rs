use super::{BANK, LAST_BANK};
use crate::cores::pages::{PAGE_WORDS, PagesIn};
use crate::kit::*;

/// The cycles of a word. Its address is offered in all four.
const TAKE: u64 = 0;
const STROBE: u64 = 1;
const GIVE: u64 = 3;
/// The bus rests for a word's time after the last.
const LAST_STEP: u64 = 4 * PAGE_WORDS + 3;

/// Moves a page of the SRAM for the link, a word in four cycles. Its outputs are what the pins' registers take next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SramPager {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub link: PagesIn,
    /// The pins are between two accesses.
    pub is_quiet: Signal<In, Bit>,
    pub is_written: Signal<In, Bit>,
    pub bank: Signal<In, Bit>,
    pub word: Signal<In, Bits<16>>,
    pub borrows: Signal<Out, Bit>,
    pub address: Signal<Out, Bits<18>>,
    pub oe_n: Signal<Out, Bit>,
    pub strobe_n: Signal<Out, Bit>,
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
        dff_setup!(self, clock, busy, writing, last_bank, row, step);
        self.starts.next = self.link.begins.val() && self.is_quiet.val() && !self.busy.q.val();
        self.in_page.next = self.busy.q.val() && !self.step.q.val().get_bit(10);
        self.cycle.next = self.step.q.val().get_bits::<2>(0);
        self.borrows.next = self.starts.val() || self.busy.q.val();
        self.address.next =
            bit_cast::<18, 10>(self.row.q.val()) << 8 | bit_cast::<18, 8>(self.step.q.val().get_bits::<8>(2));
        self.oe_n.next = !self.in_page.val() || self.writing.q.val();
        self.drive.next = self.in_page.val() && self.writing.q.val() && self.cycle.val() != TAKE;
        self.strobe_n.next = !(self.in_page.val() && self.writing.q.val() && self.cycle.val() == STROBE);
        self.link.ready.next = self.starts.val();
        self.link.takes_word.next = self.in_page.val() && self.writing.q.val() && self.cycle.val() == TAKE;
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
