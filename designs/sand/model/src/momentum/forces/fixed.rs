//! What one frame does to a blank or fixed cell.

use sand_facts::Element;
use sand_facts::momentum::{Conduction, GLOWING, Support, WARMING};

use super::{Around, Draws};
use crate::momentum::{Cell, Physics};
use crate::story::Tally;

impl Physics {
    /// Updates a blank or fixed cell. A cloner may pour into a blank, a supported cell works out its distance from the
    /// ground, a conductor its temperature, and an empty cloner looks for something to pour.
    pub(super) fn stand(&self, cell: Cell, around: &Around, draws: Draws, tally: &mut Tally) -> Cell {
        let (matter, side) = (self.of(cell.element), draws.side());
        if cell.element == Element::BLANK {
            let [left, right] = around.beside;
            let source = [left, right, around.above, around.below][usize::from(draws.coins & 3)];
            let pours = !self.of(source.element).clones.is_empty() && source.state != 0;
            tally.acted.0 |= u64::from(pours) << source.element.0;
            Cell { element: if pours { Element(source.state) } else { Element::BLANK }, state: 0 }
        } else if let Some(support) = matter.support {
            let distance = distance_to_ground(cell.element, support, around);
            tally.acted.0 |= u64::from(distance > support.span) << cell.element.0;
            if distance > support.span {
                Cell { element: support.otherwise, state: 0 }
            } else {
                Cell { state: distance, ..cell }
            }
        } else if let Some(conduction) = matter.conducts {
            let state = temperature(cell, conduction, around);
            let element = conduction.forms[usize::from(state >= GLOWING)];
            tally.acted.0 |= u64::from(element != cell.element) << cell.element.0;
            Cell { element, state }
        } else if cell.state == 0 && !matter.clones.is_empty() {
            let offers = [around.above, around.below, around.beside[side], around.beside[1 - side]].map(
                |it| match it {
                    Cell { element, state } if element == cell.element => state,
                    Cell { element, .. } => element.0 * u8::from(matter.clones.contains(element)),
                },
            );
            Cell { state: offers.into_iter().find(|code| *code != 0).unwrap_or(0), ..cell }
        } else {
            cell
        }
    }
}

/// Returns a cell's distance from the ground, going by its neighbours' distances. Resting on the cell below adds
/// nothing, and any other neighbour adds one. Every loop has such a step, so no loop of the element can hold itself up.
fn distance_to_ground(element: Element, support: Support, around: &Around) -> u8 {
    let by_way_of = |cell: Cell| match cell.element {
        same if same == element => cell.state,
        other if support.on.contains(other) => 0,
        _ => u8::MAX,
    };
    let others = [around.above, around.beside[0], around.beside[1]].map(|it| by_way_of(it).saturating_add(1));
    others.into_iter().fold(by_way_of(around.below), u8::min)
}

/// Returns a conductor's next temperature, which heads for that of its hottest neighbour, less the loss.
fn temperature(cell: Cell, conduction: Conduction, around: &Around) -> u8 {
    let heat_of = |cell: Cell| match cell.element {
        same if conduction.forms.contains(&same) => cell.state,
        other if conduction.from.contains(other) => u8::MAX,
        _ => 0,
    };
    let hottest =
        [around.above, around.beside[0], around.beside[1], around.below].map(heat_of).into_iter().max();
    let target = hottest.unwrap_or(0).saturating_sub(conduction.loss);
    // A glowing cell that a rule or a brush has made has no temperature yet.
    let own = if cell.state == 0 && cell.element == conduction.forms[1] { GLOWING + 1 } else { cell.state };
    target.clamp(own.saturating_sub(1), own.saturating_add(WARMING))
}
