//! The SRAM: the chip, or block RAM in its place. An address is {bank, row, word}, and each row is a page.
//!
//! The chip is an asynchronous SRAM of 256K words of 16 bits, such as ISSI's IS61LV25616 on the DE2. These are the
//! traps:
//! - It has no clock, so any glitch on its write enable is a write. Every pin therefore comes straight from a register.
//! - The address must stand still from before the write enable falls until after it rises, or other words are spoiled.
//! - The way out through the pins, into the chip and back takes longer than a cycle, so a read lasts two.
//! - The chip goes on driving the bus for a moment after a read, so the bus must rest for a cycle before a write.

pub mod on_chip;
mod pager;

use self::on_chip::OnChipSram;
pub use self::on_chip::SramUse;
use self::pager::SramPager;
use super::pages::PagesIn;
use crate::Target;
use crate::kit::*;

/// A bit of the page number that the link gives. If it is set, the page is in whichever bank the design wrote last.
pub const LAST_BANK: usize = 10;
/// The bit of a page number that picks the bank. The bits below it are the row.
pub const BANK: usize = 9;

/// The SRAM's pins. The shell has these among its own. A core that does without the shell asks for the SRAM with an
/// `Optional` port of this type, named `sram`.
#[derive(LogicInterface, Default)]
pub struct SramPins {
    /// The word's address.
    pub address: Signal<Out, Bits<18>>,
    /// The output enable. The chip drives `dq` while it is low.
    pub oe_n: Signal<Out, Bit>,
    /// The write enable. The chip stores `dq` as it rises.
    pub we_n: Signal<Out, Bit>,
    /// The data bus.
    pub dq: Signal<InOut, Bits<16>>,
}

bus! {
    /// What the SRAM's pins are to do from the next clock edge on. The pins themselves are registers in the port.
    ///
    /// To read, give the address with `oe_n` low for two cycles. To write, give the address and the data with `drive`
    /// high for two cycles, and `strobe_n` low in the first of them. Rest for a cycle between a read and a write.
    SramOut => SramIn {
        /// The word's address: a bank, a row of nine bits, and a word of eight.
        address: Bits<18>,
        /// Low to read.
        oe_n: Bit,
        /// Low for one cycle to write.
        strobe_n: Bit,
        /// High to put `data` on the bus.
        drive: Bit,
        /// The word to write.
        data: Bits<16>,
    }
    back {
        /// What was read, three cycles after its address was first given.
        word: Bits<16>,
        /// The address on the pins now. To keep a pin as it is, give its `last_` value again.
        last_address: Bits<18>,
        /// `oe_n` as it is on the pins now.
        last_oe_n: Bit,
        /// `strobe_n` as it is on the pins now.
        last_strobe_n: Bit,
        /// `drive` as it is on the pins now.
        last_drive: Bit,
        /// `data` as it is on the pins now.
        last_data: Bits<16>,
    }
}

/// The design's SRAM, which the link can borrow. On a board that has none, block RAM answers with the same timing.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SramPort {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// What the design wants the pins to do next, and the word that they read.
    pub access: Optional<SramIn>,
    /// The link's requests for pages. They are served between two of the design's accesses.
    pub link: PagesIn,
    /// The chip's pins. They are absent where block RAM stands in for it.
    pub pins: Optional<SramPins>,
    pager: SramPager,
    on_chip: Optional<OnChipSram>,
    buffer: Optional<TristateBuffer<Bits<16>>>,
    /// The write strobe, half a cycle late, so that the address and the data stand still at both of its edges.
    we_pin: Optional<Reg<Bit>>,
    address: Reg<Bits<18>>,
    oe_n: Reg<Bit>,
    strobe_n: Reg<Bit>,
    drive: Reg<Bit>,
    dq_out: Reg<Bits<16>>,
    dq_in: Reg<Bits<16>>,
}
module!(SramPort as "SRAM_Port");

impl SramPort {
    /// A port to the target's SRAM. If the board has none, block RAM stands in for the part that is `used`.
    pub fn new(target: &Target, used: SramUse) -> Self {
        if target.has_sram() {
            Self::at_pins()
        } else {
            Self {
                access: Optional::present(),
                on_chip: Some(OnChipSram::new(used)).into(),
                ..Self::default()
            }
        }
    }

    /// A port to a real chip.
    pub fn at_pins() -> Self {
        Self {
            access: Optional::present(),
            pins: Optional::present(),
            buffer: Optional::present(),
            ..Self::default()
        }
    }

    /// Delays the write strobe by half a cycle. Writes that last only two cycles need this, because their address
    /// changes on the same clock edge as the strobe. It has no effect on block RAM.
    pub fn with_late_strobe(self) -> Self {
        Self { we_pin: (self.pins.count() > 0).then(Reg::falling_edge).into(), ..self }
    }
}

impl Logic for SramPort {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, pager);
        self.pager.reset.next = self.reset.val();
        self.pager.is_quiet.next = self.oe_n.q.val() && !self.drive.q.val();
        self.pager.is_written.next = !self.strobe_n.q.val();
        self.pager.bank.next = self.address.q.val().get_bit(17);
        self.pager.word.next = self.dq_in.q.val();
        PagesIn::link(&mut self.link, &mut self.pager.link);
        self.access.word.next = self.dq_in.q.val();
        self.access.last_address.next = self.address.q.val();
        self.access.last_oe_n.next = self.oe_n.q.val();
        self.access.last_strobe_n.next = self.strobe_n.q.val();
        self.access.last_drive.next = self.drive.q.val();
        self.access.last_data.next = self.dq_out.q.val();

        if self.reset.val() {
            self.address.d.next = 0.into();
            self.oe_n.d.next = true;
            self.strobe_n.d.next = true;
            self.drive.d.next = false;
            self.dq_out.d.next = 0.into();
        } else if self.pager.borrows.val() {
            self.address.d.next = self.pager.address.val();
            self.oe_n.d.next = self.pager.oe_n.val();
            self.strobe_n.d.next = self.pager.strobe_n.val();
            self.drive.d.next = self.pager.drive.val();
            self.dq_out.d.next = self.link.write_data.val();
        } else {
            self.address.d.next = self.access.address.val();
            self.oe_n.d.next = self.access.oe_n.val();
            self.strobe_n.d.next = self.access.strobe_n.val();
            self.drive.d.next = self.access.drive.val();
            self.dq_out.d.next = self.access.data.val();
        }

        for _chip in 0..self.pins.count() {
            self.pins.address.next = self.address.q.val();
            self.pins.oe_n.next = self.oe_n.q.val();
            self.pins.we_n.next = self.strobe_n.q.val();
            Signal::<InOut, Bits<16>>::link(&mut self.pins.dq, &mut self.buffer.bus);
            self.buffer.write_enable.next = self.drive.q.val();
            self.buffer.write_data.next = self.dq_out.q.val();
            self.dq_in.d.next = self.buffer.read_data.val();
        }
        for _late in 0..self.we_pin.count() {
            self.we_pin.clock.next = self.clock.val();
            self.we_pin.d.next = self.strobe_n.q.val();
            self.pins.we_n.next = self.we_pin.q.val();
        }
        for _blocks in 0..self.on_chip.count() {
            self.on_chip.clock.next = self.clock.val();
            self.on_chip.address.next = self.address.q.val();
            self.on_chip.read.next = !self.oe_n.q.val();
            self.on_chip.write.next = !self.strobe_n.q.val();
            self.on_chip.write_data.next = self.dq_out.q.val();
            self.dq_in.d.next = self.on_chip.data.val();
        }
    }
}
