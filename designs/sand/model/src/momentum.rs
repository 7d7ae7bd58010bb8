//! The update with momentum, which `designs/sand/docs/momentum.md` defines.
//!
//! It runs the game's own visits, `forces` and `moves`, and then updates the pressure [`Field`] for the next frame's
//! forces. The module `fast` computes the same forces and moves in less time.

pub(crate) mod fast;
mod field;
mod forces;
mod moves;

use sand_facts::momentum::{FOAM_SPEED, FORCE_DRAWS, Matter, Momentum, STEPS, TOP_SPEED, octant};
use sand_facts::{Element, Motion};
use sandgate_base::geometry::{HEIGHT, Point, WIDTH};

pub use self::field::{Block, Field, Link};
use self::forces::{Around, Draws};
use self::moves::{Parcel, Turn};
use crate::chances::RowChances;
use crate::controls::FRAME_COUNT;
use crate::plain::Visit;
use crate::story::Tally;
use crate::world::{STRIDE, World, offset};

/// The value of four signed bits that no speed has.
const SPARE: i8 = -8;

/// A cell under momentum, which has a byte of state beside its element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The element that the cell holds.
    pub element: Element,
    /// A byte whose meaning depends on the element. A loose cell keeps its [velocity](Self::velocity) here, a supported
    /// cell its distance from the ground, a conductor its temperature, and a cloner the code that it pours, or 0 for
    /// none.
    pub state: u8,
}

impl Cell {
    /// Creates a loose cell with a velocity to the right and down. Each part is from -7 to 7 half cells a frame.
    pub fn moving(element: Element, [right, down]: [i8; 2]) -> Self {
        Self { element, state: (down << 4 | right & 15) as u8 }
    }

    /// Reads the state as a velocity to the right and down, in half cells a frame. Each part is four signed bits, and
    /// the part to the right is the lower.
    pub fn velocity(self) -> [i8; 2] {
        self.parts().map(|part| if part == SPARE { 0 } else { part })
    }

    /// Reads how many units a liquid holds beside its own. Few cells have a surplus, so it borrows one part of the
    /// velocity, which then counts as 0: the downward part for one unit, and the other for two.
    pub fn surplus(self) -> u8 {
        match self.parts() {
            [_, SPARE] => 1,
            [SPARE, _] => 2,
            _ => 0,
        }
    }

    fn with_surplus(self, surplus: u8) -> Self {
        let [run, fall] = self.velocity();
        Self::moving(self.element, [[run, fall], [run, SPARE], [SPARE, fall]][usize::from(surplus)])
    }

    fn parts(self) -> [i8; 2] {
        [(self.state << 4) as i8 >> 4, self.state as i8 >> 4]
    }
}

/// A rule set's physical properties, as tables indexed by code.
pub struct Physics {
    matter: [Matter; Element::LIMIT],
    /// Each code's *grip*: its push in the high four bits, and its resistance in the low four.
    grips: [u8; Element::LIMIT],
    /// The code that each element has as foam. `elements` is the inverse.
    foams: [Element; Element::LIMIT],
    elements: [Element; Element::LIMIT],
    octants: [[[u8; 2]; 32]; TOP_SPEED as usize],
}

/// One update's forces and moves.
pub(crate) struct Drift<'a> {
    pub physics: &'a Physics,
    pub frame: u32,
    /// The world as it was before the visits.
    pub old: &'a World,
    pub field: &'a Field,
    pub world: &'a mut World,
    pub chances: &'a mut RowChances,
    pub tally: &'a mut Tally,
}

impl Physics {
    /// Builds the tables for a rule set's `momentum`.
    pub fn new(momentum: &Momentum) -> Self {
        let codes: [Element; Element::LIMIT] = std::array::from_fn(|code| Element(code as u8));
        let (mut foams, mut elements) = (codes, codes);
        momentum.foams().for_each(|(it, foam)| (foams[it.index()], elements[foam.index()]) = (foam, it));
        Self {
            matter: codes.map(|code| momentum.of(code)),
            grips: codes.map(|code| momentum.push(code) << 4 | momentum.resistance(code)),
            foams,
            elements,
            octants: std::array::from_fn(|speed| octant(speed as u8 + 1)),
        }
    }

    /// Returns the code that the SRAM holds for a cell. That is its element, unless it is a liquid fast enough to be
    /// foam.
    pub fn code(&self, cell: Cell) -> Element {
        let is_fast = cell.velocity()[1].unsigned_abs() >= FOAM_SPEED;
        if is_fast { self.foams[cell.element.index() % Element::LIMIT] } else { cell.element }
    }

    /// Returns the world as the SRAM holds it, with the codes of foam and without states. The `world` must have states.
    pub fn stored(&self, world: &World) -> World {
        let cells = world
            .codes
            .iter()
            .zip(&world.states)
            .map(|(code, state)| Cell { element: Element(*code), state: *state });
        World { codes: cells.map(|cell| self.code(cell).0).collect(), states: Vec::new() }
    }

    /// The element that a code in the SRAM stands for.
    pub fn element(&self, code: Element) -> Element {
        self.elements[code.index() % Element::LIMIT]
    }

    /// Returns the nearest cell that an update could have made, for a `cell` from a file or from faulty hardware.
    ///
    /// A cloner's state is a code, which may come from another rule set. `recode` translates it into this one's.
    pub fn tamed(&self, cell: Cell, recode: impl Fn(Element) -> Option<Element>) -> Cell {
        let matter = self.of(cell.element);
        let state = match (matter.motion, matter.support) {
            (Some(_), _) => cell.with_surplus(self.surplus(cell)).state,
            (_, Some(support)) => cell.state.min(support.span),
            _ if matter.conducts.is_some() => cell.state,
            _ => {
                matter.clones.iter().find(|it| recode(Element(cell.state)) == Some(*it)).map_or(0, |it| it.0)
            }
        };
        Cell { state, ..cell }
    }

