//! The SRAM: the chip, or block RAM in its place. An address is {bank, row, word}, and each row is a page.

pub mod on_chip;
mod pager;

use self::on_chip::OnChipSram;
pub use self::on_chip::SramUse;
use self::pager::SramPager;
use super::pages::PagesIn;
use crate::Target;
use crate::kit::*;

/// With this bit set, the link's page is in whichever bank the design wrote last.
pub const LAST_BANK: usize = 10;
pub const BANK: usize = 9;

/// A core asks for the SRAM with an `Optional` port of this type, named `sram`.
#[derive(LogicInterface, Default)]
pub struct SramPins {
    pub address: Signal<Out, Bits<18>>,
    pub oe_n: Signal<Out, Bit>,
    pub we_n: Signal<Out, Bit>,
    pub dq: Signal<InOut, Bits<16>>,
}

bus! {
    /// The registers that drive the SRAM's pins. No logic may follow them, so the link's accesses go in before them.
    SramOut => SramIn ("SramIn") {
        address: Bits<18>,
        oe_n: Bit,
        strobe_n: Bit,
        drive: Bit,
        data: Bits<16>,
    }
    back {
        /// What was read, two cycles after its address reached the pins.
        word: Bits<16>,
        /// The registers must take the five below.
        is_lent: Bit,
        lent_address: Bits<18>,
        lent_oe_n: Bit,
        lent_strobe_n: Bit,
        lent_drive: Bit,
        lent_data: Bits<16>,
    }
}

/// The design's SRAM, which the link can borrow. On a board that has none, block RAM answers with the same timing.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SramPort {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub access: SramIn,
    pub link: PagesIn,
    pub pins: Optional<SramPins>,
    pager: SramPager,
    on_chip: Optional<OnChipSram>,
    buffer: Optional<TristateBuffer<Bits<16>>>,
    /// Half a cycle late, so that the address and the data stand still at both its edges.
    we_pin: Optional<Reg<Bit>>,
    dq_in: Reg<Bits<16>>,
}
module!(SramPort as "SRAM_Port");

impl SramPort {
    pub fn new(target: &Target, used: SramUse) -> Self {
        if target.has_sram() {
            Self::at_pins()
        } else {
            Self { on_chip: Some(OnChipSram::new(used)).into(), ..Self::default() }
        }
    }

    pub fn at_pins() -> Self {
        Self { pins: Optional::present_if(true), buffer: Optional::present_if(true), ..Self::default() }
    }

    /// For writes that last two cycles, and so move the address together with the strobe.
    pub fn with_late_strobe(self) -> Self {
        Self { we_pin: (self.pins.count() > 0).then(Reg::falling_edge).into(), ..self }
    }
}

impl Logic for SramPort {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, dq_in);
        clock!(self, clock, pager);
        self.pager.reset.next = self.reset.val();
        self.pager.is_quiet.next = self.access.oe_n.val() && !self.access.drive.val();
        self.pager.is_written.next = !self.access.strobe_n.val();
        self.pager.bank.next = self.access.address.val().get_bit(17);
        self.pager.word.next = self.dq_in.q.val();
        PagesIn::link(&mut self.link, &mut self.pager.link);
        self.access.word.next = self.dq_in.q.val();
        self.access.is_lent.next = self.pager.borrows.val();
        self.access.lent_address.next = self.pager.address.val();
        self.access.lent_oe_n.next = self.pager.oe_n.val();
        self.access.lent_strobe_n.next = self.pager.strobe_n.val();
        self.access.lent_drive.next = self.pager.drive.val();
        self.access.lent_data.next = self.link.write_data.val();

        for _chip in 0..self.pins.count() {
            self.pins.address.next = self.access.address.val();
            self.pins.oe_n.next = self.access.oe_n.val();
            self.pins.we_n.next = self.access.strobe_n.val();
            Signal::<InOut, Bits<16>>::link(&mut self.pins.dq, &mut self.buffer.bus);
            self.buffer.write_enable.next = self.access.drive.val();
            self.buffer.write_data.next = self.access.data.val();
            self.dq_in.d.next = self.buffer.read_data.val();
        }
        for _late in 0..self.we_pin.count() {
            self.we_pin.clock.next = self.clock.val();
            self.we_pin.d.next = self.access.strobe_n.val();
            self.pins.we_n.next = self.we_pin.q.val();
        }
        for _blocks in 0..self.on_chip.count() {
            self.on_chip.clock.next = self.clock.val();
            self.on_chip.address.next = self.access.address.val();
            self.on_chip.read.next = !self.access.oe_n.val();
            self.on_chip.write.next = !self.access.strobe_n.val();
            self.on_chip.write_data.next = self.access.data.val();
            self.dq_in.d.next = self.on_chip.data.val();
        }
    }
}
