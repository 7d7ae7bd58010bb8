//! A model of an SDRAM. It has only the features that every board's part has, and fails on anything that the slowest
//! part might get wrong. Time is in cycles of the system clock.

pub mod command;

use self::command::{A10, ACTIVATE, NOP, PRECHARGE, READ, REFRESH, SET_MODE, STOP, WRITE};
use sandgate_hdl::cores::pages::SRAM_IN_SDRAM;

use super::sram::{StuckLines, garbage, masks};
use crate::testbench::taps::{EACH_CYCLE, EACH_EDGE, Tap};

/// How many 16-bit words the model has.
pub const WORDS: usize = BANKS * ROWS * COLUMNS;
const BANKS: usize = 4;
const ROWS: usize = 4096;
const COLUMNS: usize = 256;

const CLOCK: Tap = EACH_CYCLE.tap("sdram_clk");
const CKE: Tap = EACH_CYCLE.tap("sdram_cke");
const COMMAND: Tap = EACH_CYCLE.taps("sdram_we_n", "sdram_ras_n");
const BANK: Tap = EACH_CYCLE.tap("sdram_bank");
const ADDRESS: Tap = EACH_CYCLE.tap("sdram_address");
const DQM: Tap = EACH_CYCLE.tap("sdram_dqm");
const DATA: Tap = EACH_EDGE.tap("sdram_written");
const DRIVEN: Tap = EACH_EDGE.tap("sdram_driven");

/// A CAS latency of two, and bursts of a full page.
const MODE: usize = 0b010_0111;

const POWER_UP: u64 = cycles(200_000);
const FIRST_REFRESHES: usize = 8;
const T_RCD: u64 = cycles(21);
const T_RP: u64 = cycles(21);
const T_RAS: u64 = cycles(42);
const T_RAS_MAX: u64 = cycles(100_000) - 1;
const T_RC: u64 = cycles(63);
const T_WR: u64 = 2;
const T_MRD: u64 = 2;
const RETENTION: u64 = cycles(64_000_000);
/// The larger parts have this many rows to refresh in that time.
const REFRESHES: usize = 8192;
/// If no two refreshes are further apart, every row is in time, however long the run.
const LONGEST_GAP: u64 = RETENTION / REFRESHES as u64;

/// The limits above, as parameters for the lanes' Verilog model of the same chip.
pub(crate) const LIMITS: [(&str, u64); 13] = [
    ("MODE", MODE as u64),
    ("POWER_UP", POWER_UP),
    ("FIRST_REFRESHES", FIRST_REFRESHES as u64),
    ("REFRESHES", REFRESHES as u64),
    ("RETENTION", RETENTION),
    ("LONGEST_GAP", LONGEST_GAP),
    ("T_RCD", T_RCD),
    ("T_RP", T_RP),
    ("T_RAS", T_RAS),
    ("T_RAS_MAX", T_RAS_MAX),
    ("T_RC", T_RC),
    ("T_WR", T_WR),
    ("T_MRD", T_MRD),
];

const fn cycles(nanoseconds: u64) -> u64 {
    (nanoseconds * super::CYCLES_PER_SECOND as u64).div_ceil(1_000_000_000)
}

type Checked = Result<(), &'static str>;

#[derive(Clone, Copy, Default)]
struct Bank {
    open_row: Option<usize>,
    activated: Option<u64>,
    precharged: Option<u64>,
    written: Option<u64>,
}

#[derive(Clone, Copy)]
struct Burst {
    writes: bool,
    bank: usize,
    /// The row's first word.
    start: usize,
    column: usize,
}

/// All that the chip forgets when its clock fails.
#[derive(Default)]
struct Progress {
    /// How many cycles have passed with CKE high.
    now: u64,
    last_clock: Option<u64>,
    banks: [Bank; BANKS],
    refreshes: usize,
    refreshed: Option<u64>,
    mode_set: Option<u64>,
    burst: Option<Burst>,
    /// Words on their way out: the one for the next cycle's bus first.
    outgoing: [Option<u16>; 2],
    is_driving: bool,
}

/// The chip's contents, with the history that its timing rules need.
pub struct Sdram {
    words: Vec<u16>,
    address_masks: (usize, usize),
    data_masks: (usize, usize),
    state: Progress,
    /// When each step of the refresh counter last came round, and when each row of each bank was last opened.
    refreshed: Vec<u64>,
    opened: Vec<u64>,
    /// On a board with no SRAM, some pages stand in for it. This is the last such page written.
    pub last_stand_in: usize,
    /// How many such pages were written.
    stand_ins: usize,
    /// The index of the word that was last written through the pins.
    pub last_written: usize,
    /// How many words have been written.
    pub writes: usize,
    has_lagged: bool,
}

