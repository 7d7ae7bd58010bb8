//! What a current does to the cells that are in it.

use sand_facts::Element;

use super::{Around, Draws, HARD, SLOW, heading, toward};
use crate::momentum::{Cell, Physics};

impl Physics {
    /// Returns the velocity of a liquid that is part of a pool, and whether it is pressed. Spray and films get `None`.
    #[inline(always)]
    pub(super) fn carry(&self, cell: Cell, around: &Around, draws: Draws) -> Option<([i8; 2], bool)> {
        let (current, [run, fall]) = (&around.current, self.drift(cell, around)?);
        let is_open = around.beside.map(|it| self.enters(cell, it.element));
        if is_open != [false; 2] && fall.abs() <= SLOW {
            // The field cannot see bumps that are smaller than a block, so cells run off those by themselves. They are
            // not pressed, or they would climb each step that they met.
            let (is_bare, slopes) = (self.enters(cell, around.above.element), self.slopes(cell, around));
            if run.abs() <= 1 && (is_bare || current.speeds[0].is_none()) {
                return Some(([toward(heading(cell.velocity()[0], is_open, draws), SLOW), fall], false));
            } else if is_bare && slopes != [false; 2] {
                return Some(([run + toward(heading(0, slopes, draws), SLOW), fall], false));
            }
        }
        Some(([run, fall], current.is_pressed || !current.is_wet))
    }

    /// Returns the velocity of the pool at a liquid's place, if it is in one. The fringe of a pool lies in dry blocks,
    /// where a cell rides on the one below it unless it has only just crashed into it.
    #[inline(always)]
    fn drift(&self, cell: Cell, around: &Around) -> Option<[i8; 2]> {
        let ([across, down], is_on_liquid) = (around.current.speeds, self.is_liquid(around.below.element));
        let is_pushed = across.is_some() && around.below.element != Element::BLANK;
        if around.current.is_wet {
            return (is_pushed || down.is_some()).then(|| [across, down].map(|speed| speed.unwrap_or(0)));
        }
        let [run, fall] = if is_on_liquid { around.below.velocity() } else { [0, 0] };
        let rides = (is_pushed || down.is_some() && is_on_liquid) && (cell.velocity()[1] - fall).abs() < HARD;
        rides.then(|| [across.unwrap_or(run), fall])
    }

    /// Returns the velocity of a powder that sinks through a current, or that a fast one lifts off its bed.
    #[inline(always)]
    pub(super) fn wash(&self, cell: Cell, around: &Around, draws: Draws) -> Option<[i8; 2]> {
        if self.enters(cell, around.below.element) {
            let ([run, fall], own) =
                (around.current.speeds.map(|speed| speed.unwrap_or(0)), cell.velocity()[1]);
            let is_adrift =
                around.current.is_wet && self.is_liquid(around.below.element) && own < fall + HARD;
            let nudge = if draws.spray < 4 { toward(draws.side(), SLOW) } else { 0 };
            is_adrift.then(|| [run + nudge, (fall + SLOW).min(own + 1)])
        } else {
            let stream = around.above.velocity()[0];
            let is_lifted = self.is_liquid(around.above.element) && stream.abs() > SLOW && draws.spray < 12;
            is_lifted.then_some([stream, -HARD])
        }
    }
}
