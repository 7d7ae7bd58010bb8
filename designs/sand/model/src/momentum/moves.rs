//! What happens when two cells that share a side meet in one step. One may pour a unit of liquid into the other, or they
//! may swap places, share their speed or rebound. Nothing moves in any other way.

use sand_facts::Element;
use sand_facts::momentum::{LEAVING_SPEED, MOST_SURPLUS, PACES, PACKED, STEPS, UTMOST};

use super::forces::SLOW;
use super::{Cell, Physics};

/// A cell from its forces to the end of its moves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Parcel {
    /// The cell with both parts of its velocity, and so without its surplus.
    pub cell: Cell,
    pub surplus: u8,
    /// A pressed liquid may join its own kind. A pressed blank is a *hole*, which whatever lies above it fills at once.
    pub is_pressed: bool,
    /// It has already moved along this axis in this step.
    pub has_moved: bool,
    /// Another liquid's surplus is waiting below it, so it must rise whatever its speed.
    pub is_shoved: bool,
}

impl Parcel {
    pub(super) fn of(cell: Cell) -> Self {
        Self { cell, ..Self::default() }
    }

    pub(super) fn packed(self) -> Cell {
        match self.surplus {
            _ if self.is_blank() => Cell::default(),
            0 => self.cell,
            surplus => self.cell.with_surplus(surplus),
        }
    }

    pub(super) fn forget_move(&mut self) {
        (self.has_moved, self.is_shoved) = (false, false);
    }

    fn is_blank(self) -> bool {
        self.cell.element == Element::BLANK
    }
}

/// One of a step's three rounds of meetings.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub is_upright: bool,
    /// A cell is due to move only if its speed exceeds this.
    pub pace: i8,
    /// Whether a surplus spreads by itself. It does not in the second sideways round, where it would always go the way
    /// that it came.
    pub spreads: bool,
    /// Whether a unit that joins another gives it its velocity. A moving line would carry its velocities along at half
    /// its speed if none did, and at one and a half times if all did, so they do in half of the frames.
    pub hands_on: bool,
}

impl Turn {
    /// Returns the two sideways rounds of a step, and then the upright one.
    pub(super) fn all(frame: u32, step: usize) -> [Self; 3] {
        let pace = PACES[(frame as usize * STEPS + step) % PACES.len()] as i8;
        let sideways = Self { is_upright: false, pace, spreads: true, hands_on: frame & 2 != 0 };
        [
            sideways,
            Self { spreads: false, ..sideways },
            Self { is_upright: true, hands_on: false, ..sideways },
        ]
    }

    fn axis(self) -> usize {
        self.is_upright.into()
    }
}

/// What one cell of a pair would do to the other.
#[derive(Clone, Copy)]
struct Intent {
    goes: bool,
    pours: bool,
    enters: bool,
}

impl Physics {
    /// Returns what the pair's two places hold after they meet. The first place is the left or the upper one.
    pub(super) fn meet(&self, pair @ [first, second]: [Parcel; 2], turn: Turn) -> [Parcel; 2] {
        let intents @ [forth, back] =
            [self.intent(first, second, 1, turn), self.intent(second, first, -1, turn)];
        match (forth.pours, back.pours) {
            (true, true) => pair,
            (true, false) => pour(first, second, forth.goes, turn),
            (false, true) => {
                let [second, first] = pour(second, first, back.goes, turn);
                [first, second]
            }
            _ if forth.enters || back.enters => [self.swapped(second, first), self.swapped(first, second)],
            _ => self.collide(pair, intents.map(|it| it.goes), turn),
        }
    }

    /// `way` is 1 if the `other` lies to the right or below, and otherwise -1.
    fn intent(&self, own: Parcel, other: Parcel, way: i8, turn: Turn) -> Intent {
        let [speed, lead] = [own, other].map(|it| way * it.cell.velocity()[turn.axis()]);
        let (is_liquid, falls) = (self.is_liquid(own.cell.element), turn.is_upright && way > 0);
        let is_due = match (turn.is_upright, falls, other.is_blank()) {
            (false, ..) => speed > turn.pace,
            (_, true, true) => speed > turn.pace || other.is_pressed && -speed < LEAVING_SPEED as i8,
            // A current has no speed of its own through what is lighter, so the sinking is done here.
            (_, true, false) => speed > turn.pace || is_liquid && SLOW > turn.pace,
            (_, false, true) if is_liquid && speed < LEAVING_SPEED as i8 => own.is_shoved,
            (_, false, _) => speed > turn.pace || own.is_shoved,
        };
        let goes = is_due && !own.has_moved && self.push(own.cell.element) > 0;

        // A falling liquid never needs to join, because the sweep goes upward and has already moved what lies below.
        let joins = own.cell.element == other.cell.element && other.surplus < MOST_SURPLUS && !falls;
        let presses = goes && (other.is_blank() || own.is_pressed || lead > turn.pace);
        let spills = turn.spreads && own.surplus > if turn.is_upright { 0 } else { other.surplus };
        // Two liquids that flow together must not mix.
        let follows = is_liquid
            && self.is_liquid(other.cell.element)
            && if turn.is_upright { !falls } else { lead > turn.pace };
        let yields = !other.has_moved || other.is_blank();
        Intent {
            goes,
            pours: is_liquid && (other.is_blank() || joins) && (presses || spills),
            enters: goes && self.enters(own.cell, other.cell.element) && yields && !follows,
        }
    }

