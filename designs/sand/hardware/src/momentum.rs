//! What the update with momentum adds: levelling before the visits, and a pipeline of forces and moves after them.
//! docs/momentum.md has the block diagram.

mod cell;
mod codes;
mod entry;
mod exit;
mod fixed_forces;
mod force_window;
pub mod leveller;
mod loose_forces;
mod meeting;
pub mod pipeline;
mod pool_walker;
mod row_delay;
mod side_pairs;
mod step;

use sand_facts::momentum::{LOOKS, STEPS};
use sandgate_base::geometry::{HEIGHT, PIXELS};
use sandgate_hdl::cores::pages::PAGE_WORDS;
use sandgate_hdl::cores::vga::H_TOTAL;

/// The first lines of the vertical blank go to levelling, and the rows wait for them.
pub const LEVELLING_LINES: usize = 35;
// Its looks, its four sweeps of the columns and its division must be over before a row needs the SRAM.
const _: () = assert!(8 * LOOKS + 4 * 1026 + HEIGHT < (LEVELLING_LINES - 1) * 2 * H_TOTAL as usize);
/// How many rows a cell falls behind, in the forces and in the steps.
pub const ROWS_BEHIND: usize = 1 + STEPS;
/// Two cells' states make a word of the SDRAM.
pub const PAGES: usize = PIXELS / 2 / PAGE_WORDS as usize;
