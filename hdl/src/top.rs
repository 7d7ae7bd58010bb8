//! Each board's wiring. Fields carry the names of the board's pins.
#![allow(non_snake_case)]

mod de2;
mod de2_115;

use sandgate_constraints::{Board, WriteStrobe};
use sandgate_rules::sand::{CellWidth, RuleSet};

use crate::kit::*;
use crate::sand::sram::SramController;

/// The game, wired to a board.
pub struct Design {
    pub top: Box<dyn Block>,
    pub write_strobe: WriteStrobe,
}

/// The design for these rules on this board, or nothing if the board has no wiring here.
pub fn design(rules: &RuleSet, board: &Board) -> Option<Design> {
    match rules.cell_width() {
        CellWidth::Four => wire::<4, 16>(rules, board),
        CellWidth::Six => wire::<6, 48>(rules, board),
    }
}

fn wire<const W: usize, const B: usize>(rules: &RuleSet, board: &Board) -> Option<Design> {
    let top: Box<dyn Block> = match board.top.as_str() {
        name if name == de2::Top::<W, B>::NAME => Box::new(de2::Top::<W, B>::new(rules, board)),
        name if name == de2_115::Top::<W, B>::NAME => Box::new(de2_115::Top::<W, B>::new(rules, board)),
        _ => return None,
    };
    let late = SramController::<B>::HAS_LATE_STROBE;
    Some(Design { top, write_strobe: if late { WriteStrobe::FallingEdge } else { WriteStrobe::RisingEdge } })
}
