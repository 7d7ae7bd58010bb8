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
    KeysOut<W> => KeysIn {
        /// A bit for each control, which is set while its key is down.
        held: Bits<CONTROLS>,
        /// A control's bit is set for one cycle when its key goes down.
        pressed: Bits<CONTROLS>,
        /// High for one cycle when an element's key goes down.
        chose: Bit,
        /// That key's element. It is valid with `chose`.
        element: Bits<W>,
        /// What the key selects if `element` is selected already: that element's source, or itself if it has none.
        source: Bits<W>,
    }
}

bus! {
    /// What one update is to do. These stand still from its first visit to its last.
    CommandsOut<W> => CommandsIn {
        /// The frame number from which the update's random numbers are made.
        seed: Bits<23>,
        /// The column of the brush's centre.
        cursor_x: Bits<10>,
        /// The row of the brush's centre.
        cursor_y: Bits<10>,
        /// The brush's radius, in cells.
        radius: Bits<4>,
        /// The element that the brush paints.
        element: Bits<W>,
        /// The brush paints in this update.
        draw: Bit,
        /// Nothing reacts, moves or pours. The brush still paints.
        paused: Bit,
        /// Every cell is overwritten: with blank on `restart`, with random bits on `noise`, and otherwise with
        /// `element`.
        fill: Bit,
        /// The game goes back to how it is at power-up.
        restart: Bit,
        /// The self-test is writing its noise.
        noise: Bit,
        /// The noise is inverted. Each pattern comes twice, two frames apart, and is inverted in one of the two.
        invert: Bit,
        /// The troll's animation starts.
        summon_troll: Bit,
        /// The board's switches and buttons are in charge.
        board_mode: Bit,
    }
}
