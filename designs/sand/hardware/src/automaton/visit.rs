//! What a visit sees and what it decides.

use sandgate_hdl::kit::*;

bus! {
    /// The 3x3 cells round the visited one, as they are now. "Ahead" is the row's direction of travel.
    WindowOut<W> => WindowIn ("WindowIn") {
        above_behind: Bits<W>,
        above: Bits<W>,
        above_ahead: Bits<W>,
        behind: Bits<W>,
        centre: Bits<W>,
        ahead: Bits<W>,
        below_behind: Bits<W>,
        below: Bits<W>,
        below_ahead: Bits<W>,
        /// Something rose into the visited position in this update.
        centre_risen: Bit,
        /// The same for the row below: bit 0 is behind and bit 2 ahead.
        below_risen: Bits<3>,
    }
}

bus! {
    /// One column of the previous frame, about to enter the window.
    OldColumnOut<W> => OldColumnIn ("OldColumnIn") {
        above: Bits<W>,
        level: Bits<W>,
        below: Bits<W>,
    }
}

/// The neighbour that a visit changes.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
pub enum Neighbour {
    Nowhere,
    AboveBehind,
    Above,
    AboveAhead,
    Behind,
    Ahead,
    BelowBehind,
    Below,
    BelowAhead,
    /// The cells above and below change places.
    Through,
}

bus! {
    /// A visit's result. The target gets `given`, and the visited position gets what the target held unless
    /// it is replaced.
    OutcomeOut<W> => OutcomeIn ("OutcomeIn") {
        target: Neighbour,
        given: Bits<W>,
        /// A swap with the row below marks the visited position as risen.
        marks: Bit,
        replace: Bit,
        replacement: Bits<W>,
    }
}
