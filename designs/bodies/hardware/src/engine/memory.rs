use sandgate_hdl::cores::SramOut;
use sandgate_hdl::kit::*;

use crate::microcode::format::REGISTER_BITS;

/// Loads a number from the SRAM in four cycles, or stores one in six with the bus's two turns. Every pin is a register.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Memory {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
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
    address_pins: Reg<Bits<18>>,
    oe_pin: Reg<Bit>,
    strobe_n: Reg<Bit>,
    drive: Reg<Bit>,
    dq_out: Reg<Bits<16>>,
}
module!(Memory as "Engine_Memory");

impl Logic for Memory {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, loading, storing, number, words, lower, asked_for, register);
        dff_setup!(self, clock, address_pins, oe_pin, strobe_n, drive, dq_out);
        self.done.next = self.loading.q.val().get_bit(4);
        self.written.next = self.register.q.val();
        self.result.next =
            bit_cast::<32, 16>(self.sram.word.val()) << 16 | bit_cast::<32, 16>(self.lower.q.val());
        self.sram.address.next = self.address_pins.q.val();
        self.sram.oe_n.next = self.oe_pin.q.val();
        self.sram.strobe_n.next = self.strobe_n.q.val();
        self.sram.drive.next = self.drive.q.val();
        self.sram.data.next = self.dq_out.q.val();

        self.loading.d.next = (self.loading.q.val() << 1).replace_bit(0, self.load.val());
        self.storing.d.next = (self.storing.q.val() << 1).replace_bit(0, self.store.val());
        self.oe_pin.d.next = !self.load.val() && !self.loading.q.val().get_bits::<3>(0).any();
        self.drive.d.next = self.storing.q.val().get_bits::<4>(0).any();
        self.strobe_n.d.next = !self.storing.q.val().get_bit(0) && !self.storing.q.val().get_bit(2);
        if self.load.val() || self.store.val() {
            self.number.d.next = self.place.val();
            self.words.d.next = self.stored.val();
            self.asked_for.d.next = self.target.val();
            self.address_pins.d.next = bit_cast::<18, 14>(self.place.val()) << 1;
        } else if self.loading.q.val().get_bit(1) || self.storing.q.val().get_bit(2) {
            self.address_pins.d.next = bit_cast::<18, 14>(self.number.q.val()) << 1 | 1;
        }
        if self.loading.q.val().get_bit(2) {
            self.lower.d.next = self.sram.word.val();
            self.register.d.next = self.asked_for.q.val();
        }
        if self.storing.q.val().get_bit(0) {
            self.dq_out.d.next = self.words.q.val().get_bits::<16>(0);
        } else if self.storing.q.val().get_bit(2) {
            self.dq_out.d.next = self.words.q.val().get_bits::<16>(16);
        }
        if self.sram.is_lent.val() {
            self.address_pins.d.next = self.sram.lent_address.val();
            self.oe_pin.d.next = self.sram.lent_oe_n.val();
            self.strobe_n.d.next = self.sram.lent_strobe_n.val();
            self.drive.d.next = self.sram.lent_drive.val();
            self.dq_out.d.next = self.sram.lent_data.val();
        }
        if self.reset.val() {
            self.address_pins.d.next = 0.into();
        }
    }
}