impl Sdram {
    /// Makes a chip that is full of garbage, as at power-up, with these faults in its wiring.
    pub fn new(stuck: StuckLines) -> Self {
        Self {
            words: (0..WORDS).map(garbage).collect(),
            address_masks: masks(stuck.address),
            data_masks: masks(stuck.data),
            state: Progress::default(),
            refreshed: vec![0; REFRESHES],
            opened: vec![0; BANKS * ROWS],
            last_stand_in: 0,
            stand_ins: 0,
            last_written: 0,
            writes: 0,
            has_lagged: false,
        }
    }

    /// Gives direct access to the contents. A word's index has the bank in its top bits, then the row, then the column.
    pub fn words(&mut self) -> &mut [u16] {
        &mut self.words
    }

    /// Whether a refresh has ever been late. That breaks no rule if others make up for it.
    pub fn has_lagged(&self) -> bool {
        let Progress { now, refreshed, .. } = self.state;
        self.has_lagged || refreshed.is_some_and(|then| now - then > LONGEST_GAP)
    }

    /// Returns how many such stand-in pages have been written since the last call.
    pub fn take_stand_in_pages(&mut self) -> usize {
        std::mem::take(&mut self.stand_ins)
    }

    /// Tells the chip that its clock has failed. It must then be initialised again, and its contents are lost.
    pub fn interrupt(&mut self) {
        if self.state.mode_set.is_some() {
            self.words.iter_mut().enumerate().for_each(|(address, word)| *word = garbage(address));
        }
        (self.state, self.stand_ins) = (Progress::default(), 0);
    }

    /// The word that the chip drives on the bus in the next cycle, if it drives one.
    #[inline]
    pub fn output(&self) -> Option<u16> {
        self.state.outgoing[0]
    }

    /// Takes the pins in one cycle, as the wrapper's words `each_cycle` and `each_edge`. Fails with the rule that they
    /// break.
    #[inline]
    pub fn watch(&mut self, pins: u64, data_pins: u64) -> Checked {
        let state = &mut self.state;
        let clock = Some(CLOCK.read(pins));
        ensure(
            std::mem::replace(&mut state.last_clock, clock) != clock,
            "its clock is not the PLL's second output",
        )?;
        if CKE.read(pins) == 0 {
            return ensure(state.now == 0, "CKE fell");
        }
        state.now += 1;
        let (is_driven, was_driving) = (DRIVEN.read(data_pins) == 1, state.is_driving);
        state.is_driving = state.outgoing[0].is_some();
        ensure(!(is_driven && state.is_driving), "bus contention: the FPGA drove DQ during a read")?;
        ensure(!(is_driven && was_driving), "the FPGA drove DQ with no turnaround after a read")?;
        state.outgoing = [state.outgoing[1], None];
        if COMMAND.read(pins) != NOP {
            let address = ADDRESS.read(pins) as usize;
            self.obey(COMMAND.read(pins), BANK.read(pins) as usize, address)?;
        }
        self.continue_burst(DQM.read(pins), is_driven.then_some(DATA.read(data_pins) as u16))
    }

    /// Fails if a row has been open, or gone without a refresh, for too long.
    pub fn check_deadlines(&self) -> Checked {
        let Progress { now, banks, refreshes, mode_set, .. } = &self.state;
        let is_overdue =
            |bank: &Bank| bank.open_row.and(bank.activated).is_some_and(|then| now - then > T_RAS_MAX);
        ensure(!banks.iter().any(is_overdue), "a row stayed open for over 100 us")?;
        let oldest = mode_set.map(|_| self.refreshed[refreshes % REFRESHES]);
        ensure(oldest.is_none_or(|then| now - then <= RETENTION), "a row went 64 ms without a refresh")
    }

