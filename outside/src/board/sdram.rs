//! An SDRAM with every CAS latency and kind of burst. It does not check how long a design waits between commands, and
//! never forgets a word for want of a refresh.

use sandgate_sim::pins::sdram::command::{A10, ACTIVATE, PRECHARGE, READ, SET_MODE, STOP, WRITE};
use sandgate_sim::testbench::taps::Tap;

use super::{Departures, garbage};
use crate::bench::EACH_EDGE;

const CKE: Tap = EACH_EDGE.tap("sdram_cke");
/// CS_N, RAS_N, CAS_N and WE_N, from the top bit down.
const COMMAND: Tap = EACH_EDGE.taps("sdram_we_n", "sdram_cs_n");
const BANK: Tap = EACH_EDGE.tap("sdram_bank");
const ADDRESS: Tap = EACH_EDGE.tap("sdram_address");
const DQM: Tap = EACH_EDGE.tap("sdram_dqm");
const DATA: Tap = EACH_EDGE.tap("sdram_dq");

const FULL_PAGE: usize = 0b111;
const INTERLEAVED: usize = 1 << 3;
const SINGLE_WRITES: usize = 1 << 9;

const BANKS: usize = 4;
const ROWS: usize = 8192;
/// How long after a clock edge the bus changes. A design whose SDRAM clock leads its own depends on this.
const ACCESS_PS: u64 = 5400;

#[derive(Clone, Copy)]
struct Burst {
    writes: bool,
    bank: usize,
    row: usize,
    column: usize,
    /// How many words it has moved.
    count: usize,
}

pub struct Sdram {
    /// How each word differs from what it held at power-up. So memory that a design never touches costs nothing.
    changes: Vec<u32>,
    seed: Option<u16>,
    columns: usize,
    mode: Option<usize>,
    open_rows: [Option<usize>; BANKS],
    burst: Option<Burst>,
    /// The words on their way out, with the next first.
    outgoing: [Option<u32>; 3],
    on_bus: Option<u32>,
    changes_at: Option<u64>,
}

impl Sdram {
    /// The DE2's small part has 12 address pins and 256 columns. The others have 1,024.
    pub fn new(address_bits: usize, seed: Option<u16>) -> Self {
        let columns = if address_bits > 12 { 1024 } else { 256 };
        let changes = vec![0; BANKS * ROWS * columns];
        Self {
            changes,
            seed,
            columns,
            mode: None,
            open_rows: [None; BANKS],
            burst: None,
            outgoing: [None; 3],
            on_bus: None,
            changes_at: None,
        }
    }

    /// When the bus next changes.
    pub fn due(&self) -> u64 {
        self.changes_at.unwrap_or(u64::MAX)
    }

    /// If the bus has changed by now, returns its word, with a bit above that is set if the chip drives it.
    pub fn answer(&mut self, now: u64) -> Option<u64> {
        self.changes_at
            .take_if(|due| *due <= now)
            .map(|_| self.on_bus.map_or(0, |word| 1 << 32 | u64::from(word)))
    }

    /// Takes a rising edge of the clock, and the pins as they were just before it.
    pub fn clock(&mut self, now: u64, pins: u64, departures: &mut Departures) {
        if CKE.read(pins) == 0 {
            return;
        }
        self.obey(COMMAND.read(pins), BANK.read(pins) as usize, ADDRESS.read(pins) as usize, departures);
        self.continue_burst(pins);
        let next = self.outgoing[0];
        self.outgoing = [self.outgoing[1], self.outgoing[2], None];
        if std::mem::replace(&mut self.on_bus, next) != next {
            self.changes_at = Some(now + ACCESS_PS);
        }
    }

    fn obey(&mut self, command: u64, bank: usize, address: usize, departures: &mut Departures) {
        match command {
            SET_MODE => self.mode = Some(address),
            ACTIVATE => self.open_rows[bank] = Some(address),
            READ | WRITE => {
                let (writes, row) = (command == WRITE, self.open_rows[bank].filter(|_| self.mode.is_some()));
                self.burst =
                    row.map(|row| Burst { writes, bank, row, column: address % self.columns, count: 0 });
                if row.is_none() {
                    departures.note("closed", || {
                        "SDRAM: a burst began with no mode set, or in a bank with no open row".to_owned()
                    });
                }
                self.open_rows[bank].take_if(|_| address & A10 != 0);
                self.outgoing = self.outgoing.map(|word| word.filter(|_| !writes));
            }
            STOP => self.burst = None,
            PRECHARGE => {
                let is_chosen = |number: usize| address & A10 != 0 || number == bank;
                (0..BANKS)
                    .filter(|number| is_chosen(*number))
                    .for_each(|number| self.open_rows[number] = None);
                self.burst.take_if(|burst| is_chosen(burst.bank));
            }
            _ => {}
        }
    }

    fn continue_burst(&mut self, pins: u64) {
        let (Some(burst @ Burst { writes, bank, row, column, count }), Some(mode)) = (self.burst, self.mode)
        else {
            return;
        };
        let is_single = writes && mode & SINGLE_WRITES != 0;
        let is_endless = !is_single && mode & FULL_PAGE == FULL_PAGE;
        let length = if is_single {
            1
        } else if is_endless {
            self.columns
        } else {
            1 << (mode & 0b11)
        };
        // A burst wraps round within its aligned block of columns.
        let offset = if mode & INTERLEAVED == 0 { column + count } else { column ^ count } % length;
        let address = (bank * ROWS + row) * self.columns + column / length * length + offset;
        let first = garbage(address, self.seed);
        let word = self.changes[address] ^ first;
        if writes {
            let kept =
                u32::from_le_bytes(std::array::from_fn(|byte| 0xff * (DQM.read(pins) >> byte & 1) as u8));
            self.changes[address] = (word & kept | DATA.read(pins) as u32 & !kept) ^ first;
        } else {
            self.outgoing[(mode >> 4 & 0b111).clamp(1, 3) - 1] = Some(word);
        }
        self.burst = (is_endless || count + 1 < length).then_some(Burst { count: count + 1, ..burst });
    }
}
