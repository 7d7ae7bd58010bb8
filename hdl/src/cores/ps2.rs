//! The PS/2 line protocol, as Adam Chapweske's "The PS/2 Mouse/Keyboard Protocol" describes it.
//!
//! A frame is a start bit, eight data bits with the lowest first, odd parity and a stop bit. These are the traps:
//! - Both lines are open drain, so neither end may ever drive one high.
//! - The device makes the clock, at 10 to 16.7 kHz, even while the host sends. To ask for that, the host holds the
//!   clock low for at least 100 us, pulls the data line low, and lets the clock go.
//! - The clock's edges are slow and noisy, so one edge can look like several.
//! - Nothing but a pause separates two frames. Without a timeout, one lost edge would put every later frame out of
//!   step.

use super::stream::{FlowIn, FlowOut};
use crate::kit::*;

parameters! {
    TIMING:
    /// A new level of the PS/2 clock counts once it has held for 1 us.
    const STEADY: u64 = 50;
    /// A frame is given up after 200 us without a falling edge, twice the slowest bit.
    const PATIENCE: u64 = 10_080;
    /// A device must see the clock held for 100 us, and its own last pulse can hide 50 more.
    const START_BIT_AT: u64 = 7_560;
    /// The start bit is on the line for 10 us before the clock is let go.
    const START_BIT_SETUP: u64 = 504;
    const RELEASE_CLOCK_AT: u64 = START_BIT_AT + START_BIT_SETUP;
    /// A device has 20 ms to take a command, and as long again to begin its answer.
    const DEADLINE: u64 = 1_008_000;
    /// The place of the stop bit in a device's frame, and of the acknowledge bit in a command's.
    const LAST_BIT: u64 = 10;
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum Bus {
    Idle,
    Receiving,
    Inhibiting,
    Sending,
    Awaiting,
}

/// The host's end of a PS/2 cable, a byte at a time, for any kind of device. The device's clock is slow and noisy, so
/// it is filtered and never clocks logic. Every wait has a limit, because the socket may be empty.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Ps2Port {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Synchronous, active high.
    pub reset: Signal<In, Bit>,
    /// The level on the PS/2 clock line. It need not be in step with the system clock.
    pub ps2_clk: Signal<In, Bit>,
    /// The level on the PS/2 data line. It need not be in step either.
    pub ps2_dat: Signal<In, Bit>,
    /// High to pull the clock line low. The lines are open drain, so each is either pulled low or let go.
    pub pull_clk: Signal<Out, Bit>,
    /// High to pull the data line low.
    pub pull_dat: Signal<Out, Bit>,
    /// The bytes to send. Each drops whatever is under way.
    pub command: FlowIn<8>,
    /// The byte of each frame that arrives with the right parity and a stop bit.
    pub received: FlowOut<8>,
    /// High for one cycle when a whole frame has arrived with the wrong parity.
    pub damaged: Signal<Out, Bit>,
    /// High for one cycle when a frame has broken off, or had no stop bit.
    pub broken: Signal<Out, Bit>,
    /// High for one cycle when the device has not taken a command, or has said nothing for 20 ms after it.
    pub unanswered: Signal<Out, Bit>,
    clk_sync: Reg<Bits<2>>,
    dat_sync: Reg<Bits<2>>,
    filtered_clk: Reg<Bit>,
    /// For how many cycles the clock line has differed from its filtered level.
    differs_for: Reg<Bits<6>>,
    state: Reg<Bus>,
    bits_seen: Scratch<Bits<4>>,
    /// Data and parity on their way in or out, lowest bit first.
    shifter: Scratch<Bits<9>>,
    waited: Scratch<Bits<20>>,
    pulls_clk: Reg<Bit>,
    pulls_dat: Reg<Bit>,
    was_received: Reg<Bit>,
    was_damaged: Reg<Bit>,
    was_broken: Reg<Bit>,
    was_unanswered: Reg<Bit>,
    falls: Signal<Local, Bit>,
}
module!(Ps2Port as "PS2_Port" with TIMING);

