use sand_facts::momentum::field::{self, COLUMNS, ROWS};
use sandgate_base::geometry::HEIGHT;
use sandgate_hdl::cores::pages::PAGE_WORDS;
use sandgate_hdl::cores::sdram::BURST_CYCLES;
use sandgate_hdl::cores::vga::{H_TOTAL, V_TOTAL};
use sandgate_hdl::kit::*;

use super::balance::{Balance, LAST_STEP};
use super::record::{LAST_COLUMN, LAST_ROW, ROW_BLOCKS};
use super::survey::MeasuredIn;
use crate::momentum::{HEAD_START, ROWS_BEHIND};

/// The pass that follows a row's sweeps, and stores it.
const FINISH: u64 = field::SWEEPS as u64;
const BOLD_SWEEPS: u64 = field::BOLD_SWEEPS as u64;
const LAST_ROUND: u64 = LAST_ROW + FINISH;

const LINE: u64 = 2 * H_TOTAL;
const PASS_CYCLES: u64 = 1 + COLUMNS as u64 * (LAST_STEP + 1);
// Every block takes the same time, whatever it holds. A round must be over before the survey writes the next row. The
// rounds from the top row on have a pass less each but for the first two, and must end in time for the last pages.
const _: () = assert!((FINISH + 1) * PASS_CYCLES < 7 * LINE);
const _: () = assert!(
    (FINISH + (FINISH + 1) * (FINISH + 2) / 2) * PASS_CYCLES + 4 * BURST_CYCLES
        < (V_TOTAL - (HEAD_START + HEIGHT + ROWS_BEHIND + 3) as u64) * LINE
);
const _: () = assert!(((ROWS * COLUMNS * field::BLOCK_WORDS) as u64).is_multiple_of(PAGE_WORDS));

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum State {
    Idle,
    Opening,
    Passing,
}

/// Finds the pressures at which as much leaves each wet block as enters it.
///
/// The sweeps follow the survey up the screen, each one row behind the sweep before, so only eleven rows of blocks are
/// held at a time. When a row has been measured, a *round* makes one *pass* along each of the eight rows below it. One more
/// pass finishes the lowest of those. After the top row, the remaining rounds follow each other at once.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Solver {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    /// Starts again from the first block.
    pub start: Signal<In, Bit>,
    pub measured: MeasuredIn,
    /// High if the SDRAM's queue has room for a block.
    pub has_room: Signal<In, Bit>,
    /// High for one cycle to send `pushed` to the SDRAM.
    pub push: Signal<Out, Bit>,
    /// A word of a finished block.
    pub pushed: Signal<Out, Bits<16>>,
    /// A block's place in these is the low ten bits of its number.
    pressures: Ram<16, 10>,
    links: Ram<58, 10>,
    balance: Balance,
    /// The place and the column of the next block from the survey.
    tail: Reg<Bits<10>>,
    tail_column: Reg<Bits<7>>,
    state: Reg<State>,
    /// The row that was measured last. Rows count from the bottom, and those below it wrap round.
    round: Reg<Bits<7>>,
    sweep: Scratch<Bits<4>>,
    row: Scratch<Bits<7>>,
    column: Scratch<Bits<7>>,
    place: Scratch<Bits<10>>,
    step: Reg<Bits<4>>,
    /// Set if the block that has just been read lies outside the screen.
    is_outside: Scratch<Bit>,
    is_finishing: Signal<Local, Bit>,
    reverse: Signal<Local, Bit>,
    address: Signal<Local, Bits<10>>,
    ends_pass: Signal<Local, Bit>,
    first_column: Signal<Local, Bits<7>>,
}
module!(Solver as "Field_Solver", LAST_COLUMN, LAST_ROW, ROW_BLOCKS, FINISH, BOLD_SWEEPS, LAST_ROUND, LAST_STEP);

impl Solver {
    pub fn new() -> Self {
        Self {
            pressures: Ram::new("Pressure_RAM", "The pressures of the rows that are being solved.", 1024)
                .scratch(),
            links: Ram::new("Links_RAM", "The links of the rows that are being solved.", 1024).scratch(),
            balance: Balance::new(),
            ..Self::default()
        }
    }
}