    /// Returns a parcel after it has changed places with `other`. What a blast goes through takes its velocity.
    fn swapped(&self, own: Parcel, other: Parcel) -> Parcel {
        let is_blasted =
            self.push(other.cell.element) == UTMOST && (1..UTMOST).contains(&self.push(own.cell.element));
        let state = if is_blasted { other.cell.state } else { own.cell.state };
        Parcel { cell: Cell { state, ..own.cell }, has_moved: true, ..own }
    }

    /// Returns a pair in which nothing could move.
    fn collide(&self, mut pair @ [first, second]: [Parcel; 2], goes: [bool; 2], turn: Turn) -> [Parcel; 2] {
        let is_liquid = pair.map(|it| self.is_liquid(it.cell.element));
        if turn.is_upright {
            let is_in_the_way =
                is_liquid[0] && first.surplus == 0 && first.cell.element != second.cell.element;
            if is_in_the_way && (second.surplus > 0 || second.is_shoved) {
                pair[0] = Parcel { is_shoved: true, is_pressed: true, ..first };
            }
            // A hole with nothing under it is open air.
            pair[0].is_pressed &= !(first.is_blank() && second.is_blank()) || second.is_pressed;
        }
        if is_liquid == [true; 2] && (first.is_pressed || second.is_pressed) {
            return pair;
        }

        // A blocked blast keeps its speed. So does a blocked fall, which the next frame's forces turn into an impact.
        let push = pair.map(|it| self.push(it.cell.element));
        let hits = |it: usize| goes[it] && push[it] < UTMOST && (it == 1 || !turn.is_upright);
        let shoves = |it: usize| hits(it) && (1..=push[it]).contains(&push[1 - it]);
        let speed = pair.map(|it| it.cell.velocity()[turn.axis()]);
        let (shares, sum) = (shoves(0) || shoves(1), speed[0] + speed[1]);
        for it in (0..2).filter(|it| shares || hits(*it)) {
            let (element, mut velocity) = (pair[it].cell.element, pair[it].cell.velocity());
            velocity[turn.axis()] = match (shares, hits(it)) {
                (true, true) => sum / 2,
                (true, false) => sum - sum / 2,
                _ if self.resistance(element) == PACKED => 0,
                _ => -speed[it] / 2,
            };
            pair[it].cell = Cell::moving(element, velocity);
        }
        pair
    }
}

/// Moves one unit of liquid, and returns the two places in the order of the arguments. `goes` says that the unit moves
/// by its own speed, and does not merely spill.
fn pour(from: Parcel, to: Parcel, goes: bool, turn: Turn) -> [Parcel; 2] {
    let [run, fall] = from.cell.velocity();
    let source = match from.surplus {
        0 => Parcel {
            is_pressed: !turn.is_upright || from.is_pressed || to.is_pressed,
            ..Parcel::of(Cell::moving(Element::BLANK, [run, 0]))
        },
        _ => Parcel { surplus: from.surplus - 1, has_moved: from.has_moved || goes, ..from },
    };
    let target = if to.is_blank() {
        // A hole remembers the speed of its line, which a filler from the line above would otherwise hold up.
        let run = if turn.is_upright && to.is_pressed { to.cell.velocity()[0] } else { run };
        let cell = Cell::moving(from.cell.element, [run, fall]);
        Parcel { cell, has_moved: true, is_pressed: from.is_pressed, ..Parcel::default() }
    } else {
        Parcel {
            cell: if goes && turn.hands_on { from.cell } else { to.cell },
            surplus: to.surplus + 1,
            ..to
        }
    };
    [source, target]
}
