use sandgate_hdl::cores::SramOut;
use sandgate_hdl::kit::*;

use crate::microcode::format::REGISTER_BITS;

/// Loads and stores the engine's numbers, each of which is two words of the SRAM with the lower first. A load keeps the
/// bus for four cycles. A store keeps it for six, since the bus must turn round before and after.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Memory {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// High for one cycle to begin a load.
    pub load: Signal<In, Bit>,
    /// High for one cycle to begin a store.
    pub store: Signal<In, Bit>,
    /// The address, counted in numbers and not in words. It is read with `load` or `store`.
    pub place: Signal<In, Bits<14>>,
    /// The number to store. It is read with `store`.
    pub stored: Signal<In, Bits<32>>,
    /// The register that a load is for. It is read with `load`.
    pub target: Signal<In, Bits<REGISTER_BITS>>,
    /// High for one cycle, five cycles after `load`.
    pub done: Signal<Out, Bit>,
    /// The register to write. It is valid with `done`.
    pub written: Signal<Out, Bits<REGISTER_BITS>>,
    /// The number that was loaded. It is valid with `done`.
    pub result: Signal<Out, Bits<32>>,
    /// What the SRAM's pins do next, and the word that they read.
    pub sram: SramOut,
    /// Bit 0 is set in the cycle after a load begins, bit 1 in the next, and so on. `storing` does the same for a
    /// store.
    loading: Reg<Bits<5>>,
    storing: Reg<Bits<5>>,
    number: Reg<Bits<14>>,
    words: Reg<Bits<32>>,
    lower: Reg<Bits<16>>,
    /// The next load can begin before this one is done, so its target passes through two registers.
    asked_for: Reg<Bits<REGISTER_BITS>>,
    register: Reg<Bits<REGISTER_BITS>>,
}
module!(Memory as "Engine_Memory");

impl Logic for Memory {
    #[hdl_gen]
    fn update(&mut self) {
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
