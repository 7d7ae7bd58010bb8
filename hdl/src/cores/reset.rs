//! The design's reset, made from the PLL's lock signal.

use crate::kit::*;

/// `locked` can flicker while a PLL settles, so it must hold for this many cycles (81 us) before reset ends.
pub const SETTLED: u64 = 4095;

/// Holds reset until the PLL has stayed locked for a while, and again whenever it loses lock.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct ResetDelay {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// High while the PLL is locked. It need not be in step with the clock.
    pub locked: Signal<In, Bit>,
    /// The design's reset. It is high from power-up until the PLL has been locked for 81 us.
    pub reset: Signal<Out, Bit>,
    /// A reset that ends two cycles after the PLL locks. It is for a part that has a longer wait of its own, such as
    /// the SDRAM.
    pub short_reset: Signal<Out, Bit>,
    locked_sync: Reg<Bits<2>>,
    locked_for: Reg<Bits<12>>,
    running: Reg<Bit>,
}
module!(ResetDelay as "Reset_Delay", SETTLED);

impl ResetDelay {
    /// A reset generator whose registers power up as zero, so that it starts in reset. Those of `default` do not.
    pub fn new() -> Self {
        Self {
            locked_sync: Reg::powering_up_zero(),
            locked_for: Reg::powering_up_zero(),
            running: Reg::powering_up_zero(),
            ..Self::default()
        }
    }
}

impl Logic for ResetDelay {
    #[hdl_gen]
    fn update(&mut self) {
        self.reset.next = !self.running.q.val();
        self.short_reset.next = !self.locked_sync.q.val().get_bit(1);

        self.locked_sync.d.next = (self.locked_sync.q.val() << 1).replace_bit(0, self.locked.val());
        if !self.locked_sync.q.val().get_bit(1) {
            self.locked_for.d.next = 0.into();
            self.running.d.next = false;
        } else if !self.running.q.val() {
            self.locked_for.d.next = self.locked_for.q.val() + 1;
            self.running.d.next = self.locked_for.q.val() == SETTLED;
        }
    }
}
