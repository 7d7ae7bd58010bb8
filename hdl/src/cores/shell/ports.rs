//! The two sides of the shell: the board's pins, and the buses that a design uses.

use crate::cores::{SdramPins, SramPins};
use crate::kit::*;

/// All of the board's pins that the [`Shell`](super::Shell) drives or reads.
///
/// A core has these as its port `pins`, makes them with [`Shell::pins`](super::Shell::pins), and links them to its
/// shell's. It has no need to look inside.
#[derive(LogicInterface, Default)]
pub struct Pins {
    pub(super) about: Const<Bit>,
    pub(super) locked: Signal<In, Bit>,
    pub(super) switches: Optional<Signal<In, Bits<18>>>,
    pub(super) buttons_n: Optional<Signal<In, Bits<4>>>,
    pub(super) ps2_clk: Signal<InOut, Bit>,
    pub(super) ps2_dat: Signal<InOut, Bit>,
    pub(super) uart_rx: Signal<In, Bit>,
    pub(super) uart_tx: Signal<Out, Bit>,
    pub(super) vga_clk: Signal<Out, Bit>,
    pub(super) vga_hs_n: Signal<Out, Bit>,
    pub(super) vga_vs_n: Signal<Out, Bit>,
    pub(super) vga_blank_n: Signal<Out, Bit>,
    pub(super) vga_rgb: Signal<Out, Bits<24>>,
    pub(super) sram: Optional<SramPins>,
    pub(super) sdram: Optional<SdramPins>,
}

bus! {
    /// Where the monitor's beam is. A pixel lasts two cycles, and a frame is 525 lines of 800 pixels.
    ///
    /// The link holds a design by withholding `pixel`, `line_end` and `new_frame` for whole frames.
    BeamOut => BeamIn {
        /// High in the second cycle of each pixel. `x` moves on at the end of that cycle.
        pixel: Bit,
        /// The column, from 0 to 799. The first 640 are visible.
        x: Bits<10>,
        /// The line, from 0 to 524. The first 480 are visible.
        y: Bits<10>,
        /// The line that follows `y`.
        next_y: Bits<10>,
        /// High in the last cycle of each line.
        line_end: Bit,
        /// High in the last cycle of the last visible line. An update starts here.
        new_frame: Bit,
    }
}

bus! {
    /// What happens on the keyboard.
    KeyEventsOut => KeyEventsIn {
        /// High for one cycle when `key` goes down, and again each time that it repeats.
        pressed: Bit,
        /// High for one cycle when `key` comes up.
        released: Bit,
        /// The key's scan code, with bit 8 set for an extended key.
        key: Bits<9>,
        /// High when no key can be trusted to be down, as after a reset or when the keyboard is plugged in.
        all_up: Bit,
    }
}

bus! {
    /// What the mouse reports.
    MouseOut => MouseIn {
        /// High for one cycle when the mouse has moved.
        moved: Bit,
        /// How far it went to the right.
        dx: Signed<9>,
        /// How far it went up.
        dy: Signed<9>,
    }
}
