use sandgate_hdl::cores::SramOut;
use sandgate_hdl::kit::*;

use crate::microcode::format::REGISTER_BITS;

/// Loads a number from the SRAM in four cycles, or stores one in six with the bus's two turns.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Memory {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub load: Signal<In, Bit>,
    pub store: Signal<In, Bit>,
    pub place: Signal<In, Bits<14>>,
    pub stored: Signal<In, Bits<32>>,
    pub target: Signal<In, Bits<REGISTER_BITS>>,
    pub done: Signal<Out, Bit>,
    pub written: Signal<Out, Bits<REGISTER_BITS>>,
    pub result: Signal<Out, Bits<32>>,
    pub sram: SramOut,
    /// A bit for each cycle since an access began.
    loading: Reg<Bits<5>>,
    storing: Reg<Bits<5>>,
    number: Reg<Bits<14>>,
    words: Reg<Bits<32>>,
    lower: Reg<Bits<16>>,
    /// The next load can begin before this one is written.
    asked_for: Reg<Bits<REGISTER_BITS>>,
    register: Reg<Bits<REGISTER_BITS>>,
}
module!(Memory as "Engine_Memory");

impl Logic for Memory {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, loading, storing, number, words, lower, asked_for, register);
        self.done.next = self.loading.q.val().get_bit(4);
        self.written.next = self.register.q.val();
        self.result.next =
            bit_cast::<32, 16>(self.sram.word.val()) << 16 | bit_cast::<32, 16>(self.lower.q.val());
        self.sram.address.next = self.sram.last_address.val();
        self.sram.data.next = self.sram.last_data.val();

        self.loading.d.next = (self.loading.q.val() << 1).replace_bit(0, self.load.val());
        self.storing.d.next = (self.storing.q.val() << 1).replace_bit(0, self.store.val());
        self.sram.oe_n.next = !self.load.val() && !self.loading.q.val().get_bits::<3>(0).any();
        self.sram.drive.next = self.storing.q.val().get_bits::<4>(0).any();
        self.sram.strobe_n.next = !self.storing.q.val().get_bit(0) && !self.storing.q.val().get_bit(2);
        if self.load.val() || self.store.val() {
            self.number.d.next = self.place.val();
            self.words.d.next = self.stored.val();
            self.asked_for.d.next = self.target.val();
            self.sram.address.next = bit_cast::<18, 14>(self.place.val()) << 1;
        } else if self.loading.q.val().get_bit(1) || self.storing.q.val().get_bit(2) {
            self.sram.address.next = bit_cast::<18, 14>(self.number.q.val()) << 1 | 1;
        }
        if self.loading.q.val().get_bit(2) {
            self.lower.d.next = self.sram.word.val();
            self.register.d.next = self.asked_for.q.val();
        }
        if self.storing.q.val().get_bit(0) {
            self.sram.data.next = self.words.q.val().get_bits::<16>(0);
        } else if self.storing.q.val().get_bit(2) {
            self.sram.data.next = self.words.q.val().get_bits::<16>(16);
        }
    }
}