impl Logic for Solver {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, pressures, links, balance);
        self.is_finishing.next = self.sweep.q.val() == FINISH;
        self.reverse.next = !self.sweep.q.val().get_bit(0) && !self.is_finishing.val();

        // A block's first five steps read it and its neighbours: left, right, below and above.
        match self.step.q.val().index() {
            1 => self.address.next = self.place.q.val() - 1,
            2 => self.address.next = self.place.q.val() + 1,
            3 => self.address.next = self.place.q.val() - ROW_BLOCKS,
            4 => self.address.next = self.place.q.val() + ROW_BLOCKS,
            _ => self.address.next = self.place.q.val(),
        }
        self.pressures.read.next = self.state.q.val() == State::Passing && self.step.q.val() <= 4;
        self.pressures.read_address.next = self.address.val();
        self.links.read.next = self.state.q.val() == State::Passing && self.step.q.val() <= 4;
        self.links.read_address.next = self.address.val();
        self.balance.step.next = self.step.q.val();
        self.balance.is_finishing.next = self.is_finishing.val();
        self.balance.overshoots.next = self.sweep.q.val() < BOLD_SWEEPS;
        self.balance.pressure.next = self.pressures.data.val();
        self.balance.links.next = self.links.data.val();
        if self.is_outside.q.val() {
            self.balance.pressure.next = 0.into();
            self.balance.links.next = 0.into();
        }
        self.push.next = self.balance.push.val();
        self.pushed.next = self.balance.pushed.val();

        self.links.write.next = self.measured.valid.val();
        self.links.write_address.next = self.tail.q.val();
        self.links.write_data.next = bit_cast::<58, 29>(self.measured.lower.val()) << 29
            | bit_cast::<58, 29>(self.measured.left.val());
        self.pressures.write.next = self.measured.valid.val() || self.balance.write.val();
        self.pressures.write_address.next = self.place.q.val();
        self.pressures.write_data.next = self.balance.balanced.val();
        if self.measured.valid.val() {
            self.pressures.write_address.next = self.tail.q.val();
            self.pressures.write_data.next = self.measured.pressure.val();
        }

        self.ends_pass.next = false;
        if self.state.q.val() == State::Opening {
            self.first_column.next = 0.into();
            if self.reverse.val() {
                self.first_column.next = LAST_COLUMN.into();
            }
            self.column.d.next = self.first_column.val();
            self.place.d.next = (bit_cast_exact(self.row.q.val()) * ROW_BLOCKS).get_bits::<10>(0)
                + bit_cast::<10, 7>(self.first_column.val());
            self.state.d.next = State::Passing;
            self.ends_pass.next = self.row.q.val() > LAST_ROW;
        } else if self.state.q.val() == State::Passing {
            self.is_outside.d.next = (self.step.q.val() == 1 && self.column.q.val() == 0)
                || (self.step.q.val() == 2 && self.column.q.val() == LAST_COLUMN)
                || (self.step.q.val() == 3 && self.row.q.val() == 0)
                || (self.step.q.val() == 4 && self.row.q.val() == LAST_ROW);
            if self.step.q.val() == LAST_STEP && self.reverse.val() {
                self.step.d.next = 0.into();
                self.column.d.next = self.column.q.val() - 1;
                self.place.d.next = self.place.q.val() - 1;
                self.ends_pass.next = self.column.q.val() == 0;
            } else if self.step.q.val() == LAST_STEP {
                self.step.d.next = 0.into();
                self.column.d.next = self.column.q.val() + 1;
                self.place.d.next = self.place.q.val() + 1;
                self.ends_pass.next = self.column.q.val() == LAST_COLUMN;
            } else if self.step.q.val() != 0 || !self.is_finishing.val() || self.has_room.val() {
                self.step.d.next = self.step.q.val() + 1;
            }
        }

        if self.ends_pass.val() && !self.is_finishing.val() {
            self.state.d.next = State::Opening;
            self.sweep.d.next = self.sweep.q.val() + 1;
            if self.sweep.q.val() != FINISH - 1 {
                self.row.d.next = self.row.q.val() - 1;
            }
        } else if self.ends_pass.val() && (self.round.q.val() < LAST_ROW || self.round.q.val() == LAST_ROUND)
        {
            self.state.d.next = State::Idle;
        } else if self.ends_pass.val()
            || (self.measured.valid.val() && self.tail_column.q.val() == LAST_COLUMN)
        {
            comment!("A new round begins with the row below its own.");
            self.state.d.next = State::Opening;
            self.round.d.next = self.round.q.val() + 1;
            self.row.d.next = self.round.q.val();
            self.sweep.d.next = 0.into();
        }

        if self.measured.valid.val() {
            self.tail.d.next = self.tail.q.val() + 1;
            self.tail_column.d.next = self.tail_column.q.val() + 1;
            if self.tail_column.q.val() == LAST_COLUMN {
                self.tail_column.d.next = 0.into();
            }
        }
        if self.start.val() {
            self.state.d.next = State::Idle;
            self.tail.d.next = 0.into();
            self.tail_column.d.next = 0.into();
            self.round.d.next = !bits::<7>(0);
            self.step.d.next = 0.into();
        }
    }
}