    fn obey(&mut self, command: u64, bank: usize, address: usize) -> Checked {
        self.check_deadlines()?;
        let state = &mut self.state;
        let now = state.now;
        let waited = |since: Option<u64>, least: u64| since.is_none_or(|then| now - then >= least);
        ensure(now > POWER_UP, "a command came within 200 us of power-up")?;
        ensure(waited(state.refreshed, T_RC), "a command came too soon after a refresh (tRC)")?;
        ensure(waited(state.mode_set, T_MRD), "a command came too soon after the mode was set (tMRD)")?;
        match command {
            ACTIVATE => {
                let own = &mut state.banks[bank];
                ensure(state.mode_set.is_some(), "a row was opened before the mode was set")?;
                ensure(own.open_row.is_none(), "a row was opened in a bank that had one open")?;
                ensure(waited(own.precharged, T_RP), "a row was opened too soon after a precharge (tRP)")?;
                ensure(waited(own.activated, T_RC), "a row was opened too soon after the last (tRC)")?;
                let row = (address & self.address_masks.0 | self.address_masks.1) % ROWS;
                (own.open_row, own.activated) = (Some(row), Some(now));
                self.open(bank, row);
            }
            READ | WRITE => {
                let row = state.banks[bank].open_row.ok_or("a burst began in a bank with no open row")?;
                ensure(
                    waited(state.banks[bank].activated, T_RCD),
                    "a burst began too soon after its row was opened (tRCD)",
                )?;
                ensure(address & A10 == 0, "a full-page burst cannot precharge by itself")?;
                let page = bank * ROWS + row;
                state.burst =
                    Some(Burst { writes: command == WRITE, bank, start: page * COLUMNS, column: address });
                if command == WRITE && page >= SRAM_IN_SDRAM as usize {
                    (self.last_stand_in, self.stand_ins) = (page, self.stand_ins + 1);
                }
            }
            STOP => state.burst = None,
            PRECHARGE => {
                let chosen = |number: usize| address & A10 != 0 || number == bank;
                for (_, own) in state.banks.iter_mut().enumerate().filter(|(number, _)| chosen(*number)) {
                    ensure(
                        waited(own.activated, T_RAS),
                        "a row was closed too soon after it was opened (tRAS)",
                    )?;
                    ensure(
                        waited(own.written, T_WR),
                        "a row was closed too soon after it was written (tWR)",
                    )?;
                    (own.open_row, own.precharged) = (None, Some(now));
                }
                state.burst = state.burst.filter(|burst| !chosen(burst.bank));
            }
            REFRESH | SET_MODE => {
                let is_closed = |own: &Bank| own.open_row.is_none() && own.precharged.is_some();
                ensure(
                    state.banks.iter().all(is_closed),
                    "a refresh or a mode came before all banks were precharged",
                )?;
                let have_rested = state.banks.iter().all(|own| waited(own.precharged, T_RP));
                ensure(have_rested, "a refresh or a mode came too soon after a precharge (tRP)")?;
                return if command == REFRESH { self.refresh() } else { self.set_mode(bank, address) };
            }
            _ => {}
        }
        Ok(())
    }

    fn set_mode(&mut self, bank: usize, mode: usize) -> Checked {
        // Parts reserve the other values, or take them to name an extended mode register.
        ensure(bank == 0, "the mode was set with a bank pin high")?;
        ensure(self.state.refreshes >= FIRST_REFRESHES, "the mode was set after fewer than eight refreshes")?;
        ensure(mode == MODE, "the mode is not a CAS latency of two with full-page bursts")?;
        if self.state.mode_set.replace(self.state.now).is_none() {
            self.refreshed.fill(self.state.now);
            self.opened.fill(self.state.now);
        }
        Ok(())
    }

    fn refresh(&mut self) -> Checked {
        self.has_lagged = self.has_lagged();
        self.refreshed[self.state.refreshes % REFRESHES] = self.state.now;
        (self.state.refreshes, self.state.refreshed) = (self.state.refreshes + 1, Some(self.state.now));
        Ok(())
    }

    /// Opening a row refreshes it, unless that comes too late.
    fn open(&mut self, bank: usize, row: usize) {
        let (page, now) = (bank * ROWS + row, self.state.now);
        if now - self.opened[page].max(self.refreshed[row]) > RETENTION {
            (page * COLUMNS..(page + 1) * COLUMNS).for_each(|address| self.words[address] = garbage(address));
        }
        self.opened[page] = now;
    }

    #[inline]
    fn continue_burst(&mut self, dqm: u64, driven: Option<u16>) -> Checked {
        let Some(burst) = &mut self.state.burst else { return Ok(()) };
        ensure(burst.column < COLUMNS, "a burst ran past column 255, where the parts differ")?;
        ensure(dqm == 0, "DQM masked a word of a burst")?;
        let word = &mut self.words[burst.start + burst.column];
        burst.column += 1;
        if burst.writes {
            let data = driven.ok_or("a word was written while nothing drove DQ")?;
            *word = (usize::from(data) & self.data_masks.0 | self.data_masks.1) as u16;
            (self.last_written, self.writes) = (burst.start + burst.column - 1, self.writes + 1);
            self.state.banks[burst.bank].written = Some(self.state.now);
        } else {
            self.state.outgoing[1] = Some(*word);
        }
        Ok(())
    }
}

fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}