    fn of(&self, element: Element) -> &Matter {
        &self.matter[element.index() % Element::LIMIT]
    }

    fn grip(&self, element: Element) -> u8 {
        self.grips[element.index() % Element::LIMIT]
    }

    fn push(&self, element: Element) -> u8 {
        self.grip(element) >> 4
    }

    fn resistance(&self, element: Element) -> u8 {
        self.grip(element) & 15
    }

    fn is_liquid(&self, element: Element) -> bool {
        self.of(element).motion == Some(Motion::Liquid)
    }

    fn surplus(&self, cell: Cell) -> u8 {
        if self.is_liquid(cell.element) { cell.surplus() } else { 0 }
    }

    /// Sets the state of a cell that a visit may have changed. It keeps its velocity only if it was loose and still is.
    /// No surplus may be lost to a pump or to boiling. So a visit that empties a cell takes only one unit, and one that
    /// would make a powder or a gas of it has to wait.
    fn renew(&self, old: &World, world: &mut World, at: usize) {
        let (was, is) =
            (Cell { element: Element(old.codes[at]), state: world.states[at] }, world.cell_at(at));
        let is_loose = |cell: Cell| self.of(cell.element).motion.is_some();
        let cell = match self.surplus(was) {
            surplus @ 1.. if is.element == Element::BLANK => was.with_surplus(surplus - 1),
            1.. if is_loose(is) && !self.is_liquid(is.element) => was,
            _ if is_loose(was) && is_loose(is) => is,
            _ if was == is && is.element != Element::BLANK => is,
            _ => Cell { state: 0, ..is },
        };
        world.put_at(at, cell);
    }

    pub(crate) fn renew_all(&self, old: &World, world: &mut World) {
        Point::all().for_each(|point| self.renew(old, world, offset(point)));
    }
}

impl Drift<'_> {
    pub(crate) fn run(mut self) {
        self.physics.renew_all(self.old, self.world);
        let before = self.world.clone();
        let mut parcels = Vec::from_iter((0..before.codes.len()).map(|at| Parcel::of(before.cell_at(at))));
        for y in (0..HEIGHT).rev() {
            self.start_row(y);
            for x in 0..WIDTH {
                let at = offset(Point::new(x, y));
                parcels[at] = self.force(Point::new(x, y), [at - 1, at, at + 1].map(|at| before.cell_at(at)));
                self.world.put_at(at, parcels[at].cell);
            }
        }
        for step in 0..STEPS {
            let [first, second, upright] = Turn::all(self.frame, step);
            for (pass, turn) in [first, second].into_iter().enumerate() {
                let starts = move |y: usize| (1 - (pass + step + y) % 2..=WIDTH).step_by(2);
                let pairs = (0..HEIGHT).flat_map(|y| starts(y).map(move |x| (y + 1) * STRIDE + x));
                self.sweep(&mut parcels, pairs, 1, turn);
            }
            parcels.iter_mut().for_each(Parcel::forget_move);
            let lower_first = (0..=HEIGHT).rev().flat_map(|row| (1..=WIDTH).map(move |x| row * STRIDE + x));
            self.sweep(&mut parcels, lower_first, STRIDE, upright);
            parcels.iter_mut().for_each(Parcel::forget_move);
            // Whatever has moved above or below the screen is gone.
            [0, HEIGHT + 1]
                .iter()
                .for_each(|row| parcels[row * STRIDE + 1..][..WIDTH].fill(Parcel::default()));
        }
        Point::all().map(offset).for_each(|at| self.world.put_at(at, parcels[at].packed()));
    }

    fn start_row(&mut self, y: usize) {
        self.chances.start(!self.frame % FRAME_COUNT, y, FORCE_DRAWS);
    }

    /// Applies the forces to the cell at `point`, and returns the result. The cell and the two beside it are passed in
    /// as they were before any force, whereas the row below has had its forces already.
    #[inline(always)]
    fn force(&mut self, point: Point, [left, cell, right]: [Cell; 3]) -> Parcel {
        let at = offset(point);
        let around = Around {
            above: self.world.cell_at(at - STRIDE),
            beside: [left, right],
            below: self.world.cell_at(at + STRIDE),
            current: self.field.current(point, self.frame),
            below_corners: [at + STRIDE - 1, at + STRIDE + 1].map(|at| Element(self.world.codes[at])),
        };
        // Draws are numbered in the row's direction. Mirroring is its own inverse, so `Visit::new` also maps a column
        // to its number.
        let number = Visit::new(point.y, point.x).point.x;
        let [gravity, drag, coins, spray] = std::array::from_fn(|draw| self.chances.draw(draw, number));
        let draws = Draws { gravity, drag, coins, spray, pulls: self.frame.is_multiple_of(4) };
        self.physics.force(cell, self.old.codes[at] != cell.element.0, &around, draws, self.tally)
    }

    /// Lets the parcel at each of `firsts` meet the one that is `stride` further on.
    fn sweep(&self, parcels: &mut [Parcel], firsts: impl Iterator<Item = usize>, stride: usize, turn: Turn) {
        for at in firsts {
            [parcels[at], parcels[at + stride]] =
                self.physics.meet([parcels[at], parcels[at + stride]], turn);
        }
    }
}