impl Logic for Ps2Port {
    #[hdl_gen]
    fn update(&mut self) {
        self.pull_clk.next = self.pulls_clk.q.val();
        self.pull_dat.next = self.pulls_dat.q.val();
        self.received.valid.next = self.was_received.q.val();
        self.received.data.next = self.shifter.q.val().get_bits::<8>(0);
        self.damaged.next = self.was_damaged.q.val();
        self.broken.next = self.was_broken.q.val();
        self.unanswered.next = self.was_unanswered.q.val();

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

        self.pulls_clk.d.next = false;
        if self.state.q.val() != Bus::Sending {
            self.pulls_dat.d.next = false;
        }
        self.was_received.d.next = false;
        self.was_damaged.d.next = false;
        self.was_broken.d.next = false;
        self.was_unanswered.d.next = false;
        if self.state.q.val() != Bus::Idle {
            self.waited.d.next = self.waited.q.val() + 1;
            if self.state.q.val() == Bus::Receiving {
                if self.falls.val() && self.bits_seen.q.val() >= LAST_BIT {
                    self.state.d.next = Bus::Idle;
                    self.was_received.d.next = self.dat_sync.q.val().get_bit(1) && self.shifter.q.val().xor();
                    self.was_damaged.d.next = self.dat_sync.q.val().get_bit(1) && !self.shifter.q.val().xor();
                    self.was_broken.d.next = !self.dat_sync.q.val().get_bit(1);
                } else if self.falls.val() {
                    self.shifter.d.next =
                        (self.shifter.q.val() >> 1).replace_bit(8, self.dat_sync.q.val().get_bit(1));
                    self.bits_seen.d.next = self.bits_seen.q.val() + 1;
                    self.waited.d.next = 0.into();
                } else if self.waited.q.val() >= PATIENCE {
                    self.state.d.next = Bus::Idle;
                    self.was_broken.d.next = true;
                }
            } else if self.waited.q.val() >= DEADLINE {
                self.state.d.next = Bus::Idle;
                self.was_unanswered.d.next = true;
            } else if self.state.q.val() == Bus::Inhibiting {
                self.pulls_clk.d.next = true;
                self.pulls_dat.d.next = self.waited.q.val() >= START_BIT_AT;
                self.bits_seen.d.next = 0.into();
                if self.waited.q.val() >= RELEASE_CLOCK_AT {
                    self.state.d.next = Bus::Sending;
                }
            } else if self.state.q.val() == Bus::Sending && self.falls.val() {
                if self.bits_seen.q.val() < LAST_BIT {
                    comment!("The ones that are shifted in make the stop bit.");
                    self.pulls_dat.d.next = !self.shifter.q.val().get_bit(0);
                    self.shifter.d.next = (self.shifter.q.val() >> 1).replace_bit(8, true);
                    self.bits_seen.d.next = self.bits_seen.q.val() + 1;
                } else if self.dat_sync.q.val().get_bit(1) {
                    self.state.d.next = Bus::Idle;
                    self.was_unanswered.d.next = true;
                } else {
                    self.state.d.next = Bus::Awaiting;
                    self.waited.d.next = 0.into();
                }
            }
        }
        if self.falls.val()
            && !self.dat_sync.q.val().get_bit(1)
            && (self.state.q.val() == Bus::Idle || self.state.q.val() == Bus::Awaiting)
        {
            self.state.d.next = Bus::Receiving;
            self.bits_seen.d.next = 1.into();
            self.waited.d.next = 0.into();
        }
        if self.command.valid.val() {
            self.state.d.next = Bus::Inhibiting;
            self.shifter.d.next =
                bit_cast::<9, 8>(self.command.data.val()).replace_bit(8, !self.command.data.val().xor());
            self.waited.d.next = 0.into();
        }

        if self.reset.val() {
            self.filtered_clk.d.next = true;
            self.differs_for.d.next = 0.into();
            self.state.d.next = Bus::Idle;
        }
    }
}
