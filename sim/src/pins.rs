//! The chips and cables round the FPGA. They see nothing but pins, and know no design.

pub mod dvi;
pub mod keyboard;
pub mod monitor;
pub mod sdram;
pub mod sram;
pub mod terminal;

use serde::{Deserialize, Serialize};

pub const CYCLES_PER_SECOND: u32 = 50_400_000;
pub const CYCLES_PER_LINE: u32 = 1600;
pub const CYCLES_PER_FRAME: u32 = 525 * CYCLES_PER_LINE;

/// A change at the board's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// What the keyboard does with its lines: `false` pulls one low. It waits while the host has the bus.
    Ps2Clock(bool),
    Ps2Data(bool),
    /// Bit n is set while SWn is up.
    Switches(u32),
    /// Bit n is set while KEYn is pressed.
    Buttons(u8),
    PllLocked(bool),
}

/// Changes, each with the cycle in which it happens.
pub type Waveform = Vec<(u32, Change)>;
