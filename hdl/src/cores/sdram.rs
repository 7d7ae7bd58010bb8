use super::pages::PAGE_WORDS;
use crate::kit::*;

parameters! {
    TIMING:
    /// RAS, CAS and WE, which are all active low.
    const NOP: u64 = 0b111;
    const ACTIVATE: u64 = 0b011;
    const READ: u64 = 0b101;
    const WRITE: u64 = 0b100;
    const STOP: u64 = 0b110;
    const PRECHARGE: u64 = 0b010;
    const REFRESH: u64 = 0b001;
    const SET_MODE: u64 = 0b000;
    const ALL_BANKS: u64 = 0b100_0000_0000;
    /// A CAS latency of two, and bursts that run until they are stopped.
    const MODE: u64 = 0b010_0111;

    /// A little over 200 us.
    pub const POWER_UP: u64 = 10_240;
    const FIRST_REFRESHES: u64 = 8;
    /// With a whole burst after it, this is under the 7.8 us that a part with 8,192 rows allows between refreshes.
    const LONGEST_REST: u64 = 96;

    /// The steps of a burst, from the one that has ACTIVATE on the pins. Each is the last before its command is there.
    const ACCESS_AT: u64 = 1;
    const STOP_AT: u64 = ACCESS_AT + PAGE_WORDS;
    const PRECHARGE_AT: u64 = STOP_AT + 1;
    const REFRESH_AT: u64 = PRECHARGE_AT + 2;
    const LAST_STEP: u64 = REFRESH_AT + 3;
    /// From one burst's start to the next's.
    pub const BURST_CYCLES: u64 = LAST_STEP + 2;
    /// A word passes the command's register, the CAS latency and the input register.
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
/// 4,096 rows of 256 words. Each burst ends with a refresh, so no client can starve those, and every pin is a register.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct SdramController {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// The part is powered up afresh after it.
    pub reset: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    /// While `ready`, begins a burst.
    pub start: Signal<In, Bit>,
    pub writes: Signal<In, Bit>,
    /// The bank above the row.
    pub page: Signal<In, Bits<14>>,
    pub read_valid: Signal<Out, Bit>,
    pub read_data: Signal<Out, Bits<16>>,
    /// `write_data` must be the next word in the cycle after.
    pub takes_word: Signal<Out, Bit>,
    pub write_data: Signal<In, Bits<16>>,
    pub cke: Signal<Out, Bit>,
    pub ras_n: Signal<Out, Bit>,
    pub cas_n: Signal<Out, Bit>,
    pub we_n: Signal<Out, Bit>,
    pub bank: Signal<Out, Bits<2>>,
    pub address: Signal<Out, Bits<12>>,
    pub dqm: Signal<Out, Bits<2>>,
    pub dq: Signal<InOut, Bits<16>>,
    state: Reg<State>,
    waited: Reg<Bits<14>>,
    step: Reg<Bits<9>>,
    /// Those of the power-up that are still due.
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
        dff_setup!(self, clock, state, waited, step, refreshes, writing, taking, giving, cke_pin, command);
        dff_setup!(self, clock, bank_pins, address_pins, dqm_pins, drive, dq_out, dq_in);
        self.ready.next = self.state.q.val() == State::Resting;
        self.read_valid.next = self.giving.q.val();
        self.read_data.next = self.dq_in.q.val();
        self.takes_word.next = self.taking.q.val();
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
                if self.start.val() {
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
