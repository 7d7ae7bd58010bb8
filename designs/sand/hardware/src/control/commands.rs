//! What the controls tell the rest of the design.

use sand_facts::controls::Control;
use sandgate_hdl::kit::*;

/// Each control's bit in `held` and `pressed`.
pub const LEFT: usize = Control::Left as usize;
pub const RIGHT: usize = Control::Right as usize;
pub const UP: usize = Control::Up as usize;
pub const DOWN: usize = Control::Down as usize;
pub const DRAW: usize = Control::Draw as usize;
pub const SHRINK: usize = Control::Shrink as usize;
pub const GROW: usize = Control::Grow as usize;
pub const PAUSE: usize = Control::Pause as usize;
pub const FILL: usize = Control::Fill as usize;
pub const TROLL: usize = Control::Troll as usize;
pub const FIRST_FAUCET: usize = Control::Faucet1 as usize;
pub const CONTROLS: usize = Control::ALL.len();

bus! {
    /// The keyboard, with key repeat removed.
    KeysOut<W> => KeysIn ("KeysIn") {
        held: Bits<CONTROLS>,
        /// The controls that went down in this cycle.
        pressed: Bits<CONTROLS>,
        /// An element's key went down in this cycle.
        chose: Bit,
        element: Bits<W>,
        /// What the key selects if `element` is selected already.
        source: Bits<W>,
    }
}

bus! {
    /// What one update is to do. These stand still from its first visit to its last.
    CommandsOut<W> => CommandsIn ("CommandsIn") {
        /// The frame number that the update's chances come from.
        seed: Bits<23>,
        cursor_x: Bits<10>,
        cursor_y: Bits<10>,
        radius: Bits<4>,
        element: Bits<W>,
        draw: Bit,
        paused: Bit,
        /// Overwrite every cell: with blank on `restart`, random bits on `noise`, or else `element`.
        fill: Bit,
        restart: Bit,
        noise: Bit,
        /// The noise is the complement of that two frames ago.
        invert: Bit,
        summon_troll: Bit,
        /// The switches are in charge.
        board_mode: Bit,
        testing: Bit,
        tested: Bit,
    }
}
