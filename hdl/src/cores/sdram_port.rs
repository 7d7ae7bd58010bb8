//! The SDRAM's pins, and the port that shares them between a design and the link.

use super::pages::PagesIn;
use super::sdram::SdramController;
use crate::kit::*;

/// The SDRAM's pins. The shell has these among its own. A core that does without the shell asks for the SDRAM with an
/// `Optional` port of this type, named `sdram`.
#[derive(LogicInterface, Default)]
pub struct SdramPins {
    /// The clock enable.
    pub cke: Signal<Out, Bit>,
    /// The row address strobe. Together with `cas_n` and `we_n`, it spells the command.
    pub ras_n: Signal<Out, Bit>,
    /// The column address strobe.
    pub cas_n: Signal<Out, Bit>,
    /// The write enable.
    pub we_n: Signal<Out, Bit>,
    /// The bank that the command is for.
    pub bank: Signal<Out, Bits<2>>,
    /// The row, the column or the mode, depending on the command.
    pub address: Signal<Out, Bits<12>>,
    /// The masks of the two bytes. A byte is masked on 1.
    pub dqm: Signal<Out, Bits<2>>,
    /// The data bus.
    pub dq: Signal<InOut, Bits<16>>,
}

/// Shares the SDRAM between the design and the link. The link asks only while it holds the design, so the two do not
/// compete.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SdramPort {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Starts the SDRAM's power-up sequence again.
    pub reset: Signal<In, Bit>,
    /// The design's requests for pages.
    pub own: Optional<PagesIn>,
    /// The link's requests for pages. They go first.
    pub link: PagesIn,
    /// The SDRAM's pins.
    pub pins: Optional<SdramPins>,
    bursts: SdramController,
    /// Set while the burst under way is the link's.
    is_lent: Reg<Bit>,
}
module!(SdramPort as "SDRAM_Port");

impl SdramPort {
    /// A port with `own` and `pins`, which `default` leaves out.
    pub fn new() -> Self {
        Self { own: Optional::present(), pins: Optional::present(), ..Self::default() }
    }
}

impl Logic for SdramPort {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bursts);
        self.bursts.reset.next = self.reset.val();
        self.pins.cke.next = self.bursts.cke.val();
        self.pins.ras_n.next = self.bursts.ras_n.val();
        self.pins.cas_n.next = self.bursts.cas_n.val();
        self.pins.we_n.next = self.bursts.we_n.val();
        self.pins.bank.next = self.bursts.bank.val();
        self.pins.address.next = self.bursts.address.val();
        self.pins.dqm.next = self.bursts.dqm.val();
        Signal::<InOut, Bits<16>>::link(&mut self.pins.dq, &mut self.bursts.dq);

        self.bursts.valid.next = self.own.valid.val() || self.link.valid.val();
        self.bursts.writes.next = self.own.writes.val();
        self.bursts.page.next = self.own.page.val();
        if self.link.valid.val() {
            self.bursts.writes.next = self.link.writes.val();
            self.bursts.page.next = self.link.page.val();
        }
        self.bursts.write_data.next = self.own.write_data.val();
        if self.is_lent.q.val() {
            self.bursts.write_data.next = self.link.write_data.val();
        }
        self.own.ready.next = self.bursts.ready.val() && !self.link.valid.val();
        self.own.read_valid.next = self.bursts.read_valid.val() && !self.is_lent.q.val();
        self.own.write_pop.next = self.bursts.write_pop.val() && !self.is_lent.q.val();
        self.own.read_data.next = self.bursts.read_data.val();
        self.link.ready.next = self.bursts.ready.val();
        self.link.read_valid.next = self.bursts.read_valid.val() && self.is_lent.q.val();
        self.link.write_pop.next = self.bursts.write_pop.val() && self.is_lent.q.val();
        self.link.read_data.next = self.bursts.read_data.val();

        if self.bursts.ready.val() || self.reset.val() {
            self.is_lent.d.next = self.link.valid.val();
        }
    }
}
