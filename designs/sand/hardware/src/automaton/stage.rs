//! The stages of the automaton's pipeline. Each column of three cells moves on by one stage at each *slide*, which is
//! every second cycle. In the last five stages the column is in the window's registers.

/// The line buffer is asked for its cell in the row above.
pub const FETCH: usize = 0;
/// The row stores are asked for its cells in the other rows.
pub const LOAD: usize = FETCH + 1;
/// Its cells are at the window's inputs.
pub const ARRIVE: usize = LOAD + 1;
/// Its cells of the previous frame are tested for what the rules look for.
pub const ENTER: usize = ARRIVE + 1;
/// It is beside the visited column. The generators step, to have its draws ready.
pub const AHEAD: usize = ENTER + 1;
/// Its middle cell is visited.
pub const VISIT: usize = AHEAD + 1;
/// The next column's visit can still change it.
pub const BEHIND: usize = VISIT + 1;
/// Its upper cells go to the row stores, and the lowest to the SRAM's line buffer.
pub const SAVE: usize = BEHIND + 1;
pub const STAGES: usize = SAVE + 1;
