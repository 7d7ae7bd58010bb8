//! The released interface, which knew only the sand game. Nothing of ours calls it.
#![allow(deprecated)]

use sandgate_constraints::{Board, WriteStrobe};
use sandgate_rules::sand::{CellWidth, RuleSet};

use crate::Target;
use crate::kit::Block;
use crate::top::Top;

/// The game, wired to a board.
#[deprecated = "implement `sandgate::Design`"]
pub struct Design {
    pub top: Box<dyn Block>,
    pub write_strobe: WriteStrobe,
}

/// The design for these rules on this board, or nothing if the board has no wiring here.
#[deprecated = "`sandgate gen` wires any design"]
pub fn design(rules: &RuleSet, board: &Board) -> Option<Design> {
    let write_strobe = match rules.cell_width() {
        CellWidth::Four => WriteStrobe::RisingEdge,
        CellWidth::Six => WriteStrobe::FallingEdge,
    };
    let core = crate::sand::core(&Target::new(board, ["sand", &rules.source]), rules);
    Some(Design { top: Box::new(Top::new(core, board).ok()?), write_strobe })
}
