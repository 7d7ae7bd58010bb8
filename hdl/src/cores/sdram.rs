//! A controller for single-data-rate SDRAM. It uses the JEDEC commands, as data sheets such as that of ISSI's
//! IS42S16400 give them. These are the traps:
//! - After power-up the part needs 200 us without a command, a precharge of all banks and eight refreshes, and only
//!   then its mode. Some parts need less.
//! - It forgets its contents unless it is refreshed, whether or not anybody reads or writes.
//! - A full-page burst does not end by itself, but wraps round its row until it is stopped.
//! - A write's first word goes with its command, but a read's first word comes two cycles after it (the CAS latency).

use super::pages::PAGE_WORDS;
use crate::kit::*;

parameters! {
    TIMING:
    /// Each command is the levels of RAS, CAS and WE, which are all active low.
    const NOP: u64 = 0b111;
    const ACTIVATE: u64 = 0b011;
    const READ: u64 = 0b101;
    const WRITE: u64 = 0b100;
    const STOP: u64 = 0b110;
    const PRECHARGE: u64 = 0b010;
    const REFRESH: u64 = 0b001;
    const SET_MODE: u64 = 0b000;
    /// With A10 high, a precharge closes every bank.
    const ALL_BANKS: u64 = 0b100_0000_0000;
    /// A CAS latency of two, and bursts that run until they are stopped.
    const MODE: u64 = 0b010_0111;

    /// The cycles to wait after reset before the first command: a little over 200 us.
    pub const POWER_UP: u64 = 10_240;
    const FIRST_REFRESHES: u64 = 8;
    /// An idle controller refreshes after this many cycles. Even if a whole burst starts just before then, two
    /// refreshes are less than 7.8 us apart, which is what a part with 8,192 rows needs.
    const LONGEST_REST: u64 = 96;

    /// A burst's steps count from 0, when ACTIVATE is on the pins. A command is on the pins one step after its `_AT`.
    const ACCESS_AT: u64 = 1;
    const STOP_AT: u64 = ACCESS_AT + PAGE_WORDS;
    const PRECHARGE_AT: u64 = STOP_AT + 1;
    const REFRESH_AT: u64 = PRECHARGE_AT + 2;
    const LAST_STEP: u64 = REFRESH_AT + 3;
    /// The cycles from the start of one burst to the earliest start of the next.
    pub const BURST_CYCLES: u64 = LAST_STEP + 2;
    /// A word that is read is delayed by the command's register, the CAS latency and the input register.
    const FIRST_WORD_AT: u64 = ACCESS_AT + 3;
    const WORDS_END_AT: u64 = FIRST_WORD_AT + PAGE_WORDS;
}

#[derive(LogicState, Clone, Copy, Debug, PartialEq)]
enum State {
    PoweringUp,
    Busy,
    SettingMode,
    Resting,
}

/// Reads or writes the SDRAM a page of 256 words at a time, in 265 cycles. It uses only what every part has: 4 banks of
/// 4,096 rows of 256 words. Each burst ends with a refresh, so a busy client cannot hold the refreshes off. Every pin
/// comes straight from a register, which keeps the timing at the pins the same from one compile to the next.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SdramController {
    about: About<Self>,
    /// The system clock.
    pub clock: Signal<In, Clock>,
    /// Starts the part's power-up sequence again, which takes a little over 200 us.
    pub reset: Signal<In, Bit>,
    /// High while the controller is idle, and can begin a burst.
    pub ready: Signal<Out, Bit>,
    /// Asks for a burst, which begins in a cycle in which `ready` is high too.
    pub valid: Signal<In, Bit>,
    /// High to write the page, and low to read it. It is read as the burst begins.
    pub writes: Signal<In, Bit>,
    /// The bank in the top two bits, and the row in the other twelve. It is read as the burst begins.
    pub page: Signal<In, Bits<14>>,
    /// High for 256 cycles in a row during a read, starting six cycles after the burst was accepted.
    pub read_valid: Signal<Out, Bit>,
    /// The word that was read. It is valid with `read_valid`.
    pub read_data: Signal<Out, Bits<16>>,
    /// High for 256 cycles in a row during a write, starting in the cycle after the burst was accepted.
    pub write_pop: Signal<Out, Bit>,
    /// The next word to write. It must be there in the cycle after `write_pop`.
    pub write_data: Signal<In, Bits<16>>,
    /// The part's clock enable. It is low only in reset.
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
    /// The masks of the two bytes. They are high until the power-up sequence is over, and then stay low.
    pub dqm: Signal<Out, Bits<2>>,
    /// The data bus. The controller drives it only during a write.
    pub dq: Signal<InOut, Bits<16>>,
    state: Reg<State>,
    /// Cycles since reset, during the wait after power-up.
    waited: Reg<Bits<14>>,
    /// The step of the burst, or for how many cycles the controller has been idle.
    step: Reg<Bits<9>>,
    /// How many of the power-up sequence's refreshes are still due.
    refreshes: Reg<Bits<4>>,
    writing: Reg<Bit>,
    taking: Reg<Bit>,
    giving: Reg<Bit>,
    cke_pin: Reg<Bit>,
    command: Reg<Bits<3>>,
    bank_pins: Reg<Bits<2>>,
    address_pins: Reg<Bits<12>>,
    dqm_pins: Reg<Bits<2>>,
    drive: Reg<Bit>,
    dq_out: Reg<Bits<16>>,
    dq_in: Reg<Bits<16>>,
    buffer: TristateBuffer<Bits<16>>,
}
module!(SdramController as "SDRAM_Controller" with TIMING, PAGE_WORDS);

