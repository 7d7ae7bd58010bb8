//! What overwrites a visited position: the brush, then a faucet, then the troll's flame.

use std::ops::Range;

use sand_facts::chance::PAINT_DRAW;
use sand_facts::{Brush, Element, FAUCET_X, RuleSet};
use sandgate_base::geometry::Point;

use super::Visit;
use crate::chances::RowChances;
use crate::controls::Controls;

pub(crate) struct Painter<'a> {
    pub rules: &'a RuleSet,
    pub controls: &'a Controls,
    pub flames: bool,
}

impl Painter<'_> {
    /// Returns whether the brush keeps this cell from reacting or moving. It freezes what it is about to erase, but
    /// lets its own element pour out.
    pub(crate) fn freezes(&self, point: Point, cell: Element) -> bool {
        self.is_brushed(point) && cell != self.controls.element
    }

    pub(crate) fn paint(&self, visit: Visit, chances: &RowChances) -> Option<Element> {
        let Point { x, y } = visit.point;
        if self.is_brushed(visit.point) {
            let covers = match self.rules.elements[self.controls.element.index()].brush {
                Brush::Solid => true,
                Brush::Share(share) => chances.wins(share, PAINT_DRAW, visit.number),
                Brush::Stripes => y.is_multiple_of(2),
            };
            return Some(if covers { self.controls.element } else { Element::BLANK });
        }
        if y == 0
            && !self.controls.stands_still()
            && let Some(faucet) = (0..FAUCET_X.len()).find(|faucet| self.faucet_columns(*faucet).contains(&x))
        {
            return Some(self.rules.faucets[faucet]);
        }
        (self.flames && chances.draw(PAINT_DRAW, visit.number) == 0).then_some(self.rules.troll_flame)
    }

    /// Whether the brush or a faucet may paint in this row.
    pub(crate) fn reaches_row(&self, y: usize) -> bool {
        self.is_brushed(Point { y, ..self.controls.cursor }) || (y == 0 && self.controls.faucets != [0; 4])
    }

    fn is_brushed(&self, point: Point) -> bool {
        let Controls { cursor, radius, drawing, .. } = *self.controls;
        drawing
            && cursor.x.abs_diff(point.x).pow(2) + cursor.y.abs_diff(point.y).pow(2)
                <= usize::from(radius).pow(2)
    }

    /// A faucet of the blank element has nothing to pour, so it covers no column.
    fn faucet_columns(&self, faucet: usize) -> Range<usize> {
        let size =
            if self.rules.faucets[faucet] == Element::BLANK { 0 } else { self.controls.faucets[faucet] };
        FAUCET_X[faucet]..FAUCET_X[faucet] + 4 * usize::from(size)
    }
}
