//! What a visit sees and what it decides.

use sandgate_hdl::kit::*;

bus! {
    /// The 3x3 cells round the visited one, as they are now. "Ahead" is the direction in which the row is walked, and
    /// "behind" is the other.
    WindowOut<W> => WindowIn {
        above_behind: Bits<W>,
        above: Bits<W>,
        above_ahead: Bits<W>,
        behind: Bits<W>,
        /// The visited cell.
        centre: Bits<W>,
        ahead: Bits<W>,
        below_behind: Bits<W>,
        below: Bits<W>,
        below_ahead: Bits<W>,
        /// Something has risen into the visited place in this update, so it must not move again.
        centre_risen: Bit,
        /// The same for the three places below: bit 0 is behind and bit 2 ahead.
        below_risen: Bits<3>,
    }
}

bus! {
    /// One column of the previous frame, about to enter the window.
    OldColumnOut<W> => OldColumnIn {
        above: Bits<W>,
        /// The cell in the visited row.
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
    /// A visit's result. The target gets `given`. The visited place gets what the target held, unless it is replaced.
    OutcomeOut<W> => OutcomeIn {
        /// The neighbour that changes, if any.
        target: Neighbour,
        /// The element that goes there: the visited cell's own in a move, or what a rule leaves.
        given: Bits<W>,
        /// If the target is in the row below, what comes up from it counts as having risen.
        marks: Bit,
        /// High if the visited place gets `replacement`.
        replace: Bit,
        /// The product of a rule, or paint.
        replacement: Bits<W>,
    }
}