impl Logic for SdramController {
    #[hdl_gen]
    fn update(&mut self) {
        self.ready.next = self.state.q.val() == State::Resting;
        self.read_valid.next = self.giving.q.val();
        self.read_data.next = self.dq_in.q.val();
        self.write_pop.next = self.taking.q.val();
        self.cke.next = self.cke_pin.q.val();
        self.ras_n.next = self.command.q.val().get_bit(2);
        self.cas_n.next = self.command.q.val().get_bit(1);
        self.we_n.next = self.command.q.val().get_bit(0);
        self.bank.next = self.bank_pins.q.val();
        self.address.next = self.address_pins.q.val();
        self.dqm.next = self.dqm_pins.q.val();
        Signal::<InOut, Bits<16>>::link(&mut self.dq, &mut self.buffer.bus);
        self.buffer.write_enable.next = self.drive.q.val();
        self.buffer.write_data.next = self.dq_out.q.val();

        self.dq_in.d.next = self.buffer.read_data.val();
        self.dq_out.d.next = self.write_data.val();
        self.cke_pin.d.next = true;
        self.command.d.next = NOP.into();
        self.step.d.next = self.step.q.val() + 1;
        match self.state.q.val() {
            State::PoweringUp => {
                self.waited.d.next = self.waited.q.val() + 1;
                self.step.d.next = PRECHARGE_AT.into();
                if self.waited.q.val() == POWER_UP {
                    self.state.d.next = State::Busy;
                }
            }
            State::Busy => {
                if self.step.q.val() == ACCESS_AT {
                    self.command.d.next = READ.into();
                    if self.writing.q.val() {
                        self.command.d.next = WRITE.into();
                    }
                    self.address_pins.d.next = 0.into();
                    self.drive.d.next = self.writing.q.val();
                } else if self.step.q.val() == FIRST_WORD_AT {
                    self.giving.d.next = !self.writing.q.val();
                } else if self.step.q.val() == PAGE_WORDS - 1 {
                    self.taking.d.next = false;
                } else if self.step.q.val() == STOP_AT {
                    self.command.d.next = STOP.into();
                    self.drive.d.next = false;
                } else if self.step.q.val() == PRECHARGE_AT {
                    self.command.d.next = PRECHARGE.into();
                    self.address_pins.d.next = ALL_BANKS.into();
                } else if self.step.q.val() == REFRESH_AT {
                    self.command.d.next = REFRESH.into();
                } else if self.step.q.val() == LAST_STEP {
                    self.step.d.next = 0.into();
                    if self.refreshes.q.val() == 0 {
                        self.state.d.next = State::Resting;
                    } else if self.refreshes.q.val() == 1 {
                        self.state.d.next = State::SettingMode;
                    } else {
                        self.refreshes.d.next = self.refreshes.q.val() - 1;
                        self.step.d.next = REFRESH_AT.into();
                    }
                }
                if self.step.q.val() == WORDS_END_AT {
                    self.giving.d.next = false;
                }
            }
            State::SettingMode => {
                self.refreshes.d.next = 0.into();
                if self.refreshes.q.val() == 1 {
                    self.command.d.next = SET_MODE.into();
                    self.address_pins.d.next = MODE.into();
                } else {
                    self.dqm_pins.d.next = 0.into();
                    self.state.d.next = State::Resting;
                }
            }
            State::Resting => {
                if self.valid.val() {
                    self.state.d.next = State::Busy;
                    self.step.d.next = 0.into();
                    self.writing.d.next = self.writes.val();
                    self.taking.d.next = self.writes.val();
                    self.command.d.next = ACTIVATE.into();
                    self.bank_pins.d.next = self.page.val().get_bits::<2>(12);
                    self.address_pins.d.next = self.page.val().get_bits::<12>(0);
                } else if self.step.q.val() == LONGEST_REST {
                    self.state.d.next = State::Busy;
                    self.step.d.next = REFRESH_AT.into();
                }
            }
        }

        if self.reset.val() {
            self.state.d.next = State::PoweringUp;
            self.waited.d.next = 0.into();
            self.refreshes.d.next = FIRST_REFRESHES.into();
            self.taking.d.next = false;
            self.giving.d.next = false;
            self.cke_pin.d.next = false;
            self.command.d.next = NOP.into();
            self.bank_pins.d.next = 0.into();
            self.address_pins.d.next = 0.into();
            self.dqm_pins.d.next = 3.into();
            self.drive.d.next = false;
        }
    }
}
