//! An SDRAM's commands, as the levels of RAS_N, CAS_N and WE_N from the top bit down.

/// Loads the mode register from the address pins.
pub const SET_MODE: u64 = 0b000;
/// Refreshes the next row of every bank.
pub const REFRESH: u64 = 0b001;
/// Closes a bank's row.
pub const PRECHARGE: u64 = 0b010;
/// Opens a row.
pub const ACTIVATE: u64 = 0b011;
/// Starts a burst of writes.
pub const WRITE: u64 = 0b100;
/// Starts a burst of reads.
pub const READ: u64 = 0b101;
/// Ends a burst.
pub const STOP: u64 = 0b110;
/// Does nothing.
pub const NOP: u64 = 0b111;
/// The address pin that means all banks for PRECHARGE, and auto-precharge for READ and WRITE.
pub const A10: usize = 1 << 10;
