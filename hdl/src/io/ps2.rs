use crate::kit::*;

/// A new level of the PS/2 clock counts once it has held for 1 us.
const STEADY: u64 = 50;
/// A frame is given up after 200 us without a falling edge, twice the slowest bit.
const PATIENCE: u64 = 10_080;
const STOP_BIT: u64 = 10;
/// What a keyboard itself sends when it has lost a key.
const OVERRUN: u64 = 0;

/// Turns PS/2 bits into bytes. The PS/2 clock is slow and noisy, so it is filtered and never clocks logic.
/// A damaged or unfinished frame comes out as the overrun code, because it may have been a key's release.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Ps2Reader {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub ps2_clk: Signal<In, Bit>,
    pub ps2_dat: Signal<In, Bit>,
    /// `code` is new in this cycle.
    pub valid: Signal<Out, Bit>,
    pub code: Signal<Out, Bits<8>>,
    clk_sync: Reg<Bits<2>>,
    dat_sync: Reg<Bits<2>>,
    filtered_clk: Reg<Bit>,
    differs_for: Reg<Bits<6>>,
    /// 0 when idle.
    bits_seen: Reg<Bits<4>>,
    /// Data and parity, lowest bit first.
    received: Reg<Bits<9>>,
    silent_for: Reg<Bits<14>>,
    done: Reg<Bit>,
    result: Reg<Bits<8>>,
    falls: Signal<Local, Bit>,
}
module!(Ps2Reader as "PS2_ScanCodeReader", STEADY, PATIENCE, STOP_BIT, OVERRUN);

impl Logic for Ps2Reader {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            clk_sync,
            dat_sync,
            filtered_clk,
            differs_for,
            bits_seen,
            received,
            silent_for
        );
        dff_setup!(self, clock, done, result);
        self.valid.next = self.done.q.val();
        self.code.next = self.result.q.val();

        self.clk_sync.d.next = (self.clk_sync.q.val() << 1).replace_bit(0, self.ps2_clk.val());
        self.dat_sync.d.next = (self.dat_sync.q.val() << 1).replace_bit(0, self.ps2_dat.val());
        self.falls.next = false;
        self.differs_for.d.next = 0.into();
        if self.clk_sync.q.val().get_bit(1) != self.filtered_clk.q.val() {
            if self.differs_for.q.val() < STEADY {
                self.differs_for.d.next = self.differs_for.q.val() + 1;
            } else {
                self.filtered_clk.d.next = !self.filtered_clk.q.val();
                self.falls.next = self.filtered_clk.q.val();
            }
        }

        self.done.d.next = false;
        if self.falls.val() {
            self.silent_for.d.next = 0.into();
            self.received.d.next =
                (self.received.q.val() >> 1).replace_bit(8, self.dat_sync.q.val().get_bit(1));
            if self.bits_seen.q.val() >= STOP_BIT {
                self.bits_seen.d.next = 0.into();
                self.done.d.next = true;
                self.result.d.next = OVERRUN.into();
                if self.received.q.val().xor() && self.dat_sync.q.val().get_bit(1) {
                    self.result.d.next = self.received.q.val().get_bits::<8>(0);
                }
            } else if self.bits_seen.q.val() != 0 || !self.dat_sync.q.val().get_bit(1) {
                self.bits_seen.d.next = self.bits_seen.q.val() + 1;
            }
        } else if self.bits_seen.q.val() != 0 {
            self.silent_for.d.next = self.silent_for.q.val() + 1;
            if self.silent_for.q.val() >= PATIENCE {
                self.bits_seen.d.next = 0.into();
                self.done.d.next = true;
                self.result.d.next = OVERRUN.into();
            }
        }

        if self.reset.val() {
            self.filtered_clk.d.next = true;
            self.differs_for.d.next = 0.into();
            self.bits_seen.d.next = 0.into();
            self.done.d.next = false;
        }
    }
}
