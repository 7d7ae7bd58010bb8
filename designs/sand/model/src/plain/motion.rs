//! Chooses the step that each motion takes.

use sand_facts::Motion;

/// The offset from the visited cell to a neighbour. `ahead` is measured in the row's direction, and not to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub ahead: isize,
    pub down: isize,
}

pub(crate) const ABOVE: Step = Step { ahead: 0, down: -1 };
pub(crate) const BELOW: Step = Step { ahead: 0, down: 1 };
pub(crate) const BEHIND: Step = Step { ahead: -1, down: 0 };
pub(crate) const AHEAD: Step = Step { ahead: 1, down: 0 };

/// All that a mover knows of its neighbours.
pub(crate) struct Surroundings {
    /// Which cells of the window are blank. The rows run from above to below, and each runs from behind to ahead.
    pub blank: [[bool; 3]; 3],
    /// The cells below that the mover can sink in on this visit, from behind to ahead.
    pub yields: [bool; 3],
}

impl Surroundings {
    /// Chooses a step, or `None` to stay. `draw` is from 0 to 15, and `favours_ahead` is the coin that picks the side
    /// to try first.
    pub(crate) fn step(&self, motion: Motion, draw: u8, favours_ahead: bool) -> Option<Step> {
        let favoured = if favours_ahead { 1 } else { -1 };
        let either_side = |down| [favoured, -favoured].map(|ahead| Step { ahead, down });
        match motion {
            Motion::Grain | Motion::Powder if self.is_open(BELOW) => self.fall(draw),
            Motion::Grain => self.first_pushed(either_side(1)).or(self.first_pushed(either_side(0))),
            Motion::Powder => self.first_pushed(either_side(1)),
            Motion::Liquid => {
                let [first, second] = either_side(1);
                let turns_back = draw != 0 || favours_ahead;
                self.first_open([
                    Some(BELOW),
                    Some(first),
                    Some(second),
                    Some(AHEAD),
                    turns_back.then_some(BEHIND),
                ])
            }
            Motion::Gas => {
                let (diagonal, level) =
                    (Step { ahead: favoured, down: -1 }, Step { ahead: favoured, down: 0 });
                self.first_open([(draw >= 8).then_some(ABOVE), (draw >= 2).then_some(diagonal), Some(level)])
            }
        }
    }

    /// Chooses the step of a grain or powder that can fall. Each lower diagonal that is open and pushed takes 1/16 of
    /// the falls. If there is no such diagonal, the cell hangs still 1/16 of the time, which breaks up a falling
    /// column.
    fn fall(&self, draw: u8) -> Option<Step> {
        let [behind, ahead] = [-1, 1].map(|ahead| self.first_pushed([Step { ahead, down: 1 }]));
        match (draw, behind, ahead) {
            (0, None, None) => None,
            (0, Some(step), _) | (1, _, Some(step)) => Some(step),
            _ => Some(BELOW),
        }
    }

    fn first_open<const N: usize>(&self, steps: [Option<Step>; N]) -> Option<Step> {
        steps.into_iter().flatten().find(|step| self.is_open(*step))
    }

    fn first_pushed<const N: usize>(&self, steps: [Step; N]) -> Option<Step> {
        steps.into_iter().find(|step| self.is_open(*step) && self.is_pushed(step.ahead))
    }

    fn is_blank(&self, step: Step) -> bool {
        self.blank[(step.down + 1) as usize][(step.ahead + 1) as usize]
    }

    fn is_open(&self, step: Step) -> bool {
        self.is_blank(step) || (step.down == 1 && self.yields[(step.ahead + 1) as usize])
    }

    /// Returns whether a move toward `side` is pushed, which means that something lies above, below or on the other
    /// side.
    fn is_pushed(&self, side: isize) -> bool {
        let opposite = [-1, 0, 1].map(|down| Step { ahead: -side, down });
        [ABOVE, BELOW].into_iter().chain(opposite).any(|step| !self.is_blank(step))
    }
}
